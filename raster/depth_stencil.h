// The depth and stencil tests, on one sample of a block at a time.
#pragma once

#include "core/pixel_memory.h"
#include "core/wide_double.h"
#include "raster/compare.h"
#include "raster/fragment_queue.h"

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

    TESSERA_INLINE Float of_block(int x) const { return saturate((at_left_ + (columns_ + x) * along_x_).rounded()); }

private:
    Double at_left_, columns_;
    double along_x_;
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

/// The tests of one draw. It copies what it needs, so that the compiler can keep that in registers.
class DepthStencilTest {
public:
    /// Before the shader of a draw that tests late, nothing may be written and little may be rejected.
    enum class Turn { before_shading, after_shading };

    TESSERA_INLINE DepthStencilTest(const Framebuffer& framebuffer, const PreparedDraw& draw, Turn turn)
        : framebuffer_(framebuffer), state_(*draw.state), depth_(framebuffer.depth), compare_(draw.state->depth_test) {
        const bool settles = draw.tests_late == (turn == Turn::after_shading);
        tests_depth_ = settles ? draw.tests_depth : draw.rejects_early;
        writes_depth_ = settles && draw.writes_depth;
        tests_stencil_ = settles && draw.tests_stencil;
    }

    int samples() const { return framebuffer_.samples; }

    /// Returns the covered lanes that pass. `depth()` is called only if it is needed.
    template <class IncomingDepth>
    TESSERA_INLINE LaneBits run(bool front_facing, int x, int y, int sample, const Mask& covered,
                                IncomingDepth depth) const {
        const auto with_stencil = [&](const Mask& depth_passed) {
            if (!tests_stencil_) [[likely]]
                return depth_passed && covered;
            const Plane& plane = framebuffer_.stencil;
            return mask_from_bits(test_stencil(front_facing ? state_.stencil_front : state_.stencil_back,
                                               plane.at(x, y, sample), plane.pitch, sign_bits(covered),
                                               sign_bits(depth_passed)));
        };
        if (!tests_depth_) return sign_bits(with_stencil(true));

        std::byte* block =
            depth_.pixels + sample * depth_.sample_stride + y * depth_.pitch + x * ptrdiff_t{sizeof(float)};
        const Float incoming = depth(), stored = as_float(load_block<4>(block, depth_.pitch)[0]);
        const Mask passed = with_stencil(compare(compare_, incoming, stored));
        if (writes_depth_) store_block<4>(block, depth_.pitch, {reinterpret<Uint>(select(passed, incoming, stored))});
        return sign_bits(passed);
    }

private:
    const Framebuffer& framebuffer_;
    const RenderState& state_;
    Plane depth_;
    Compare compare_;
    bool tests_depth_, writes_depth_, tests_stencil_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
