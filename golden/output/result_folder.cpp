// The list has a line for each write: a hash, and a name in quotes. A name's last line holds.
#include "golden/output/result_folder.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <optional>
#include <sstream>

#include <xxhash.h>

#include <tessera/core/image_file.h>

#include "core/codecs/image_codecs.h"
#include "core/support/file.h"
#include "core/support/spelling.h"
#include "golden/output/folder_lock.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = ".tessera-files";

uint64_t hash_of_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string list_line(const std::string& name, uint64_t hash) {
    std::ostringstream line;
    line << std::hex << hash << ' ' << std::quoted(name) << '\n';
    return line.str();
}

bool is_taken(const fs::path& file) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(file, ignored));
}

/// None for a link, which Tessera never makes, and for what cannot be read.
std::optional<uint64_t> hash_of_file(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(fs::symlink_status(file, ignored))) return std::nullopt;
    try {
        return hash_of_bytes(read_result_file(file));
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool stays_inside(const fs::path& name) { return name.is_relative() && std::ranges::count(name, fs::path("..")) == 0; }

}  // namespace

bool ResultFolder::has_list() const { return is_taken(folder_ / list_name); }

ResultFolder::Hashes ResultFolder::read_list() const {
    Hashes hashes = adopted_;
    std::ifstream list(folder_ / list_name);
    uint64_t hash = 0;
    for (std::string name; list >> std::hex >> hash >> std::quoted(name);) {
        if (stays_inside(name)) hashes[name] = hash;
    }
    return hashes;
}

void ResultFolder::adopt(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        const std::optional<uint64_t> hash = stays_inside(name) ? hash_of_file(folder_ / name) : std::nullopt;
        if (hash) adopted_[name] = *hash;
    }
}

std::vector<std::string> ResultFolder::listed() const { return keys_of(read_list()); }

bool ResultFolder::owns(const std::string& name) const {
    const std::optional<uint64_t> hash = hash_of_file(folder_ / name);
    if (!hash) return false;
    const std::scoped_lock lock(mutex_);
    const auto is_known = [&] { return known_.contains(name) && known_.at(name) == *hash; };
    if (!is_known()) known_ = read_list();
    return is_known();
}

void ResultFolder::check_free(const std::string& name) const {
    if (is_taken(folder_ / name) && !owns(name)) throw not_tesseras(folder_ / name);
}

void ResultFolder::write(const std::string& name, std::string_view bytes) const {
    check_free(name);
    remove(name);
    // The line comes first, so that a run that is killed leaves no file that the next one would refuse to replace.
    const FolderLock lock(folder_, FolderLock::shared);
    std::ofstream list(folder_ / list_name, std::ios::app);
    if (!(list << list_line(name, hash_of_bytes(bytes)) << std::flush))
        throw Error({folder_.string()}, "cannot be written: " + std::generic_category().message(errno));
    write_file_and_folders(folder_ / name, bytes);
}

void ResultFolder::remove(const std::string& name) const {
    if (!owns(name)) return;
    refuse_read_only(folder_ / name);
    std::error_code error;
    fs::remove(folder_ / name, error);
    if (error) throw Error({(folder_ / name).string()}, "cannot be removed: " + error.message());
}

void ResultFolder::save_list() const {
    if (!has_list() && adopted_.empty()) return;
    const FolderLock lock(folder_, FolderLock::exclusive);
    std::string text;
    for (const auto& [name, hash] : read_list()) {
        if (is_taken(folder_ / name)) text += list_line(name, hash);
    }
    write_file(folder_ / list_name, text);
}

Error not_tesseras(const fs::path& file) {
    return {{file.string()},
            "Tessera did not write this file, and so will not replace it; move it, or choose another folder"};
}

bool is_written_as_by_tessera(const fs::path& image) {
    try {
        const std::string bytes = read_result_file(image);
        const Image decoded = decode_image(bytes);
        return extension_of(image) == ".exr" || encode_png(decoded) == bytes;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace tessera
