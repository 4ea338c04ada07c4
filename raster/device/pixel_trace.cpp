// Each primitive goes through the device's own stages twice, alone and for one pixel: once with every test off, to see
// what its shader gets and gives, and once as it really is, to see what becomes of that.
#include "raster/device/pixel_trace.h"

#include "core/pixels/any_format.h"
#include "raster/coverage/depth_stencil.h"
#include "raster/coverage/rasterizer.h"
#include "raster/fragments/fragment_stage.h"
#include "raster/fragments/late_tests.h"
#include "raster/fragments/sample_inputs.h"
#include "raster/geometry/chunk_builder.h"
#include "raster/geometry/chunk_cutter.h"
#include "raster/transfer/transfer.h"
#include "raster/work/split_blocks.h"

namespace tessera {
namespace {

/// Puts a pixel of every target back as it was.
class PixelKeeper {
public:
    PixelKeeper(const Framebuffer& framebuffer, Vec2i pixel) {
        const auto keep = [&](const Plane& plane) {
            split_blocks(plane, framebuffer.samples, {pixel.x, pixel.y, 1, 1});
            for (int sample = 0; plane.pixels != nullptr && sample < framebuffer.samples; ++sample) {
                std::byte* place = plane.at(pixel.x, pixel.y, sample);
                kept_.emplace_back(place, std::vector(place, place + plane.pixel_bytes));
            }
        };
        for (const ColorTarget& color : framebuffer.colors) keep(color.plane);
        keep(framebuffer.depth);
        keep(framebuffer.stencil);
    }

    ~PixelKeeper() {
        for (const auto& [place, bytes] : kept_) std::copy(bytes.begin(), bytes.end(), place);
    }

    PixelKeeper(const PixelKeeper&) = delete;
    PixelKeeper& operator=(const PixelKeeper&) = delete;

private:
    std::vector<std::pair<std::byte*, std::vector<std::byte>>> kept_;
};

class PixelTracer {
public:
    PixelTracer(const Framebuffer& framebuffer, const PreparedDraw& draw, Vec2i pixel)
        : watch_(*framebuffer.watch),
          framebuffer_(framebuffer),
          spot_{pixel.x, pixel.y, 1, 1},
          lane_(pixel.y % block_height * block_width + pixel.x % block_width),
          open_state_(*draw.state),
          real_(draw),
          open_(draw) {
        framebuffer_.watch = nullptr;
        open_.is_rehearsal = real_.is_rehearsal = true;
        real_.bounds = intersection(draw.bounds, spot_);
        open_state_.cull = Cull::none;
        open_.state = &open_state_;
        open_.bounds = intersection(draw.viewport, spot_);
        open_.tests_depth = open_.writes_depth = open_.tests_stencil = open_.rejects_early = false;
        open_.tests_late = true;
        open_.varying_count = draw.interface().varying_count;
        open_.vertex_size = ScreenVertex::floats + (open_.varying_count + 3) / 4 * 4;
    }

    std::vector<TracedFragment> run() {
        const TileGrid one_tile(framebuffer_, max_image_size, max_image_size);
        const uint32_t per_instance = open_.primitives_per_instance;
        ChunkBuilder builder;
        PatchStore patches;
        Chunk chunk;
        WaveMemory memory;
        for (uint32_t instance = 0; !open_.bounds.empty() && instance < open_.range.instance_count; ++instance) {
            const PassDraws up_to_its_end{{&open_, 1}, {(instance + 1) * per_instance}, open_.amplifies};
            for (ChunkCutter cutter(up_to_its_end, patches, instance * per_instance); !cutter.done();) {
                if (cutter.needs_patches()) cutter.take_patches();
                cutter.cut(chunk.segments);
                memory.clear();
                builder.process(chunk, {&open_, 1}, one_tile, framebuffer_.samples, memory);
                for (const Primitive& primitive : chunk.primitives) {
                    if (layer_of(primitive, chunk.vertices.data(), open_.interface(), framebuffer_.layers) ==
                        framebuffer_.layer)
                        trace({&primitive, chunk.vertices.data()}, open_.range.first_instance + instance);
                }
            }
        }
        return std::move(fragments_);
    }

private:
    void rasterize(const PreparedDraw& draw, const Picked& picked) {
        queue_.clear();
        counts_ = {};
        if (!draw.bounds.empty()) rasterizer_.rasterize({framebuffer_, spot_, queue_, counts_}, draw, {&picked, 1});
    }

    void trace(const Picked& picked, uint32_t instance) {
        rasterize(open_, picked);
        if (queue_.blocks.empty()) return;
        TracedFragment& traced =
            fragments_.emplace_back(TracedFragment{.instance = instance, .primitive = picked.primitive->id});
        if (framebuffer_.layers > 1) traced.layer = framebuffer_.layer;
        const bool discarded = run_shader(queue_.blocks[0], traced);

        const int sample = std::countr_zero(traced.samples);
        traced.before = state_of(sample);
        rasterize(real_, picked);
        fragment_stage_.shade(framebuffer_, framebuffer_.whole(), queue_, false, counts_);
        traced.after = state_of(sample);
        if (counts_.fragments == 0) traced.fate = why_rejected(traced, discarded);
    }

