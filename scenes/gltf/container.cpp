#include "scenes/gltf/container.h"

#include <charconv>
#include <cstring>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/file.h"
#include "scenes/json_text.h"

namespace tessera {
namespace {

/// A .glb file starts with this, and the JSON follows.
struct BinaryHeader {
    uint32_t magic, version, file_bytes, json_bytes, json_magic;
};

bool holds_numbers(std::string_view key) {
    constexpr std::string_view keys[] = {"bufferView", "byteOffset", "byteStride", "camera",   "children",
                                         "index",      "indices",    "material",   "matrix",   "mesh",
                                         "mode",       "nodes",      "rotation",   "sampler",  "scale",
                                         "scene",      "skin",       "source",     "texCoord", "translation"};
    return std::ranges::count(keys, key) > 0;
}

class Tidier {
public:
    explicit Tidier(const std::filesystem::path& path) : path_(path) {}

    void tidy(nlohmann::json& value, std::string_view key = {}) {
        if (value.is_number_float()) {
            // 12.0 is a way to write 12, and tinygltf would take it for a missing key.
            const double number = value;
            if (number >= 0 && number < 0x1p53 && !std::signbit(number) && number == std::floor(number))
                value = static_cast<uint64_t>(number);
        } else if (value.is_string()) {
            if (holds_numbers(key))
                throw Error({path_.string(), place_.to_string()}, "expected a number, but found text");
            if (key == "uri") tidy_uri(value.get_ref<std::string&>());
        } else if (value.is_structured()) {
            for (const auto& member : value.items()) {
                if (member.key() == "extras") continue;
                place_.push_back(member.key());
                tidy(member.value(), value.is_object() ? member.key() : key);
                place_.pop_back();
            }
        }
    }

private:
    void tidy_uri(std::string& uri) const {
        if (uri.starts_with("data:")) return;
        std::error_code ignored;
        if (place_.to_string().starts_with("/buffers/") && !std::filesystem::exists(file_of_uri(path_, uri), ignored))
            throw Error({path_.string(), place_.to_string()}, "there is no file " + file_of_uri(path_, uri).string());
        // tinygltf decodes a + to a space, as only a web form should be.
        std::string escaped;
        for (const char letter : uri) escaped += letter == '+' ? "%2B" : std::string(1, letter);
        uri = escaped;
    }

    const std::filesystem::path& path_;
    nlohmann::json::json_pointer place_;
};

std::string tidied(std::string_view text, const std::filesystem::path& path) {
    nlohmann::json document = parse_json(text, path.string());
    Tidier(path).tidy(document);
    return document.dump();
}

}  // namespace

std::string read_gltf_container(const std::filesystem::path& path) {
    std::string file = read_file(path);
    if (file.empty()) throw Error("the file is empty");
    if (!file.starts_with("glTF")) return tidied(file, path);

    BinaryHeader header{};
    if (file.size() < sizeof header) throw Error("the file is cut off within its header");
    std::memcpy(&header, file.data(), sizeof header);
    const size_t needed = std::max<size_t>(header.file_bytes, sizeof header + header.json_bytes);
    if (file.size() < needed)
        throw Error(fmt::format("the file is cut off: it has {} of {} bytes", file.size(), needed));
    file.resize(needed);

    std::string json = tidied(std::string_view(file).substr(sizeof header, header.json_bytes), path);
    json.resize((json.size() + 3) / 4 * 4, ' ');
    file.replace(sizeof header, header.json_bytes, json);
    header.file_bytes = static_cast<uint32_t>(file.size());
    header.json_bytes = static_cast<uint32_t>(json.size());
    std::memcpy(file.data(), &header, sizeof header);
    return file;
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
