#pragma once

#include <filesystem>
#include <string>

namespace tessera::port {

/// The whole GLSL of a program's stage, which is "VERTEX", "FRAGMENT" or "COMPUTE": see glsl/prelude.glsl. What the
/// folder lacks comes from the port's own.
std::string stage_source(const std::filesystem::path& folder, const std::string& program, const std::string& variant,
                         std::string_view stage);

}  // namespace tessera::port
