#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include <tessera/core/error.h>

namespace tessera {

/// A dump, a report or the failures' folder, which may hold a user's files too. Its hidden list has the name and the
/// hash of each file that Tessera wrote, and no other file is replaced or removed. Threads and processes may share it.
class ResultFolder {
public:
    explicit ResultFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

    const std::filesystem::path& path() const { return folder_; }
    bool has_list() const;
    /// For a folder of format version 1, which has no list: takes these files, as they are now, for Tessera's.
    void adopt(const std::vector<std::string>& names);

    /// All that Tessera has written, whatever has become of it since.
    std::vector<std::string> listed() const;
    /// Whether the file is there, and is as Tessera wrote it.
    bool owns(const std::string& name) const;
    /// Throws an Error that names the file if something else has its place.
    void check_free(const std::string& name) const;

    void write(const std::string& name, std::string_view bytes) const;
    /// Leaves a file alone that is not Tessera's. Throws if one that is cannot be removed.
    void remove(const std::string& name) const;
    /// Writes the list anew, with what was adopted and without what is gone.
    void save_list() const;

private:
    using Hashes = std::map<std::string, uint64_t>;
    Hashes read_list() const;

    std::filesystem::path folder_;
    Hashes adopted_;
    mutable std::mutex mutex_;
    mutable Hashes known_;  ///< The list when it was last read.
};

/// The refusal to replace a user's file.
Error not_tesseras(const std::filesystem::path& file);

/// Whether it is an image as Tessera writes them: a PNG that its encoder would give byte for byte, or an EXR.
bool is_written_as_by_tessera(const std::filesystem::path& image);

}  // namespace tessera
