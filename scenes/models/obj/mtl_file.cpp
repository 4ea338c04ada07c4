#include "scenes/models/obj/mtl_file.h"

#include <map>

#include <fmt/format.h>

#include "core/support/spelling.h"
#include "scenes/models/obj/statements.h"

namespace tessera {
namespace {

Place place_of(const Statement& statement, const std::filesystem::path& library) {
    return {library.string(), fmt::format("line {}", statement.line)};
}

/// Options, then a file.
MtlMap map_in(const Statement& statement, const std::filesystem::path& library) {
    std::string_view text = statement.text();
    const std::map<std::string_view, int> most_words{
        {"-blendu", 1},  {"-blendv", 1}, {"-bm", 1}, {"-boost", 1}, {"-cc", 1}, {"-clamp", 1},  {"-colorspace", 1},
        {"-imfchan", 1}, {"-mm", 2},     {"-o", 3},  {"-s", 3},     {"-t", 3},  {"-texres", 1}, {"-type", 1}};
    const auto next_word = [&] {
        std::string_view rest = text;
        return take_word(rest);
    };
    MtlMap map{.place = place_of(statement, library)};
    while (most_words.contains(next_word())) {
        const std::string_view option = take_word(text);
        std::vector<std::string_view> values{take_word(text)};
        while (std::ssize(values) < most_words.at(option) && number_in(next_word())) values.push_back(take_word(text));
        if (option == "-o") map.offset = numbers_in(values, 1).xy();
        if (option == "-s") map.scale = numbers_in(values, 1, 1).xy();
        if (option == "-clamp") map.clamps = values[0] != "off";
        const auto differs = [&](size_t i, double plain) { return i < values.size() && number_in(values[i]) != plain; };
        if (option == "-bm") map.bump_scale = numbers_in(values, 1).x;
        if ((option == "-mm" && (differs(0, 0) || differs(1, 1))) ||
            (option == "-t" && (differs(0, 0) || differs(1, 0))))
            map.left_out_option = option;
    }
    if (text.empty()) throw Error("the map names no file");
    map.file = file_name_in(text);
    return map;
}

/// One number is a grey.
Vec3f color_in(std::span<const std::string_view> words) {
    return words.size() == 1 ? Vec3f(numbers_in(words, 1).x) : numbers_in(words, 3);
}

/// Whether it gives a texture or, from the format's PBR extension, roughness, metal, sheen or a clear coat.
bool changes_look(const std::string& keyword, const Statement& statement) {
    if (keyword == "pm" || keyword == "ps" || keyword == "pc")
        return std::ranges::any_of(statement.words, [](std::string_view word) { return number_in(word) != 0.0; });
    return keyword.starts_with("map_") || keyword == "bump" || keyword == "disp" || keyword == "decal" ||
           keyword == "refl" || keyword == "pr";
}

}  // namespace

std::vector<MtlMaterial> read_mtl_file(const std::filesystem::path& path) {
    std::vector<MtlMaterial> materials;
    for_each_statement(path, [&](const Statement& statement) {
        const std::string keyword = lower_case(statement.keyword);
        if (keyword == "newmtl") materials.push_back({name_in(statement.text())});
        if (materials.empty()) return;

        MtlMaterial& material = materials.back();
        const auto number = [&] { return numbers_in(statement.words, 1).x; };
        if (keyword == "kd") material.diffuse = color_in(statement.words);
        if (keyword == "ks") material.specular = color_in(statement.words);
        if (keyword == "ke") material.emission = color_in(statement.words);
        if (keyword == "ns") material.shininess = number();
        if (keyword == "illum") material.has_highlights = number() != 1;
        if (keyword == "d") material.opacity = number();
        if (keyword == "tr") material.transparency = number();
        if (statement.text().empty()) return;
        if (keyword == "map_kd") {
            material.diffuse_map = map_in(statement, path);
        } else if (keyword == "map_ke") {
            material.emission_map = map_in(statement, path);
        } else if (keyword == "map_d") {
            material.alpha_map = map_in(statement, path);
        } else if (keyword == "norm") {
            material.normal_map = map_in(statement, path);
        } else if (changes_look(keyword, statement)) {
            material.left_out.push_back(
                {std::string(statement.keyword), file_name_in(statement.text()), place_of(statement, path)});
        }
    });
    return materials;
}

}  // namespace tessera
