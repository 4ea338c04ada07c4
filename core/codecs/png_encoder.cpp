// PNG, compressed by ISA-L in bands of rows. Their streams can be joined, so the bands are compressed in parallel.
// libdeflate's files are 5% to 13% smaller, but its streams cannot be joined, and it takes about five times as long.
#include <algorithm>
#include <functional>
#include <vector>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <tessera/core/error.h>

#include "core/codecs/file_formats.h"
#include "core/parallel/parallel.h"
#include "core/pixels/color_encoding.h"

namespace tessera {
namespace {

/// It stays in the cache, and is long beside the 32 KiB that deflate looks back.
constexpr size_t bytes_per_band = size_t{256} << 10;

/// Part of a zlib stream, with the length and the Adler-32 checksum of what it holds.
struct CompressedBand {
    std::string bytes;
    size_t length = 0;
    uint32_t checksum = 1;
};

/// Each worker has one, for its scratch memory.
class BandCompressor {
public:
    CompressedBand compress(const Plane& plane, int top, int bottom) {
        filter(plane, top, bottom);
        compressed_.resize(filtered_.size() + filtered_.size() / 4 + 1024);  // More than noise takes.
        tables_.resize(ISAL_DEF_LVL1_DEFAULT);
        isal_zstream stream{};
        isal_deflate_init(&stream);
        stream.level = 1;
        stream.level_buf = tables_.data();
        stream.level_buf_size = static_cast<uint32_t>(tables_.size());
        stream.next_in = filtered_.data();
        stream.next_out = compressed_.data();
        stream.avail_out = static_cast<uint32_t>(compressed_.size());
        stream.flush = SYNC_FLUSH;
        const auto deflate = [&](size_t bytes, bool ends_image) {
            stream.avail_in = static_cast<uint32_t>(bytes);
            stream.end_of_stream = ends_image ? 1 : 0;
            if (isal_deflate(&stream) != COMP_OK || stream.avail_in > 0 || stream.avail_out == 0)
                throw Error("the image cannot be compressed");
        };
        // Given a long run to start on, ISA-L 2.30 makes bytes that depend on the stream's address.
        deflate(1, false);
        deflate(filtered_.size() - 1, bottom == plane.height);
        return {{reinterpret_cast<const char*>(compressed_.data()), stream.total_out},
                filtered_.size(),
                isal_adler32(1, filtered_.data(), filtered_.size())};
    }

private:
    /// Always the Sub filter: trying all five on each row costs more than it saves.
    void filter(const Plane& plane, int top, int bottom) {
        constexpr uint8_t sub_filter = 1;
        const size_t row_bytes = size_t{4} * plane.width;
        filtered_.resize((1 + row_bytes) * (bottom - top));
        uint8_t* out = filtered_.data();
        for (int y = top; y < bottom; ++y, out += row_bytes) {
            const auto* row = reinterpret_cast<const uint8_t*>(plane.at(0, y));
            *out++ = sub_filter;
            std::copy_n(row, 4, out);
            std::transform(row + 4, row + row_bytes, row, out + 4, std::minus<uint8_t>());
        }
    }

    std::vector<uint8_t> filtered_, compressed_, tables_;
};

/// The checksum of all the bands, from each one's own (RFC 1950, section 8.2).
uint32_t joined_checksum(const std::vector<CompressedBand>& bands) {
    constexpr uint64_t modulus = 65521;
    uint64_t sum = 1, sum_of_sums = 0;
    for (const CompressedBand& band : bands) {
        const uint64_t earlier_bytes = sum + modulus - 1;
        sum_of_sums = (sum_of_sums + (band.checksum >> 16) + band.length * earlier_bytes) % modulus;
        sum = (earlier_bytes + (band.checksum & 0xffff)) % modulus;
    }
    return static_cast<uint32_t>(sum_of_sums << 16 | sum);
}

std::string big_endian_bytes(size_t number) {
    return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
            static_cast<char>(number)};
}

void append_chunk(std::string& file, std::string_view type, const std::vector<std::string_view>& pieces) {
    size_t length = 0;
    for (const std::string_view piece : pieces) length += piece.size();
    file.reserve(file.size() + length + 64);  // With room for the framing, and for the last chunk.
    file += big_endian_bytes(length);
    const size_t start = file.size();
    file += type;
    for (const std::string_view piece : pieces) file += piece;
    file += big_endian_bytes(png_checksum(std::string_view(file).substr(start)));
}

}  // namespace

uint32_t png_checksum(std::string_view type_and_data) {
    return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(type_and_data.data()), type_and_data.size());
}

Image to_rgba8(const Image& image) {
    if (is_linear_color(image)) return to_rgba8(to_srgb_straight(image));
    Image converted({.format = Format::rgba8, .width = image.width(), .height = image.height()});
    converted.set_meaning({image.meaning().content});
    std::vector<Vec4f> row(static_cast<size_t>(image.width()));
    for (int y = 0; y < image.height(); ++y) {
        image.read_stored_row(y, row);
        converted.write_row(y, row);
    }
    return converted;
}

std::string encode_png(const Image& image) {
    const bool has_bytes = image.format() == Format::rgba8 || image.format() == Format::rgba8_srgb;
    std::string file = has_bytes ? encode_png(image.plane()) : encode_png(to_rgba8(image).plane());
    if (is_color(image.meaning().content)) return file;
    std::string text;
    append_chunk(text, "tEXt", {content_key, {"\0", 1}, name_of(image.meaning().content)});
    constexpr size_t last_chunk = 12;
    return file.insert(file.size() - last_chunk, text);
}

std::string encode_png(const Plane& plane) {
    const size_t rows_per_band = bytes_per_band / (size_t{4} * plane.width) + 1;
    std::vector<CompressedBand> bands((plane.height + rows_per_band - 1) / rows_per_band);
    std::vector<BandCompressor> compressors(worker_count());
    parallel_for(bands.size(), [&](size_t band, int worker) {
        const auto top = static_cast<int>(band * rows_per_band);
        bands[band] =
            compressors[worker].compress(plane, top, std::min(plane.height, top + static_cast<int>(rows_per_band)));
    });

    constexpr std::string_view eight_bit_rgba{"\x08\x06\0\0\0", 5}, zlib_header = "\x78\x01";
    const std::string checksum = big_endian_bytes(joined_checksum(bands));
    std::vector<std::string_view> stream{zlib_header};
    for (const CompressedBand& band : bands) stream.emplace_back(band.bytes);
    stream.emplace_back(checksum);

    std::string file(png_signature);
    append_chunk(file, "IHDR", {big_endian_bytes(plane.width), big_endian_bytes(plane.height), eight_bit_rgba});
    append_chunk(file, "IDAT", stream);
    append_chunk(file, "IEND", {});
    return file;
}

}  // namespace tessera
