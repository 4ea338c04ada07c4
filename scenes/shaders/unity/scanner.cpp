#include "scenes/shaders/unity/scanner.h"

#include <charconv>

#include <fmt/core.h>

#include "core/support/spelling.h"

namespace tessera::unity {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

size_t rest_of_line(std::string_view text) { return std::min(text.find_first_of("\r\n"), text.size()); }

/// 0 if the text starts with none.
size_t comment_length(std::string_view text) {
    if (text.starts_with("//")) return rest_of_line(text);
    if (!text.starts_with("/*")) return 0;
    const size_t end = text.find("*/", 2);
    return end == std::string_view::npos ? text.size() : end + 2;
}

/// Of one space or comment. Unity's upgrader leaves lines that start with `#` in old shaders.
size_t gap_length(std::string_view text) {
    // A byte-order mark, and the spaces that come with text from a web page.
    for (const std::string_view space : {"\xEF\xBB\xBF", "\xC2\xA0", "\xE3\x80\x80", "\xE2\x80\x8B"}) {
        if (text.starts_with(space)) return space.size();
    }
    if (text.starts_with('#')) return rest_of_line(text);
    return !text.empty() && static_cast<unsigned char>(text[0]) <= ' ' ? 1 : comment_length(text);
}

}  // namespace

Scanner::Scanner(std::string_view text, std::string file, WarningHandler warn)
    : rest_(text), file_(std::move(file)), warn_(std::move(warn)) {
    advance(0);
}

Place Scanner::place() const { return {file_, fmt::format("line {}", line_)}; }

void Scanner::fail_for(std::string_view expected) const {
    if (at_end()) fail(fmt::format("expected {}, but the file ends", expected));
    const auto first = static_cast<unsigned char>(rest_[0]);
    if (first > '~') fail(fmt::format("expected {}, but found the byte 0x{:02x}", expected, first));
    fail(fmt::format(R"(expected {}, but found "{}")", expected,
                     rest_.substr(0, std::clamp<size_t>(word_length(), 1, 60))));
}

void Scanner::warn(const std::string& cause) const {
    if (warn_) warn_(Error(place(), cause).what());
}

void Scanner::count_lines(size_t length) {
    for (size_t i = 0; i < length; ++i) {
        if (rest_[i] == '\n' || (rest_[i] == '\r' && !rest_.substr(i + 1).starts_with('\n'))) ++line_;
    }
    rest_.remove_prefix(length);
}

void Scanner::advance(size_t length) {
    count_lines(length);
    while (const size_t gap = gap_length(rest_)) count_lines(gap);
}

size_t Scanner::word_length() const { return std::ranges::find_if_not(rest_, is_in_word) - rest_.begin(); }

bool Scanner::sees_number() const { return sees('-') || sees('+') || sees('.') || (!at_end() && is_digit(rest_[0])); }

std::string Scanner::next_word() const { return lower_case(rest_.substr(0, word_length())); }

bool Scanner::take(char symbol) {
    if (!sees(symbol)) return false;
    advance(1);
    return true;
}

bool Scanner::take(std::string_view word) {
    if (next_word() != word) return false;
    advance(word.size());
    return true;
}

void Scanner::expect(char symbol) {
    if (!take(symbol)) fail_for(fmt::format(R"("{}")", symbol));
}

std::string Scanner::word(std::string_view expected) {
    std::string found(rest_.substr(0, word_length()));
    if (found.empty()) fail_for(expected);
    advance(found.size());
    return found;
}

std::string Scanner::quoted(std::string_view expected) {
    if (!sees('"')) fail_for(fmt::format("{} in quotes", expected));
    const size_t end = rest_.find_first_of("\"\r\n", 1);
    if (end == std::string_view::npos || rest_[end] != '"') fail("the quotes are not closed");
    std::string text(rest_.substr(1, end - 1));
    advance(end + 1);
    return text;
}

float Scanner::number() {
    const bool negative = take('-');
    if (!negative) take('+');
    float value = 0;
    const auto [end, problem] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (problem == std::errc::result_out_of_range) fail("the number is out of range");
    if (problem != std::errc() || !(sees('.') || is_digit(rest_[0]))) fail_for("a number");
    const size_t length = end - rest_.data();
    const std::string_view after = rest_.substr(length);
    const bool has_suffix =
        (after.starts_with('f') || after.starts_with('F')) && (after.size() == 1 || !is_in_word(after[1]));
    advance(length + (has_suffix ? 1 : 0));
    return negative ? -value : value;
}

std::optional<std::string> Scanner::property() {
    if (!take('[')) return std::nullopt;
    std::string name = word("a property's name");
    expect(']');
    return name;
}

LabOperand Scanner::operand() {
    if (std::optional<std::string> name = property()) return {.property = std::move(*name)};
    if (!take('(')) return {Vec4f(number())};
    LabOperand vector{{0, 0, 0, 1}};
    int count = 0;
    do {
        vector.parts[count] = property().value_or("");
        if (vector.parts[count].empty()) vector.value[count] = number();
        ++count;
    } while (take(',') && count < 4 && !sees(')'));
    expect(')');
    return vector;
}

std::string_view Scanner::rest_of_attribute() {
    int depth = 0;
    for (size_t i = 0; i < rest_.size(); ++i) {
        depth += rest_[i] == '(' ? 1 : rest_[i] == ')' ? -1 : 0;
        if (rest_[i] != ']' || depth > 0) continue;
        const std::string_view text = rest_.substr(0, i);
        advance(i + 1);
        return text;
    }
    fail("the attribute is not closed");
}

std::optional<LabCode> Scanner::code(std::string_view suffix) {
    const std::string opening = next_word();
    constexpr std::string_view languages[] = {"cg", "hlsl", "glsl"};
    const auto* language =
        std::ranges::find(languages, opening.substr(0, opening.size() - std::min(opening.size(), suffix.size())));
    if (!opening.ends_with(suffix) || language == std::end(languages)) return std::nullopt;

    const std::string_view text = rest_.substr(opening.size());
    for (size_t at = 0; at < text.size();) {
        const std::string_view here = text.substr(at);
        const std::string_view word(here.begin(), std::ranges::find_if_not(here, is_in_word));
        if (word == "ENDCG" || word == "ENDHLSL" || word == "ENDGLSL") {
            const LabCode code{static_cast<LabCode::Language>(language - languages), text.substr(0, at), line_};
            advance(opening.size() + at + word.size());
            return code;
        }
        at += std::max({word.size(), comment_length(here), size_t{1}});
    }
    fail(fmt::format("this {} never ends", rest_.substr(0, opening.size())));
}

void Scanner::block(const std::function<void()>& read) {
    const Place start = place();
    expect('{');
    if (++depth_ > max_block_depth) fail(fmt::format("blocks are nested more than {} deep", max_block_depth));
    while (!take('}')) {
        if (at_end()) throw Error(start, R"(this "{" is never closed)");
        if (!take(';')) read();
    }
    --depth_;
}

void Scanner::skip_block() {
    block([&] { sees('{') ? skip_block() : skip(); });
}

void Scanner::skip() {
    if (sees('"')) {
        quoted("text");
    } else if (!at_end()) {
        advance(std::max<size_t>(word_length(), 1));
    }
}

}  // namespace tessera::unity