    /// Returns whether it discards.
    bool run_shader(const Block& block, TracedFragment& traced) const {
        const ProgramInterface& shader = open_.interface();
        const PrimitiveSetup& setup = queue_.primitives[block.primitive()];
        const Coverage coverage = framebuffer_.samples > 1 ? queue_.samples[0] : Coverage::of_sample(0, block.pixels());
        BatchRegisters registers{};
        registers.batch = {{&setup}, {block.x()}, {block.y()}, coverage, Packing::block};
        for (int sample = 0; sample < framebuffer_.samples; ++sample)
            traced.samples |= (coverage.sample(sample) >> lane_ & 1) << sample;
        const int sample = std::countr_zero(traced.samples);
        interpolate_for_samples(registers, open_, sample);
        const auto& outputs = registers.outputs;
        StageMemory memory;
        const auto shade = [&] {
            StageCall(*open_.program, open_.program->fragment, open_.fragment_bindings, open_.launch(), memory)
                .run(1U << lane_, &registers.fragment, registers.varyings.data(), registers.outputs.data());
        };
        if (watch_.trace_lines) {
            traced.trace = watch_.trace_lines(shade);
        } else {
            shade();
        }
        traced.program = open_.program;

        const auto own = [&](const auto& wide) { return lanes_of(wide)[lane_]; };
        traced.front_facing = setup.front_facing != 0;
        const Vec2i position = sample_position(framebuffer_.samples, sample);
        traced.depth = own(shader.depth_offset >= 0 ? saturate(outputs[shader.depth_offset])
                                                    : DepthRows(setup.depth, block.y(), position).of_block(block.x()));
        for (int i = 0; i < shader.varying_count; ++i) traced.varyings.push_back(own(registers.varyings[i / 4][i % 4]));
        for (int i = 0; i < shader.color_count; ++i) {
            const Vec4 color = color_of(i, &outputs[shader.color_offsets[i]]);
            traced.outputs.emplace_back(own(color.x), own(color.y), own(color.z), own(color.w));
        }
        return (real_.tests_late || real_.discards_after_tests) &&
               (kept_by_shader(open_, registers.fragment.discarded, outputs.data()).sample(sample) >> lane_ & 1) == 0;
    }

    /// Integers are given by their values, in the channels that their target has.
    Vec4 color_of(int output, const Float* words) const {
        const ProgramInterface& shader = open_.interface();
        const int given = (shader.red_only_colors >> output & 1) != 0 ? 1 : 4;
        Vec4 color{0, 0, 0, 1};
        for (int c = 0; c < given; ++c) color[c] = words[c];
        if ((shader.integer_colors >> output & 1) == 0) return color;
        const ColorTarget& target = framebuffer_.colors[output];
        const Format format = target.bound() ? target.format : Format::r32ui;
        color = values_of_integers(format, color);
        for (int c = std::min(given, info(format).channels()); c < 4; ++c) color[c] = c == 3 ? 1.0f : 0.0f;
        return color;
    }

    TracedFragment::Fate why_rejected(const TracedFragment& traced, bool discarded) const {
        using Fate = TracedFragment::Fate;
        const RenderState& state = *real_.state;
        if (real_.corners == 3 && state.cull == (traced.front_facing ? Cull::front : Cull::back)) return Fate::culled;
        if (real_.bounds.empty()) return Fate::scissor;
        if (discarded) return Fate::discarded;
        if (state.alpha_to_coverage && !traced.outputs.empty() &&
            any(round_to_int(saturate(traced.outputs[0].w) * framebuffer_.samples) <=
                std::countr_zero(traced.samples))) {
            return Fate::alpha_to_coverage;
        }
        const Stencil& stencil = traced.front_facing ? state.stencil_front : state.stencil_back;
        const Mask stencil_passes = compare(stencil.compare, Int(stencil.ref & stencil.read_mask),
                                            Int(traced.before.stencil.value_or(0) & stencil.read_mask));
        return real_.tests_stencil && !any(stencil_passes) ? Fate::stencil : Fate::depth;
    }

    PixelState state_of(int sample) const {
        PixelState state;
        const auto at = [&](const Plane& plane) { return plane.at(spot_.x, spot_.y, sample); };
        for (int i = 0; i < max_color_targets; ++i) {
            const ColorTarget& target = framebuffer_.colors[i];
            if (target.bound()) state.colors[i] = stored_value(target.format, at(target.plane));
        }
        if (framebuffer_.depth.pixels != nullptr) state.depth = read<float>(at(framebuffer_.depth));
        if (framebuffer_.stencil.pixels != nullptr) state.stencil = read<uint8_t>(at(framebuffer_.stencil));
        return state;
    }

    const Watch& watch_;
    Framebuffer framebuffer_;
    Rect spot_;
    int lane_;
    RenderState open_state_;
    PreparedDraw real_, open_;

    Rasterizer rasterizer_;
    FragmentQueue queue_;
    FragmentStage fragment_stage_;
    WorkCounts counts_;
    std::vector<TracedFragment> fragments_;
};

}  // namespace

std::vector<TracedFragment> trace_pixel(const Framebuffer& framebuffer, const PreparedDraw& draw, Vec2i pixel) {
    const PixelKeeper keeper(framebuffer, pixel);
    PreparedDraw traced = draw;
    if (framebuffer.watch->traced_variant) {
        traced.program = &framebuffer.watch->traced_variant(*draw.program);
        std::vector<std::byte> scratch;
        traced.decide(framebuffer, scratch);
    }
    return PixelTracer(framebuffer, traced, pixel).run();
}

}  // namespace tessera
