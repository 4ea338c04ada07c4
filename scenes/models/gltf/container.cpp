#include "scenes/models/gltf/container.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/support/file.h"
#include "scenes/json/json_text.h"
#include "scenes/models/gltf/glb.h"
#include "scenes/models/gltf/structure.h"

namespace tessera {
namespace {

using Json = nlohmann::json;

/// Some exporters write null, or an empty string or list, for what they should have left out.
void drop_blank_members(Json& value) {
    if (value.is_object()) {
        std::erase_if(value.get_ref<Json::object_t&>(), [](const auto& member) {
            const Json& inner = member.second;
            return inner.is_null() || (inner.is_string() && inner.get_ref<const std::string&>().empty()) ||
                   (inner.is_array() && inner.empty());
        });
    }
    if (value.is_structured()) std::for_each(value.begin(), value.end(), drop_blank_members);
}

/// tinygltf would take an index of 12.0 for a missing one, and cut a factor of 3000000000 down to an int.
void retype_numbers(Json& value) {
    if (value.is_structured()) {
        for (Json& inner : value) retype_numbers(inner);
    } else if (value.is_number()) {
        const double number = value;
        const bool is_natural = !std::signbit(number) && number <= INT_MAX && number == std::floor(number);
        value = is_natural ? Json(static_cast<unsigned>(number)) : Json(number);
    }
}

std::span<Json> list_of(Json& parent, const char* key) {
    if (!parent.contains(key)) return {};
    return parent[key].get_ref<Json::array_t&>();
}

/// Without its line breaks and padding. tinygltf would stop in silence at anything that is no digit.
std::string base64_of(const Node& uri) {
    const std::string& text = uri.text();
    const size_t comma = text.find(',');
    if (comma == std::string::npos || !text.substr(0, comma).ends_with(";base64"))
        uri.fail("a data URI must be in base64");
    const auto is_digit = [](char c) {
        return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '+' || c == '/';
    };
    std::string base64;
    for (size_t i = comma + 1, last = text.find_last_not_of("=\r\n\t "); i <= last; ++i) {
        if (is_digit(text[i])) {
            base64 += text[i];
        } else if (std::string_view("\r\n\t ").find(text[i]) == std::string_view::npos) {
            uri.fail(fmt::format("its base64 is damaged at character {}", i + 1));
        }
    }
    if (base64.size() < 2) uri.fail("it holds no data");
    return base64;
}

std::string tidy_uri(const Node& uri) {
    const std::string& text = uri.text();
    // tinygltf knows only a few media types, and the bytes tell what they are.
    if (text.starts_with("data:")) return "data:application/octet-stream;base64," + base64_of(uri);
    // tinygltf decodes a + to a space, as only a web form should be. A backslash is from an exporter on Windows.
    std::string tidy;
    for (const char letter : text) tidy += letter == '+' ? "%2B" : std::string(1, letter == '\\' ? '/' : letter);
    return tidy;
}

/// For a URI that is tidy.
uintmax_t bytes_behind(const Node& uri, const std::filesystem::path& model) {
    const std::string_view text = uri.text();
    if (text.starts_with("data:")) return (text.size() - text.find(',') - 1) * 3 / 4;
    const std::filesystem::path file = file_of_uri(model, text);
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(file, error);
    if (error) uri.fail(fmt::format("{}: {}", file.string(), error.message()));
    return size;
}

void check_length(const Node& buffer, uintmax_t held) {
    const int needed = buffer.at("byteLength").integer();
    if (std::cmp_less(held, needed)) buffer.fail(fmt::format("it is cut off: it has {} of {} bytes", held, needed));
}

/// tinygltf refuses indices without a buffer view, as sparse ones may be, but lets such an attribute through.
void make_indices_an_attribute(Json& primitive) {
    primitive["attributes"].erase(indices_attribute);
    if (const int accessor = primitive.value("indices", -1); accessor >= 0)
        primitive["attributes"][indices_attribute] = accessor;
    primitive.erase("indices");
}

std::string tidied(std::string_view text, size_t binary_bytes, const std::filesystem::path& path) {
    const auto document = std::make_shared<Json>(parse_json(text, path.string()));
    drop_blank_members(*document);
    const Node root(document, {path.string()});
    check_gltf_structure(root);

    retype_numbers(*document);
    for (const char* key : {"buffers", "images"}) {
        const std::span entries = list_of(*document, key);
        for (size_t i = 0; i < entries.size(); ++i) {
            if (entries[i].contains("uri")) entries[i]["uri"] = tidy_uri(root.at(key)[i].at("uri"));
        }
    }
    const std::span buffers = list_of(*document, "buffers");
    for (size_t i = 0; i < buffers.size(); ++i) {
        const Node buffer = root.at("buffers")[i];
        const bool is_binary_chunk = binary_bytes > 0 && !buffers[i].contains("uri");
        const uintmax_t held = is_binary_chunk ? binary_bytes : bytes_behind(buffer.at("uri"), path);
        check_length(buffer, held);
        buffers[i]["byteLength"] = held;  // A file may be longer than its buffer, but tinygltf wants the two alike.
    }
    for (Json& mesh : list_of(*document, "meshes"))
        std::ranges::for_each(list_of(mesh, "primitives"), make_indices_an_attribute);
    return document->dump();
}

}  // namespace

std::string read_gltf_container(const std::filesystem::path& path) {
    const std::string file = read_file(path);
    if (file.empty()) throw Error("the file is empty");
    if (!is_glb(file)) return tidied(file, 0, path);
    const GlbChunks chunks = split_glb(file);
    return join_glb({tidied(chunks.json, chunks.binary.size(), path), chunks.binary});
}

std::filesystem::path file_of_uri(const std::filesystem::path& model, std::string_view uri) {
    std::string name;
    for (size_t i = 0; i < uri.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = uri.data() + i + 1;
        const bool escaped =
            uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        name += escaped ? static_cast<char>(byte) : uri[i];
        if (escaped) i += 2;
    }
    return model.parent_path() / name;
}

}  // namespace tessera
