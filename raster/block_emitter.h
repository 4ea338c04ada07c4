// The half of rasterization that triangles, lines and points share: from covered samples to queued blocks.
#pragma once

#include "raster/depth_stencil.h"
#include "raster/rasterizer.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// A primitive's corners, and the part of the tile that it may cover.
struct PrimitiveInTile {
    std::array<const float*, 3> corners;
    std::array<ScreenVertex, 3> screen;
    uint32_t id;
    Rect reach;
};

/// How a primitive's values change over the screen.
struct Gradients {
    /// Of the weights of corners 1 and 2, for each fixed-point step.
    Vector<double, 2> weight_1, weight_2;

    TESSERA_INLINE DepthPlane depth_plane(const std::array<ScreenVertex, 3>& screen) const {
        const double z = screen[0].z;
        const auto slope = weight_1 * (screen[1].z - z) + weight_2 * (screen[2].z - z);
        return {z - slope.x * screen[0].x - slope.y * screen[0].y, slope.x * one_pixel, slope.y * one_pixel};
    }
};

/// Tests one primitive's blocks and queues those that pass. `Multisampled` only lets the compiler drop the loops.
template <bool Multisampled>
class BlockEmitter {
public:
    TESSERA_INLINE BlockEmitter(const RasterTarget& target, const PreparedDraw& draw, const DepthPlane& depth,
                                bool front_facing)
        : target_(target),
          draw_(draw),
          test_(target.framebuffer, draw, front_facing, DepthStencilTest::Turn::before_shading),
          plane_(depth),
          depths_(depth),
          front_facing_(front_facing),
          primitive_(static_cast<uint32_t>(target.queue.primitives.size())) {}

    int samples() const { return Multisampled ? target_.framebuffer.samples : 1; }

    /// Must come before each run of at most `count` calls of `emit`, and `commit` after it.
    TESSERA_INLINE void reserve(size_t count) { first_ = next_ = target_.queue.blocks.spare(count); }

    /// `covered(sample)` gives the lanes of the block at (x, y) that the primitive covers.
    template <class Covered>
    TESSERA_INLINE void emit(int x, int y, Covered covered) {
        Coverage coverage;
        for (int sample = 0; sample < samples(); ++sample) {
            const LaneBits lanes = covered(sample);
            if (lanes == 0) continue;
            const LaneBits passed =
                test_.run(x, y, sample, lanes, [&] { return depths_.at(x, y, sample_position(samples(), sample)); });
            coverage = coverage | Coverage::of_sample(sample, passed);
            passed_samples_ += std::popcount(passed);
        }
        if (Multisampled) passed_pixels_ += std::popcount(coverage.pixels());
        *next_ = {coverage, primitive_, static_cast<uint16_t>(x), static_cast<uint16_t>(y)};
        next_ += coverage.empty() ? 0 : 1;
    }

    TESSERA_INLINE void commit() {
        if (draw_.shades_fragments()) target_.queue.blocks.grow(static_cast<size_t>(next_ - first_));
    }

    /// Queues the primitive itself, if any of its blocks was queued.
    TESSERA_INLINE void finish(const PrimitiveInTile& primitive, const Gradients& gradients) {
        if (passed_samples_ == 0) return;
        if (!draw_.tests_late) {
            target_.counts.fragments += Multisampled ? passed_pixels_ : passed_samples_;
            target_.counts.bytes += uint64_t{passed_samples_} * draw_.bytes_per_sample;
        }
        if (!draw_.shades_fragments()) return;
        const auto& screen = primitive.screen;
        *target_.queue.primitives.append(1) = {
            .weight_gradients = Vector<double, 4>{gradients.weight_1, gradients.weight_2.x, gradients.weight_2.y},
            .id = static_cast<int32_t>(primitive.id),
            .front_facing = front_facing_ ? -1 : 0,
            .z_to_corner_1 = screen[1].z - screen[0].z,
            .z_to_corner_2 = screen[2].z - screen[0].z,
            .corners = primitive.corners,
            .draw = &draw_,
            .depth = plane_};
    }

private:
    const RasterTarget& target_;
    const PreparedDraw& draw_;
    DepthStencilTest test_;
    DepthPlane plane_;
    BlockDepths depths_;
    bool front_facing_;
    uint32_t primitive_;
    Block *first_ = nullptr, *next_ = nullptr;
    uint32_t passed_samples_ = 0, passed_pixels_ = 0;
};

void rasterize_line(const RasterTarget& target, const PreparedDraw& draw, const PrimitiveInTile& line);
void rasterize_point(const RasterTarget& target, const PreparedDraw& draw, const PrimitiveInTile& point);

}  // namespace TESSERA_ISA
}  // namespace tessera
