#pragma once

#include <deque>

#include "golden/export/stage.h"

namespace tessera::portable {

/// Gives each uniform, buffer, image and sampler of a program's stages a standard layout and a binding.
/// A texture that has a placement is no longer handed to functions, which reach it directly.
std::vector<Resource> bind_resources(const Program& program, const Variant& variant, std::deque<StageInWork>& stages);

}  // namespace tessera::portable
