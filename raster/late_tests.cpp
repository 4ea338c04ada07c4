#include "raster/late_tests.h"

#include "raster/depth_stencil.h"

namespace tessera {
inline namespace TESSERA_ISA {
namespace {

/// Covers the first round(alpha * samples) samples, without dithering.
Coverage coverage_of_alpha(const Float& alpha, int samples) {
    const Int covered = round_to_int(saturate(alpha) * samples);
    Coverage coverage;
    for (int sample = 0; sample < samples; ++sample)
        coverage = coverage | Coverage::of_sample(sample, sign_bits(covered > sample));
    return coverage;
}

/// Tests one primitive's coverage of the block at (x, y). `shader_depth` is null if the shader wrote none.
[[gnu::flatten]] Coverage test_block(const DepthStencilTest& test, const PrimitiveSetup& primitive, int x, int y,
                                     Coverage coverage, const Float* shader_depth) {
    Coverage passed;
    for (int sample = 0; sample < test.samples(); ++sample) {
        if (coverage.sample(sample) == 0) continue;
        const LaneBits lanes =
            test.run(primitive.front_facing != 0, x, y, sample, mask_from_bits(coverage.sample(sample)), [&] {
                return shader_depth != nullptr
                           ? saturate(*shader_depth)
                           : depth_of_block(primitive.depth, x, y, sample_position(test.samples(), sample));
            });
        passed = passed | Coverage::of_sample(sample, lanes);
    }
    return passed;
}

/// Takes each quad back to its own block, in order.
Coverage test_quads(const DepthStencilTest& test, const Batch& batch, Coverage coverage, const Float* shader_depth) {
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
            test_block(test, *batch.primitives[q], batch.x[q] & -block_width, batch.y[q],
                       coverage.quad(q).moved_to_quad(home), shader_depth != nullptr ? &quad_depth : nullptr);
        passed = passed | at_home.quad(home).moved_to_quad(q);
    }
    return passed;
}

}  // namespace

Coverage run_late_tests(const Framebuffer& framebuffer, const PreparedDraw& draw, const Batch& batch,
                        const Mask& discarded, const Float* outputs, WorkCounts& counts) {
    const ProgramCode& code = *draw.code;
    Coverage coverage = batch.coverage & ~Coverage::of_pixels(sign_bits(discarded));
    const bool has_alpha = code.color_count > 0 && (code.integer_colors & 1) == 0;
    if (draw.state->alpha_to_coverage && framebuffer.samples > 1 && has_alpha) {
        coverage = coverage & coverage_of_alpha(outputs[code.color_offsets[0] + 3], framebuffer.samples);
    }
    if (draw.tests_depth || draw.tests_stencil) {
        const DepthStencilTest test(framebuffer, draw, DepthStencilTest::Turn::after_shading);
        const Float* shader_depth = code.depth_offset >= 0 ? outputs + code.depth_offset : nullptr;
        coverage = batch.is_block
                       ? test_block(test, *batch.primitives[0], batch.x[0], batch.y[0], coverage, shader_depth)
                       : test_quads(test, batch, coverage, shader_depth);
    }
    counts.fragments += std::popcount(coverage.pixels());
    for (int sample = 0; sample < framebuffer.samples; ++sample) {
        counts.bytes += static_cast<uint64_t>(std::popcount(coverage.sample(sample))) * draw.bytes_per_sample;
    }
    return coverage;
}

}  // namespace TESSERA_ISA
}  // namespace tessera
