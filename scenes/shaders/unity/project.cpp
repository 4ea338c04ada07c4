#include "scenes/shaders/unity/project.h"

#include <algorithm>

#include <tessera/core/error.h>

#include "core/support/file.h"

namespace tessera::unity {
namespace {

namespace fs = std::filesystem;

/// How many entries a search looks at. Outside a project, a file in a home folder must not start one of the whole disk.
constexpr size_t most_in_a_project = 2'000'000, most_elsewhere = 50'000;

fs::path folder_of(const fs::path& file) {
    return fs::absolute(file.empty() ? "." : file).lexically_normal().parent_path();
}

/// A file that is only looked into is no input of the run, and one that cannot be read has nothing to say.
std::string look_into(const fs::path& file) {
    try {
        return read_result_file(file);
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

std::optional<fs::path> project_root(const fs::path& file) {
    for (fs::path folder = folder_of(file); folder.has_relative_path(); folder = folder.parent_path()) {
        if (folder.filename() == "Assets" || folder.filename() == "Packages") return folder.parent_path();
    }
    return std::nullopt;
}

std::optional<fs::path> file_in_own_package(const std::string& include, const fs::path& from) {
    constexpr std::string_view prefix = "Packages/";
    const size_t slash = include.find('/', prefix.size());
    if (!include.starts_with(prefix) || slash == std::string::npos) return std::nullopt;
    const std::string name = '"' + include.substr(prefix.size(), slash - prefix.size()) + '"';
    std::error_code error;
    for (fs::path folder = folder_of(from); folder.has_relative_path(); folder = folder.parent_path()) {
        fs::path file = folder / include.substr(slash + 1);
        if (fs::exists(file, error) && look_into(folder / "package.json").find(name) != std::string::npos) return file;
        // The packages of one repository lie side by side, in folders of their names.
        fs::path sibling = folder.parent_path() / include.substr(prefix.size());
        if (fs::exists(folder / "package.json", error) && fs::exists(sibling, error)) return sibling;
    }
    return std::nullopt;
}

FileIndex::FileIndex(const fs::path& file, const std::vector<fs::path>& more_folders, std::string extension,
                     KeyOf key_of)
    : folders_(more_folders.rbegin(), more_folders.rend()),
      extension_(std::move(extension)),
      key_of_(key_of),
      most_entries_(project_root(file) ? most_in_a_project : most_elsewhere) {
    if (const std::optional<fs::path> root = project_root(file))
        folders_.insert(folders_.end(), {*root / "Library/PackageCache", *root / "Packages", *root / "Assets"});
    folders_.push_back(folder_of(file));
}

std::optional<fs::path> FileIndex::find(const std::string& key) {
    while (!files_.contains(key)) {
        if (folders_.empty() || entries_seen_ > most_entries_) return std::nullopt;
        const fs::path folder = std::move(folders_.back());
        folders_.pop_back();
        read(folder);
    }
    return files_.at(key);
}

void FileIndex::read(const fs::path& folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator it(folder.empty() ? "." : folder, error); !error && it != fs::directory_iterator();
         it.increment(error)) {
        entries.push_back(*it);
    }
    entries_seen_ += entries.size();
    // Sorted, so that every machine finds the same one of two files with one key.
    std::ranges::sort(entries, {}, &fs::directory_entry::path);
    for (const fs::directory_entry& entry : entries) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with('.') || name.ends_with('~')) continue;  // Unity ignores them too.
        if (entry.is_directory(error) && !entry.is_symlink(error)) {
            folders_.push_back(entry.path());
        } else if (extension_of(entry.path()) == extension_) {
            if (const std::optional<std::string> key = key_of_(look_into(entry.path())))
                files_.emplace(*key, entry.path());
        }
    }
}

}  // namespace tessera::unity
