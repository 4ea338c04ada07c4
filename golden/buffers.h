// Buffers as files, and comparing them. A buffer's file is its plain bytes, and its name ends in .bin.
#pragma once

#include <filesystem>
#include <string>

#include <tessera/core/compare_options.h>
#include <tessera/raster/resources.h>

namespace tessera {

TESSERA_API bool is_buffer_file(const std::filesystem::path& path);
/// Both throw an Error that names the file.
TESSERA_API Buffer load_buffer(const std::filesystem::path& path);
TESSERA_API void save_buffer(const Buffer& buffer, const std::filesystem::path& path);

struct BufferComparison {
    bool matches = false;
    size_t expected_bytes = 0, actual_bytes = 0;
    size_t differing_words = 0;
    /// The first word that differs: its place in bytes, and its bits in each buffer.
    size_t first_at = 0;
    uint32_t expected_word = 0, actual_word = 0;

    /// One line for people, and an object for scripts.
    TESSERA_API std::string summary() const;
    TESSERA_API std::string json() const;
};

/// Compares words of 32 bits. Of the options only `buffer_tolerance` counts: two floats may be that far apart, or, if
/// the expected one is beyond 1, that share of it. Words that look like integers must be equal even so.
TESSERA_API BufferComparison compare_buffers(const Buffer& expected, const Buffer& actual,
                                             const CompareOptions& options = {});

}  // namespace tessera
