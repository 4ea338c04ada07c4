#pragma once

#include <filesystem>
#include <string>

namespace tessera {

/// In what `read_gltf_container` returns, a primitive's indices are the attribute of this name.
inline constexpr const char* indices_attribute = "indices";

/// The bytes of a .gltf or .glb file, rewritten so that tinygltf reads them as the specification means them. Throws for
/// the faults that it would pass over, or word without a place.
std::string read_gltf_container(const std::filesystem::path& path);

/// The file that a relative URI names.
std::filesystem::path file_of_uri(const std::filesystem::path& model, std::string_view uri);

}  // namespace tessera
