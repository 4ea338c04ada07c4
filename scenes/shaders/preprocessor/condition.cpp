#include "scenes/shaders/preprocessor/condition.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

namespace tessera::preprocessor {
namespace {

struct BinaryOperator {
    std::string_view text;
    int precedence;
    int64_t (*apply)(int64_t, int64_t);
};

// Operands have 32 bits, so no result overflows.
constexpr BinaryOperator binary_operators[] = {
    {"||", 1, [](int64_t a, int64_t b) -> int64_t { return a != 0 || b != 0; }},
    {"&&", 2, [](int64_t a, int64_t b) -> int64_t { return a != 0 && b != 0; }},
    {"|", 3, [](int64_t a, int64_t b) { return a | b; }},
    {"^", 4, [](int64_t a, int64_t b) { return a ^ b; }},
    {"&", 5, [](int64_t a, int64_t b) { return a & b; }},
    {"==", 6, [](int64_t a, int64_t b) -> int64_t { return a == b; }},
    {"!=", 6, [](int64_t a, int64_t b) -> int64_t { return a != b; }},
    {"<", 7, [](int64_t a, int64_t b) -> int64_t { return a < b; }},
    {">", 7, [](int64_t a, int64_t b) -> int64_t { return a > b; }},
    {"<=", 7, [](int64_t a, int64_t b) -> int64_t { return a <= b; }},
    {">=", 7, [](int64_t a, int64_t b) -> int64_t { return a >= b; }},
    {"<<", 8, [](int64_t a, int64_t b) { return a << (b & 31); }},
    {">>", 8, [](int64_t a, int64_t b) { return a >> (b & 31); }},
    {"+", 9, [](int64_t a, int64_t b) { return a + b; }},
    {"-", 9, [](int64_t a, int64_t b) { return a - b; }},
    {"*", 10, [](int64_t a, int64_t b) { return a * b; }},
    {"/", 10, [](int64_t a, int64_t b) { return b == 0 ? 0 : a / b; }},
    {"%", 10, [](int64_t a, int64_t b) { return b == 0 ? 0 : a % b; }},
};

class ConditionReader {
public:
    ConditionReader(std::span<const Token> tokens, const Token& directive, Language language)
        : tokens_(tokens), directive_(directive), language_(language) {}

    int64_t whole() {
        const int64_t value = choice(true);
        if (at_ < tokens_.size()) unexpected(tokens_[at_]);
        return value;
    }

private:
    static constexpr int max_depth = 200;

    int32_t choice(bool counts) {
        const int32_t condition = expression(1, counts);
        if (token_at(tokens_, at_) != "?") return condition;
        ++at_;
        descend();
        const int32_t if_true = choice(counts && condition != 0);
        if (const Token& colon = token_at(tokens_, at_++); colon != ":") unexpected(colon);
        const int32_t if_false = choice(counts && condition == 0);
        --depth_;
        return condition != 0 ? if_true : if_false;
    }

    void descend() {
        if (++depth_ > max_depth) fail(directive_, fmt::format("the condition nests more than {} deep", max_depth));
    }

    /// Reads operators of at least this precedence. `counts` is false where && or || has already decided.
    int32_t expression(int precedence, bool counts) {
        int32_t left = operand(counts);
        while (true) {
            const auto* found = std::ranges::find(binary_operators, token_at(tokens_, at_).text, &BinaryOperator::text);
            if (found == std::end(binary_operators) || found->precedence < precedence) return left;
            ++at_;
            const bool is_decided = found->text == (left != 0 ? "||" : "&&");
            const int32_t right = expression(found->precedence + 1, counts && !is_decided);
            if (counts && right == 0 && (found->text == "/" || found->text == "%"))
                fail(directive_, fmt::format("#{} divides by zero", directive_.text));
            left = static_cast<int32_t>(found->apply(left, right));
        }
    }

    int32_t operand(bool counts) {
        descend();
        const Token& token = token_at(tokens_, at_++);
        int64_t value = 0;
        if (token == "(") {
            value = choice(counts);
            if (const Token& closing = token_at(tokens_, at_++); closing != ")") unexpected(closing);
        } else if (token == "+" || token == "-") {
            value = int64_t{token == "+" ? 1 : -1} * operand(counts);
        } else if (token == "!") {
            value = operand(counts) == 0;
        } else if (token == "~") {
            value = ~operand(counts);
        } else if (const std::optional<int64_t> literal = integer_of(token)) {
            value = *literal;
        } else if (language_ == Language::hlsl && token == "true") {
            value = 1;
        } else if (!token.is_name()) {
            unexpected(token);
        }
        --depth_;
        return static_cast<int32_t>(value);
    }

    [[noreturn]] void unexpected(const Token& token) const {
        fail(directive_, fmt::format("#{} takes an expression of integers, but {}", directive_.text,
                                     token.text.empty() ? "it ends early" : fmt::format("has `{}`", token.text)));
    }

    std::span<const Token> tokens_;
    const Token& directive_;
    Language language_;
    size_t at_ = 0;
    int depth_ = 0;
};

}  // namespace

std::optional<int64_t> integer_of(const Token& token) {
    if (token.kind != TokenKind::number) return {};
    std::string_view digits = token.text;
    digits = digits.substr(0, digits.find_last_not_of("uUlL") + 1);
    const bool is_hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
    const int base = is_hexadecimal ? 16 : digits.starts_with('0') ? 8 : 10;
    if (is_hexadecimal) digits.remove_prefix(2);
    uint32_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    if (error != std::errc() || end != digits.end()) return {};
    return value;
}

int64_t evaluate_condition(std::span<const Token> tokens, const Token& directive, Language language) {
    return ConditionReader(tokens, directive, language).whole();
}

}  // namespace tessera::preprocessor
