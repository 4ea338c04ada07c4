#include "scenes/shaders/glsl/preprocessor.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/support/file.h"
#include "scenes/shaders/glsl/condition.h"
#include "scenes/shaders/glsl/macros.h"

namespace tessera::glsl {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t max_source_bytes = 8 << 20;
constexpr size_t max_source_tokens = 1 << 19, max_extensions = 256;
constexpr size_t max_include_depth = 64, max_includes = 1 << 14, max_included_tokens = 1 << 23;

std::string spelling_of(std::span<const Token> tokens) {
    std::string text;
    for (const Token& token : tokens) text.append(token.follows_space && !text.empty() ? " " : "").append(token.text);
    return text;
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
        : options_(options), texts_(texts), macros_(texts) {
        for (const auto& [name, value] : options.defines) {
            const Tokens definition = texts.generate(fmt::format("{} {}", name, value), {"defines"});
            if (name.empty() || !token_at(definition, 0).is_name())
                throw Error(fmt::format("\"{}\" cannot be defined: it is not a name", name));
            macros_.define(definition);
        }
    }

    Preprocessed run(std::span<const Token> tokens) {
        open_files_.push_back(identity_of(token_at(tokens, 0).where.file));
        read(tokens);
        return std::move(result_);
    }

private:
    static fs::path identity_of(const fs::path& file) {
        std::error_code ignored;
        return fs::weakly_canonical(file, ignored);
    }

    void read(std::span<const Token> tokens) {
        const auto starts_directive = [](const Token& token) { return token.starts_line && token == "#"; };
        std::vector<Conditional> conditionals;
        for (auto at = tokens.begin(); at != tokens.end();) {
            const bool is_active = conditionals.empty() || conditionals.back().is_active;
            if (!starts_directive(*at)) {
                const auto end = std::find_if(at, tokens.end(), starts_directive);
                if (is_active) emit({at, end});
                at = end;
                continue;
            }
            const std::span line(at + 1, std::ranges::find_if(at + 1, tokens.end(), &Token::starts_line));
            at = line.end();
            if (line.empty() || follow_conditional(line[0], line.subspan(1), conditionals)) continue;
            if (is_active) obey(line[0], line.subspan(1));
        }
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
        return evaluate_condition(macros_.expand(rest, true), directive) != 0;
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
        if (directive == "define") {
            macro_name(directive, rest);
            macros_.define(rest);
        } else if (directive == "undef") {
            macros_.undefine(macro_name(directive, rest).text);
        } else if (directive == "include") {
            include(directive, rest);
        } else if (directive == "extension") {
            note_extension(directive, rest);
        } else if (directive == "line") {
            renumber(directive, macros_.expand(rest));
        } else if (directive == "pragma") {
            if (token_at(rest, 0) == "once") included_once_.insert(open_files_.back());
        } else if (directive == "error") {
            fail(directive, "#error " + spelling_of(rest));
        } else if (directive == "version") {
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
        macros_.numbering.line_offset = evaluate_condition(rest, directive) - numbered;
    }

    /// Quotes look beside the including file first, and angle brackets last. A leading slash, as in OpenGL's named
    /// strings, also starts from those folders.
    fs::path find_include(const Token& directive, std::span<const Token> rest) const {
        const std::string spelling = spelling_of(rest);
        const bool is_quoted = rest.size() == 1 && rest[0].kind == TokenKind::string;
        if (!is_quoted && (rest.size() < 3 || rest[0] != "<" || rest.back() != ">"))
            fail(directive, "#include takes a file's name in quotes or angle brackets");
        std::string name = spelling.substr(1, spelling.size() - 2);
        std::ranges::replace(name, '\\', '/');

        std::vector<fs::path> folders = options_.include_paths;
        folders.insert(is_quoted ? folders.begin() : folders.end(), fs::path(directive.where.file).parent_path());
        std::vector<std::string> tried;
        for (const fs::path& folder : folders) {
            fs::path file = folder / fs::path(name).relative_path();
            if (std::error_code ignored; fs::is_regular_file(file, ignored)) return file;
            tried.push_back(folder.empty() ? "." : folder.string());
        }
        fail(directive, fmt::format("cannot find the include {} in {}", spelling, fmt::join(tried, " or ")));
    }

    void include(const Token& directive, std::span<const Token> rest) {
        const fs::path file = find_include(directive, rest), identity = identity_of(file);
        if (included_once_.contains(identity)) return;
        // A guarded file may be entered once more while it is open, since its guard then skips it.
        if (std::ranges::count(open_files_, identity) > 1)
            fail(directive, fmt::format("the includes form a cycle: {} leads back to itself", file.string()));
        if (open_files_.size() > max_include_depth)
            fail(directive, fmt::format("includes nest more than {} deep", max_include_depth));

        const auto [entry, is_new] = files_.try_emplace(identity);
        if (is_new) entry->second = read_tokens(file, texts_);
        included_tokens_ += entry->second.size();
        if (++includes_ > max_includes || included_tokens_ > max_included_tokens) {
            fail(directive, fmt::format("the shader has more than {} includes, or {} tokens in them", max_includes,
                                        max_included_tokens));
        }

        const Macros::Numbering numbering = std::exchange(macros_.numbering, {});
        open_files_.push_back(identity);
        read(entry->second);
        open_files_.pop_back();
        macros_.numbering = numbering;
    }

    const PreprocessorOptions& options_;
    SourceTexts& texts_;
    Macros macros_;
    Preprocessed result_;

    std::map<fs::path, Tokens> files_;
    std::vector<fs::path> open_files_;
    std::set<fs::path> included_once_;
    size_t includes_ = 0, included_tokens_ = 0;
};

}  // namespace

void check_token_count(size_t count, const Token& next) {
    if (count >= max_source_tokens) fail(next, fmt::format("the shader has more than {} tokens", max_source_tokens));
}

Tokens read_tokens(const fs::path& file, SourceTexts& texts) {
    std::error_code error;
    if (fs::file_size(file, error) > max_source_bytes && !error)
        throw Error({file.string()}, fmt::format("a shader's file may hold at most {} MiB", max_source_bytes >> 20));
    return texts.split(read_file(file), file.string());
}

Preprocessed preprocess(std::span<const Token> tokens, const PreprocessorOptions& options, SourceTexts& texts) {
    return Preprocessor(options, texts).run(tokens);
}

}  // namespace tessera::glsl
