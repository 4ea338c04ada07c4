// The half of rasterization that triangles, lines and points share: from covered samples to queued blocks.
#pragma once

#include "raster/depth_stencil.h"
#include "raster/rasterizer.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// What a block needs to know of its primitive.
struct Owner {
    uint32_t index;  ///< In the queue.
    bool front_facing;
    DepthPlane depth;
};

/// Tests one draw's blocks, and queues those that pass. `Multisampled` only lets the compiler drop the loops.
template <bool Multisampled>
class BlockEmitter {
public:
    TESSERA_INLINE BlockEmitter(const RasterTarget& target, const PreparedDraw& draw)
        : target_(target), draw_(draw), test_(target.framebuffer, draw, DepthStencilTest::Turn::before_shading) {}

    int samples() const { return Multisampled ? test_.samples() : 1; }

    /// Must come before each run of at most `count` blocks, and `commit` after it.
    TESSERA_INLINE void reserve(size_t count) {
        first_ = next_ = target_.queue.blocks.spare(count);
        if (Multisampled) next_samples_ = target_.queue.samples.spare(count);
        passed_samples_ = passed_pixels_ = 0;
    }

    /// Takes the blocks of the two rows from `y`, from `left` to `end`. `covered(x, sample)` gives a block's covered
    /// lanes.
    template <class Covered>
    TESSERA_INLINE void emit_row(const Owner& primitive, int left, int end, int y, Covered covered) {
        const DepthRows only_sample(primitive.depth, y, sample_position(1, 0));
        for (int x = left; x < end; x += block_width) {
            emit(primitive, x, y, covered, [&](int sample) {
                return (Multisampled ? DepthRows(primitive.depth, y, sample_position(samples(), sample)) : only_sample)
                    .of_block(x);
            });
        }
    }

    /// Returns whether any block was queued.
    TESSERA_INLINE bool commit() {
        return target_.take_blocks(draw_, static_cast<size_t>(next_ - first_),
                                   Multisampled ? passed_pixels_ : passed_samples_, passed_samples_);
    }

private:
    template <class Covered, class Depth>
    TESSERA_INLINE void emit(const Owner& primitive, int x, int y, Covered covered, Depth depth) {
        Coverage coverage;
        for (int sample = 0; sample < samples(); ++sample) {
            const LaneBits passed =
                test_.run(primitive.front_facing, x, y, sample, covered(x, sample), [&] { return depth(sample); });
            coverage = coverage | Coverage::of_sample(sample, passed);
            passed_samples_ += std::popcount(passed);
        }
        const LaneBits pixels = Multisampled ? coverage.pixels() : coverage.sample(0);
        *next_ = {pixels, primitive.index, x, y};
        next_ += pixels != 0 ? 1 : 0;
        if (!Multisampled) return;
        passed_pixels_ += std::popcount(pixels);
        *next_samples_ = coverage;
        next_samples_ += pixels != 0 ? 1 : 0;
    }

    const RasterTarget& target_;
    const PreparedDraw& draw_;
    DepthStencilTest test_;
    Coverage* next_samples_ = nullptr;
    Block *first_ = nullptr, *next_ = nullptr;
    uint32_t passed_samples_ = 0, passed_pixels_ = 0;
};

void rasterize_line(const RasterTarget& target, const PreparedDraw& draw, const Picked& line);
void rasterize_point(const RasterTarget& target, const PreparedDraw& draw, const Picked& point);

}  // namespace TESSERA_ISA
}  // namespace tessera
