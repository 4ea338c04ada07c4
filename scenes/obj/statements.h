#pragma once

#include <filesystem>
#include <string>

namespace tessera {

/// The text of an OBJ or MTL file, rewritten so that tinyobjloader reads it as it is meant. That takes whatever is no
/// number for 0, so this throws for such a fault, with its line.
std::string read_statements(const std::filesystem::path& path);

}  // namespace tessera
