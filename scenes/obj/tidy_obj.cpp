#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <tessera/core/error.h>

#include "scenes/obj/statements.h"
#include "scenes/obj/tidy.h"

namespace tessera {
namespace {

/// Cutting up a concave face takes time with the square of its corners.
constexpr size_t most_corners = 16384;

class ObjTidier {
public:
    /// One `mtllib` at the top has tinyobjloader ask for the materials' names.
    ObjTidier() { write("mtllib", "all"); }

    void add(const Statement& statement) {
        const auto& [line, keyword, words, after_keyword] = statement;
        if (keyword == "f") {
            add_face(statement);
        } else if (keyword == "v" || keyword == "vt" || keyword == "vn") {
            check_numbers(words, keyword == "vt" ? 1 : 3);
            ++tables_[keyword == "v" ? 0 : keyword == "vt" ? 1 : 2].count;
            if (keyword == "v") note_color(words.subspan(3));
            write(keyword, after_keyword.substr(0, after_keyword.find('#')));
        } else if (keyword == "s") {
            write(keyword, statement.text() == "on" ? "1" : statement.text());
        } else if ((keyword == "g" || keyword == "o") && !statement.text().empty()) {
            write(keyword, statement.text());
        } else if (keyword == "usemtl") {
            write(keyword, material_name_in(statement.text()));
        } else if (keyword == "mtllib" && !statement.text().empty()) {
            result_.libraries.emplace_back(statement.text());
        }
    }

    TidyObj finish(const std::filesystem::path& path) {
        for (const Table& table : tables_) {
            if (table.highest_used <= table.count) continue;
            throw Error(
                {path.string(), fmt::format("line {}", table.used_in_line)},
                fmt::format("a face refers to {} {}, but there are {}", table.name, table.highest_used, table.count));
        }
        if (brightest_) result_.full_color = may_be_bytes_ && *brightest_ > 1 ? 255 : 1;
        return std::move(result_);
    }

private:
    struct Table {
        const char* name;
        int64_t count = 0, highest_used = 0;
        size_t used_in_line = 0;
    };

    void write(std::string_view keyword, std::string_view text) {
        result_.text.append(keyword).append(" ").append(text).append("\n");
    }

    /// Colours are no part of the format. Most exporters add them as fractions, and some as bytes.
    void note_color(std::span<const std::string_view> words) {
        may_be_bytes_ = may_be_bytes_ && words.size() >= 3;
        for (const std::string_view word : words.first(words.size() >= 3 ? 3 : 0)) {
            const double part = number_in(word).value_or(0);
            brightest_ = std::max(brightest_.value_or(0), part);
            may_be_bytes_ = may_be_bytes_ && part == std::floor(part) && part <= 255;
        }
    }

    void add_face(const Statement& face) {
        if (face.words.size() < 3) throw Error("a face needs at least three corners");
        if (face.words.size() > most_corners)
            throw Error(fmt::format("a face may have at most {} corners", most_corners));
        result_.corner_counts.push_back(static_cast<uint16_t>(face.words.size()));
        result_.text += 'f';
        for (const std::string_view word : face.words) {
            if (std::ranges::count(word, '/') != std::ranges::count(face.words[0], '/'))
                throw Error(fmt::format(R"(the corners "{:.40}" and "{:.40}" differ in form)", face.words[0], word));
            const std::string_view corner = word.substr(0, word.find_last_not_of('/') + 1);
            check_corner(corner, face.line);
            result_.text.append(" ").append(corner);
        }
        result_.text += '\n';
    }

    void check_corner(std::string_view corner, size_t line) {
        for (Table& table : tables_) {
            const std::string_view word = corner.substr(0, corner.find('/'));
            corner.remove_prefix(std::min(corner.size(), word.size() + 1));
            if (word.empty() && &table != tables_.data()) continue;
            const int index = integer_in(word).value_or(0);
            if (index == 0 || index < -table.count)
                throw Error(fmt::format(R"(there is no {} "{:.40}")", table.name, word));
            if (index > table.highest_used) table.highest_used = index, table.used_in_line = line;
        }
        if (!corner.empty()) throw Error("a corner has at most three numbers");
    }

    TidyObj result_;
    std::array<Table, 3> tables_{{{"vertex"}, {"texture coordinate"}, {"normal"}}};
    std::optional<double> brightest_;
    bool may_be_bytes_ = true;
};

}  // namespace

TidyObj tidy_obj(const std::filesystem::path& path) {
    ObjTidier tidier;
    for_each_statement(path, [&](const Statement& statement) { tidier.add(statement); });
    return tidier.finish(path);
}

}  // namespace tessera
