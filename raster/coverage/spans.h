// Which pixels of a row a triangle covers. Every lane holds a triangle of its own.
//
// A triangle is convex, so in each row it covers one span: right of its left edges, and left of its right edges.
// Solving for its ends visits no empty block, and needs no 32-bit edge functions, which would limit a tile's size.
#pragma once

#include "raster/coverage/triangle_setup.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Where an edge crosses each row of pixels.
///
/// The edge function is a whole number below 2^48. Moved by one half for the tie rule, it is zero at no sample, and
/// double's rounding errors add up to less than that half. So solving it for x tells exactly which samples are inside.
class Crossings {
public:
    TESSERA_INLINE explicit Crossings(const Edge& edge) : is_left(edge.a >= 0) {
        // A sample exactly on the edge is inside a top or left edge, and outside any other.
        const Float tie = select(edge.is_top_or_left(), 0.5f, -0.5f);
        // A horizontal edge crosses no row. Given this tiny tilt, it crosses the rows on its inside far left of the
        // image and the others far right of it, so it needs no case of its own.
        constexpr float tilt = 0x1p-30f;
        const Double inverse_a = 1.0 / Double(select(edge.a == 0, tilt, to_float(edge.a)));
        // Solve a (x - from.x) + b (y - from.y) + tie = 0 for x. That gives x = at_top + slope y.
        slope_ = Double(-edge.b) * inverse_a;
        at_top_ = (Double(edge.from.x) - Double(tie) * inverse_a - Double(edge.from.y) * slope_) * (1.0 / one_pixel);
    }

    /// The first pixel whose sample lies right of the edge. `y` is the sample's, and `x_offset` its place in its pixel.
    TESSERA_INLINE Int at(const Double& y, double x_offset) const {
        // Adding 1 and truncating gives the next pixel. The clamp keeps the conversion within range.
        return min(max(at_top_ + slope_ * y + (1 - x_offset), 0.0), max_image_size).truncated();
    }

    Mask is_left;  ///< The triangle lies to its right.

private:
    Double at_top_, slope_;  ///< In pixels.
};

/// The pixels of a row from `first` up to, but without, `end`.
struct Span {
    Int first, end;
};

TESSERA_INLINE Span span_of_row(const Crossings (&edges)[3], const Rect& bounds, const Int& row, Vec2i sample) {
    const Double y = Double(row) + static_cast<double>(sample.y) / one_pixel;
    // Start with the whole width of the bounds, or with nothing in a row outside them.
    Span span{bounds.x, select(row >= bounds.y && row < bounds.bottom(), Int(bounds.right()), 0)};
    // Each left edge moves the span's start to the right, and each right edge moves its end to the left.
    unroll<3>([&](int e) {
        const Int crossing = edges[e].at(y, static_cast<double>(sample.x) / one_pixel);
        span = {select(edges[e].is_left, max(span.first, crossing), span.first),
                select(edges[e].is_left, span.end, min(span.end, crossing))};
    });
    return span;
}

}  // namespace TESSERA_ISA
}  // namespace tessera
