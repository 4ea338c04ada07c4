// BC6H and BC7. A block's first bits name its mode, which says how the rest are spent. Its texels fall into up to three
// subsets, each with two ends of its own, and a texel's index picks a point between the ends of its subset.
#include <algorithm>
#include <cstdlib>

#include "core/codecs/textures/block_decoders.h"
#include "core/codecs/textures/bptc_tables.h"

namespace tessera {
namespace {

class Partition {
public:
    Partition(int subsets, int number)
        : letters_(subsets == 1   ? bptc::one_subset
                   : subsets == 2 ? bptc::two_subsets[number]
                                  : bptc::three_subsets[number]) {}

    bool is_anchor(int texel) const { return letters_[texel] < 'a'; }
    int subset(int texel) const { return letters_[texel] - (is_anchor(texel) ? 'A' : 'a'); }

private:
    const char* letters_;
};

constexpr int whole_weight = 64;
using Weights = std::array<int, texels_per_block>;

/// Reads each texel's index, as the weight of its second end. The weights are evenly spread, and rounded.
Weights take_weights(BlockBits& bits, int index_bits, const Partition& partition) {
    const int highest = (1 << index_bits) - 1;
    Weights weights;
    for (int texel = 0; texel < texels_per_block; ++texel) {
        const int index = bits.take(partition.is_anchor(texel) ? index_bits - 1 : index_bits);
        weights[texel] = (index * whole_weight + highest / 2) / highest;
    }
    return weights;
}

int weighted_mean(int first, int second, int weight) {
    return (first * (whole_weight - weight) + second * weight + whole_weight / 2) >> 6;
}

/// By subset, end and channel.
using Bc7Ends = std::array<std::array<std::array<int, 4>, 2>, 3>;

Bc7Ends take_bc7_ends(BlockBits& bits, const bptc::Bc7Mode& mode) {
    const auto bits_of = [&](int channel) { return channel < 3 ? mode.color_bits : mode.alpha_bits; };
    Bc7Ends ends{};
    for (int channel = 0; channel < 4; ++channel) {
        for (int subset = 0; subset < mode.subsets; ++subset) {
            for (auto& end : ends[subset]) end[channel] = bits.take(bits_of(channel));
        }
    }
    const int low_bits = mode.has_low_bit_per_end || mode.has_low_bit_per_subset ? 1 : 0;
    for (int subset = 0; subset < mode.subsets; ++subset) {
        const int shared_low_bit = mode.has_low_bit_per_subset ? bits.take(1) : 0;
        for (auto& end : ends[subset]) {
            const int low_bit = mode.has_low_bit_per_end ? bits.take(1) : shared_low_bit;
            for (int channel = 0; channel < 4; ++channel) {
                // The value goes to the top of a byte, and its highest bits are repeated below it.
                const int count = bits_of(channel) + low_bits;
                const int at_top = (end[channel] << low_bits | low_bit) << (8 - count);
                end[channel] = bits_of(channel) > 0 ? at_top | at_top >> count : 255;
            }
        }
    }
    return ends;
}

int sign_extended(int value, int bits) { return value << (32 - bits) >> (32 - bits); }

/// Spreads a BC6H end over 16 bits, so that its extremes stay extremes.
int unquantized(int value, int bits, bool is_signed) {
    if (bits == 16 || value == 0) return value;
    const int magnitude_bits = is_signed ? bits - 1 : bits, magnitude = std::abs(value);
    const int spread = magnitude >= (1 << magnitude_bits) - 1 ? (is_signed ? 0x7fff : 0xffff)
                                                              : ((magnitude << 15) + 0x4000) >> (bits - 1);
    return value < 0 ? -spread : spread;
}

/// In the order of `EndChannel`.
using Bc6hEnds = std::array<int, bptc::no_channel>;

Bc6hEnds take_bc6h_ends(BlockBits& bits, const bptc::Bc6hMode& mode, bool is_signed) {
    Bc6hEnds ends{};
    for (const auto& [channel, last, first] : mode.runs) {
        if (channel == bptc::no_channel) break;
        if (first <= last) {
            ends[channel] |= bits.take(last - first + 1) << first;
        } else {
            for (int bit = first; bit >= last; --bit) ends[channel] |= bits.take(1) << bit;
        }
    }
    for (size_t i = bptc::r1; i < ends.size() && mode.delta_bits[0] > 0; ++i)
        ends[i] = (ends[i % 3] + sign_extended(ends[i], mode.delta_bits[i % 3])) & ((1 << mode.end_bits) - 1);
    for (int& end : ends)
        end = unquantized(is_signed ? sign_extended(end, mode.end_bits) : end, mode.end_bits, is_signed);
    return ends;
}

/// Scales 16 bits down so that the highest are the largest finite half's, and takes them as a half.
uint16_t as_half(int value, bool is_signed) {
    constexpr int half_sign = 0x8000;
    return static_cast<uint16_t>(is_signed ? std::abs(value) * 31 >> 5 | (value < 0 ? half_sign : 0) : value * 31 >> 6);
}

}  // namespace

BlockTexels decode_bc7(BlockBits bits) {
    BlockTexels texels{};
    // The mode is the count of zeros before the first one. Without any, the block is transparent black.
    const bptc::Bc7Mode* mode = bptc::bc7_modes;
    while (bits.take(1) == 0) {
        if (++mode == std::end(bptc::bc7_modes)) return texels;
    }
    const Partition partition(mode->subsets, bits.take(mode->partition_bits));
    const int rotation = bits.take(mode->rotation_bits);
    const bool swaps_indices = bits.take(mode->index_choice_bits) != 0;
    const Bc7Ends ends = take_bc7_ends(bits, *mode);
    Weights of_color = take_weights(bits, mode->index_bits, partition);
    Weights of_alpha = mode->second_index_bits > 0 ? take_weights(bits, mode->second_index_bits, partition) : of_color;
    if (swaps_indices) std::swap(of_color, of_alpha);

    for (int i = 0; i < texels_per_block; ++i) {
        const auto& [first, second] = ends[partition.subset(i)];
        for (int c = 0; c < 4; ++c)
            texels[i][c] = static_cast<uint16_t>(weighted_mean(first[c], second[c], c < 3 ? of_color[i] : of_alpha[i]));
        // A rotation gives one of the colour's channels the indices of its own that alpha otherwise has.
        if (rotation != 0) std::swap(texels[i][3], texels[i][rotation - 1]);
    }
    return texels;
}

BlockTexels decode_bc6h(BlockBits bits, bool is_signed) {
    constexpr uint16_t half_one = 0x3c00;
    BlockTexels texels;
    texels.fill({0, 0, 0, half_one});
    int number = bits.take(2);
    if (number >= 2) number |= bits.take(3) << 2;
    const auto* mode = std::ranges::find(bptc::bc6h_modes, number, &bptc::Bc6hMode::number);
    if (mode == std::end(bptc::bc6h_modes)) return texels;  // A reserved mode is black.

    const Bc6hEnds ends = take_bc6h_ends(bits, *mode, is_signed);
    const Partition partition(mode->subsets, bits.take(mode->subsets == 2 ? 5 : 0));
    const Weights weights = take_weights(bits, mode->subsets == 2 ? 3 : 4, partition);
    for (int i = 0; i < texels_per_block; ++i) {
        const int first = partition.subset(i) == 0 ? bptc::r0 : bptc::r2, second = first + 3;
        for (int c = 0; c < 3; ++c)
            texels[i][c] = as_half(weighted_mean(ends[first + c], ends[second + c], weights[i]), is_signed);
    }
    return texels;
}

}  // namespace tessera
