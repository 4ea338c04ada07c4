#pragma once

#include <filesystem>

namespace tessera {

/// Windows and macOS pass over letter case, so what was made there may spell a file otherwise than its folder does.
/// Gives the one file that is meant, or else the path as it is. Throws if several could be meant.
std::filesystem::path in_any_case(const std::filesystem::path& folder, const std::filesystem::path& name);

}  // namespace tessera
