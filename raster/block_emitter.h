// The half of rasterization that triangles, lines and points share: from covered samples to queued blocks.
#pragma once

#include "raster/depth_stencil.h"
#include "raster/rasterizer.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Tests one draw's blocks, and queues those that pass. `Multisampled` only lets the compiler drop the loops.
template <bool Multisampled>
class BlockEmitter {
public:
    TESSERA_INLINE BlockEmitter(const RasterTarget& target, const PreparedDraw& draw)
        : target_(target), draw_(draw), test_(target.framebuffer, draw, DepthStencilTest::Turn::before_shading) {}

    int samples() const { return Multisampled ? test_.samples() : 1; }

    /// Must come before each run of at most `count` calls of `emit`, and `commit` after it.
    TESSERA_INLINE void reserve(size_t count) {
        first_ = next_ = target_.queue.blocks.spare(count);
        primitives_ = target_.queue.primitives.data();
        passed_samples_ = passed_pixels_ = 0;
    }

    /// `covered(sample)` gives the lanes of the block at (x, y) that the queue's primitive of this index covers.
    template <class Covered>
    TESSERA_INLINE void emit(uint32_t index, int x, int y, Covered covered) {
        const PrimitiveSetup& primitive = primitives_[index];
        Coverage coverage;
        for (int sample = 0; sample < samples(); ++sample) {
            const LaneBits passed = test_.run(primitive, x, y, sample, covered(sample), [&] {
                return depth_of_block(primitive.depth, x, y, sample_position(samples(), sample));
            });
            coverage = coverage | Coverage::of_sample(sample, passed);
            passed_samples_ += std::popcount(passed);
        }
        if (Multisampled) passed_pixels_ += std::popcount(coverage.pixels());
        *next_ = {coverage, index, static_cast<uint16_t>(x), static_cast<uint16_t>(y), &draw_};
        next_ += coverage.empty() ? 0 : 1;
    }

    /// Returns whether any block was queued.
    TESSERA_INLINE bool commit() {
        if (!draw_.tests_late) {
            target_.counts.fragments += Multisampled ? passed_pixels_ : passed_samples_;
            target_.counts.bytes += uint64_t{passed_samples_} * draw_.bytes_per_sample;
        }
        const size_t queued = draw_.shades_fragments() ? static_cast<size_t>(next_ - first_) : 0;
        target_.queue.blocks.grow(queued);
        return queued > 0;
    }

private:
    const RasterTarget& target_;
    const PreparedDraw& draw_;
    DepthStencilTest test_;
    const PrimitiveSetup* primitives_ = nullptr;
    Block *first_ = nullptr, *next_ = nullptr;
    uint32_t passed_samples_ = 0, passed_pixels_ = 0;
};

void rasterize_line(const RasterTarget& target, const PreparedDraw& draw, const Picked& line);
void rasterize_point(const RasterTarget& target, const PreparedDraw& draw, const Picked& point);

}  // namespace TESSERA_ISA
}  // namespace tessera
