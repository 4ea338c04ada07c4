#include "scenes/models/gltf/glb.h"

#include <cstdint>
#include <cstring>

#include <fmt/core.h>

#include <tessera/core/error.h>

namespace tessera::gltf {
namespace {

constexpr uint32_t json_type = 0x4e4f534a, binary_type = 0x004e4942;

struct FileHeader {
    uint32_t magic, version, file_bytes;
};

struct ChunkHeader {
    uint32_t bytes, type;
};

std::string_view take(std::string_view& rest, size_t bytes, const char* what) {
    if (rest.size() < bytes) throw Error(fmt::format("{} is cut off: it has {} of {} bytes", what, rest.size(), bytes));
    const std::string_view taken = rest.substr(0, bytes);
    rest.remove_prefix(bytes);
    return taken;
}

template <class Header>
Header take_header(std::string_view& rest, const char* what) {
    Header header{};
    take(rest, sizeof header, what).copy(reinterpret_cast<char*>(&header), sizeof header);
    return header;
}

}  // namespace

GlbChunks split_glb(std::string_view file) {
    std::string_view rest = file;
    const auto header = take_header<FileHeader>(rest, "the file's header");
    if (header.version != 2) throw Error(fmt::format("only version 2 of .glb can be read, not {}", header.version));
    rest = take(file, header.file_bytes, "the file");
    take(rest, sizeof header, "the file's header");

    const auto first = take_header<ChunkHeader>(rest, "the first chunk's header");
    if (first.type != json_type) throw Error("the first chunk must be the JSON");
    GlbChunks chunks{.json = take(rest, first.bytes, "the JSON chunk")};
    if (rest.empty()) return chunks;
    const auto second = take_header<ChunkHeader>(rest, "the second chunk's header");
    if (second.type == binary_type) chunks.binary = take(rest, second.bytes, "the binary chunk");
    return chunks;
}

}  // namespace tessera::gltf
