// What the rasterizer hands to the fragment stage: blocks of 8x2 pixels, each with its primitive and its coverage.
#pragma once

#include <cassert>

#include "raster/work/draw.h"
#include "raster/work/scratch_array.h"

namespace tessera {

/// A block is four 2x2 quads side by side. So each of its rows in a target or a texture is one vector load, and what is
/// the same for a whole quad is computed once for both rows.
inline constexpr int block_width = 8;
inline constexpr int block_height = 2;

/// A set of a block's pixels has a bit for each: the top row from the left in bits 0 to 7, and then the bottom row.
inline constexpr int pixels_per_block = block_width * block_height;
inline constexpr uint32_t top_row_pixels = 0x00ff;
inline constexpr uint32_t first_quad_pixels = 0x0303;  ///< Each further quad's lie two bits higher.

/// Which samples of a block are covered: a set of pixels for each of up to eight samples, in two words of four sets.
class Coverage {
public:
    Coverage() = default;
    static Coverage of_sample(int sample, uint32_t pixels) {
        assert(sample >= 0 && sample < 2 * samples_per_word && pixels < 1U << pixels_per_block);
        const uint64_t word = uint64_t{pixels} << shift_of(sample);
        return sample < samples_per_word ? Coverage(word, 0) : Coverage(0, word);
    }
    /// Every sample of the given pixels, including samples that the target may not have.
    static Coverage of_pixels(uint32_t pixels) {
        constexpr uint64_t once_for_each_sample = 0x0001'0001'0001'0001;
        const uint64_t four_samples = pixels * once_for_each_sample;
        return {four_samples, four_samples};
    }

    uint32_t sample(int index) const {
        return static_cast<uint16_t>((index < samples_per_word ? low_ : high_) >> shift_of(index));
    }
    /// The pixels with any sample covered.
    uint32_t pixels() const {
        // Fold the eight sets onto each other, halving their number each time.
        const uint64_t four = low_ | high_, two = four | four >> 2 * pixels_per_block;
        return static_cast<uint16_t>(two | two >> pixels_per_block);
    }
    bool empty() const { return (low_ | high_) == 0; }
    /// Whether each pixel has all of its first `samples` samples or none.
    bool has_whole_pixels(int samples) const {
        const uint64_t whole = of_pixels(sample(0)).low_;
        return samples == 2 ? sample(1) == sample(0) : low_ == whole && (samples == 4 || high_ == whole);
    }

    /// One of the four 2x2 quads, moved to the block's left end.
    Coverage quad(int index) const {
        return Coverage(low_ >> 2 * index, high_ >> 2 * index) & of_pixels(first_quad_pixels);
    }
    /// Moves the leftmost quad to the place of another.
    Coverage moved_to_quad(int index) const { return {low_ << 2 * index, high_ << 2 * index}; }

    friend Coverage operator&(Coverage a, Coverage b) { return {a.low_ & b.low_, a.high_ & b.high_}; }
    friend Coverage operator|(Coverage a, Coverage b) { return {a.low_ | b.low_, a.high_ | b.high_}; }
    friend Coverage operator~(Coverage a) { return {~a.low_, ~a.high_}; }

private:
    static constexpr int samples_per_word = 4;
    static int shift_of(int sample) { return pixels_per_block * (sample & (samples_per_word - 1)); }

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

/// The pixels that one primitive covers in one block. Its four fields of 16 bits are packed by hand, since compilers
/// move a struct of four small members piece by piece. From the low end: the pixels, the primitive, x and y.
class Block {
public:
    static constexpr int field_bits = 16;
    static constexpr size_t most_primitives = size_t{1} << field_bits;

    Block() = default;
    Block(uint32_t pixels, uint32_t primitive, int x, int y)
        : word_(pixels | primitive << primitive_shift | static_cast<uint64_t>(x) << x_shift |
                static_cast<uint64_t>(y) << y_shift) {
        assert(pixels < 1U << pixels_per_block && primitive < most_primitives);
        assert(x >= 0 && x % block_width == 0 && y >= 0 && y % block_height == 0);
    }

    /// Those with any sample covered: the top row's, then the bottom row's.
    uint32_t pixels() const { return static_cast<uint16_t>(word_); }
    /// An index into the queue's primitives.
    uint32_t primitive() const { return static_cast<uint32_t>(word_) >> primitive_shift; }
    int x() const { return static_cast<uint16_t>(word_ >> x_shift); }
    int y() const { return static_cast<int>(word_ >> y_shift); }

    void remove(uint32_t pixels) { word_ &= ~uint64_t{pixels}; }

private:
    static constexpr int primitive_shift = field_bits, x_shift = 2 * field_bits, y_shift = 3 * field_bits;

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
        const size_t index = block.y() / block_height * columns_ + block.x() / block_width - origin_;
        assert(index < size());
        return index;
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
