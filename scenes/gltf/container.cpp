#include "scenes/gltf/container.h"

#include <charconv>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/file.h"
#include "scenes/gltf/glb.h"
#include "scenes/gltf/structure.h"
#include "scenes/json_text.h"

namespace tessera {
namespace {

using Json = nlohmann::json;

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
    if (!parent.contains(key) || parent[key].is_null()) return {};
    return parent[key].get_ref<Json::array_t&>();
}

bool has_uri(const Json& entry) { return entry.contains("uri") && entry["uri"].is_string(); }

/// tinygltf decodes a + to a space, as only a web form should be.
void escape_pluses(std::string& uri) {
    if (uri.starts_with("data:")) return;
    std::string escaped;
    for (const char letter : uri) escaped += letter == '+' ? "%2B" : std::string(1, letter);
    uri = escaped;
}

uintmax_t bytes_behind(const Node& uri, const std::filesystem::path& model) {
    const std::string_view text = uri.text();
    if (text.starts_with("data:")) {
        const std::string_view base64 = text.substr(text.find(',') + 1);
        return std::min(base64.find('='), base64.size()) * 3 / 4;
    }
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
    if (primitive["indices"].is_number() && primitive["indices"] >= 0)
        primitive["attributes"][indices_attribute] = primitive["indices"].get<int>();
    primitive.erase("indices");
}

std::string tidied(std::string_view text, size_t binary_bytes, const std::filesystem::path& path) {
    const auto document = std::make_shared<Json>(parse_json(text, path.string()));
    const Node root(document, {path.string()});
    check_gltf_structure(root);

    retype_numbers(*document);
    const std::span buffers = list_of(*document, "buffers");
    for (size_t i = 0; i < buffers.size(); ++i) {
        const Node buffer = root.at("buffers")[i];
        const bool is_binary_chunk = binary_bytes > 0 && !has_uri(buffers[i]);
        const uintmax_t held = is_binary_chunk ? binary_bytes : bytes_behind(buffer.at("uri"), path);
        check_length(buffer, held);
        buffers[i]["byteLength"] = held;  // A file may be longer than its buffer, but tinygltf wants the two alike.
    }
    for (const char* key : {"buffers", "images"}) {
        for (Json& entry : list_of(*document, key)) {
            if (has_uri(entry)) escape_pluses(entry["uri"].get_ref<std::string&>());
        }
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
