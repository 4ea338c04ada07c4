#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tessera {

inline constexpr size_t max_file_bytes = (size_t{2} << 30) - 1;

/// All of a regular file's bytes. Throws an Error that names the file.
std::string read_file(const std::filesystem::path& path);

/// Throws an Error that names the file if the text starts as UTF-16 does.
void refuse_utf16(std::string_view text, const std::string& file);

/// Replaces a file whole or not at all. Throws an Error that names the file.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The same, and it first makes the folders that are missing.
void write_file_and_folders(const std::filesystem::path& path, std::string_view bytes);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace tessera
