// Finding things in the Unity project around a file: shaders by name, assets by id, and packages.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace tessera::unity {

/// The folder that holds the `Assets` or `Packages` folder in which the file lies.
std::optional<std::filesystem::path> project_root(const std::filesystem::path& file);

/// The file that "Packages/NAME/..." means, if `from` lies in the package of that name.
std::optional<std::filesystem::path> file_in_own_package(const std::string& include, const std::filesystem::path& from);

/// Files of one extension, by a key that each gives itself. Folders are read only until a key is found.
class FileIndex {
public:
    using KeyOf = std::optional<std::string> (*)(std::string_view text);

    /// It looks beside the file, then through its project or, without one, below its folder and in `more_folders`.
    FileIndex(const std::filesystem::path& file, const std::vector<std::filesystem::path>& more_folders,
              std::string extension, KeyOf key_of);

    std::optional<std::filesystem::path> find(const std::string& key);

private:
    void read(const std::filesystem::path& folder);

    std::vector<std::filesystem::path> folders_;  ///< Those that are not read yet, the next one last.
    std::string extension_;
    KeyOf key_of_;
    size_t most_entries_;
    std::map<std::string, std::filesystem::path> files_;
    size_t entries_seen_ = 0;
};

}  // namespace tessera::unity
