// What follows a shader that discards, writes depth or a sample mask, or feeds alpha to coverage: those, then the depth
// and stencil tests.
#pragma once

#include <tessera/raster/device.h>

#include "raster/coverage/depth_stencil.h"
#include "raster/fragments/batch.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// The samples that the shader has neither discarded nor left out of its sample mask.
TESSERA_INLINE Coverage kept_by_shader(const PreparedDraw& draw, const Mask& discarded, const Float* outputs) {
    const int offset = draw.interface().sample_mask_offset;
    if (offset < 0) [[likely]]
        return ~Coverage::of_pixels(sign_bits(discarded));
    const Uint mask = reinterpret<Uint>(outputs[offset]);
    Coverage kept;
    for (int sample = 0; sample < draw.samples; ++sample)
        kept = kept | Coverage::of_sample(sample, sign_bits((mask & (1U << sample)) != 0 && !discarded));
    return kept;
}

/// `Multisampled` only lets the compiler drop the loops.
template <bool Multisampled>
class LateTests {
public:
    LateTests(const Framebuffer& framebuffer, const PreparedDraw& draw)
        : draw_(draw), test_(framebuffer, draw, DepthStencilTest::Turn::after_shading) {}

    /// Takes what fails out of the batch's coverage, and counts the rest.
    TESSERA_INLINE void run(Batch& batch, const Mask& discarded, const Float* outputs, WorkCounts& counts) const {
        const ProgramInterface& shader = draw_.interface();
        Coverage coverage = batch.coverage & kept_by_shader(draw_, discarded, outputs);
        if (draw_.state->alpha_to_coverage && shader.color_count > 0 && (shader.integer_colors & 1) == 0)
            coverage = coverage & coverage_of_alpha(outputs[shader.color_offsets[0] + 3]);
        if (draw_.tests_depth || draw_.tests_stencil) {
            const Float* shader_depth = shader.depth_offset >= 0 ? outputs + shader.depth_offset : nullptr;
            coverage = batch.packing == Packing::block
                           ? test_block(*batch.primitives[0], batch.x[0], batch.y[0], coverage, shader_depth)
                           : test_quads(batch, coverage, shader_depth);
        }
        batch.coverage = coverage;
        uint64_t passed_samples = 0;
        for (int sample = 0; sample < samples(); ++sample) passed_samples += std::popcount(coverage.sample(sample));
        counts.fragments += Multisampled ? std::popcount(coverage.pixels()) : passed_samples;
        counts.bytes += passed_samples * draw_.bytes_per_sample;
    }

private:
    int samples() const { return Multisampled ? test_.samples() : 1; }

    /// Covers the first round(alpha * samples) samples, without dithering.
    Coverage coverage_of_alpha(const Float& alpha) const {
        const Int covered = round_to_int(saturate(alpha) * samples());
        Coverage coverage;
        for (int sample = 0; sample < samples(); ++sample)
            coverage = coverage | Coverage::of_sample(sample, sign_bits(covered > sample));
        return coverage;
    }

    /// Tests one primitive's coverage of the block at (x, y). `shader_depth` is null if the shader wrote none.
    TESSERA_INLINE Coverage test_block(const PrimitiveSetup& primitive, int x, int y, Coverage coverage,
                                       const Float* shader_depth) const {
        Coverage passed;
        for (int sample = 0; sample < samples(); ++sample) {
            if (coverage.sample(sample) == 0) continue;
            const LaneBits lanes =
                test_.run(primitive.front_facing != 0, x, y, sample, mask_from_bits(coverage.sample(sample)), [&] {
                    return shader_depth != nullptr
                               ? saturate(*shader_depth)
                               : DepthRows(primitive.depth, y, sample_position(samples(), sample)).of_block(x);
                });
            passed = passed | Coverage::of_sample(sample, lanes);
        }
        return passed;
    }

    /// Takes each quad back to its own block, in order.
    [[gnu::noinline, gnu::flatten]] Coverage test_quads(const Batch& batch, Coverage coverage,
                                                        const Float* shader_depth) const {
        Coverage passed;
        for (int q = 0; q < Batch::quads; ++q) {
            if (coverage.quad(q).empty()) continue;
            Float quad_depth = 0;
            if (shader_depth != nullptr) {
                const auto depths = lanes_of(*shader_depth);
                quad_depth = from_lanes<float>([&](int lane) { return depths[lane / 8 * 8 + 2 * q + lane % 2]; });
            }
            const int home = batch.x[q] % block_width / 2;
            const Coverage at_home =
                test_block(*batch.primitives[q], batch.x[q] & -block_width, batch.y[q],
                           coverage.quad(q).moved_to_quad(home), shader_depth != nullptr ? &quad_depth : nullptr);
            passed = passed | at_home.quad(home).moved_to_quad(q);
        }
        return passed;
    }

    const PreparedDraw& draw_;
    DepthStencilTest test_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
