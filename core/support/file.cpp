#include "core/support/file.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <mutex>
#include <random>
#include <set>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>

#include <tessera/core/error.h>

#include "core/support/spelling.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

std::error_code last_error() { return {errno, std::generic_category()}; }

using OpenFile = std::unique_ptr<std::FILE, Close>;

std::mutex listeners_mutex;
std::set<const ReadListener::Hear*> listeners;

std::error_code put_bytes(std::FILE* file, std::string_view bytes) {
    const bool written =
        file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
    return written ? std::error_code() : last_error();
}

/// Without the sync, a crash could leave the new name on a file whose bytes never reached the disk.
std::error_code write_draft(const fs::path& draft, std::string_view bytes) {
    const OpenFile file(std::fopen(draft.c_str(), "wbx"));
    if (const std::error_code error = put_bytes(file.get(), bytes)) return error;
    return fsync(fileno(file.get())) == 0 ? std::error_code() : last_error();
}

/// Writes beside the file and renames, which is atomic. The permissions of an `old` file are kept.
std::error_code replace(const fs::path& path, const fs::file_status& old, std::string_view bytes) {
    const fs::path draft = path.parent_path() / fmt::format(".tessera-{:08x}.tmp", std::random_device()());
    std::error_code error = write_draft(draft, bytes), ignored;
    if (!error && fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);  // FAT has none.
    if (!error) fs::rename(draft, path, error);
    if (error) fs::remove(draft, ignored);
    return error;
}

/// The standard stream that is redirected to this file, if any. Replacing the file would lose the rest of that.
std::FILE* stream_into(const fs::path& path) {
    std::error_code ignored;
    if (fs::equivalent(path, "/dev/stdout", ignored)) return stdout;
    return fs::equivalent(path, "/dev/stderr", ignored) ? stderr : nullptr;
}

}  // namespace

ReadListener::ReadListener(Hear hear) : hear_(std::move(hear)) {
    const std::scoped_lock lock(listeners_mutex);
    listeners.insert(&hear_);
}

ReadListener::~ReadListener() {
    const std::scoped_lock lock(listeners_mutex);
    listeners.erase(&hear_);
}

void note_input(const fs::path& path) {
    const std::scoped_lock lock(listeners_mutex);
    for (const ReadListener::Hear* hear : listeners) (*hear)(path);
}

std::string read_file(const fs::path& path) {
    note_input(path);
    return read_result_file(path);
}

std::string read_result_file(const fs::path& path) {
    const auto failure = [&](const std::string& why) { return Error({path.string()}, "cannot be read: " + why); };
    std::error_code error;
    if (fs::is_other(fs::status(path, error))) throw failure("it is not a regular file");
    const uintmax_t size = fs::file_size(path, error);
    if (error) throw failure(error.message());
    if (size > max_file_bytes) throw failure("a file must be smaller than 2 GiB");

    const OpenFile file(std::fopen(path.c_str(), "rb"));
    if (!file) throw failure(last_error().message());
    std::string bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw failure(last_error().message());
    if (bytes.starts_with("version https://git-lfs"))
        throw Error({path.string()}, "this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    return bytes;
}

void refuse_utf16(std::string_view text, const std::string& file) {
    if (text.substr(0, 4).find('\0') != std::string_view::npos)
        throw Error({file}, "the file is in UTF-16; save it as UTF-8");
}

void refuse_read_only(const fs::path& path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (!fs::is_regular_file(status)) return;
    // access() lets root write anything, so the file's own bits are asked too.
    constexpr fs::perms write_bits = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if ((status.permissions() & write_bits) == fs::perms::none || access(path.c_str(), W_OK) != 0)
        throw Error({path.string()}, "cannot be written: it is read-only");
}

fs::path end_of_links(fs::path path) {
    for (std::error_code ignored; fs::is_symlink(path, ignored);) path = path.parent_path() / fs::read_symlink(path);
    return path;
}

void write_file(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (std::FILE* const stream = stream_into(path)) {
        error = put_bytes(stream, bytes);
    } else if (fs::is_other(old)) {
        // A pipe or a device cannot be replaced.
        error = put_bytes(OpenFile(std::fopen(path.c_str(), "wb")).get(), bytes);
    } else if (fs::status_known(old)) {
        refuse_read_only(path);
        error = replace(end_of_links(path), old, bytes);
    }
    if (error) throw Error({path.string()}, "cannot be written: " + error.message());
}

void write_file_and_folders(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
    if (error) throw Error({path.string()}, "cannot be written: " + error.message());
    write_file(path, bytes);
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

}  // namespace tessera
