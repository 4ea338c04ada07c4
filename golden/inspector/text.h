// The frame debugger's JSON, for people.
#pragma once

#include "golden/output/json_values.h"

namespace tessera {

std::string tree_text(const OrderedJson& frame);
/// The first NaN or infinity, the overdraw, and the pixel's history.
std::string findings_text(const OrderedJson& inspection);

}  // namespace tessera
