#pragma once

#include "scenes/json/json_node.h"

namespace tessera {

bool is_supported_extension(std::string_view name);

/// Words the error for an index that is not in its list.
std::string wrong_reference(std::string_view list, int index, size_t count);

/// Throws, with the place, unless this is glTF 2 in which each value that Tessera reads has its type, and each index,
/// offset and constant is a possible one. tinygltf would take a wrong value for a missing one, and say nothing.
void check_gltf_structure(const Node& root);

}  // namespace tessera
