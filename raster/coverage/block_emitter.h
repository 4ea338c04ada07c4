// The half of rasterization that triangles, lines and points share: from covered samples to queued blocks.
#pragma once

#include "raster/coverage/depth_stencil.h"
#include "raster/coverage/rasterizer.h"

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

    /// Takes the blocks of the two rows from `y`, from `left` to `end`. `coverage_of(sample)` gives a function from a
    /// block's x to its covered lanes.
    template <class CoverageOf>
    TESSERA_INLINE void emit_row(const Owner& primitive, int left, int end, int y, CoverageOf coverage_of) {
        const auto test_sample = [&](int sample, auto take) {
            const DepthRows depths(primitive.depth, y, sample_position(samples(), sample));
            const auto covered = coverage_of(sample);
            const Mask allowed = (draw_.state->sample_mask >> sample & 1) != 0;
            for (int x = left; x < end; x += block_width) {
                // Each sample has its own plane, which makes more rows than the processor follows by itself.
                if (Multisampled) test_.prefetch_below(x, y, sample);
                const LaneBits passed =
                    test_.run(primitive.front_facing, x, y, sample, Multisampled ? covered(x) && allowed : covered(x),
                              [&] { return depths.of_block(x); });
                passed_samples_ += std::popcount(passed);
                take(x, passed);
            }
        };
        if (!Multisampled) return test_sample(0, [&](int x, LaneBits passed) { add({passed, primitive.index, x, y}); });

        // Walk the row once for each sample, and collect each block's coverage in the room past the queue's end.
        Coverage* const row = next_samples_;
        const auto coverage_at = [&](int x) -> Coverage& { return row[static_cast<unsigned>(x - left) / block_width]; };
        for (int sample = 0; sample < samples(); ++sample) {
            test_sample(sample, [&](int x, LaneBits passed) {
                coverage_at(x) = (sample > 0 ? coverage_at(x) : Coverage()) | Coverage::of_sample(sample, passed);
            });
        }
        // Then close the gaps that empty blocks leave, in place.
        for (int x = left; x < end; x += block_width) {
            const Coverage coverage = coverage_at(x);
            const LaneBits pixels = coverage.pixels();
            add({pixels, primitive.index, x, y});
            *next_samples_ = coverage;
            next_samples_ += pixels != 0 ? 1 : 0;
            passed_pixels_ += std::popcount(pixels);
        }
    }

    /// Returns whether any block was queued.
    TESSERA_INLINE bool commit() {
        return target_.take_blocks(draw_, static_cast<size_t>(next_ - first_),
                                   Multisampled ? passed_pixels_ : passed_samples_, passed_samples_);
    }

private:
    /// An empty block is written too, and overwritten by the next. A branch here would often be mispredicted.
    TESSERA_INLINE void add(Block block) {
        *next_ = block;
        next_ += block.pixels() != 0 ? 1 : 0;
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
