#pragma once

#include "golden/runner/scene_test.h"

namespace tessera {

/// Throws if testing these scenes would replace a file that it must not. It writes nothing.
void refuse_losses(const TestContext& context, const std::vector<std::string>& names, RunFiles& run_files);

}  // namespace tessera
