// The binary form of a glTF file: a header, then chunks.
#pragma once

#include <string_view>

namespace tessera::gltf {

/// The first two chunks. Any others belong to extensions, and are left out.
struct GlbChunks {
    std::string_view json{}, binary{};
};

inline bool is_glb(std::string_view file) { return file.starts_with("glTF"); }

/// Throws if the file or a chunk is cut off.
GlbChunks split_glb(std::string_view file);

}  // namespace tessera::gltf
