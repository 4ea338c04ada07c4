#include "golden/runner/file_roles.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <nlohmann/json.hpp>

#include "core/support/file.h"
#include "core/support/spelling.h"
#include "scenes/json/json_text.h"

namespace tessera {
namespace {

/// The names and keywords outside comments, each with a space before and after it.
std::string words_of_glsl(std::string_view text) {
    std::string words = " ";
    for (size_t at = 0; at < text.size(); ++at) {
        if (std::isalnum(static_cast<unsigned char>(text[at])) || text[at] == '_') {
            words += text[at];
            continue;
        }
        if (words.back() != ' ') words += ' ';
        if (text.substr(at, 2) == "//") {
            at = std::min(text.find('\n', at), text.size());
        } else if (text.substr(at, 2) == "/*") {
            at = std::min(text.find("*/", at + 2), text.size()) + 1;
        }
    }
    return words + ' ';
}

bool is_fragment_stage(std::string_view glsl) {
    const std::string words = words_of_glsl(glsl);
    const auto has = [&](const char* phrase) { return words.find(phrase) != std::string::npos; };
    return has(" void mainImage ") || (has(" void main ") && !has(" gl_Position ") && !has(" local_size_x "));
}

/// At most one letter is wrong, missing or added, or two are swapped. More would take "comments" for "commands".
bool is_within_one_slip(std::string_view a, std::string_view b) {
    for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1)) a.remove_prefix(1);
    for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1)) a.remove_suffix(1);
    return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

bool is_key_of_scenes(const std::string& key) {
    constexpr std::string_view telling[] = {"camera", "cameras", "output", "commands", "objects", "pipeline"};
    return std::ranges::any_of(telling, [&](std::string_view it) { return is_within_one_slip(lower_case(key), it); });
}

}  // namespace

bool is_lone_shader(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    try {
        if (extension == ".mat") return read_file(file).starts_with("%YAML");
        if (extension == ".glsl" || extension == ".fs") return is_fragment_stage(read_file(file));
    } catch (const Error&) {
        return true;  // Its test then says why it cannot be read.
    }
    return extension == ".frag" || extension == ".shader";
}

JsonRole role_of_json(const std::filesystem::path& file) {
    nlohmann::json root;
    try {
        root = parse_json(read_file(file), file.string(), RepeatedKeys::last_counts);
    } catch (const Error&) {
        return JsonRole::broken;
    }
    if (!root.is_object()) return JsonRole::other;
    const auto has = [&](const char* key) { return root.contains(key); };
    if (std::ranges::any_of(std::array{"objects", "commands", "command_buffers"}, has)) return JsonRole::scene;
    // These two mark glTF's and three.js's documents, which have "cameras" and an "object".
    if (has("asset") || has("metadata")) return JsonRole::other;
    for (const auto& member : root.items()) {
        if (is_key_of_scenes(member.key())) return has("sky") ? JsonRole::scene : JsonRole::like_a_scene;
    }
    return root.empty() ? JsonRole::empty : JsonRole::other;
}

}  // namespace tessera
