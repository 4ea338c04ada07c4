// The binary form of a glTF file: a header, then chunks.
#pragma once

#include <string>
#include <string_view>

namespace tessera {

/// The first two chunks. Any others belong to extensions, and are left out.
struct GlbChunks {
    std::string_view json{}, binary{};
};

inline bool is_glb(std::string_view file) { return file.starts_with("glTF"); }

/// tinygltf forgets a chunk's own header when it checks its length, so it is only given files that were joined here.
GlbChunks split_glb(std::string_view file);
std::string join_glb(const GlbChunks& chunks);

}  // namespace tessera
