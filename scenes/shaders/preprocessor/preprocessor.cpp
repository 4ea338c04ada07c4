#include "scenes/shaders/preprocessor/preprocessor.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "scenes/shaders/preprocessor/condition.h"
#include "scenes/shaders/preprocessor/macros.h"

namespace tessera::preprocessor {
namespace {

constexpr size_t max_source_tokens = 1 << 19, max_extensions = 256;

bool starts_directive(const Token& token) { return token.starts_line && token == "#"; }

/// What follows the # at the start of `tokens`, on its line.
std::span<const Token> directive_at(std::span<const Token> tokens) {
    return {tokens.begin() + 1, std::ranges::find_if(tokens.subspan(1), &Token::starts_line)};
}

/// An #if whose #endif is still to come.
struct Conditional {
    Token opening;
    bool is_active = false;
    bool is_settled = false;  ///< No later branch can be taken.
    bool has_else = false;
};

class Preprocessor {
public:
    Preprocessor(const PreprocessorOptions& options, SourceTexts& texts)
        : options_(options),
          macros_(texts, options.language),
          includes_(texts, options.language, options.include_paths, options.built_in_includes) {
        for (const auto& [name, value] : options.defines) {
            const Tokens definition = texts.generate(fmt::format("{} {}", name, value), {"defines"});
            if (name.empty() || !token_at(definition, 0).is_name())
                throw Error(fmt::format("\"{}\" cannot be defined: it is not a name", name));
            macros_.define(definition);
        }
    }

    Preprocessed run(std::span<const Token> tokens) {
        read(tokens);
        result_.built_in_files = includes_.built_in_files();
        return std::move(result_);
    }

private:
    void read(std::span<const Token> tokens) {
        std::vector<Conditional> conditionals;
        Tokens code;  // It waits for a directive that may change a macro, since an #if may stand among arguments.
        for (auto at = tokens.begin(); at != tokens.end();) {
            const bool is_active = conditionals.empty() || conditionals.back().is_active;
            if (!starts_directive(*at)) {
                const auto end = std::find_if(at, tokens.end(), starts_directive);
                if (is_active) code.insert(code.end(), at, end);
                at = end;
                continue;
            }
            const std::span line = directive_at({at, tokens.end()});
            at += static_cast<ptrdiff_t>(line.size()) + 1;
            if (line.empty() || follow_conditional(line[0], line.subspan(1), conditionals) || !is_active) continue;
            emit(std::exchange(code, {}));
            obey(line[0], line.subspan(1));
        }
        emit(code);
        if (!conditionals.empty()) fail(conditionals.back().opening, "this #if has no #endif");
    }

    void emit(std::span<const Token> code) {
        for (const Token& token : macros_.expand(code)) {
            check_token_count(result_.tokens.size(), token);
            result_.tokens.push_back(token);
        }
    }

    static const Token& macro_name(const Token& directive, std::span<const Token> rest) {
        if (!token_at(rest, 0).is_name()) fail(directive, fmt::format("#{} takes a macro's name", directive.text));
        return rest[0];
    }

    bool holds(const Token& directive, std::span<const Token> rest) {
        if (directive == "else") return true;
        if (directive == "ifdef" || directive == "ifndef")
            return macros_.is_defined(macro_name(directive, rest).text) == (directive == "ifdef");
        return evaluate_condition(macros_.expand(rest, true), directive, options_.language) != 0;
    }

    /// Returns false for any other kind of directive.
    bool follow_conditional(const Token& directive, std::span<const Token> rest, std::vector<Conditional>& open) {
        if (directive == "if" || directive == "ifdef" || directive == "ifndef")
            open.push_back({.opening = directive, .is_settled = !open.empty() && !open.back().is_active});
        else if (directive != "elif" && directive != "else" && directive != "endif")
            return false;
        if (open.empty()) fail(directive, fmt::format("#{} has no #if", directive.text));
        if (directive == "endif") {
            open.pop_back();
            return true;
        }
        Conditional& conditional = open.back();
        if (conditional.has_else) fail(directive, fmt::format("#{} follows an #else", directive.text));
        conditional.has_else = directive == "else";
        conditional.is_active = !conditional.is_settled && holds(directive, rest);
        conditional.is_settled = conditional.is_settled || conditional.is_active;
        return true;
    }

