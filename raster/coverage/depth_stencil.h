// The depth and stencil tests, on one sample of a block at a time.
#pragma once

#include <cassert>

#include "core/pixels/depth_rounding.h"
#include "core/pixels/pixel_memory.h"
#include "core/simd/wide_double.h"
#include "raster/work/compare.h"
#include "raster/work/fragment_queue.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// The depths of the blocks in the two rows from `y`, at a position within each pixel.
class DepthRows {
public:
    TESSERA_INLINE DepthRows(const DepthPlane& plane, int y, Vec2i sample)
        : columns_(Double(lane_column()) + static_cast<double>(sample.x) / one_pixel), along_x_(plane.along_x) {
        const double top = y + static_cast<double>(sample.y) / one_pixel;
        at_left_ =
            Double::from_rows(plane.at_origin + plane.along_y * top, plane.at_origin + plane.along_y * (top + 1));
    }

    /// Each depth comes from the plane itself, not from its neighbour's, so it is the same wherever a tile begins.
    TESSERA_INLINE Float of_block(int x) const { return saturate((at_left_ + (columns_ + x) * along_x_).rounded()); }

private:
    Double at_left_, columns_;
    double along_x_;
};

/// A block's stencil values fit one small vector. Comparing two gives 255 or 0 in each lane.
using StencilBlock = native::Of<uint8_t, lane_count>;

TESSERA_INLINE StencilBlock apply(StencilOp op, StencilBlock stored, uint8_t ref) {
    switch (op) {
        case StencilOp::keep: return stored;
        case StencilOp::zero: return StencilBlock{};
        case StencilOp::replace: return StencilBlock{} + ref;
        case StencilOp::increment_clamp: return stored + (StencilBlock(stored != 255) & 1);
        case StencilOp::decrement_clamp: return stored - (StencilBlock(stored != 0) & 1);
        case StencilOp::invert: return ~stored;
        case StencilOp::increment_wrap: return stored + 1;
        case StencilOp::decrement_wrap: break;
    }
    return stored - 1;
}

/// Applies an operation to some lanes of a block's stencil values.
TESSERA_INLINE void update_stencil(const Stencil& stencil, StencilOp op, LaneBits lanes, std::byte* block,
                                   ptrdiff_t pitch) {
    using Rows = native::Of<uint64_t, block_height>;
    // Turn each lane's bit into a byte: copy a row's eight bits into all eight bytes, and keep bit i of byte i.
    constexpr uint64_t each_byte = 0x0101'0101'0101'0101, own_bit = 0x8040'2010'0804'0201;
    const auto chosen =
        StencilBlock(Rows{(lanes & top_row_pixels) * each_byte, (lanes >> block_width) * each_byte} & own_bit);
    // Only the bits of the write mask change, and only in the chosen lanes.
    const StencilBlock written = StencilBlock(chosen != 0) & stencil.write_mask;
    const auto stored = StencilBlock(Rows{read<uint64_t>(block), read<uint64_t>(block + pitch)});
    const auto updated = Rows((apply(op, stored, stencil.ref) & written) | (stored & ~written));
    write<uint64_t>(block, updated[0]);
    write<uint64_t>(block + pitch, updated[1]);
}

/// Tests and updates the stencil of a block, and returns the lanes that pass both it and the depth test.
TESSERA_INLINE LaneBits test_stencil(const Stencil& stencil, std::byte* block, ptrdiff_t pitch, LaneBits covered,
                                     LaneBits depth_passed) {
    LaneBits passed = covered;
    if (stencil.compare != Compare::always) {
        const Int stored = as_int(load_block<1>(block, pitch)[0]);
        passed &= sign_bits(compare(stencil.compare, Int(stencil.ref & stencil.read_mask), stored & stencil.read_mask));
    }
    // Each lane has one of three outcomes. Mostly all have the same, and its operation is `keep`, so little is written.
    const auto update = [&](StencilOp op, LaneBits lanes) {
        if (op != StencilOp::keep && lanes != 0) update_stencil(stencil, op, lanes, block, pitch);
    };
    update(stencil.fail, covered & ~passed);
    update(stencil.depth_fail, passed & ~depth_passed);
    update(stencil.pass, passed & depth_passed);
    return passed & depth_passed;
}

/// The tests of one draw. It copies what it needs, so that the compiler can keep that in registers.
class DepthStencilTest {
public:
    /// A draw's tests are settled, and their results written, in one turn: after shading if it tests late, and
    /// otherwise before. A draw that tests late may still use the first turn to reject what is sure to fail.
    enum class Turn { before_shading, after_shading };

    TESSERA_INLINE DepthStencilTest(const Framebuffer& framebuffer, const PreparedDraw& draw, Turn turn)
        : framebuffer_(framebuffer),
          state_(*draw.state),
          depth_(framebuffer.depth),
          compare_(draw.state->depth_test),
          format_(draw.depth_format) {
        const bool settles = draw.tests_late == (turn == Turn::after_shading);
        tests_depth_ = settles ? draw.tests_depth : draw.rejects_early;
        writes_depth_ = settles && draw.writes_depth;
        tests_stencil_ = settles && draw.tests_stencil;
    }

    int samples() const { return framebuffer_.samples; }

    /// Prefetches the depths of the block below this one. It must be inlined: g++ may drop the calls of a function that
    /// does nothing but prefetch.
    TESSERA_INLINE void prefetch_below(int x, int y, int sample) const {
        if (!tests_depth_) return;
        const std::byte* below = depths_at(x, y + block_height, sample);
        __builtin_prefetch(below);
        __builtin_prefetch(below + depth_.pitch);
    }

    /// Returns the covered lanes that pass. `depth()` is called only if it is needed.
    template <class IncomingDepth>
    TESSERA_INLINE LaneBits run(bool front_facing, int x, int y, int sample, const Mask& covered,
                                IncomingDepth depth) const {
        assert(x % block_width == 0 && y % block_height == 0 && sample < samples());
        // The stencil's operation depends on the depth test, so depth is compared first and written last.
        const auto with_stencil = [&](const Mask& depth_passed) {
            if (!tests_stencil_) [[likely]]
                return depth_passed && covered;
            const Plane& plane = framebuffer_.stencil;
            return mask_from_bits(test_stencil(front_facing ? state_.stencil_front : state_.stencil_back,
                                               plane.at(x, y, sample), plane.pitch, sign_bits(covered),
                                               sign_bits(depth_passed)));
        };
        if (!tests_depth_) return sign_bits(with_stencil(true));

        // The whole block is stored, with the old depth in the lanes that fail. No other thread has this tile.
        std::byte* block = depths_at(x, y, sample);
        Float incoming = depth();
        if (is_fixed_point_depth(format_)) [[unlikely]]
            incoming = round_depth(format_, incoming);
        const Float stored = as_float(load_block<4>(block, depth_.pitch)[0]);
        const Mask passed = with_stencil(compare(compare_, incoming, stored));
        if (writes_depth_) store_block<4>(block, depth_.pitch, {reinterpret<Uint>(select(passed, incoming, stored))});
        return sign_bits(passed);
    }

private:
    TESSERA_INLINE std::byte* depths_at(int x, int y, int sample) const {
        return depth_.pixels + sample * depth_.sample_stride + y * depth_.pitch + x * ptrdiff_t{sizeof(float)};
    }

    const Framebuffer& framebuffer_;
    const RenderState& state_;
    Plane depth_;
    Compare compare_;
    Format format_;
    bool tests_depth_, writes_depth_, tests_stencil_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
