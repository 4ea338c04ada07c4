// Finding and reading the files that #include names, within limits.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "scenes/shaders/preprocessor/tokens.h"

namespace tessera::preprocessor {

/// A file that is part of the program or, if it has no text, an ordinary one that no folder leads to.
struct BuiltInFile {
    std::string name;
    std::optional<std::string> text;
};
using BuiltInIncludes = std::function<std::optional<BuiltInFile>(const std::string& name)>;

/// The tokens of a source's file. Throws an Error that names it.
Tokens read_tokens(const std::filesystem::path& file, SourceTexts& texts);

class Includes {
public:
    Includes(SourceTexts& texts, Language language, std::vector<std::filesystem::path> folders,
             BuiltInIncludes built_in)
        : texts_(texts), language_(language), folders_(std::move(folders)), built_in_(std::move(built_in)) {}

    /// Gives `read` the tokens of the file, unless it is to be included only once and has been.
    void include(const Token& directive, std::span<const Token> name, const std::function<void(const Tokens&)>& read);
    void include_only_once(std::string_view file) { only_once_.insert(identity_of(file)); }
    const std::set<std::string_view>& built_in_files() const { return built_in_files_; }

private:
    std::string identity_of(std::string_view file) const;
    /// These return the file's identity, under which `files_` then has it.
    std::string find(const Token& directive, std::span<const Token> name);
    std::optional<std::string> find_built_in(const std::string& name);
    std::string load(const std::filesystem::path& file);

    SourceTexts& texts_;
    Language language_;
    std::vector<std::filesystem::path> folders_;
    BuiltInIncludes built_in_;

    std::map<std::string, Tokens> files_;
    std::set<std::string_view> built_in_files_;
    std::vector<std::string> open_files_;
    std::set<std::string> only_once_;
    size_t count_ = 0, tokens_ = 0;
};

}  // namespace tessera::preprocessor
