#include "scenes/obj/statements.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>
#include <vector>

#include <fmt/format.h>

#include <tessera/core/error.h>

#include "core/file.h"

namespace tessera {
namespace {

using Words = std::span<const std::string_view>;

template <class T>
bool parse_number(std::string_view word, T& number) {
    if (word.starts_with('+')) word.remove_prefix(1);
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    return error == std::errc() && end == word.end();
}

void check_numbers(Words words, size_t fewest) {
    for (const std::string_view word : words) {
        double number = 0;
        if (!parse_number(word, number) || !std::isfinite(number))
            throw Error(fmt::format(R"("{:.40}" is not a number)", word));
    }
    if (words.size() < fewest) throw Error(fmt::format("expected {} numbers, but found {}", fewest, words.size()));
}

class StatementReader {
public:
    explicit StatementReader(std::string file) : file_(std::move(file)) {}

    std::string read(std::string_view text) {
        std::string result, statement;
        for (; !text.empty(); ++line_) {
            const size_t end = std::min(text.find_first_of("\r\n"), text.size());
            statement += text.substr(0, end);
            text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
            if (statement.ends_with('\\') && !statement.starts_with('#') && !text.empty()) {
                statement.back() = ' ';
                continue;
            }
            try {
                tidy(statement);
            } catch (const Error& error) {
                throw Error(place_of(line_), error.cause());
            }
            result.append(statement) += '\n';
            statement.clear();
        }
        for (const Table& table : tables_) {
            if (table.highest_used > table.count)
                throw Error(place_of(table.used_in_line), fmt::format("a face refers to {} {}, but there are {}",
                                                                      table.name, table.highest_used, table.count));
        }
        return result;
    }

private:
    struct Table {
        const char* name;
        int64_t count = 0, highest_used = 0;
        size_t used_in_line = 0;
    };

    Place place_of(size_t line) const { return {file_, fmt::format("line {}", line)}; }

    void tidy(std::string& statement) {
        words_.clear();
        const size_t comment = std::min(statement.find('#'), statement.size());
        const std::string_view code(statement.data(), comment);
        for (size_t at = 0; (at = code.find_first_not_of(" \t", at)) != std::string::npos; at += words_.back().size())
            words_.push_back(code.substr(at, code.find_first_of(" \t", at) - at));
        if (words_.empty()) return;

        const std::string_view keyword = words_[0];
        const Words rest = Words(words_).subspan(1);
        const bool is_color = keyword == "Kd" || keyword == "Ks" || keyword == "Ke";
        if (keyword == "f") {
            check_face(rest);
        } else if (keyword == "v" || keyword == "vt" || keyword == "vn") {
            check_numbers(rest, keyword == "vt" ? 1 : 3);
            ++tables_[keyword == "v" ? 0 : keyword == "vt" ? 1 : 2].count;
        } else if (is_color || keyword == "Ns" || keyword == "d" || keyword == "Tr") {
            check_numbers(rest, is_color && rest.size() > 1 ? 3 : 1);
        } else {
            return;  // A name may hold a #.
        }
        // One number is a grey.
        statement = is_color && rest.size() == 1 ? fmt::format("{0} {1} {1} {1}", keyword, rest[0])
                                                 : statement.substr(0, comment);
    }

    void check_face(Words corners) {
        if (corners.size() < 3) throw Error("a face needs at least three corners");
        for (std::string_view corner : corners) {
            if (std::ranges::count(corner, '/') != std::ranges::count(corners[0], '/'))
                throw Error(fmt::format(R"(the corners "{:.40}" and "{:.40}" differ in form)", corners[0], corner));
            for (Table& table : tables_) {
                const std::string_view word = corner.substr(0, corner.find('/'));
                corner.remove_prefix(std::min(corner.size(), word.size() + 1));
                if (word.empty() && &table != tables_.data()) continue;
                int index = 0;
                if (!parse_number(word, index) || index == 0 || index < -table.count)
                    throw Error(fmt::format(R"(there is no {} "{:.40}")", table.name, word));
                if (index > table.highest_used) table.highest_used = index, table.used_in_line = line_;
            }
        }
    }

    std::string file_;
    size_t line_ = 1;
    std::vector<std::string_view> words_;
    std::array<Table, 3> tables_{{{"vertex"}, {"texture coordinate"}, {"normal"}}};
};

}  // namespace

std::string read_statements(const std::filesystem::path& path) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    const std::string file = read_file(path);
    refuse_utf16(file, path.string());
    return StatementReader(path.string())
        .read(std::string_view(file).substr(file.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

}  // namespace tessera
