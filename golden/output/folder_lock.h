#pragma once

#include <filesystem>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tessera {

/// Makes the processes that share a folder, as shards do, take turns at changing a file in it.
class FolderLock {
public:
    enum Kind { shared = LOCK_SH, exclusive = LOCK_EX };

    /// Makes the folder if need be. Where that fails nothing is locked: writing then fails too, and says why.
    FolderLock(const std::filesystem::path& folder, Kind kind) {
        std::error_code ignored;
        std::filesystem::create_directories(folder, ignored);
        descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (descriptor_ >= 0) flock(descriptor_, kind);
    }
    ~FolderLock() {
        if (descriptor_ >= 0) close(descriptor_);
    }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    int descriptor_;
};

}  // namespace tessera
