#include "raster/fragment_stage.h"

#include "raster/interpolation.h"
#include "raster/late_tests.h"
#include "raster/output_merger.h"

namespace tessera {

/// What goes into a fragment shader and what comes out.
struct FragmentStage::Registers {
    Fragment fragment;
    VaryingGroups varyings;
    /// An integer output is read as if it were the red of a Vec4, so there is room after the last.
    std::array<Float, 4 * max_color_targets + 4> outputs;
};

namespace {

/// Shades the batches of one draw.
class BatchShader {
public:
    BatchShader(const Framebuffer& framebuffer, const PreparedDraw& draw, FragmentStage::Registers& registers,
                WorkCounts& counts)
        : framebuffer_(framebuffer),
          draw_(draw),
          registers_(registers),
          counts_(counts),
          merger_(framebuffer, draw),
          texel_size_(1.0f / Vec2f(Vec2i{framebuffer.width, framebuffer.height})) {}

    [[gnu::flatten, gnu::noinline]] void shade_block(const Block& block, const PrimitiveSetup& primitive) {
        const int x = block.x, y = block.y;
        Batch batch{{&primitive, &primitive, &primitive, &primitive},
                    {x, x + 2, x + 4, x + 6},
                    {y, y, y, y},
                    block.coverage,
                    true};
        interpolate(
            {lane_column() + x, lane_row() + y}, [&](int) -> auto& { return primitive; }, *draw_.code, texel_size_,
            registers_.fragment, registers_.varyings);
        finish(batch);
    }

    [[gnu::flatten, gnu::noinline]] void shade_quads(Batch& batch) {
        const Int2 pixel{from_lanes<int32_t>([&](int lane) { return batch.x[lane % 8 / 2]; }) + (lane_column() & 1),
                         from_lanes<int32_t>([&](int lane) { return batch.y[lane % 8 / 2]; }) + lane_row()};
        interpolate(
            pixel, [&](int quad) -> auto& { return *batch.primitives[quad]; }, *draw_.code, texel_size_,
            registers_.fragment, registers_.varyings);
        finish(batch);
    }

private:
    void finish(Batch& batch) {
        Float* outputs = registers_.outputs.data();
        draw_.code->fragment(draw_.fragment_constants, &registers_.fragment, registers_.varyings.data(), outputs);
        counts_.shaded += std::popcount(batch.coverage.pixels());
        if (draw_.tests_late) {
            batch.coverage =
                run_late_tests(framebuffer_, draw_, batch, registers_.fragment.discarded, outputs, counts_);
            if (batch.coverage.empty()) return;
        }
        if (draw_.state->alpha_to_one && draw_.code->color_count > 0 && (draw_.code->integer_colors & 1) == 0) {
            outputs[draw_.code->color_offsets[0] + 3] = 1;
        }
        merger_.merge(batch, outputs);
    }

    const Framebuffer& framebuffer_;
    const PreparedDraw& draw_;
    FragmentStage::Registers& registers_;
    WorkCounts& counts_;
    OutputMerger merger_;
    Vec2f texel_size_;
};

/// Collects the live quads of partly covered blocks, so that small triangles still fill their batches.
class QuadPacker {
public:
    QuadPacker(BatchShader& shader, bool keeps_order) : shader_(shader), keeps_order_(keeps_order) {}

    void add(const Block& block, const PrimitiveSetup& primitive) {
        const uint32_t pixels = block.coverage.pixels();
        const uint32_t columns = pixels | pixels >> block_width;
        constexpr uint32_t each_quad = 0b01'01'01'01;
        const uint32_t live_quads = (columns | columns >> 1) & each_quad;
        if (live_quads == each_quad) {
            // A primitive never overlaps itself, so a block may pass the waiting quads of its own.
            if (keeps_order_ && count_ > 0 && quads_[0].primitive != &primitive) flush();
            return shader_.shade_block(block, primitive);
        }
        unroll<Batch::quads>([&](int q) {
            quads_[count_] = {block.coverage.quad(q), &primitive, block.x + 2 * q, block.y};
            count_ += live_quads >> 2 * q & 1;
        });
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
    void shade_waiting(size_t fewest) {
        size_t first = 0;
        while (count_ - first >= fewest) {
            const std::span<const Quad> quads = next_batch(first);
            Batch batch{};
            unroll<Batch::quads>([&](int q) {
                // Unused lanes copy a live quad, so that they compute nothing wild.
                const bool used = static_cast<size_t>(q) < quads.size();
                const Quad& quad = quads[used ? q : 0];
                batch.primitives[q] = quad.primitive;
                batch.x[q] = quad.x;
                batch.y[q] = quad.y;
                if (used) batch.coverage = batch.coverage | quad.coverage.moved_to_quad(q);
            });
            shader_.shade_quads(batch);
            first += quads.size();
        }
        std::copy(quads_.begin() + first, quads_.begin() + count_, quads_.begin());
        count_ -= first;
    }

    /// A batch reads its targets once and writes them once, so it ends before a quad that overlaps an earlier one.
    std::span<const Quad> next_batch(size_t first) const {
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
};

}  // namespace

FragmentStage::FragmentStage() : registers_(std::make_unique<Registers>()) {}
FragmentStage::~FragmentStage() = default;
FragmentStage::FragmentStage(FragmentStage&&) noexcept = default;
FragmentStage& FragmentStage::operator=(FragmentStage&&) noexcept = default;

void FragmentStage::shade(const Framebuffer& framebuffer, const FragmentQueue& queue, bool hidden_removed,
                          WorkCounts& counts) {
    const Block *block = queue.blocks.data(), *end = block + queue.blocks.size();
    while (block != end) {
        const PreparedDraw& draw = *queue.primitives[block->primitive].draw;
        BatchShader shader(framebuffer, draw, *registers_, counts);
        QuadPacker packer(shader, !(hidden_removed && draw.opaque));
        for (; block != end && queue.primitives[block->primitive].draw == &draw; ++block) {
            packer.add(*block, queue.primitives[block->primitive]);
        }
        packer.flush();
    }
}

}  // namespace tessera
