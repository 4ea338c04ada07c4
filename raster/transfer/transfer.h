// Moving pixels without shading them: clears, copies and resolves.
#pragma once

#include <tessera/raster/resources.h>

namespace tessera {

/// One value for every sample of a rectangle.
struct Fill {
    Plane plane;
    int samples;
    Rect rect;
    std::array<std::byte, 16> pixel;

    /// Fills the part of the rectangle that lies within `tile`.
    void apply(const Rect& tile) const;
    uint64_t bytes() const { return static_cast<uint64_t>(rect.width) * rect.height * samples * plane.pixel_bytes; }
};

/// A colour or, in red, a depth, as an image of this format stores it.
std::array<std::byte, 16> stored_pixel(Format format, const Vec4f& color);

/// The value of such a pixel, as it goes into a file.
Vec4f stored_value(Format format, const std::byte* pixel);

// Both return the bytes that they wrote.
uint64_t copy_image(const Image& source, Subresource from, const Rect& rect, Image& destination, Subresource to,
                    Vec2i corner);
uint64_t resolve_image(const Image& source, Image& destination, Subresource to);

}  // namespace tessera
