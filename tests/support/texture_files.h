// Writes DDS and KTX2 files around given texels, from the formats' specifications.
#pragma once

#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "support/support.h"

namespace tessera::test {

template <class T = uint32_t>
std::string bytes_of(const std::vector<T>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

inline std::string random_bytes(Random& random, size_t count) {
    std::string bytes(count, 0);
    for (char& byte : bytes) byte = static_cast<char>(random.below(256));
    return bytes;
}

struct DdsFile {
    static constexpr uint32_t cube_with_all_faces = 0xfe00, volume = 0x20'0000;

    uint32_t width = 1, height = 1, depth = 0, levels = 0;
    uint32_t dxgi_format = 0, dimension = 3, dx10_flags = 0, array_size = 1;  ///< A format asks for the DX10 header.
    std::string letters{};
    uint32_t pixel_flags = 0, bits = 0;
    std::array<uint32_t, 4> masks{};
    uint32_t shape = 0;

    std::string with(const std::string& texels) const {
        const std::string four = dxgi_format != 0 ? "DX10" : letters;
        return "DDS " + bytes_of({124, 0x1007, height, width, 0, depth, levels}) + std::string(44, 0) +
               bytes_of({32, four.empty() ? pixel_flags : 4}) + (four.empty() ? std::string(4, 0) : four) +
               bytes_of({bits, masks[0], masks[1], masks[2], masks[3], 0x1000, shape, 0, 0, 0}) +
               (dxgi_format != 0 ? bytes_of({dxgi_format, dimension, dx10_flags, array_size, 0}) : "") + texels;
    }
};

struct Ktx2File {
    enum Scheme : uint32_t { none, basis_lz, zstandard, zlib };

    uint32_t format = 37, width = 1, height = 1, depth = 0, layers = 0, faces = 1;
    Scheme scheme = none;
    std::string key{}, value{};
    uint32_t color_model = 1;
    bool leaves_mips_to_loader = false;

    /// Each level has all its layers. The file holds the smallest level first.
    std::string with(const std::vector<std::string>& levels) const {
        const auto count = static_cast<uint32_t>(levels.size());
        const std::string descriptor = bytes_of({28, 0, 0x18'0002, color_model, 0, 0, 0}),
                          entry = key + '\0' + value + '\0';
        const std::string keys =
            key.empty() ? "" : bytes_of({size_of(entry)}) + entry + std::string(-entry.size() % 4, 0);
        const uint32_t descriptor_at = 80 + 24 * count, keys_at = descriptor_at + size_of(descriptor);
        std::string index, data;
        for (size_t level = levels.size(); level-- > 0;) {
            const std::string stored = supercompressed(levels[level]);
            index.insert(
                0, bytes_of<uint64_t>({keys_at + keys.size() + data.size(), stored.size(), levels[level].size()}));
            data += stored;
        }
        return "\xabKTX 20\xbb\r\n\x1a\n" +
               bytes_of({format, 1, width, height, depth, layers, faces, leaves_mips_to_loader ? 0 : count, scheme,
                         descriptor_at, size_of(descriptor), keys_at, size_of(keys), 0, 0, 0, 0}) +
               index + descriptor + keys + data;
    }

private:
    static uint32_t size_of(const std::string& bytes) { return static_cast<uint32_t>(bytes.size()); }

    /// Both kinds of stream can hold up to 64 KiB in one block, as they are.
    std::string supercompressed(const std::string& bytes) const {
        const uint32_t size = size_of(bytes);
        if (scheme == zstandard)
            return "\x28\xb5\x2f\xfd\xa0" + bytes_of({size}) + bytes_of({size << 3 | 1}).substr(0, 3) + bytes;
        if (scheme != zlib) return bytes;
        uint32_t sum = 1, sum_of_sums = 0;
        for (const char byte : bytes) {
            sum = (sum + static_cast<uint8_t>(byte)) % 65521;
            sum_of_sums = (sum_of_sums + sum) % 65521;
        }
        return "\x78\x01\x01" + bytes_of({size | ~size << 16}) + bytes +
               bytes_of({__builtin_bswap32(sum_of_sums << 16 | sum)});
    }
};

}  // namespace tessera::test
