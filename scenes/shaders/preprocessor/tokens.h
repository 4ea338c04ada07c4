// Source text as tokens that remember where the user wrote them.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tessera/core/error.h>

namespace tessera::preprocessor {

struct SourceLine {
    std::string_view file;
    int line = 0;

    Place place() const;
    bool operator==(const SourceLine&) const = default;
};

/// HLSL's preprocessor is the more lenient, and has more of C's.
enum class Language : uint8_t { glsl, hlsl };

enum class TokenKind : uint8_t { name, number, string, symbol };

struct Token {
    std::string_view text;
    SourceLine where{};
    TokenKind kind = TokenKind::symbol;
    bool starts_line = false, follows_space = false;
    bool is_final = false;  ///< A macro's name that was met within that macro, and so is never replaced.

    bool is_name() const { return kind == TokenKind::name; }
    bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::vector<Token>;

[[noreturn]] void fail(const Token& token, const std::string& cause);

/// The token at an index, or an empty one outside the list. That spares each look at a neighbour a test.
const Token& token_at(std::span<const Token> tokens, size_t index);

/// The tokens as they were written, but with single spaces.
std::string spelling_of(std::span<const Token> tokens);

/// Owns the text that tokens point into.
class SourceTexts {
public:
    std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }
    /// Drops comments and a byte-order mark, joins continued lines, and takes any kind of line ending.
    Tokens split(std::string_view original, const std::string& file, int first_line = 1);
    /// For code that Tessera adds to the user's. Errors in it name the given line.
    Tokens generate(std::string_view text, const SourceLine& where);

private:
    std::deque<std::string> texts_;
};

}  // namespace tessera::preprocessor
