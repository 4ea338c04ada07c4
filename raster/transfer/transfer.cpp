#include "raster/transfer/transfer.h"

#include <cassert>

#include "core/parallel/parallel.h"
#include "core/pixels/any_format.h"
#include "core/pixels/pixel_codec.h"
#include "raster/work/split_blocks.h"

namespace tessera {
namespace {

/// How many of `most` pixels, from `x` on, follow each other in a sample's memory.
int run_length(const Plane& plane, int sample, int x, int most) {
    return plane.is_packed(sample) ? std::min(most, block_width - x % block_width) : most;
}

/// Copies in the longest pieces that are contiguous in both planes: a whole row, or a split block's part of one.
void copy_row(const Plane& source, Vec2i from, const Plane& destination, Vec2i to, int width, int sample) {
    for (int done = 0, run = 0; done < width; done += run) {
        run = run_length(source, sample, from.x + done, run_length(destination, sample, to.x + done, width - done));
        std::copy_n(source.at(from.x + done, from.y, sample), run * source.pixel_bytes,
                    destination.at(to.x + done, to.y, sample));
    }
}

uint64_t copy_plane(const Plane& source, const Rect& rect, const Plane& destination, Vec2i corner, int samples) {
    assert(source.pixel_bytes == destination.pixel_bytes);
    // The bands are laid over the destination's blocks, so that no two threads split the same one.
    const Rect written{corner.x, corner.y, rect.width, rect.height};
    const int first_row = corner.y & -block_height;
    parallel_bands(1, written.bottom() - first_row, [&](int, int top, int bottom) {
        const Rect band = intersection(written, {corner.x, first_row + top, rect.width, bottom - top});
        if (band.empty()) return;
        split_blocks(destination, samples, band);
        for (int sample = 0; sample < samples; ++sample) {
            for (int y = band.y; y < band.bottom(); ++y)
                copy_row(source, {rect.x, rect.y + y - corner.y}, destination, {corner.x, y}, rect.width, sample);
        }
    });
    return static_cast<uint64_t>(rect.width) * rect.height * samples * source.pixel_bytes;
}

template <class Pixel>
void fill_run(std::span<Pixel> run, const Pixel& value) {
    std::ranges::fill(run, value);
}

/// Writes only if a byte differs. Most frames clear a stencil that they never use, and memory that is never written
/// takes no pages.
void fill_run(std::span<uint8_t> run, uint8_t value) {
    uint8_t differing_bits = 0;
    for (const uint8_t stored : run) differing_bits |= stored ^ value;
    if (differing_bits != 0) std::ranges::fill(run, value);
}

/// Sums in pairs, so that the mean of equal samples is exactly their value.
template <int Count, class ColorOf>
TESSERA_INLINE Vec4 sum_of_samples(int first, ColorOf color_of) {
    if constexpr (Count == 1) {
        return color_of(first);
    } else {
        return sum_of_samples<Count / 2>(first, color_of) + sum_of_samples<Count / 2>(first + Count / 2, color_of);
    }
}

template <class ColorOf>
TESSERA_INLINE Vec4 mean_of_samples(int samples, ColorOf color_of) {
    assert(samples == 2 || samples == 4 || samples == 8);
    const Vec4 sum = samples == 2   ? sum_of_samples<2>(0, color_of)
                     : samples == 4 ? sum_of_samples<4>(0, color_of)
                                    : sum_of_samples<8>(0, color_of);
    return sum * (1.0f / static_cast<float>(samples));
}

template <Format format, int Bytes>
[[gnu::flatten, gnu::noinline]] Vec4 decode_block(const std::byte* block, ptrdiff_t pitch) {
    return decode(format, load_block<Bytes>(block, pitch));
}

/// Resolves one block. Most blocks have no edge in them, and are passed on without being decoded.
template <Format format, int Bytes>
PixelWords mean_of_block(const Plane& source, int x, int y, int samples) {
    constexpr int ahead = 1024;  // In bytes, along the row.
    __builtin_prefetch(source.at(x, y) + ahead);
    __builtin_prefetch(source.at(x, y + 1) + ahead);
    const auto load = [&](int sample) {
        return load_block<Bytes>(source.at(x, y, sample), block_pitch<Bytes>(source, sample));
    };
    // A joined block has one colour for each pixel already.
    const PixelWords first = load(0);
    if (source.is_joined(x, y)) return first;
    // In a split one, find the pixels whose samples differ in any bit.
    Mask differs = false;
    for (int sample = 1; sample < samples; ++sample) {
        const PixelWords other = load(sample);
        unroll<word_count(Bytes)>([&](int i) { differs = differs || other[i] != first[i]; });
    }
    if (!any(differs)) return first;

    // Average those as linear colours. The other pixels keep their stored bits.
    const auto color_of = [&](int sample) {
        return decode_block<format, Bytes>(source.at(x, y, sample), block_pitch<Bytes>(source, sample));
    };
    PixelWords mean = encode(format, mean_of_samples(samples, color_of));
    unroll<word_count(Bytes)>([&](int i) { mean[i] = select(differs, mean[i], first[i]); });
    return mean;
}

/// The general way, for a format that has no code of its own.
PixelWords mean_of_any_block(Format format, const Plane& source, int x, int y, int samples) {
    const auto load = [&](int sample) {
        const std::byte* top = source.at(x, y, sample);
        return load_any_block(source.pixel_bytes, top, source.at(x, y + 1, sample) - top);
    };
    if (source.is_joined(x, y)) return load(0);
    return encode_any(format, mean_of_samples(samples, [&](int sample) { return decode_any(format, load(sample)); }));
}

}  // namespace

void Fill::apply(const Rect& tile) const {
    const Rect part = intersection(rect, tile);
    if (part.empty()) return;
    // Where whole blocks are filled they are joined, and only their first sample needs writing.
    const int stored_samples = join_blocks(plane, part) ? 1 : samples;
    with_pixel_bytes(plane.pixel_bytes, [&]<int Bytes>() {
        using Pixel = std::conditional_t<Bytes <= 4, SmallPixel<Bytes>, std::array<uint64_t, (Bytes + 7) / 8>>;
        const auto value = read<Pixel>(pixel.data());
        for (int sample = 0; sample < stored_samples; ++sample) {
            for (int y = part.y; y < part.bottom(); ++y) {
                for (int x = part.x, run = 0; x < part.right(); x += run) {
                    run = run_length(plane, sample, x, part.right() - x);
                    fill_run(std::span(reinterpret_cast<Pixel*>(plane.at(x, y, sample)), run), value);
                }
            }
        }
    });
}

std::array<std::byte, 16> stored_pixel(Format format, const Vec4f& color) {
    // An image of one pixel does the encoding, so a clear rounds just as any other write does.
    Image single({.format = format});
    single.write_row(0, {&color, 1});
    return read<std::array<std::byte, 16>>(single.plane().pixels);
}

Vec4f stored_value(Format format, const std::byte* pixel) {
    const Image single({.format = format});
    std::memcpy(single.plane().pixels, pixel, info(format).bytes);
    Vec4f value;
    single.read_stored_row(0, {&value, 1});
    return value;
}

uint64_t copy_image(const Image& source, Subresource from, const Rect& rect, Image& destination, Subresource to,
                    Vec2i corner) {
    const int samples = destination.desc().samples;
    uint64_t bytes = copy_plane(source.plane(from), rect, destination.plane(to), corner, samples);
    if (has_stencil(source.format())) {
        bytes += copy_plane(source.stencil_plane(from), rect, destination.stencil_plane(to), corner, samples);
    }
    return bytes;
}

uint64_t resolve_image(const Image& source, Image& destination, Subresource to) {
    const NumberKind kind = info(source.format()).kind;
    // A mean of depths or of ids would belong to no surface, so these take their first sample.
    if (kind == NumberKind::depth || kind == NumberKind::integer) {
        return copy_image(source, {}, {0, 0, source.width(), source.height()}, destination, to, {0, 0});
    }
    const Plane from = source.plane(), into = destination.plane(to);
    const int samples = source.desc().samples;
    parallel_bands(1, from.height, [&](int, int top, int bottom) {
        // Planes are padded to whole blocks, so the last ones may reach past the image.
        const auto for_each_block = [&](auto resolve) {
            assert(top % block_height == 0);
            for (int y = top; y < bottom; y += block_height) {
                for (int x = 0; x < from.width; x += block_width) resolve(x, y);
            }
        };
        if (!has_own_code(source.format())) {
            return for_each_block([&](int x, int y) {
                store_any_block(into.pixel_bytes, into.at(x, y), into.pitch,
                                mean_of_any_block(source.format(), from, x, y, samples));
            });
        }
        with_format(source.format(), [&]<Format format, int bytes>() {
            for_each_block([&](int x, int y) {
                store_block<bytes>(into.at(x, y), into.pitch, mean_of_block<format, bytes>(from, x, y, samples));
            });
        });
    });
    return static_cast<uint64_t>(from.width) * from.height * from.pixel_bytes;
}

}  // namespace tessera
