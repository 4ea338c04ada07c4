#include "raster/fragments/fragment_stage.h"

#include "raster/fragments/pixel_packer.h"
#include "raster/fragments/quad_packer.h"

namespace tessera {
namespace {

/// Runs `shade` to its end, and returns whether that took a derivative.
template <class Shade>
bool takes_derivative(BatchShader& shader, Shade shade) {
    detail::took_derivative = false;
    shade();
    shader.flush();
    return detail::took_derivative;
}

}  // namespace

/// The alignment leaves a gap after it. Otherwise the prefetcher runs on from its slots into another worker's.
struct alignas(1 << 16) FragmentStage::Scratch {
    ShaderScratch shader;
    PixelPacker pixels;
};

FragmentStage::FragmentStage() : scratch_(std::make_unique<Scratch>()) {}
FragmentStage::~FragmentStage() = default;
FragmentStage::FragmentStage(FragmentStage&&) noexcept = default;
FragmentStage& FragmentStage::operator=(FragmentStage&&) noexcept = default;

void FragmentStage::shade(const Framebuffer& framebuffer, const Rect& tile, const FragmentQueue& queue,
                          bool hidden_removed, WorkCounts& counts) {
    for (const DrawnBlocks& drawn : queue.draws.all()) {
        std::span<const Block> rest = queue.blocks.all().subspan(drawn.first, drawn.end - drawn.first);
        if (rest.empty()) continue;
        BatchShader shader(framebuffer, *drawn.draw, scratch_->shader, counts);
        const bool keeps_order = !(hidden_removed && drawn.draw->opaque);
        const auto by_quads = [&](size_t count) {
            const auto first = static_cast<uint32_t>(drawn.end - rest.size()),
                       end = static_cast<uint32_t>(first + count);
            framebuffer.samples > 1 ? QuadPacker<true>(shader, queue, keeps_order).shade(first, end)
                                    : QuadPacker<false>(shader, queue, keeps_order).shade(first, end);
            rest = rest.subspan(count);
        };

        const Derivatives derivatives = drawn.draw->interface().derivatives;
        const auto by_pixels = [&] {
            if (derivatives == Derivatives::none) {
                if (!scratch_->pixels.collect(tile, rest)) return false;
                scratch_->pixels.shade(shader, tile, queue.primitives.data());
                shader.flush();
                return true;
            }
            // A functor does not say, but the first few quads show whether the shader takes derivatives.
            if (takes_derivative(shader, [&] { by_quads(Batch::quads); }) || !scratch_->pixels.collect(tile, rest))
                return false;
            const WorkCounts before = counts;
            if (!takes_derivative(shader, [&] { scratch_->pixels.shade(shader, tile, queue.primitives.data()); }))
                return true;
            // It took one only later. The draw is opaque, so its pixels can simply be drawn again.
            counts = before;
            return false;
        };

        const bool needs_quads = keeps_order || derivatives == Derivatives::taken || framebuffer.samples > 1 ||
                                 drawn.draw->looks_at_samples || framebuffer.watch != nullptr;
        if (!needs_quads && PixelPacker::may_suit(rest) && by_pixels()) continue;
        by_quads(rest.size());
        shader.flush();
    }
}

}  // namespace tessera
