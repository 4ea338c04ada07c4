// The general way to a pixel, which follows its format's row in the table. It serves the formats that are too rare to
// be worth code of their own in every sampler and in the output merger: see `has_own_code`.
#pragma once

#include <tessera/core/format.h>

#include "core/pixels/pixel_memory.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// As `encode` and `decode`, for the formats of whole numbers: normalised, signed or not, and integer. An integer
/// format's colour holds the bits of 32-bit integers, and one that is too large for its channel is limited to it.
PixelWords encode_any(Format format, const Vec4& color);
Vec4 decode_any(Format format, const PixelWords& words);

/// As `load_block` and `store_block`.
PixelWords load_any_block(int pixel_bytes, const std::byte* block, ptrdiff_t pitch);
void store_any_block(int pixel_bytes, std::byte* block, ptrdiff_t pitch, const PixelWords& words);

/// From the bits of an integer format's colour to their values as floats, and back, towards zero.
Vec4 values_of_integers(Format format, const Vec4& bits);
Vec4 integers_of_values(Format format, const Vec4& values);

/// Limits a colour to 0..1 or -1..1, if the format holds no more. NaN then gives 0.
Vec4 within_range(Format format, const Vec4& color);

}  // namespace TESSERA_ISA
}  // namespace tessera