    void obey(const Token& directive, std::span<const Token> rest) {
        const bool is_hlsl = options_.language == Language::hlsl;
        if (is_hlsl && directive == "warning") return;
        if (directive == "define") {
            macro_name(directive, rest);
            macros_.define(rest);
        } else if (directive == "undef") {
            macros_.undefine(macro_name(directive, rest).text);
        } else if (directive == "include" || (is_hlsl && directive == "include_with_pragmas")) {
            include(directive, rest);
        } else if (!is_hlsl && directive == "extension") {
            note_extension(directive, rest);
        } else if (directive == "line") {
            renumber(directive, macros_.expand(rest));
        } else if (directive == "pragma") {
            note_pragma(directive, rest);
        } else if (directive == "error") {
            fail(directive, "#error " + spelling_of(rest));
        } else if (!is_hlsl && directive == "version") {
            fail(directive, "#version must come before anything but comments");
        } else {
            fail(directive, fmt::format("there is no directive #{}", directive.text));
        }
    }

    void note_extension(const Token& directive, std::span<const Token> rest) {
        const Token& behaviour = token_at(rest, 2);
        const bool is_on = behaviour == "require" || behaviour == "enable" || behaviour == "warn";
        if (rest.size() != 3 || !rest[0].is_name() || rest[1] != ":" || (!is_on && behaviour != "disable"))
            fail(directive, "#extension takes a name, a colon, and require, enable, warn or disable");
        const auto is_same = [&](const Extension& known) { return known.name == rest[0].text; };
        if (!is_on || rest[0] == "all" || std::ranges::any_of(result_.extensions, is_same)) return;
        if (result_.extensions.size() == max_extensions)
            fail(directive, fmt::format("the shader asks for more than {} extensions", max_extensions));
        result_.extensions.push_back({rest[0], behaviour == "require"});
    }

    void renumber(const Token& directive, std::span<const Token> rest) {
        // The source's name or number follows the line's without an operator between them.
        const Token& before_last = token_at(rest, rest.size() - 2);
        if (before_last.kind == TokenKind::number || before_last == ")") {
            if (const std::optional<int64_t> source = integer_of(rest.back())) macros_.numbering.source = *source;
            if (rest.back() != ")") rest = rest.first(rest.size() - 1);
        }
        const int numbered = directive.where.line + (options_.line_numbers_itself ? 0 : 1);
        macros_.numbering.line_offset = evaluate_condition(rest, directive, options_.language) - numbered;
    }

    void include(const Token& directive, std::span<const Token> rest) {
        const Tokens name = token_at(rest, 0).is_name() ? macros_.expand(rest) : Tokens(rest.begin(), rest.end());
        const Macros::Numbering numbering = std::exchange(macros_.numbering, {});
        includes_.include(directive, name, [&](const Tokens& tokens) { read(tokens); });
        macros_.numbering = numbering;
    }

    void note_pragma(const Token& directive, std::span<const Token> rest) {
        if (token_at(rest, 0) == "once") return includes_.include_only_once(directive.where.file);
        if (rest.empty()) return;
        check_token_count(pragma_tokens_ += rest.size(), directive);
        result_.pragmas.push_back({directive.where, {rest.begin(), rest.end()}, result_.tokens.size()});
    }

    const PreprocessorOptions& options_;
    Macros macros_;
    Includes includes_;
    Preprocessed result_;
    size_t pragma_tokens_ = 0;
};

}  // namespace

void check_token_count(size_t count, const Token& next) {
    if (count >= max_source_tokens) fail(next, fmt::format("the shader has more than {} tokens", max_source_tokens));
}

Preprocessed preprocess(std::span<const Token> tokens, const PreprocessorOptions& options, SourceTexts& texts) {
    return Preprocessor(options, texts).run(tokens);
}

std::vector<Pragma> find_pragmas(std::span<const Token> tokens, const PreprocessorOptions& options,
                                 SourceTexts& texts) {
    Includes includes(texts, options.language, options.include_paths, options.built_in_includes);
    std::vector<Pragma> pragmas;
    const std::function<void(std::span<const Token>)> scan = [&](std::span<const Token> file) {
        includes.include_only_once(token_at(file, 0).where.file);
        for (size_t at = 0; at < file.size(); ++at) {
            if (!starts_directive(file[at])) continue;
            const std::span line = directive_at(file.subspan(at));
            if (line.size() < 2) continue;
            if (line[0] == "pragma") pragmas.push_back({line[0].where, {line.begin() + 1, line.end()}});
            if (line[0] == "include_with_pragmas") includes.include(line[0], line.subspan(1), scan);
        }
    };
    scan(tokens);
    return pragmas;
}

}  // namespace tessera::preprocessor
