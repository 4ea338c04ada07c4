// From clip space to the screen, rounding exactly where a GPU rounds.
#pragma once

#include "core/simd/wide_double.h"
#include "raster/work/draw.h"

namespace tessera {
inline namespace TESSERA_ISA {

class Projection {
public:
    Projection(const Rect& viewport, bool clamps_depth)
        : half_size_(viewport.width / 2.0, viewport.height / 2.0),
          center_(viewport.x + half_size_.x, viewport.y + half_size_.y),
          guard_(static_cast<float>(guard_band / half_size_.x), static_cast<float>(guard_band / half_size_.y)),
          clamps_depth_(clamps_depth) {}

    /// The guard band ends where |x| = guard().x * w, and likewise for y.
    Vec2f guard() const { return guard_; }

    /// False for NaN and infinity too.
    TESSERA_INLINE Mask needs_no_clipping(const Vec4& clip) const {
        const Mask depth_fits = clamps_depth_ ? abs(clip.z / clip.w) < infinity : clip.z >= 0 && clip.z <= clip.w;
        return depth_fits && clip.w > 0 && clip.w < infinity && abs(clip.x / clip.w) <= guard_.x &&
               abs(clip.y / clip.w) <= guard_.y;
    }

    /// The four members of a ScreenVertex, as their bits.
    TESSERA_INLINE Vec4 to_screen(const Vec4& clip) const {
        return {snap(clip.x / clip.w, guard_.x, half_size_.x, center_.x),
                snap(clip.y / clip.w, guard_.y, -half_size_.y, center_.y), clip.z / clip.w, 1 / clip.w};
    }

private:
    /// A GPU applies the viewport with one fused multiply-add. Doing it in double gives that single rounding.
    TESSERA_INLINE static Float snap(const Float& device, float guard, double scale, double center) {
        const Float pixels = (Double(clamp(device, -guard, guard)) * scale + center).rounded();
        return reinterpret<Float>(round_to_int(pixels * one_pixel));
    }

    Vector<double, 2> half_size_, center_;
    Vec2f guard_;
    bool clamps_depth_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
