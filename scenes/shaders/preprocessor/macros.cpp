#include "scenes/shaders/preprocessor/macros.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

namespace tessera::preprocessor {
namespace {

constexpr size_t max_macro_steps = 1 << 21;
constexpr int max_macro_depth = 200;

}  // namespace

/// The tokens that are still to be read: the replacements that have begun, innermost first, and then the rest.
class Macros::Input {
public:
    explicit Input(std::span<const Token> tokens) : waiting_(tokens.rbegin(), tokens.rend()) {}

    /// The macro is not replaced again until its replacement has been read.
    void push(const Tokens& replacement, Macro& macro) {
        macro.is_being_replaced = true;
        replacements_.emplace_back(&macro, waiting_.size());
        waiting_.insert(waiting_.end(), replacement.rbegin(), replacement.rend());
    }

    std::optional<Token> take() {
        for (; !replacements_.empty() && replacements_.back().second == waiting_.size(); replacements_.pop_back())
            replacements_.back().first->is_being_replaced = false;
        if (waiting_.empty()) return {};
        const Token token = waiting_.back();
        waiting_.pop_back();
        return token;
    }

    bool take_if(std::string_view text) { return !waiting_.empty() && waiting_.back() == text && take(); }

private:
    Tokens waiting_;                                       ///< The next is at the back.
    std::vector<std::pair<Macro*, size_t>> replacements_;  ///< Each with the number of tokens that wait behind it.
};

void Macros::define(std::span<const Token> definition) {
    const Token& name = definition[0];
    Macro macro;
    size_t at = 1;
    if (token_at(definition, at) == "(" && !definition[at].follows_space) {
        macro.takes_arguments = true;
        if (token_at(definition, at + 1) == ")") ++at;
        while (token_at(definition, at) == (at == 1 ? "(" : ",")) {
            const Token& parameter = token_at(definition, at + 1);
            if (is_hlsl_ && parameter == "." && token_at(definition, at + 2) == "." &&
                token_at(definition, at + 3) == ".") {
                macro.is_variadic = true;
                macro.parameters.emplace("__VA_ARGS__", macro.parameters.size());
                at += 4;
                break;
            }
            if (!parameter.is_name() || !macro.parameters.emplace(parameter.text, macro.parameters.size()).second)
                fail(name, fmt::format("each parameter of the macro {} needs a name of its own", name.text));
            at += 2;
        }
        if (token_at(definition, at++) != ")") fail(name, fmt::format("the parameters of {} lack a )", name.text));
    }
    macro.body.assign(definition.begin() + static_cast<ptrdiff_t>(at), definition.end());
    if (is_hlsl_) {
        macros_.insert_or_assign(name.text, std::move(macro));
        return;
    }
    if (!macro.body.empty() && (macro.body.front() == "##" || macro.body.back() == "##"))
        fail(name, "## needs something on each side");

    const Macro& known = macros_.emplace(name.text, macro).first->second;
    if (known.takes_arguments != macro.takes_arguments || known.parameters != macro.parameters ||
        !std::ranges::equal(known.body, macro.body, {}, &Token::text, &Token::text))
        fail(name, fmt::format("the macro {} is already defined as something else", name.text));
}

bool Macros::is_defined(std::string_view name) const {
    return macros_.contains(name) || name == "__LINE__" || name == "__FILE__";
}

Tokens Macros::expand(std::span<const Token> tokens, bool is_condition) {
    if (++depth_ > max_macro_depth && !tokens.empty())
        fail(tokens[0], fmt::format("macros' arguments nest more than {} deep", max_macro_depth));
    Tokens result;
    Input input(tokens);
    while (std::optional<Token> next = input.take()) {
        Token& token = *next;
        const auto found = token.is_name() && !token.is_final ? macros_.find(token.text) : macros_.end();
        if (is_condition && token == "defined") {
            const bool is_bracketed = input.take_if("(");
            const Token name = input.take().value_or(Token{});
            if (!name.is_name() || (is_bracketed && !input.take_if(")"))) fail(token, "`defined` takes a macro's name");
            token = number(is_defined(name.text), token);
        } else if (token == "__LINE__") {
            token = number(token.where.line + numbering.line_offset, token);
        } else if (token == "__FILE__") {
            token = number(numbering.source, token);
        } else if (found != macros_.end()) {
            Macro& macro = found->second;
            token.is_final = macro.is_being_replaced;
            if (!token.is_final && (!macro.takes_arguments || input.take_if("("))) {
                input.push(substitute(token, macro, read_arguments(input, token, macro), is_condition), macro);
                continue;
            }
        }
        result.push_back(token);
    }
    --depth_;
    return result;
}

std::vector<Tokens> Macros::read_arguments(Input& input, const Token& name, const Macro& macro) {
    if (!macro.takes_arguments) return {};
    std::vector<Tokens> arguments(1);
    for (int depth = 0;;) {
        const std::optional<Token> token = input.take();
        if (!token) fail(name, fmt::format("the arguments of the macro {} lack a )", name.text));
        spend(1, name);
        depth += (*token == "(") - (*token == ")");
        if (depth < 0) break;
        if (depth == 0 && *token == "," && !(macro.is_variadic && arguments.size() == macro.parameters.size()))
            arguments.emplace_back();
        else
            arguments.back().push_back(*token);
    }
    if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
    if (macro.is_variadic && arguments.size() + 1 == macro.parameters.size()) arguments.emplace_back();
    if (arguments.size() != macro.parameters.size()) {
        fail(name, fmt::format("the macro {} takes {} arguments, but is given {}", name.text, macro.parameters.size(),
                               arguments.size()));
    }
    return arguments;
}

Tokens Macros::substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments,
                          bool is_condition) {
    std::vector<std::optional<Tokens>> expanded(arguments.size());
    Tokens result;
    bool has_left_operand = false;
    spend(1, name);
    for (size_t i = 0; i < macro.body.size(); ++i) {
        Token own = macro.body[i];
        own.where = name.where;
        if (own == "##") continue;
        const bool joins_left = token_at(macro.body, i - 1) == "##", joins_right = token_at(macro.body, i + 1) == "##";

        // An argument's own macros are replaced first, unless it is pasted.
        std::span<const Token> piece(&own, 1);
        if (is_hlsl_ && own == "#" && macro.parameters.contains(token_at(macro.body, i + 1).text)) {
            own = quoted(arguments[macro.parameters.at(macro.body[++i].text)], name);
        } else if (const auto parameter = macro.parameters.find(own.text); parameter != macro.parameters.end()) {
            piece = arguments[parameter->second];
            if (!joins_left && !joins_right) {
                std::optional<Tokens>& once = expanded[parameter->second];
                if (!once) once = expand(piece, is_condition);
                piece = *once;
            }
        }
        spend(piece.size() + 1, name);
        if (joins_left && has_left_operand && !piece.empty()) {
            const Tokens pasted = paste(result.back(), piece[0]);
            result.pop_back();
            result.insert(result.end(), pasted.begin(), pasted.end());
            piece = piece.subspan(1);
        } else if (!joins_left || !piece.empty()) {
            has_left_operand = !piece.empty();
        }
        result.insert(result.end(), piece.begin(), piece.end());
    }
    return result;
}

Tokens Macros::paste(const Token& left, const Token& right) {
    spend(left.text.size() + right.text.size(), left);
    const std::string text = fmt::format("{}{}", left.text, right.text);
    Tokens tokens = text.starts_with("/*") ? Tokens() : texts_.generate(text, left.where);
    if (is_hlsl_ ? tokens.empty() : tokens.size() != 1)
        fail(left, fmt::format("## makes {}, which is not one token", text));
    return tokens;
}

Token Macros::quoted(std::span<const Token> argument, const Token& at) {
    const std::string text = fmt::format(R"("{}")", spelling_of(argument));
    spend(text.size(), at);
    return {texts_.keep(text), at.where, TokenKind::string};
}

Token Macros::number(int64_t value, const Token& at) {
    return {texts_.keep(std::to_string(value)), at.where, TokenKind::number};
}

void Macros::spend(size_t steps, const Token& at) {
    steps_ += steps;
    if (steps_ > max_macro_steps) fail(at, fmt::format("macros grow to more than {} tokens", max_macro_steps));
}

}  // namespace tessera::preprocessor
