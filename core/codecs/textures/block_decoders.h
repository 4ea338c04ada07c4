// BC1 to BC7, as the Khronos Data Format Specification defines them. All of it is integer arithmetic.
#pragma once

#include <cassert>
#include <cstring>

#include "core/codecs/textures/shipped_texture.h"

namespace tessera {

inline constexpr int block_side = 4, texels_per_block = block_side * block_side;

/// A block's texels, row by row. Each channel is its code in the format that the block is decoded to.
using BlockTexels = std::array<std::array<uint16_t, 4>, texels_per_block>;

/// A block's bits, to be taken from the lowest up.
class BlockBits {
public:
    explicit BlockBits(std::string_view block) {
        assert(block.size() <= sizeof words_);
        std::memcpy(words_, block.data(), block.size());
    }

    int take(int count) {
        assert(count >= 0 && count <= 16);
        if (count == 0) return 0;
        const auto bits = static_cast<int>(words_[0] & ((1U << count) - 1));
        words_[0] = words_[0] >> count | words_[1] << (64 - count);
        words_[1] >>= count;
        return bits;
    }

private:
    uint64_t words_[2] = {};
};

BlockTexels decode_block(BlockFormat format, BlockBits bits);

// The two that `decode_block` leaves to bptc.cpp.
BlockTexels decode_bc6h(BlockBits bits, bool is_signed);
BlockTexels decode_bc7(BlockBits bits);

}  // namespace tessera
