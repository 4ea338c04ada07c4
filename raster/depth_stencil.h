// The depth and stencil tests, on one sample of a block at a time.
#pragma once

#include "core/pixel_memory.h"
#include "raster/compare.h"
#include "raster/fragment_queue.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Evaluates a depth plane. Blocks lie on a fixed grid, so a sample's depth depends on nothing but its position.
class BlockDepths {
public:
    TESSERA_INLINE explicit BlockDepths(const DepthPlane& plane)
        : plane_(plane),
          from_first_lane_(Double(to_float(lane_column())) * plane.along_x +
                           Double(to_float(lane_row())) * plane.along_y) {}

    /// `x` and `y` are the block's, and `sample` is a position within a pixel.
    TESSERA_INLINE Float at(int x, int y, Vec2i sample) const {
        constexpr double to_pixels = 1.0 / one_pixel;
        const double first_lane = plane_.at_origin + plane_.along_y * ((y * one_pixel + sample.y) * to_pixels) +
                                  plane_.along_x * ((x * one_pixel + sample.x) * to_pixels);
        return saturate((from_first_lane_ + first_lane).rounded());
    }

private:
    DepthPlane plane_;
    Double from_first_lane_;
};

TESSERA_INLINE Int apply(StencilOp op, const Int& stored, int ref) {
    switch (op) {
        case StencilOp::keep: return stored;
        case StencilOp::zero: return 0;
        case StencilOp::replace: return ref;
        case StencilOp::increment_clamp: return min(stored + 1, 255);
        case StencilOp::decrement_clamp: return max(stored - 1, 0);
        case StencilOp::invert: return ~stored;
        case StencilOp::increment_wrap: return stored + 1;
        case StencilOp::decrement_wrap: break;
    }
    return stored - 1;
}

/// Tests and updates the stencil of a block, and returns the lanes that pass both it and the depth test.
[[gnu::noinline]] inline LaneBits test_stencil(const Stencil& stencil, std::byte* block, ptrdiff_t pitch,
                                               LaneBits covered, LaneBits depth_passed) {
    const Int stored = as_int(load_block<1>(block, pitch)[0]);
    const Mask passed = compare(stencil.compare, Int(stencil.ref & stencil.read_mask), stored & stencil.read_mask);
    if (stencil.writes()) {
        const Int if_passed = select(mask_from_bits(depth_passed), apply(stencil.pass, stored, stencil.ref),
                                     apply(stencil.depth_fail, stored, stencil.ref));
        const Int updated = select(passed, if_passed, apply(stencil.fail, stored, stencil.ref));
        const Int masked = (updated & stencil.write_mask) | (stored & ~stencil.write_mask);
        store_block<1>(block, pitch, {as_uint(select(mask_from_bits(covered), masked, stored))});
    }
    return sign_bits(passed) & depth_passed & covered;
}

/// The tests of one primitive. It copies what it needs, so that the compiler can keep that in registers.
class DepthStencilTest {
public:
    /// Before the shader of a draw that tests late, nothing may be written and little may be rejected.
    enum class Turn { before_shading, after_shading };

    TESSERA_INLINE DepthStencilTest(const Framebuffer& framebuffer, const PreparedDraw& draw, bool front_facing,
                                    Turn turn)
        : depth_(framebuffer.depth), stencil_plane_(framebuffer.stencil), compare_(draw.state->depth_test) {
        const bool settles = draw.tests_late == (turn == Turn::after_shading);
        tests_depth_ = settles ? draw.tests_depth : draw.rejects_early;
        writes_depth_ = settles && draw.writes_depth;
        if (settles && draw.tests_stencil)
            stencil_ = front_facing ? &draw.state->stencil_front : &draw.state->stencil_back;
    }

    bool tests_depth() const { return tests_depth_; }

    /// Returns the covered lanes that pass. `depth()` is called only if it is needed.
    template <class IncomingDepth>
    TESSERA_INLINE LaneBits run(int x, int y, int sample, LaneBits covered, IncomingDepth depth) const {
        const auto with_stencil = [&](LaneBits depth_passed) {
            if (stencil_ == nullptr) return depth_passed & covered;
            return test_stencil(*stencil_, stencil_plane_.at(x, y, sample), stencil_plane_.pitch, covered,
                                depth_passed);
        };
        if (!tests_depth_) return with_stencil(all_lanes);

        std::byte* block = depth_.at(x, y, sample);
        const Float incoming = depth(), stored = as_float(load_block<4>(block, depth_.pitch)[0]);
        const LaneBits passed = with_stencil(sign_bits(compare(compare_, incoming, stored)));
        if (writes_depth_) {
            store_block<4>(block, depth_.pitch, {reinterpret<Uint>(select(mask_from_bits(passed), incoming, stored))});
        }
        return passed;
    }

private:
    Plane depth_;
    const Plane& stencil_plane_;
    const Stencil* stencil_ = nullptr;
    Compare compare_;
    bool tests_depth_, writes_depth_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
