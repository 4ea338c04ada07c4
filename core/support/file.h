#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace tessera {

inline constexpr size_t max_file_bytes = (size_t{2} << 30) - 1;

/// All of a regular file's bytes. Throws an Error that names the file. Every input must be read through here, since
/// that is how a run knows what it must not overwrite.
std::string read_file(const std::filesystem::path& path);

/// The same for a result that the run may well replace, such as a golden or an earlier report. No listener hears of it.
std::string read_result_file(const std::filesystem::path& path);

/// For a file that an input names but has no use for now, such as another variant's texture. It is the user's too.
void note_input(const std::filesystem::path& path);

/// While it lives, it hears of each file that `read_file` or `note_input` is given, on whichever thread.
class ReadListener {
public:
    using Hear = std::function<void(const std::filesystem::path&)>;

    explicit ReadListener(Hear hear);
    ~ReadListener();
    ReadListener(const ReadListener&) = delete;
    ReadListener& operator=(const ReadListener&) = delete;

private:
    Hear hear_;
};

/// Throws an Error that names the file if the text starts as UTF-16 does.
void refuse_utf16(std::string_view text, const std::string& file);

/// Throws an Error that names the file if it is there and is read-only, even for root.
void refuse_read_only(const std::filesystem::path& path);

/// Where a chain of links ends, whether or not there is a file yet. It must not be a cycle.
std::filesystem::path end_of_links(std::filesystem::path path);

/// Replaces a file whole or not at all, even if the power fails. Throws an Error that names the file.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The same, and it first makes the folders that are missing.
void write_file_and_folders(const std::filesystem::path& path, std::string_view bytes);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace tessera
