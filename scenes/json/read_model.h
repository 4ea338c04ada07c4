// The keys of an object that is a model.
#pragma once

#include "scenes/json/assets.h"

namespace tessera {

Fields model_fields();

/// With its animation playing, and on its turntable. If `origin` is given, a model that lies far off is left near the
/// origin, and its true place goes there.
Model read_model(const Node& object, Assets& assets, Vector<double, 3>* origin);

}  // namespace tessera
