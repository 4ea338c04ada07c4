#include "scenes/shaders/preprocessor/includes.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/support/file.h"
#include "core/support/spelling.h"

namespace tessera::preprocessor {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t max_source_bytes = 8 << 20;
constexpr size_t max_include_depth = 64, max_includes = 1 << 14, max_included_tokens = 1 << 23;

/// The path as Windows would find it, where case does not matter. Of several matches, it takes the first by name.
fs::path in_any_case(fs::path folder, const fs::path& name) {
    for (const fs::path& part : name) {
        std::error_code error;
        std::set<fs::path> matches;
        if (!fs::exists(folder / part, error)) {
            for (fs::directory_iterator entry(folder / ".", error), end; entry != end; entry.increment(error)) {
                const fs::path candidate = entry->path().filename();
                if (lower_case(candidate.string()) == lower_case(part.string())) matches.insert(candidate);
            }
        }
        folder /= matches.empty() ? part : *matches.begin();
    }
    return folder;
}

}  // namespace

Tokens read_tokens(const fs::path& file, SourceTexts& texts) {
    std::error_code error;
    if (fs::file_size(file, error) > max_source_bytes && !error)
        throw Error({file.string()}, fmt::format("a shader's file may hold at most {} MiB", max_source_bytes >> 20));
    return texts.split(read_file(file), file.string());
}

std::string Includes::identity_of(std::string_view file) const {
    std::error_code ignored;
    return built_in_files_.contains(file) ? std::string(file) : fs::weakly_canonical(file, ignored).string();
}

std::string Includes::load(const fs::path& file) {
    std::string identity = identity_of(file.string());
    if (!files_.contains(identity)) files_[identity] = read_tokens(file, texts_);
    return identity;
}

std::optional<std::string> Includes::find_built_in(const std::string& name) {
    const std::optional<BuiltInFile> file = built_in_ ? built_in_(name) : std::nullopt;
    if (!file) return {};
    if (!file->text) return load(file->name);
    const auto [entry, is_new] = files_.try_emplace(file->name);
    if (is_new) {
        entry->second = texts_.split(*file->text, file->name);
        built_in_files_.insert(texts_.keep(file->name));
    }
    return file->name;
}

/// Quotes look beside the including file first, and angle brackets last. A leading slash, as in OpenGL's named strings,
/// also starts from those folders. Built-in files come after all of them.
std::string Includes::find(const Token& directive, std::span<const Token> name) {
    if (language_ == Language::hlsl && name.size() > 1 && name.back() == ";") name = name.first(name.size() - 1);
    const std::string spelling = spelling_of(name);
    const bool is_quoted = name.size() == 1 && name[0].kind == TokenKind::string;
    if (!is_quoted && (name.size() < 3 || name[0] != "<" || name.back() != ">"))
        fail(directive, "#include takes a file's name in quotes or angle brackets");
    std::string path = spelling.substr(1, spelling.size() - 2);
    std::ranges::replace(path, '\\', '/');
    const fs::path relative = fs::path(path).relative_path(), beside = fs::path(directive.where.file).parent_path();
    const bool is_from_built_in = built_in_files_.contains(directive.where.file);

    std::vector<fs::path> folders = folders_;
    if (!is_from_built_in) folders.insert(is_quoted ? folders.begin() : folders.end(), beside);
    std::vector<std::string> tried;
    for (const fs::path& folder : folders) {
        const fs::path file = language_ == Language::hlsl ? in_any_case(folder, relative) : folder / relative;
        if (std::error_code ignored; fs::is_regular_file(file, ignored)) return load(file);
        tried.push_back(folder.empty() ? "." : folder.string());
    }
    if (is_from_built_in) {
        if (const auto found = find_built_in((beside / relative).lexically_normal().string())) return *found;
    }
    if (const auto found = find_built_in(path)) return *found;
    if (built_in_) tried.emplace_back("the built-in library");
    fail(directive, fmt::format("cannot find the include {} in {}", spelling, fmt::join(tried, " or ")));
}

void Includes::include(const Token& directive, std::span<const Token> name,
                       const std::function<void(const Tokens&)>& read) {
    const std::string identity = find(directive, name);
    const Tokens& tokens = files_[identity];
    const bool is_skipped = only_once_.contains(identity);
    tokens_ += is_skipped ? 0 : tokens.size();
    if (++count_ > max_includes || tokens_ > max_included_tokens) {
        fail(directive, fmt::format("the shader has more than {} includes, or {} tokens in them", max_includes,
                                    max_included_tokens));
    }
    if (is_skipped) return;
    // A guarded file may be entered once more while it is open, since its guard then skips it.
    if (std::ranges::count(open_files_, identity) > 1)
        fail(directive, fmt::format("the includes form a cycle: {} leads back to itself", tokens[0].where.file));
    if (open_files_.size() >= max_include_depth)
        fail(directive, fmt::format("includes nest more than {} deep", max_include_depth));
    open_files_.push_back(identity);
    read(tokens);
    open_files_.pop_back();
}

}  // namespace tessera::preprocessor
