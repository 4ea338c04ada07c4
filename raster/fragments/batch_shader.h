// Takes batches through interpolation, the shader, the late tests and the output merger.
#pragma once

#include <utility>

#include "raster/fragments/interpolation.h"
#include "raster/fragments/late_tests.h"
#include "raster/fragments/output_merger.h"
#include "raster/fragments/sample_inputs.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Each step is run on four batches before the next step is. Within one batch a step must wait for the one before it,
/// while the processor can overlap the same step of several batches.
///
/// These are no quicker: eight batches, two batches in one call of the shader, cutting a long shader into steps of its
/// own, and merging one batch while the next is shaded.
struct ShaderScratch {
    std::array<BatchRegisters, 4> slots;
    StageMemory memory;
    bool has_rare_inputs =
        true;  ///< The slots' fragments may hold a place within a point, or what is known of samples.
};

/// Shades the batches of one draw, in order.
class BatchShader {
public:
    BatchShader(const Framebuffer& framebuffer, const PreparedDraw& draw, ShaderScratch& scratch, WorkCounts& counts)
        : framebuffer_(framebuffer),
          draw_(draw),
          shader_(*draw.program, draw.program->fragment, draw.fragment_bindings, draw.launch(), scratch.memory),
          slots_(scratch.slots),
          counts_(counts),
          merger_(framebuffer, draw),
          layout_(layout_of(draw)) {
        // Few draws set these, so they are cleared only after one that has.
        if (!std::exchange(scratch.has_rare_inputs, layout_.needs_point_coord || draw.looks_at_samples)) return;
        for (BatchRegisters& slot : slots_) slot.fragment = {};
    }

    /// The caller fills this in, and then calls `submit`.
    Batch& next_batch() { return slots_[waiting_].batch; }
    void submit(LaneBits pixels) {
        counts_.shaded += std::popcount(pixels);
        if (++waiting_ == slots_.size()) flush();
    }

    [[gnu::flatten, gnu::noinline]] void flush() {
        const std::span slots = slots_.first(std::exchange(waiting_, 0));
        if (slots.empty()) return;
        if (draw_.looks_at_samples) return shade_by_samples(slots);
        // Prefetching the targets pays only with multisampling.
        for (const BatchRegisters& slot : slots.first(framebuffer_.samples > 1 ? slots.size() : 0))
            merger_.prefetch(slot.batch);
        interpolate(slots);
        shade_and_merge(slots);
    }

    /// Whether its fragments differ in nothing but their place, and go straight to the targets.
    bool is_blit(const PrimitiveSetup& primitive) const { return may_be_blit_ && is_level(primitive); }

    /// The quick way for such a primitive: all inputs but the place are worked out once. Shades its blocks for as long
    /// as all their pixels are covered, and returns their number. `samples` is their coverage, if multisampled.
    [[gnu::flatten, gnu::noinline]] size_t shade_blit(const PrimitiveSetup& primitive, std::span<const Block> blocks,
                                                      const Coverage* samples) {
        flush();
        auto& [batch, fragment, weights, varyings, outputs] = slots_.front();
        batch.primitives[0] = &primitive;
        batch.x[0] = blocks.front().x();
        batch.y[0] = blocks.front().y();
        batch.coverage = Coverage::of_sample(0, all_lanes);
        batch.packing = Packing::block;
        locate_fragments<Packing::block>(slots_.first(1), layout_);

        const uint32_t own = blocks.front().primitive();
        size_t count = 0;
        for (const Block block : blocks) {
            if (block.pixels() != all_lanes || block.primitive() != own) break;
            batch.x[0] = block.x();
            batch.y[0] = block.y();
            if (samples != nullptr) batch.coverage = samples[count];
            place_fragment<Packing::block>(batch, layout_, fragment);
            shader_.run(all_lanes, &fragment, varyings.data(), outputs.data());
            merger_.merge(batch, outputs.data());
            ++count;
        }
        counts_.shaded += count * lane_count;
        return count;
    }

private:
    TESSERA_INLINE void shade_and_merge(std::span<BatchRegisters> slots) {
        for (BatchRegisters& slot : slots)
            shader_.run(slot.batch.coverage.pixels(), &slot.fragment, slot.varyings.data(), slot.outputs.data());
        if (draw_.tests_late) framebuffer_.samples > 1 ? test_late<true>(slots) : test_late<false>(slots);
        for (BatchRegisters& slot : slots) {
            if (draw_.discards_after_tests)
                slot.batch.coverage =
                    slot.batch.coverage & kept_by_shader(draw_, slot.fragment.discarded, slot.outputs.data());
            if (forces_alpha_) slot.outputs[draw_.interface().color_offsets[0] + 3] = 1;
            if (!slot.batch.coverage.empty()) merger_.merge(slot.batch, slot.outputs.data());
        }
    }

