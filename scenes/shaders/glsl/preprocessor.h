// Directives, includes and macros. glslang has a preprocessor too, but nothing bounds its work, and it does not give
// the tokens that the later steps look at and rewrite.
#pragma once

#include <filesystem>
#include <map>

#include "scenes/shaders/glsl/tokens.h"

namespace tessera::glsl {

struct PreprocessorOptions {
    std::map<std::string, std::string, std::less<>> defines{};
    std::vector<std::filesystem::path> include_paths{};
    /// Whether `#line 7` numbers its own line 7, as before GLSL 3.30, rather than the next.
    bool line_numbers_itself = false;
};

struct Extension {
    Token name;
    bool is_required = false;
};

struct Preprocessed {
    Tokens tokens{};
    std::vector<Extension> extensions{};  ///< Those that #extension turns on.
};

/// Throws if a source that has so many tokens, with its includes and macros replaced, may have no more.
void check_token_count(size_t count, const Token& next);

/// The tokens of a source's file. Throws an Error that names it.
Tokens read_tokens(const std::filesystem::path& file, SourceTexts& texts);

/// Takes a source's tokens from after its #version.
Preprocessed preprocess(std::span<const Token> tokens, const PreprocessorOptions& options, SourceTexts& texts);

}  // namespace tessera::glsl
