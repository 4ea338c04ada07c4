// Colour as PNG holds it, sRGB-encoded with straight alpha, and as EXR does, linear and premultiplied.
#pragma once

#include <tessera/core/image.h>

namespace tessera {

/// The highest code of a format with 8 or 16 bits for 0..1, or else 0.
int highest_code(Format format);

/// Divides by alpha. Where that is not above 0 the colour stays as it is.
inline Vec4f unpremultiplied(const Vec4f& color) { return color.w > 0 ? Vec4f{color.rgb() / color.w, color.w} : color; }

/// A picture of 8 or 16 bits as linear, premultiplied floats.
Image to_linear_premultiplied(const Image& picture);

/// The reverse: floats that are sRGB-encoded, with straight alpha. Values above 1 follow the curve on.
Image to_srgb_straight(const Image& linear);

}  // namespace tessera