    [[gnu::noinline]] void shade_by_samples(std::span<BatchRegisters> slots) {
        const bool each = draw_.shades_each_sample;
        for (BatchRegisters& slot : slots) {
            const Coverage covered = slot.batch.coverage;
            for (int sample = 0; sample < (each ? draw_.samples : 1); ++sample) {
                if (each) slot.batch.coverage = Coverage::of_sample(sample, covered.sample(sample));
                if (slot.batch.coverage.empty()) continue;
                interpolate_for_samples(slot, draw_, sample);
                shade_and_merge({&slot, 1});
            }
        }
    }

    void interpolate(std::span<BatchRegisters> slots) const {
        // Inside a large triangle, its numbers are read once for all the batches.
        bool of_one_primitive = true;
        for (const BatchRegisters& slot : slots)
            of_one_primitive &=
                slot.batch.packing == Packing::block && slot.batch.primitives[0] == slots[0].batch.primitives[0];
        if (of_one_primitive) {
            locate_fragments<Packing::block>(slots, layout_);
            if (draw_.varying_count > 0) interpolate_varyings<Packing::block>(slots, draw_.interface());
            return;
        }
        if (slots[0].batch.packing == Packing::pixels) return interpolate_pixels(slots);
        for (BatchRegisters& slot : slots)
            with_packing(slot.batch.packing, [&]<Packing packing>() {
                locate_fragments<packing>({&slot, 1}, layout_);
            });
        for (BatchRegisters& slot : slots.first(draw_.varying_count > 0 ? slots.size() : 0))
            with_packing(slot.batch.packing, [&]<Packing packing>() {
                interpolate_varyings<packing>({&slot, 1}, draw_.interface());
            });
    }

    /// These are never mixed with batches of another packing.
    [[gnu::flatten, gnu::noinline]] void interpolate_pixels(std::span<BatchRegisters> slots) const {
        for (BatchRegisters& slot : slots) locate_fragments<Packing::pixels>({&slot, 1}, layout_);
        for (BatchRegisters& slot : slots) interpolate_varyings<Packing::pixels>({&slot, 1}, draw_.interface());
    }

    template <class F>
    TESSERA_INLINE static void with_packing(Packing packing, F f) {
        packing == Packing::block ? f.template operator()<Packing::block>() : f.template operator()<Packing::quads>();
    }

    template <bool Multisampled>
    [[gnu::flatten, gnu::noinline]] void test_late(std::span<BatchRegisters> slots) {
        const LateTests<Multisampled> tests(framebuffer_, draw_);
        for (BatchRegisters& slot : slots) tests.run(slot.batch, slot.fragment.discarded, slot.outputs.data(), counts_);
    }

    const Framebuffer& framebuffer_;
    const PreparedDraw& draw_;
    StageCall shader_;
    std::span<BatchRegisters> slots_;
    size_t waiting_ = 0;
    WorkCounts& counts_;
    OutputMerger merger_;
    FragmentLayout layout_;
    bool forces_alpha_ = draw_.state->alpha_to_one && draw_.interface().color_count > 0 &&
                         (draw_.interface().integer_colors & 1) == 0;
    bool may_be_blit_ = draw_.varying_count == 0 && !draw_.tests_late && !draw_.discards_after_tests &&
                        !forces_alpha_ && !draw_.looks_at_samples && !layout_.needs_point_coord;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
