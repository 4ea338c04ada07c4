// The quick way to a magnified texture's texels. All the taps of a batch then lie within a few short rows, which
// AVX-512 can load whole and share out among the lanes.
#pragma once

#include "raster/sampling/texel_access.h"

namespace tessera {
inline namespace TESSERA_ISA {

#if defined(TESSERA_AVX512)
namespace native {
constexpr int mirrored_in_row(int lane) { return lane ^ 7; }
constexpr int in_other_row(int lane) { return lane ^ 8; }
}  // namespace native

/// Loads each lane's 2x2 texels, of four bytes each. `corner` is the top left one, and all four must lie inside the
/// plane. Returns false if they do not all fit a window of 8x5 texels.
TESSERA_INLINE bool load_from_window(const std::byte* plane, ptrdiff_t pitch, int height, const Int2& corner,
                                     FourTexels& texels) {
    constexpr int columns = 8, rows = 5;
    // With x and y in the halves of one word, each instruction works on both.
    constexpr int y_shift = 16, x_mask = (1 << y_shift) - 1;
    static_assert(max_image_size <= x_mask);
    const Int place = corner.x | corner.y << y_shift;

    // The window starts at the least x and y of the four corner lanes, which are nearly always the least of all.
    const auto lesser = [](native::Ints a, native::Ints b) {
        return native::Ints(_mm512_min_epu16(__m512i(a), __m512i(b)));
    };
    const native::Ints of_row =
        lesser(place.part[0], native::permute<native::mirrored_in_row>(place.part[0], place.part[0]));
    const int origin = lesser(of_row, native::permute<native::in_other_row>(of_row, of_row))[0];
    const int left = origin & x_mask, top = origin >> y_shift;

    // Within the window x + 1 must be below 8, and y below 4, so neither may have a higher bit set. A lane before the
    // origin wraps round to a large number, and fails too.
    const Int within = place - origin;
    const Int beyond = (within | (within + 1)) & ~((columns - 1) | (rows - 2) << y_shift);
    if (!all_zero(beyond) || top + rows > height) return false;

    // Two vectors hold four rows from row `down` on, and one permute gives each lane any of those 32 texels.
    const std::byte* window = plane + top * pitch + ptrdiff_t{left} * 4;
    const auto pick = [&](int down, const Int& index) {
        const auto two_rows = [&](int row) { return __m512i(load_block<4>(window + row * pitch, pitch)[0].part[0]); };
        return native::from_parts<Uint>([&](int) {
            return Uint::Part(_mm512_permutex2var_epi32(two_rows(down), __m512i(index.part[0]), two_rows(down + 2)));
        });
    };
    // The permute reads only the low five bits of an index, and this makes them x + 8 y.
    constexpr int column_bits = 3;
    static_assert(columns == 1 << column_bits);
    const Int index = within | within >> (y_shift - column_bits);
    texels = {pick(0, index), pick(0, index + 1), pick(1, index), pick(1, index + 1)};
    return true;
}
#else
TESSERA_INLINE bool load_from_window(const std::byte*, ptrdiff_t, int, const Int2&, FourTexels&) { return false; }
#endif

}  // namespace TESSERA_ISA
}  // namespace tessera
