// Reading and writing 16 stored pixels at once, whatever their format means. pixel_codec.h gives them meaning.
#pragma once

#include <cassert>

#include "core/simd/lanes.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// A stored pixel in each lane, as up to four 32-bit words. A pixel of one or two bytes is the low end of a word.
using PixelWords = std::array<Uint, 4>;

constexpr int word_count(int pixel_bytes) { return (pixel_bytes + 3) / 4; }

/// The unsigned integer of a pixel of up to four bytes.
template <int Bytes>
using SmallPixel = std::conditional_t<Bytes == 1, uint8_t, std::conditional_t<Bytes == 2, uint16_t, uint32_t>>;

/// Calls `f<Bytes>()`, turning a pixel's size into a constant.
template <class F>
TESSERA_INLINE decltype(auto) with_pixel_bytes(int bytes, F f) {
    switch (bytes) {
        case 4: return f.template operator()<4>();
        case 8: return f.template operator()<8>();
        case 16: return f.template operator()<16>();
        case 2: return f.template operator()<2>();
        default: assert(bytes == 1); return f.template operator()<1>();
    }
}

/// Each lane reads the pixel at `address_of(lane)`.
template <int Bytes, class F>
TESSERA_INLINE PixelWords gather_pixels(F address_of) {
    if constexpr (Bytes <= 4) {
        return {from_lanes<uint32_t>([&](int lane) -> uint32_t { return read<SmallPixel<Bytes>>(address_of(lane)); })};
    } else if constexpr (Bytes == 8) {
        const auto words = gather_two(address_of);
        return {words[0], words[1]};
    } else {
        const Vec4 v = gather_four(address_of);
        return {reinterpret<Uint>(v.x), reinterpret<Uint>(v.y), reinterpret<Uint>(v.z), reinterpret<Uint>(v.w)};
    }
}

/// Where a lane's pixel lies in a block: two runs of eight pixels, the second `pitch` bytes after the first.
template <int Bytes, class Byte>
TESSERA_INLINE Byte* in_block(Byte* block, ptrdiff_t pitch, ptrdiff_t lane) {
    return block + lane / 8 * pitch + lane % 8 * Bytes;
}

// `load_block` and `store_block` move a whole block. In memory each pixel's words lie together, while PixelWords has a
// wide value for each word. So pixels of up to 4 bytes are only widened or narrowed, those of 8 bytes are taken apart
// into their first and second words, and those of 16 bytes are transposed.
#if defined(TESSERA_AVX512)
template <int Bytes>
TESSERA_INLINE PixelWords load_block(const std::byte* block, ptrdiff_t pitch) {
    PixelWords words{};
    if constexpr (Bytes <= 4) {
        // Join the two rows into one vector, and widen each pixel to a word.
        using Row = native::Of<SmallPixel<Bytes>, 8>;
        const auto both = native::join_rows(read<Row>(block), read<Row>(block + pitch));
        if constexpr (Bytes == 1)
            words[0].part[0] = Uint::Part(_mm512_maskz_cvtepu8_epi32(native::whole, __m128i(both)));
        if constexpr (Bytes == 2)
            words[0].part[0] = Uint::Part(_mm512_maskz_cvtepu16_epi32(native::whole, __m256i(both)));
        if constexpr (Bytes == 4) words[0].part[0] = both;
    } else if constexpr (Bytes == 8) {
        // Each row fills a vector. The even words of both are the pixels' first, and the odd ones their second.
        const auto top = read<Uint::Part>(block), bottom = read<Uint::Part>(block + pitch);
        words[0].part[0] = native::permute<native::every_other<0>>(top, bottom);
        words[1].part[0] = native::permute<native::every_other<1>>(top, bottom);
    } else {
        words = gather_pixels<Bytes>([&](int lane) { return in_block<Bytes>(block, pitch, lane); });
    }
    return words;
}

