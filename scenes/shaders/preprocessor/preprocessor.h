// Directives, includes and macros, for GLSL and HLSL. glslang has a preprocessor too, but nothing bounds its work, and
// it does not give the tokens that the later steps look at and rewrite.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "scenes/shaders/preprocessor/includes.h"

namespace tessera::preprocessor {

struct PreprocessorOptions {
    std::map<std::string, std::string, std::less<>> defines{};
    std::vector<std::filesystem::path> include_paths{};
    /// Whether `#line 7` numbers its own line 7, as before GLSL 3.30, rather than the next.
    bool line_numbers_itself = false;
    Language language = Language::glsl;
    BuiltInIncludes built_in_includes{};
};

struct Extension {
    Token name;
    bool is_required = false;
};

struct Pragma {
    SourceLine where;
    Tokens tokens;
    size_t position = 0;  ///< How many tokens of code come before it.
};

struct Preprocessed {
    Tokens tokens{};
    std::vector<Extension> extensions{};  ///< Those that #extension turns on.
    std::vector<Pragma> pragmas{};
    std::set<std::string_view> built_in_files{};
};

/// Throws if a source that has so many tokens, with its includes and macros replaced, may have no more.
void check_token_count(size_t count, const Token& next);

/// Takes a source's tokens from after its #version.
Preprocessed preprocess(std::span<const Token> tokens, const PreprocessorOptions& options, SourceTexts& texts);

/// The pragmas in a source and in the files that it names in #include_with_pragmas, whatever #if they are under.
std::vector<Pragma> find_pragmas(std::span<const Token> tokens, const PreprocessorOptions& options, SourceTexts& texts);

}  // namespace tessera::preprocessor
