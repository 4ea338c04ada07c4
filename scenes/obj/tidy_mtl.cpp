#include <map>

#include <fmt/format.h>

#include <tessera/core/error.h>

#include "core/spelling.h"
#include "scenes/obj/statements.h"
#include "scenes/obj/tidy.h"

namespace tessera {
namespace {

/// The keyword as tinyobjloader spells it, whatever its case. Empty for one that is not used.
std::string_view known_keyword(std::string_view word) {
    const std::string lower = lower_case(word);
    for (const std::string_view known :
         {"newmtl", "Kd", "Ks", "Ke", "Ns", "d", "Tr", "illum", "map_Kd", "map_Ke", "map_d", "norm"}) {
        if (lower_case(known) == lower) return known;
    }
    return {};
}

/// Options, then a file. tinyobjloader would take the file for a number that an option leaves out.
std::string tidy_map(std::string_view text) {
    const std::map<std::string_view, int> most_words{
        {"-blendu", 1},  {"-blendv", 1}, {"-bm", 1}, {"-boost", 1}, {"-cc", 1}, {"-clamp", 1},  {"-colorspace", 1},
        {"-imfchan", 1}, {"-mm", 2},     {"-o", 3},  {"-s", 3},     {"-t", 3},  {"-texres", 1}, {"-type", 1}};
    const auto next_word = [&] {
        std::string_view rest = text;
        return take_word(rest);
    };
    std::string options;
    while (most_words.contains(next_word())) {
        const std::string_view option = take_word(text);
        std::vector<std::string_view> values{take_word(text)};
        while (std::ssize(values) < most_words.at(option) && number_in(next_word())) values.push_back(take_word(text));
        if (option == "-o" || option == "-s") {
            check_numbers(values, 1);
            values.resize(3, option == "-s" ? "1" : "0");
        } else if (option != "-clamp") {
            continue;
        }
        options += fmt::format("{} {} ", option, fmt::join(values, " "));
    }
    if (text.empty()) throw Error("the map names no file");
    return options + file_name_in(text);
}

class MtlTidier {
public:
    void add(const Statement& statement) {
        const std::string_view keyword = known_keyword(statement.keyword);
        const std::span words = statement.words;
        if (keyword == "newmtl") {
            write(keyword, material_name_in(statement.text()));
            write("Kd", "0.8 0.8 0.8");
            has_color_ = has_opacity_ = false;
        } else if (keyword.starts_with("map_") || keyword == "norm") {
            if (keyword == "map_Kd" && !has_color_) write("Kd", "1 1 1");
            if (!statement.text().empty()) write(keyword, tidy_map(statement.text()));
        } else if (keyword.starts_with('K')) {
            const bool is_grey = words.size() == 1;
            check_numbers(words, is_grey ? 1 : 3);
            write(keyword, fmt::format("{} {} {}", words[0], words[is_grey ? 0 : 1], words[is_grey ? 0 : 2]));
            has_color_ = has_color_ || keyword == "Kd";
        } else if (keyword == "Tr") {
            // Exporters disagree on what it means, so `d` comes first.
            check_numbers(words, 1);
            if (!has_opacity_) write("d", fmt::to_string(1 - number_in(words[0]).value_or(0)));
        } else if (!keyword.empty()) {
            check_numbers(words, 1);
            write(keyword, words[0]);
            has_opacity_ = has_opacity_ || keyword == "d";
        }
    }

    std::string finish() { return std::move(text_); }

private:
    void write(std::string_view keyword, std::string_view rest) { text_ += fmt::format("{} {}\n", keyword, rest); }

    std::string text_;
    bool has_color_ = false, has_opacity_ = false;
};

}  // namespace

std::string tidy_mtl(const std::filesystem::path& path) {
    MtlTidier tidier;
    for_each_statement(path, [&](const Statement& statement) { tidier.add(statement); });
    return tidier.finish();
}

}  // namespace tessera
