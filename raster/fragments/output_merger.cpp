#include "raster/fragments/output_merger.h"

#include "core/pixels/any_format.h"
#include "core/pixels/pixel_codec.h"
#include "raster/fragments/blend.h"
#include "raster/work/split_blocks.h"
#include "raster/work/watch.h"

namespace tessera {
inline namespace TESSERA_ISA {
namespace {

using Output = OutputMerger::Output;

/// One sample of a batch's pixels in a target.
template <int Bytes>
class BatchPixels {
public:
    TESSERA_INLINE BatchPixels(const Plane& plane, const Batch& batch, int sample)
        : plane_(plane), batch_(batch), sample_(sample), pitch_(block_pitch<Bytes>(plane, sample)) {}

    TESSERA_INLINE PixelWords load() const {
        if (batch_.is_block()) return load_block<Bytes>(quad(0), pitch_);
        const Quads quads = all_quads();
        return gather_pixels<Bytes>([&](int lane) { return pixel(quads, lane); });
    }

    TESSERA_INLINE void store(const PixelWords& words, LaneBits lanes) const {
        if (batch_.is_block()) {
            if (lanes == all_lanes) return store_block<Bytes>(quad(0), pitch_, words);
            return store_block_where<Bytes>(mask_from_bits(lanes), quad(0), pitch_, words);
        }
        // Two quads may lie in one place, so each row of each quad is read, merged and written in turn. Masked stores
        // are no quicker.
        using TwoPixels = native::Of<uint8_t, 2 * Bytes>;
        struct {
            TwoPixels fresh[2 * Batch::quads], covered[2 * Batch::quads];
        } staged;
        const Uint mask = reinterpret<Uint>(mask_from_bits(lanes));
        store_block<Bytes>(reinterpret_cast<std::byte*>(staged.fresh), ptrdiff_t{block_width} * Bytes, words);
        store_block<Bytes>(reinterpret_cast<std::byte*>(staged.covered), ptrdiff_t{block_width} * Bytes,
                           {mask, mask, mask, mask});
        asm("" : "+m"(staged));
        const Quads quads = all_quads();
        unroll<2 * Batch::quads>([&](int i) {
            std::byte* place = pixel(quads, ptrdiff_t{2} * i);
            write(place, (staged.fresh[i] & staged.covered[i]) | (read<TwoPixels>(place) & ~staged.covered[i]));
        });
    }

private:
    using Quads = std::array<std::byte*, Batch::quads>;

    TESSERA_INLINE std::byte* quad(int q) const {
        if (sample_ > 0) return plane_.at(batch_.x[q], batch_.y[q], sample_);
        return plane_.pixels + batch_.y[q] * pitch_ + ptrdiff_t{batch_.x[q]} * Bytes;
    }
    TESSERA_INLINE Quads all_quads() const { return {quad(0), quad(1), quad(2), quad(3)}; }
    TESSERA_INLINE std::byte* pixel(const Quads& quads, ptrdiff_t lane) const {
        return quads[lane % block_width / 2] + lane / block_width * pitch_ + lane % 2 * Bytes;
    }

    const Plane& plane_;
    const Batch& batch_;
    int sample_;
    ptrdiff_t pitch_;
};

/// How many samples a batch must write: one if its block can stay joined, and otherwise all, once it has been split.
template <int Bytes>
TESSERA_INLINE int prepare_samples(const Output& output, const Batch& batch) {
    const Plane& plane = *output.plane;
    if (output.samples == 1) return 1;
    if (is_clear_of_edges(batch, output.samples) && plane.is_joined(batch.x[0], batch.y[0])) return 1;
    for (int quad = 0; quad < (batch.is_block() ? 1 : Batch::quads); ++quad)
        split_block<Bytes>(plane, output.samples, batch.x[quad], batch.y[quad]);
    return output.samples;
}

TESSERA_INLINE bool is_whole_block(const Batch& batch) {
    return batch.is_block() && batch.coverage.sample(0) == all_lanes;
}

template <Format format, int Bytes>
[[gnu::flatten, gnu::noinline]] void replace_covered(const Output& output, const Batch& batch, const Float* rgba) {
    const PixelWords words = encode(format, {rgba[0], rgba[1], rgba[2], rgba[3]});
    if (output.samples > 1 && batch.coverage.sample(0) == all_lanes && is_clear_of_edges(batch, output.samples))
        join_block(*output.plane, batch.x[0], batch.y[0]);
    const int samples = prepare_samples<Bytes>(output, batch);
    if (samples == 1) return BatchPixels<Bytes>(*output.plane, batch, 0).store(words, batch.coverage.sample(0));
    for (int sample = 0; sample < samples; ++sample) {
        const LaneBits lanes = batch.coverage.sample(sample);
        if (lanes != 0) BatchPixels<Bytes>(*output.plane, batch, sample).store(words, lanes);
    }
}

/// For a draw that does not read the target.
template <Format format, int Bytes>
[[gnu::flatten]] void replace(const Output& output, const Batch& batch, const Float* rgba) {
    if (output.samples > 1 || !is_whole_block(batch)) return replace_covered<format, Bytes>(output, batch, rgba);
    BatchPixels<Bytes>(*output.plane, batch, 0).store(encode(format, {rgba[0], rgba[1], rgba[2], rgba[3]}), all_lanes);
}

template <int Bytes>
TESSERA_INLINE bool same_pixels(const PixelWords& a, const PixelWords& b) {
    Mask differs = false;
    unroll<word_count(Bytes)>([&](int i) { differs = differs || a[i] != b[i]; });
    return !any(differs);
}

TESSERA_INLINE const Vec4* second_color(const Output& output, const Float* rgba) {
    return reinterpret_cast<const Vec4*>(rgba + output.to_second_color);
}

/// What a target holds after blending and the write mask. `Over` says that those are the most common of all: plain
/// alpha blending, on every channel.
template <Format format, int Bytes, bool Over>
TESSERA_INLINE PixelWords combined(const Output& output, const Float* rgba, const PixelWords& stored) {
    Vec4 color{rgba[0], rgba[1], rgba[2], rgba[3]};
    if constexpr (format != Format::r32ui) {
        if (output.clamps) color = saturate(color);
        static constexpr Blend over = Blend::over();
        constexpr bool is_finite = format == Format::r8 || format == Format::rg8 || format == Format::rgba8 ||
                                   format == Format::rgba8_srgb || format == Format::rgba16 ||
                                   format == Format::rgb10a2;
        color = blend(Over ? over : output.blend,
                      {color, decode(format, stored), std::bit_cast<Vec4f>(output.blend_constant),
                       second_color(output, rgba), is_finite});
    }
    PixelWords words = encode(format, color);
    if (Over) return words;
    unroll<word_count(Bytes)>([&](int i) { words[i] ^= (words[i] ^ stored[i]) & output.kept_bits[i]; });
    return words;
}

template <Format format, int Bytes, bool Over>
[[gnu::flatten]] void combine(const Output& output, const Batch& batch, const Float* rgba) {
    const int samples = prepare_samples<Bytes>(output, batch);
    if (Over && samples == 1 && is_whole_block(batch)) {
        const ptrdiff_t pitch = output.plane->pitch;
        std::byte* block = output.plane->pixels + batch.y[0] * pitch + ptrdiff_t{batch.x[0]} * Bytes;
        return store_block<Bytes>(block, pitch,
                                  combined<format, Bytes, Over>(output, rgba, load_block<Bytes>(block, pitch)));
    }
    for (int sample = 0; sample < samples;) {
        const auto pixels = [&] { return BatchPixels<Bytes>(*output.plane, batch, sample); };
        const PixelWords stored = pixels().load(), words = combined<format, Bytes, Over>(output, rgba, stored);
        // Away from edges a pixel's samples are all alike, and one result serves them all.
        do {
            pixels().store(words, batch.coverage.sample(sample));
        } while (++sample < samples && same_pixels<Bytes>(pixels().load(), stored));
    }
}

/// The general way, for a format that has no code of its own.
void combine_any_format(const Output& output, const Batch& batch, const Float* rgba) {
    const int bytes = output.plane->pixel_bytes;
    const int samples = with_pixel_bytes(bytes, [&]<int Bytes>() { return prepare_samples<Bytes>(output, batch); });
    const Vec4 source = within_range(output.format, {rgba[0], rgba[1], rgba[2], rgba[3]});
    for (int sample = 0; sample < samples; ++sample) {
        const PixelWords stored = with_pixel_bytes(
            bytes, [&]<int Bytes>() { return BatchPixels<Bytes>(*output.plane, batch, sample).load(); });
        Vec4 color = source;
        if (output.blend.enabled()) {
            const Vec4 second = within_range(output.format, *second_color(output, rgba));
            color = blend(output.blend, {source, decode_any(output.format, stored),
                                         std::bit_cast<Vec4f>(output.blend_constant), &second, false});
        }
        PixelWords words = encode_any(output.format, color);
        for (int i = 0; i < word_count(bytes); ++i) words[i] ^= (words[i] ^ stored[i]) & output.kept_bits[i];
        with_pixel_bytes(bytes, [&]<int Bytes>() {
            BatchPixels<Bytes>(*output.plane, batch, sample).store(words, batch.coverage.sample(sample));
        });
    }
}

uint32_t samples_of(const Coverage& coverage, int lane, int samples) {
    uint32_t bits = 0;
    for (int sample = 0; sample < samples; ++sample) bits |= (coverage.sample(sample) >> lane & 1) << sample;
    return bits;
}

/// Counts the batch's fragments, and notes those whose colour is not finite.
void report_to_watch(const Output& output, const Batch& batch, const Float* outputs) {
    const ProgramInterface& shader = output.draw->interface();
    LaneBits not_finite = 0;
    for_each_lane(output.draw->written_colors & ~shader.integer_colors, [&](int target) {
        for (int c = 0; c < 4; ++c)
            not_finite |= sign_bits(!(abs(outputs[shader.color_offsets[target] + c]) < infinity));
    });

    Watch& watch = *output.framebuffer->watch;
    const Plane overdraw = watch.overdraw.plane();
    const bool counted = watch.covers(output.framebuffer->width, output.framebuffer->height);
    std::vector<MergedBatch::Pixel> merged;
    for_each_lane(batch.coverage.pixels(), [&](int lane) {
        const int quad = batch.is_block() ? 0 : lane % block_width / 2;
        const int x = batch.x[quad] + lane % (batch.is_block() ? block_width : 2),
                  y = batch.y[quad] + lane / block_width;
        if (counted) write(overdraw.at(x, y), read<float>(overdraw.at(x, y)) + 1);
        if (watch.on_merge)
            merged.push_back({lane, {x, y}, samples_of(batch.coverage, lane, output.framebuffer->samples)});

        const uint32_t place = (not_finite >> lane & 1) != 0 ? static_cast<uint32_t>(y << 16 | x) : Watch::nowhere;
        uint32_t first = watch.not_finite_at;
        while (place < first && !watch.not_finite_at.compare_exchange_weak(first, place)) {
        }
    });
    if (watch.on_merge) watch.on_merge({*output.framebuffer, *output.draw, outputs, merged});
}

std::array<uint32_t, 4> bits_outside(const FormatInfo& format, uint8_t write_mask) {
    std::array<uint32_t, 4> words{};
    int first_bit = 0;
    for (int channel = 0; channel < 4; ++channel) {
        const int bits = format.channel_bits[channel];
        const int in_mask = is_bgra(format.format) && channel < 3 ? 2 - channel : channel;
        if (bits > 0 && (write_mask >> in_mask & 1) == 0) {
            words[first_bit / 32] |= static_cast<uint32_t>(((uint64_t{1} << bits) - 1) << first_bit % 32);
        }
        first_bit += bits;
    }
    return words;
}

}  // namespace

OutputMerger::OutputMerger(const Framebuffer& framebuffer, const PreparedDraw& draw) {
    for_each_lane(draw.written_colors, [&](int index) {
        const ColorTarget& target = framebuffer.colors[index];
        const ColorTargetState& state = draw.state->targets[index];
        const FormatInfo& format = info(target.format);

        Output& output = outputs_[count_++];
        output.plane = &target.plane;
        output.format = target.format;
        output.samples = framebuffer.samples;
        output.offset = draw.interface().color_offsets[index];
        output.to_second_color = std::max(draw.interface().second_color_offset, 0) - output.offset;
        output.blend = state.blend;
        output.clamps = format.kind == NumberKind::normalized;
        for (int c = 0; c < 4; ++c) {
            const float constant = draw.state->blend_constant[c];
            output.blend_constant[c] = output.clamps      ? std::clamp(constant, 0.0f, 1.0f)
                                       : format.is_signed ? std::clamp(constant, -1.0f, 1.0f)
                                                          : constant;
        }
        output.kept_bits = bits_outside(format, state.write_mask);
        output.merge = combine_any_format;
        if (!has_own_code(target.format)) return;
        const bool reads_target = state.blend.enabled() || output.kept_bits != std::array<uint32_t, 4>{};
        output.merge = with_format(target.format, [&]<Format format_, int bytes>() {
            constexpr bool is_camera_format =
                format_ == Format::rgba8 || format_ == Format::rgba8_srgb || format_ == Format::rgba16f;
            if (state == ColorTargetState{Blend::over()}) return combine<format_, bytes, is_camera_format>;
            return reads_target ? combine<format_, bytes, false> : replace<format_, bytes>;
        });
    });
    if (framebuffer.watch != nullptr && count_ > 0) {
        Output& output = outputs_[count_++] = {};
        output.merge = report_to_watch;
        output.framebuffer = &framebuffer;
        output.draw = &draw;
    }
}

}  // namespace TESSERA_ISA
}  // namespace tessera
