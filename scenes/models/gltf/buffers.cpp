#include "scenes/models/gltf/buffers.h"

#include <charconv>

#include <fmt/core.h>

#include "core/support/file.h"
#include "scenes/models/letter_case.h"

namespace tessera::gltf {
namespace {

bool is_data_uri(const Node& uri) { return uri.text().starts_with("data:"); }

/// The six bits that a digit of base64 stands for, or -1.
int base64_value(char letter) {
    if (letter >= 'A' && letter <= 'Z') return letter - 'A';
    if (letter >= 'a' && letter <= 'z') return letter - 'a' + 26;
    if (letter >= '0' && letter <= '9') return letter - '0' + 52;
    return letter == '+' ? 62 : letter == '/' ? 63 : -1;
}

/// Its media type does not matter, since the bytes tell what they are. Its lines may be broken.
std::string decode_data_uri(const Node& uri) {
    const std::string_view text = uri.text();
    const size_t comma = text.find(',');
    if (comma == std::string::npos || !text.substr(0, comma).ends_with(";base64"))
        uri.fail("a data URI must be in base64");
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3);
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = comma + 1, last = text.find_last_not_of("=\r\n\t "); i <= last; ++i) {
        const int value = base64_value(text[i]);
        if (value < 0) {
            if (std::string_view("\r\n\t ").find(text[i]) != std::string_view::npos) continue;
            uri.fail(fmt::format("its base64 is damaged at character {}", i + 1));
        }
        bits = bits << 6 | static_cast<uint32_t>(value);
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes += static_cast<char>(bits >> bit_count);
    }
    if (bytes.empty()) uri.fail("it holds no data");
    return bytes;
}

/// The file that a relative URI names. A backslash is from an exporter on Windows.
std::filesystem::path file_of_uri(const std::filesystem::path& model, const Node& node) {
    const std::string_view uri = node.text();
    std::string name;
    for (size_t i = 0; i < uri.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = uri.data() + i + 1;
        const bool escaped =
            uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        name += escaped ? static_cast<char>(byte) : uri[i] == '\\' ? '/' : uri[i];
        if (escaped) i += 2;
    }
    std::filesystem::path file = at_place(node.place(), [&] { return in_any_case(model.parent_path(), name); });
    note_input(file);
    return file;
}

}  // namespace

Buffers::Buffers(const Document& document, MemoryBudget& budget)
    : document_(document),
      budget_(budget),
      buffers_(document.root(), "buffers", [this](const Node& buffer) { return read_buffer(buffer); }),
      views_(
          document.root(), "bufferViews", [this](const Node& view) { return read_view(view); }, "buffer views"),
      images_(document.root(), "images", [this](const Node& image) { return read_image(image); }) {}

std::string_view Buffers::bytes_behind(const Node& uri) {
    if (is_data_uri(uri)) return decoded_uris_.emplace_back(decode_data_uri(uri));
    const std::filesystem::path file = file_of_uri(document_.path(), uri);
    const auto [entry, is_new] = files_.try_emplace(identity_of(file));
    try {
        if (is_new) entry->second = read_file(file);
    } catch (const Error& error) {
        uri.fail(error.what());
    }
    return entry->second;
}

/// A file may be longer than the buffer that it holds.
std::string_view Buffers::read_buffer(const Node& buffer) {
    const size_t needed = buffer.at("byteLength").integer(1);
    // Such a buffer only gives decoded views a place. The older extension can always be decoded.
    const bool is_compressed = document_.uses("EXT_meshopt_compression") || document_.uses("KHR_meshopt_compression");
    const bool may_be_binary_chunk = !document_.binary_chunk().empty() && buffer.place().location.ends_with("/0");
    if (Members(buffer).extension("EXT_meshopt_compression").boolean("fallback") ||
        (is_compressed && !buffer.find("uri") &&
         (!may_be_binary_chunk || meshopt_extension(buffer).boolean("fallback"))))
        return {};

    const bool is_binary_chunk = !document_.binary_chunk().empty() && !buffer.find("uri");
    const std::string_view bytes = is_binary_chunk ? document_.binary_chunk() : bytes_behind(buffer.at("uri"));
    if (bytes.size() < needed) buffer.fail(fmt::format("it is cut off: it has {} of {} bytes", bytes.size(), needed));
    return bytes;
}

Buffers::ViewEntry Buffers::read_view(const Members& view) const {
    const std::optional<Node> stride = view.find("byteStride");
    if (stride && stride->integer(0, 252) % 4 != 0) stride->fail("a stride must be a multiple of 4");
    const Members compression = meshopt_extension(view);
    return {.buffer = buffers_.checked(view.at("buffer")),
            .offset = static_cast<size_t>(view.natural("byteOffset")),
            .length = static_cast<size_t>(read_natural(view.at("byteLength"))),
            .stride = static_cast<size_t>(view.natural("byteStride")),
            .compressed = compression ? std::optional(read_meshopt(compression.node())) : std::nullopt};
}

Buffers::ImageEntry Buffers::read_image(const Node& image) {
    image.allow_one_of({"uri", "bufferView"});
    if (const std::optional<Node> view = image.find("bufferView")) return {.view = views_.checked(*view)};
    const Node uri = image.at("uri");
    if (is_data_uri(uri)) return {{.bytes = bytes_behind(uri)}};
    return {{.file = file_of_uri(document_.path(), uri)}};
}

std::string_view Buffers::part_of(int buffer, size_t offset, size_t length) const {
    const std::string_view bytes = buffers_[buffer];
    if (offset + length > bytes.size())
        throw Error(fmt::format("{} bytes from offset {} reach past the buffer's {}", length, offset, bytes.size()));
    return bytes.substr(offset, length);
}

std::string_view Buffers::bytes_of(int view) const {
    const ViewEntry& entry = views_[view];
    if (!entry.compressed) return part_of(entry.buffer, entry.offset, entry.length);
    if (decoded_views_.contains(view)) return decoded_views_.at(view);

    const MeshoptEntry& compressed = *entry.compressed;
    const std::string_view source = part_of(compressed.buffer, compressed.offset, compressed.length);
    if (!can_decode(compressed, source) && !buffers_[entry.buffer].empty())
        return part_of(entry.buffer, entry.offset, entry.length);
    budget_.charge(compressed.count * compressed.stride);
    return decoded_views_[view] = decode_meshopt(compressed, source);
}

Buffers::View Buffers::view(int index) const {
    const size_t stride = views_[index].stride;
    return {at_place(views_.place(index), [&] { return bytes_of(index); }), stride};
}

ImageSource Buffers::image(int index) const {
    const ImageEntry& entry = images_[index];
    return {entry.source.file, entry.view ? view(*entry.view).bytes : entry.source.bytes, images_.place(index)};
}

}  // namespace tessera::gltf
