// Mip levels by a box filter. An odd size takes three taps whose weights slide along the row, so that every texel
// above counts the same (Guthe and Heckbert, "Non-Power-of-Two Mipmapping", 2005).
#include <tessera/raster/resources.h>

#include "core/parallel/parallel.h"
#include "core/pixels/pixel_codec.h"

namespace tessera {
namespace {

/// The texels of the level above that one texel covers, along one axis.
struct Box {
    int first, count;
    std::array<float, 3> weights;

    Box(int index, int size_above, int size) : first(size_above == size ? index : 2 * index) {
        if (size_above == size) {
            count = 1;
            weights = {1};
        } else if (size_above % 2 == 0) {
            count = 2;
            weights = {0.5f, 0.5f};
        } else {
            const auto share = [&](int part) { return static_cast<float>(part) / static_cast<float>(size_above); };
            count = 3;
            weights = {share(size - index), share(size), share(index + 1)};
        }
    }
};

void filter_rows(Image& image, Subresource part, int top, int bottom) {
    const Image::Level &above = image.level(part.level - 1), &level = image.level(part.level);
    std::vector<Vec4f> source(above.width), columns(above.width), row(level.width);
    const Box slices(part.layer, above.layers, level.layers);
    for (int y = top; y < bottom; ++y) {
        const Box rows(y, above.height, level.height);
        std::ranges::fill(columns, Vec4f{});
        for (int k = 0; k < slices.count; ++k) {
            for (int j = 0; j < rows.count; ++j) {
                image.read_row(rows.first + j, source, {part.level - 1, slices.first + k});
                const float weight = slices.weights[k] * rows.weights[j];
                for (int x = 0; x < above.width; ++x) columns[x] += source[x] * weight;
            }
        }
        for (int x = 0; x < level.width; ++x) {
            const Box box(x, above.width, level.width);
            Vec4f sum;
            for (int i = 0; i < box.count; ++i) sum += columns[box.first + i] * box.weights[i];
            row[x] = sum;
        }
        image.write_row(y, row, part);
    }
}

/// The quick way for 8-bit colour whose size halves exactly, a block at a time. It rounds as `filter_rows` does.
template <Format format>
[[gnu::flatten]] void halve_rows(const Plane& above, const Plane& level, int top, int bottom) {
    for (ptrdiff_t y = top; y < bottom; y += 2) {
        for (ptrdiff_t x = 0; x < level.width; x += 8) {
            // Two texels side by side are read as one pixel of eight bytes.
            const PixelWords upper = load_block<8>(above.at(2 * x, 2 * y), 2 * above.pitch),
                             lower = load_block<8>(above.at(2 * x, 2 * y + 1), 2 * above.pitch);
            const auto column = [&](int side) {
                return decode(format, {upper[side]}) * 0.5f + decode(format, {lower[side]}) * 0.5f;
            };
            store_block<4>(level.at(x, y), level.pitch, encode(format, column(0) * 0.5f + column(1) * 0.5f));
        }
    }
}

}  // namespace

void generate_mips(Image& image) {
    for (int index = 1; index < image.desc().levels; ++index) {
        const Image::Level &above = image.level(index - 1), &level = image.level(index);
        const bool srgb = image.format() == Format::rgba8_srgb;
        const bool halves = (srgb || image.format() == Format::rgba8) && above.width % 2 == 0 &&
                            above.height % 4 == 0 && above.layers == level.layers;
        const auto halve = srgb ? halve_rows<Format::rgba8_srgb> : halve_rows<Format::rgba8>;
        parallel_bands(level.layers, level.height, [&](int layer, int top, int bottom) {
            halves ? halve(image.plane({index - 1, layer}), image.plane({index, layer}), top, bottom)
                   : filter_rows(image, {index, layer}, top, bottom);
        });
    }
}

}  // namespace tessera
