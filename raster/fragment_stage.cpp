#include "raster/fragment_stage.h"

#include <utility>

#include "raster/interpolation.h"
#include "raster/late_tests.h"
#include "raster/output_merger.h"

namespace tessera {

/// Each step is run on a few batches before the next step is. Within one batch each waits for the last, while the
/// processor can overlap the same step of several.
struct FragmentStage::Registers {
    /// A batch, what goes into its shader, and what comes out.
    struct Slot {
        Batch batch;
        Fragment fragment;
        VaryingGroups varyings;
        /// An integer output is read as if it were the red of a Vec4, so there is room after the last.
        std::array<Float, 4 * max_color_targets + 4> outputs;
    };
    std::array<Slot, 4> slots;
};

namespace {

/// Shades the batches of one draw, in order.
class BatchShader {
public:
    using Slot = FragmentStage::Registers::Slot;

    BatchShader(const Framebuffer& framebuffer, const PreparedDraw& draw, FragmentStage::Registers& registers,
                WorkCounts& counts)
        : framebuffer_(framebuffer),
          draw_(draw),
          slots_(registers.slots),
          counts_(counts),
          merger_(framebuffer, draw),
          texel_size_(1.0f / Vec2f(Vec2i{framebuffer.width, framebuffer.height})) {}

    /// The caller fills this in, and then calls `submit`.
    Batch& next_batch() { return slots_[waiting_].batch; }
    void submit() {
        if (++waiting_ == slots_.size()) flush();
    }

    [[gnu::flatten, gnu::noinline]] void flush() {
        const std::span slots = slots_.first(std::exchange(waiting_, 0));
        for (Slot& slot : slots) {
            slot.batch.is_block
                ? interpolate<true>(slot.batch, *draw_.code, texel_size_, slot.fragment, slot.varyings)
                : interpolate<false>(slot.batch, *draw_.code, texel_size_, slot.fragment, slot.varyings);
        }
        for (Slot& slot : slots)
            draw_.code->fragment(draw_.fragment_constants, &slot.fragment, slot.varyings.data(), slot.outputs.data());
        for (Slot& slot : slots) finish(slot);
    }

private:
    void finish(Slot& slot) {
        Batch& batch = slot.batch;
        counts_.shaded += std::popcount(batch.coverage.pixels());
        if (draw_.tests_late) {
            batch.coverage =
                run_late_tests(framebuffer_, draw_, batch, slot.fragment.discarded, slot.outputs.data(), counts_);
            if (batch.coverage.empty()) return;
        }
        if (draw_.state->alpha_to_one && draw_.code->color_count > 0 && (draw_.code->integer_colors & 1) == 0) {
            slot.outputs[draw_.code->color_offsets[0] + 3] = 1;
        }
        merger_.merge(batch, slot.outputs.data());
    }

    const Framebuffer& framebuffer_;
    const PreparedDraw& draw_;
    std::span<Slot> slots_;
    size_t waiting_ = 0;
    WorkCounts& counts_;
    OutputMerger merger_;
    Vec2f texel_size_;
};

/// Collects the live quads of partly covered blocks, so that small triangles still fill their batches.
class QuadPacker {
public:
    QuadPacker(BatchShader& shader, bool keeps_order) : shader_(shader), keeps_order_(keeps_order) {}

    TESSERA_INLINE void add(const Block& block, const PrimitiveSetup& primitive) {
        const uint32_t pixels = block.coverage.pixels();
        const uint32_t columns = pixels | pixels >> block_width;
        constexpr uint32_t each_quad = 0b01'01'01'01;
        const uint32_t live_quads = (columns | columns >> 1) & each_quad;
        if (live_quads == each_quad) {
            // A primitive never overlaps itself, so a block may pass the waiting quads of its own.
            if (keeps_order_ && count_ > 0 && sole_owner_ != &primitive) flush();
            Batch& batch = shader_.next_batch();
            batch.primitives[0] = &primitive;
            batch.x[0] = block.x;
            batch.y[0] = block.y;
            batch.coverage = block.coverage;
            batch.is_block = true;
            return shader_.submit();
        }
        sole_owner_ = count_ == 0 || sole_owner_ == &primitive ? &primitive : nullptr;
        const Block copy = block;
        size_t count = count_;
        unroll<Batch::quads>([&](int q) {
            quads_[count] = {copy.coverage.quad(q), &primitive, copy.x + 2 * q, copy.y};
            count += live_quads >> 2 * q & 1;
        });
        count_ = count;
        if (count_ + Batch::quads > quads_.size()) shade_waiting(Batch::quads);
    }

    void flush() { shade_waiting(1); }

private:
    struct Quad {
        Coverage coverage;
        const PrimitiveSetup* primitive;
        int x, y;
    };

    /// Shades batches for as long as at least `fewest` quads wait.
    [[gnu::flatten, gnu::noinline]] void shade_waiting(size_t fewest) {
        size_t first = 0;
        while (count_ - first >= fewest) {
            const std::span<const Quad> quads = quads_for_batch(first);
            Batch& batch = shader_.next_batch();
            Coverage coverage;
            unroll<Batch::quads>([&](int q) {
                // Unused lanes copy a live quad, so that they compute nothing wild.
                const bool used = static_cast<size_t>(q) < quads.size();
                const Quad& quad = quads[used ? q : 0];
                batch.primitives[q] = quad.primitive;
                batch.x[q] = quad.x;
                batch.y[q] = quad.y;
                if (used) coverage = coverage | quad.coverage.moved_to_quad(q);
            });
            batch.coverage = coverage;
            batch.is_block = false;
            shader_.submit();
            first += quads.size();
        }
        std::copy(quads_.begin() + first, quads_.begin() + count_, quads_.begin());
        count_ -= first;
    }

    /// A batch reads its targets once and writes them once, so it ends before a quad that overlaps an earlier one.
    std::span<const Quad> quads_for_batch(size_t first) const {
        const std::span quads(quads_.data() + first, std::min<size_t>(Batch::quads, count_ - first));
        if (!keeps_order_) return quads;
        for (size_t later = 1; later < quads.size(); ++later) {
            for (const Quad& earlier : quads.first(later)) {
                const Quad& quad = quads[later];
                if (quad.x == earlier.x && quad.y == earlier.y && !(quad.coverage & earlier.coverage).empty()) {
                    return quads.first(later);
                }
            }
        }
        return quads;
    }

    BatchShader& shader_;
    bool keeps_order_;
    std::array<Quad, 32> quads_;
    size_t count_ = 0;
    const PrimitiveSetup* sole_owner_ = nullptr;  ///< Of all the waiting quads, if there is one.
};

}  // namespace

FragmentStage::FragmentStage() : registers_(std::make_unique<Registers>()) {}
FragmentStage::~FragmentStage() = default;
FragmentStage::FragmentStage(FragmentStage&&) noexcept = default;
FragmentStage& FragmentStage::operator=(FragmentStage&&) noexcept = default;

void FragmentStage::shade(const Framebuffer& framebuffer, std::span<const Block> blocks,
                          const PrimitiveSetup* primitives, bool hidden_removed, WorkCounts& counts) {
    const Block *block = blocks.data(), *end = block + blocks.size();
    while (block != end) {
        const PreparedDraw& draw = *block->draw;
        BatchShader shader(framebuffer, draw, *registers_, counts);
        QuadPacker packer(shader, !(hidden_removed && draw.opaque));
        for (; block != end && block->draw == &draw; ++block) {
            packer.add(*block, primitives[block->primitive]);
        }
        packer.flush();
        shader.flush();
    }
}

}  // namespace tessera