template <int Bytes>
TESSERA_INLINE void store_block(std::byte* block, ptrdiff_t pitch, const PixelWords& words) {
    if constexpr (Bytes <= 4) {
        const auto both = __builtin_convertvector(words[0].part[0], native::Of<SmallPixel<Bytes>>);
        write(block, native::row_of(both, 0));
        write(block + pitch, native::row_of(both, 1));
    } else if constexpr (Bytes == 8) {
        // Interleave the first and second words: lanes 0 to 7 make the top row, and lanes 8 to 15 the bottom row.
        write(block, native::permute<native::in_turns<0>>(words[0].part[0], words[1].part[0]));
        write(block + pitch, native::permute<native::in_turns<8>>(words[0].part[0], words[1].part[0]));
    } else {
        scatter_four({as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])},
                     [&](int lane) { return in_block<Bytes>(block, pitch, lane); });
    }
}
#else
template <int Bytes>
TESSERA_INLINE PixelWords load_block(const std::byte* block, ptrdiff_t pitch) {
    const auto address_of = [&](int lane) { return in_block<Bytes>(block, pitch, lane); };
    if constexpr (Bytes <= 4) {
        return {native::from_parts<Uint>([&](int p) {
            return __builtin_convertvector(read<native::Of<SmallPixel<Bytes>>>(address_of(p * native::width)),
                                           Uint::Part);
        })};
    } else if constexpr (Bytes == 8) {
        PixelWords words{};
        unroll<native::parts>([&](int p) {
            // As in `gather_two`, but neighbouring pixels lie together, so one load brings two.
            const auto two_lanes_from = [&](int first) {
                return native::from_groups(
                    [&](int group) { return read<native::Four>(address_of(p * native::width + group * 4 + first)); });
            };
            const native::Floats low = two_lanes_from(0), high = two_lanes_from(2);
            words[0].part[p] = Uint::Part(native::shuffle<0, 2, 4, 6>(low, high));
            words[1].part[p] = Uint::Part(native::shuffle<1, 3, 5, 7>(low, high));
        });
        return words;
    } else {
        return gather_pixels<Bytes>(address_of);
    }
}

template <int Bytes>
TESSERA_INLINE void store_block(std::byte* block, ptrdiff_t pitch, const PixelWords& words) {
    const auto address_of = [&](int lane) { return in_block<Bytes>(block, pitch, lane); };
    if constexpr (Bytes <= 4) {
        unroll<native::parts>([&](int p) {
            write(address_of(p * native::width),
                  __builtin_convertvector(words[0].part[p], native::Of<SmallPixel<Bytes>>));
        });
    } else if constexpr (Bytes == 8) {
        unroll<native::parts>([&](int p) {
            // Interleave the words. In each group, `low` then holds its first two pixels, and `high` its last two.
            const auto first = native::Floats(words[0].part[p]), second = native::Floats(words[1].part[p]);
            const native::Floats low = native::shuffle<0, 4, 1, 5>(first, second);
            const native::Floats high = native::shuffle<2, 6, 3, 7>(first, second);
            unroll<native::width / 4>([&](int group) {
                write(address_of(p * native::width + group * 4), native::group_of(low, group));
                write(address_of(p * native::width + group * 4 + 2), native::group_of(high, group));
            });
        });
    } else {
        scatter_four({as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])}, address_of);
    }
}
#endif

/// Stores the lanes of the mask. The other pixels are written back as they were, so no other thread may use the block.
template <int Bytes>
TESSERA_INLINE void store_block_where(const Mask& mask, std::byte* block, ptrdiff_t pitch, const PixelWords& words) {
    PixelWords merged = load_block<Bytes>(block, pitch);
    unroll<word_count(Bytes)>([&](int i) { merged[i] = select(mask, words[i], merged[i]); });
    store_block<Bytes>(block, pitch, merged);
}

}  // namespace TESSERA_ISA
}  // namespace tessera
