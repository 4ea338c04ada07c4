#include "raster/spirv/debug/tainted_pixels.h"

#include <bit>
#include <numeric>

#include "raster/work/draw.h"

namespace tessera::spirv {
namespace {

bool weighs_by_alpha(const Blend& blend) {
    return std::ranges::any_of(std::array{blend.color.src, blend.color.dst}, [](BlendFactor factor) {
        return factor == BlendFactor::src_alpha || factor == BlendFactor::one_minus_src_alpha ||
               factor == BlendFactor::src_alpha_saturate;
    });
}

/// Which words of a fragment's outputs reach the targets, and whether they leave nothing of what was there.
struct Reach {
    std::vector<size_t> words;
    bool replaces = true;

    Reach(const Framebuffer& framebuffer, const PreparedDraw& draw) {
        const ProgramInterface& shader = draw.interface();
        for (int target = 0; target < max_color_targets; ++target) {
            if (!framebuffer.colors[target].bound()) continue;
            const ColorTargetState& state = draw.state->targets[target];
            const bool is_written = (draw.written_colors >> target & 1) != 0;
            replaces = replaces && is_written && !state.blend.enabled();
            for (int c = 0; is_written && c < 4; ++c) {
                const bool exists = info(framebuffer.colors[target].format).channel_bits[c] > 0;
                const bool is_stored = exists && (state.write_mask >> c & 1) != 0;
                replaces = replaces && is_stored == exists;
                const bool is_alpha = c == 3, is_forced = is_alpha && target == 0 && draw.state->alpha_to_one;
                const bool covers = is_alpha && target == 0 && draw.state->alpha_to_coverage;
                if (covers || (!is_forced && (is_stored || (is_alpha && weighs_by_alpha(state.blend)))))
                    words.push_back(shader.color_offsets[target] + c);
                if (is_stored && state.blend.enabled() && shader.second_color_offset >= 0)
                    words.push_back(shader.second_color_offset + c);
            }
        }
    }
};

}  // namespace

void TaintedPixels::note_outputs(const void* place, Outputs taints) {
    const std::scoped_lock lock(mutex_);
    outputs_[place] = std::move(taints);
}

void TaintedPixels::note_uncertain(Vec2i pixel, Taint taint) {
    const std::scoped_lock lock(mutex_);
    uncertain_.emplace_back(pixel, taint);
}

TaintedPixels::Layer& TaintedPixels::layer_of(const Plane& plane, int samples) {
    Layer& layer = layers_.try_emplace(plane.pixels, Layer{plane.width, samples, {}}).first->second;
    layer.taints.resize(static_cast<size_t>(plane.width) * plane.height * samples);
    return layer;
}

void TaintedPixels::merge(const MergedBatch& batch) {
    const Framebuffer& framebuffer = batch.framebuffer;
    std::unique_lock lock(mutex_);
    const Outputs outputs = std::exchange(outputs_[batch.outputs], {});
    if (outputs.empty() && layers_.empty()) return;
    Layer& layer = layer_of(std::ranges::find_if(framebuffer.colors, &ColorTarget::bound)->plane, framebuffer.samples);
    lock.unlock();  // A tile is one thread's.

    const Reach reach(framebuffer, batch.draw);
    for (const MergedBatch::Pixel& pixel : batch.pixels) {
        Taint taint = 0;
        for (const size_t word : reach.words) taint |= word < outputs.size() ? outputs[word][pixel.lane] : 0;
        Taint* const samples = layer.at(pixel.place);
        for (int sample = 0; sample < layer.samples; ++sample) {
            if ((pixel.samples >> sample & 1) != 0) samples[sample] = taint | (reach.replaces ? 0 : samples[sample]);
        }
    }
}

void TaintedPixels::end_draw(const Plane& target, int samples) {
    for (const auto& [pixel, taint] : uncertain_) {
        for (Taint& sample : std::span(layer_of(target, samples).at(pixel), samples)) sample |= taint;
    }
    uncertain_.clear();
    outputs_.clear();
}

void TaintedPixels::end_pass(Ledger& ledger, const std::string& target) {
    for (const auto& [pixels, layer] : layers_) {
        for (size_t index = 0; index * layer.samples < layer.taints.size(); ++index) {
            const Taint* const first = &layer.taints[index * layer.samples];
            const Taint taint = std::accumulate(first, first + layer.samples, Taint{0}, std::bit_or());
            if (taint != 0)
                ledger.count_pixel(
                    taint, {static_cast<int>(index % layer.width), static_cast<int>(index / layer.width)}, target);
        }
    }
    layers_.clear();
}

}  // namespace tessera::spirv
