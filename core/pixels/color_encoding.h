// Colour as PNG holds it, sRGB-encoded with straight alpha, and as EXR does, linear and premultiplied.
#pragma once

#include <tessera/core/image.h>

namespace tessera {

/// The highest code of a format with 8 or 16 bits for 0..1, or else 0.
int highest_code(Format format);

/// Divides by alpha. Where that is not above 0 the colour stays as it is.
inline Vec4f unpremultiplied(const Vec4f& color) { return color.w > 0 ? Vec4f{color.rgb() / color.w, color.w} : color; }

/// A linear, premultiplied colour as sRGB with straight alpha. Values above 1 follow the curve on.
Vec4f srgb_straight(const Vec4f& color);

inline bool is_encoded_picture(const Image& image) {
    return image.meaning().content == Content::picture && highest_code(image.format()) > 0;
}

/// Whether it is known to be colour, and is linear. A shader's values could be anything.
inline bool is_linear_color(const Image& image) {
    return image.meaning().linear_premultiplied && image.meaning().content != Content::values;
}

/// A picture of 8 or 16 bits as linear, premultiplied floats.
Image to_linear_premultiplied(const Image& picture);

/// The reverse: floats that are sRGB-encoded, with straight alpha.
Image to_srgb_straight(const Image& linear);

}  // namespace tessera
