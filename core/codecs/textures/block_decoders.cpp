// BC1 to BC5. A block has two ends and, for each texel, the number of a point on the line between them. The
// specification gives those points as real numbers, which are rounded here just once.
#include "core/codecs/textures/block_decoders.h"

#include <algorithm>

namespace tessera {
namespace {

/// Halves go away from zero.
int rounded_quotient(int dividend, int divisor) {
    return (2 * dividend + (dividend < 0 ? -divisor : divisor)) / (2 * divisor);
}

/// Point `step` of `steps` from `first` to `last`, where `from_one` stands for 1, as a code in which `to_one` does.
uint16_t point_between(int first, int last, int step, int steps, int from_one, int to_one) {
    return static_cast<uint16_t>(rounded_quotient((first * (steps - step) + last * step) * to_one, steps * from_one));
}

/// Two colours of 5, 6 and 5 bits, and two bits for each texel. In BC1 the ends' order can trade a colour for black.
void read_colors(BlockBits& bits, BlockFormat format, BlockTexels& texels) {
    const int first = bits.take(16), last = bits.take(16);
    const bool has_black = first <= last && (format == BlockFormat::bc1 || format == BlockFormat::bc1_opaque);
    const int steps = has_black ? 2 : 3;
    const auto color_at = [&](int step) {
        const auto channel = [&](int shift, int one) {
            return point_between(first >> shift & one, last >> shift & one, step, steps, one, 255);
        };
        return std::array<uint16_t, 4>{channel(11, 31), channel(5, 63), channel(0, 31), 255};
    };
    std::array colors{color_at(0), color_at(steps), color_at(1), color_at(2)};
    if (has_black) colors[3] = {0, 0, 0, static_cast<uint16_t>(format == BlockFormat::bc1 ? 0 : 255)};
    for (auto& texel : texels) texel = colors[bits.take(2)];
}

/// One channel: two bytes, and three bits for each texel. The ends' order can trade two points for the range's ends.
void read_channel(BlockBits& bits, Format format, int channel, BlockTexels& texels) {
    const bool is_signed = info(format).is_signed;
    const int one = is_signed ? 127 : 255,
              decoded_one = (1 << (info(format).channel_bits[0] - (is_signed ? 1 : 0))) - 1;
    const auto take_end = [&] {
        const int byte = bits.take(8);
        return byte > one ? byte - 256 : byte;
    };
    const int first = take_end(), last = take_end(), steps = first > last ? 7 : 5;
    const auto point_at = [&](int step) {
        return point_between(std::max(first, -one), std::max(last, -one), step, steps, one, decoded_one);
    };
    std::array<uint16_t, 8> points{point_at(0), point_at(steps)};
    points[6] = static_cast<uint16_t>(is_signed ? -decoded_one : 0);
    points[7] = static_cast<uint16_t>(decoded_one);
    for (int step = 1; step < steps; ++step) points[step + 1] = point_at(step);
    for (auto& texel : texels) texel[channel] = points[bits.take(3)];
}

}  // namespace

BlockTexels decode_block(BlockFormat format, BlockBits bits) {
    const Format decoded = info(format).format;
    BlockTexels texels{}, alphas{};
    switch (format) {
        case BlockFormat::bc1:
        case BlockFormat::bc1_opaque: read_colors(bits, format, texels); return texels;
        case BlockFormat::bc2:
            for (auto& texel : alphas) texel[3] = static_cast<uint16_t>(bits.take(4) * (255 / 15));
            break;
        case BlockFormat::bc3: read_channel(bits, decoded, 3, alphas); break;
        case BlockFormat::bc4:
        case BlockFormat::bc4_snorm:
        case BlockFormat::bc5:
        case BlockFormat::bc5_snorm:
            for (int channel = 0; channel < info(decoded).channels(); ++channel)
                read_channel(bits, decoded, channel, texels);
            return texels;
        case BlockFormat::bc6h: return decode_bc6h(bits, false);
        case BlockFormat::bc6h_signed: return decode_bc6h(bits, true);
        case BlockFormat::bc7: return decode_bc7(bits);
    }
    // In BC2 and BC3 the colours follow the alphas.
    read_colors(bits, format, texels);
    for (int i = 0; i < texels_per_block; ++i) texels[i][3] = alphas[i][3];
    return texels;
}

}  // namespace tessera
