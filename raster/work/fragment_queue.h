// What the rasterizer hands to the fragment stage: blocks of 8x2 pixels, each with its primitive and its coverage.
#pragma once

#include "raster/work/draw.h"
#include "raster/work/scratch_array.h"

namespace tessera {

inline constexpr int block_width = 8;
inline constexpr int block_height = 2;

/// Which samples of a block are covered. Each sample has 16 bits: the top row's pixels, then the bottom row's.
class Coverage {
public:
    Coverage() = default;
    static Coverage of_sample(int sample, uint32_t pixels) {
        const uint64_t word = uint64_t{pixels} << 16 * (sample & 3);
        return sample < 4 ? Coverage(word, 0) : Coverage(0, word);
    }
    /// Every sample of the given pixels, including samples that the target may not have.
    static Coverage of_pixels(uint32_t pixels) {
        const uint64_t four_samples = pixels * uint64_t{0x0001'0001'0001'0001};
        return {four_samples, four_samples};
    }

    uint32_t sample(int index) const { return static_cast<uint16_t>((index < 4 ? low_ : high_) >> 16 * (index & 3)); }
    /// The pixels with any sample covered.
    uint32_t pixels() const {
        const uint64_t four = low_ | high_, two = four | four >> 32;
        return static_cast<uint16_t>(two | two >> 16);
    }
    bool empty() const { return (low_ | high_) == 0; }
    /// Whether each pixel has all of its first `samples` samples or none.
    bool has_whole_pixels(int samples) const {
        const uint64_t whole = of_pixels(sample(0)).low_;
        return samples == 2 ? sample(1) == sample(0) : low_ == whole && (samples == 4 || high_ == whole);
    }

    /// One of the four 2x2 quads, moved to the block's left end.
    Coverage quad(int index) const { return Coverage(low_ >> 2 * index, high_ >> 2 * index) & of_pixels(0x0303); }
    /// The reverse.
    Coverage moved_to_quad(int index) const { return {low_ << 2 * index, high_ << 2 * index}; }

    friend Coverage operator&(Coverage a, Coverage b) { return {a.low_ & b.low_, a.high_ & b.high_}; }
    friend Coverage operator|(Coverage a, Coverage b) { return {a.low_ | b.low_, a.high_ | b.high_}; }
    friend Coverage operator~(Coverage a) { return {~a.low_, ~a.high_}; }

private:
    Coverage(uint64_t low, uint64_t high) : low_(low), high_(high) {}

    // As one 128-bit integer it would be written as two words and read back as a vector, which stalls.
    uint64_t low_ = 0, high_ = 0;
};

/// Depth as a function of the position in pixels. It is kept in double so that each sample is rounded only once, and
/// constant depth comes out exact.
struct DepthPlane {
    double at_origin, along_x, along_y;
};

/// All that shading needs to know of a primitive.
struct PrimitiveSetup {
    /// How the screen-linear weights of corners 1 and 2 change: {1 along x, 1 along y, 2 along x, 2 along y}, for each
    /// fixed-point step from corner 0.
    Vec4f weight_gradients;
    // These four are read as one vector.
    int32_t id;
    int32_t front_facing;  ///< All ones or all zeros.
    float z_to_corner_1, z_to_corner_2;

    std::array<const float*, 3> corners;  ///< Each is a ScreenVertex, followed by its varyings.
    DepthPlane depth;                     ///< Only for a draw that tests late.
};

/// It is one word, since compilers move a struct of four small members piece by piece.
class Block {
public:
    Block() = default;
    Block(uint32_t pixels, uint32_t primitive, int x, int y)
        : word_(pixels | primitive << 16 | static_cast<uint64_t>(x) << 32 | static_cast<uint64_t>(y) << 48) {}

    /// Those with any sample covered: the top row's, then the bottom row's.
    uint32_t pixels() const { return static_cast<uint16_t>(word_); }
    uint32_t primitive() const { return static_cast<uint32_t>(word_) >> 16; }
    int x() const { return static_cast<uint16_t>(word_ >> 32); }
    int y() const { return static_cast<int>(word_ >> 48); }

    void remove(uint32_t pixels) { word_ &= ~uint64_t{pixels}; }

private:
    uint64_t word_;
};

/// Numbers the places in a tile where a block may lie, row by row.
class BlockGrid {
public:
    explicit BlockGrid(const Rect& tile)
        : columns_((tile.width + block_width - 1) / block_width),
          rows_((tile.height + 1) / block_height),
          origin_(tile.y / block_height * columns_ + tile.x / block_width) {}

    size_t size() const { return columns_ * rows_; }
    size_t index_of(const Block& block) const {
        return block.y() / block_height * columns_ + block.x() / block_width - origin_;
    }

private:
    size_t columns_, rows_, origin_;
};

/// The part of a queue's blocks that one draw made.
struct DrawnBlocks {
    const PreparedDraw* draw;
    uint32_t first, end;
};

/// One tile's blocks, in the order in which they must reach the targets.
struct FragmentQueue {
    ScratchArray<PrimitiveSetup> primitives;
    ScratchArray<Block> blocks;
    ScratchArray<Coverage> samples;  ///< For each block, if the target is multisampled.
    ScratchArray<DrawnBlocks> draws;

    /// Takes in the blocks that were written past the end.
    void grow(const PreparedDraw& draw, size_t count) {
        const auto end = static_cast<uint32_t>(blocks.size());
        if (draws.empty() || draws.all().back().draw != &draw) draws.push_back({&draw, end, end});
        draws.all().back().end += static_cast<uint32_t>(count);
        blocks.grow(count);
    }

    void clear() {
        primitives.clear();
        blocks.clear();
        samples.clear();
        draws.clear();
    }
};

}  // namespace tessera
