#pragma once

#include <tessera/pipeline/renderer.h>

#include "scenes/json/test_settings.h"

namespace tessera {

/// Throws an Error, at the expectation's place, for the first value that is not as it should be.
void check_expectation(const Expectation& expected, const Rendering& drawn);

}  // namespace tessera
