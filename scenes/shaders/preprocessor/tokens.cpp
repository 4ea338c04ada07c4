#include "scenes/shaders/preprocessor/tokens.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/support/file.h"

namespace tessera::preprocessor {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/// Ends every line with \n, and takes out each backslash before one. `joints` gets where in the result those were.
std::string joined_lines(std::string_view text, std::vector<size_t>& joints) {
    std::string joined;
    joined.reserve(text.size());
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' && text[i] != '\n') {
            joined += text[i];
            continue;
        }
        if (i > 0 && text[i - 1] == '\\') {
            joined.pop_back();
            joints.push_back(joined.size());
        } else {
            joined += '\n';
        }
        if (text.substr(i, 2) == "\r\n") ++i;
    }
    return joined;
}

/// How much white space the text starts with. Code from web pages brings no-break spaces, and joined files bring marks.
size_t leading_space(std::string_view text) {
    for (const std::string_view space : {" ", "\t", "\n", "\v", "\f", "\xC2\xA0", "\xEF\xBB\xBF"}) {
        if (text[0] == space[0] && text.starts_with(space)) return space.size();
    }
    return 0;
}

Token leading_token(std::string_view text) {
    const bool is_number = is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
    if (is_number || is_letter(text[0])) {
        const bool is_decimal = is_number && !text.starts_with("0x") && !text.starts_with("0X");
        const auto continues = [&](size_t i) {
            const bool is_exponents_sign = (text[i] == '+' || text[i] == '-') && (text[i - 1] | ' ') == 'e';
            return is_letter(text[i]) || is_digit(text[i]) || (is_decimal && (text[i] == '.' || is_exponents_sign));
        };
        size_t end = 1;
        while (end < text.size() && continues(end)) ++end;
        return {text.substr(0, end), {}, is_number ? TokenKind::number : TokenKind::name};
    }
    if (text[0] == '"') {
        const size_t end = text.find_first_of("\"\n", 1);
        if (end != text.npos && text[end] == '"') return {text.substr(0, end + 1), {}, TokenKind::string};
    }
    for (const std::string_view symbol : {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^",
                                          "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"}) {
        if (text[0] == symbol[0] && text.starts_with(symbol)) return {text.substr(0, symbol.size())};
    }
    return {text.substr(0, 1)};
}

}  // namespace

Place SourceLine::place() const { return {std::string(file), line > 0 ? fmt::format("line {}", line) : ""}; }

void fail(const Token& token, const std::string& cause) { throw Error(token.where.place(), cause); }

const Token& token_at(std::span<const Token> tokens, size_t index) {
    static constexpr Token none{};
    return index < tokens.size() ? tokens[index] : none;
}

std::string spelling_of(std::span<const Token> tokens) {
    std::string text;
    for (const Token& token : tokens) text.append(token.follows_space && !text.empty() ? " " : "").append(token.text);
    return text;
}

Tokens SourceTexts::split(std::string_view original, const std::string& file, int first_line) {
    refuse_utf16(original, file);
    std::vector<size_t> joints;
    const std::string_view text = keep(joined_lines(original, joints));
    SourceLine where{keep(file), first_line};
    auto next_joint = joints.begin();

    Tokens tokens;
    bool starts_line = true, follows_space = false;
    for (size_t at = 0; at < text.size();) {
        for (; next_joint != joints.end() && *next_joint <= at; ++next_joint) ++where.line;
        const std::string_view rest = text.substr(at);
        size_t skipped = leading_space(rest);
        if (rest.starts_with("//")) skipped = std::min(rest.find('\n'), rest.size());
        if (rest.starts_with("/*")) {
            const size_t end = rest.find("*/", 2);
            if (end == rest.npos) throw Error(where.place(), "this comment is never closed");
            skipped = end + 2;
        }
        if (skipped > 0) {
            where.line += static_cast<int>(std::ranges::count(rest.substr(0, skipped), '\n'));
            starts_line = starts_line || rest[0] == '\n';
            follows_space = true;
            at += skipped;
            continue;
        }
        Token& token = tokens.emplace_back(leading_token(rest));
        token.where = where;
        token.starts_line = std::exchange(starts_line, false);
        token.follows_space = std::exchange(follows_space, false);
        at += token.text.size();
    }
    return tokens;
}

Tokens SourceTexts::generate(std::string_view text, const SourceLine& where) {
    Tokens tokens = split(text, "");
    for (Token& token : tokens) token.where = where;
    return tokens;
}

}  // namespace tessera::preprocessor
