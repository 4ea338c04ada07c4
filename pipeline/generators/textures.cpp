// The built-in texture generators. All but the gradient tile.
#include <tessera/pipeline/procedural.h>

#include "pipeline/generators/built_in.h"
#include "pipeline/generators/noise.h"

namespace tessera {
namespace {

/// Like `smoothstep`, but a plain step where the two edges are one.
Float ramp(float low, float high, const Float& x) {
    return low < high ? smoothstep(low, high, x) : select(x > low, 1, 0);
}

struct Square {
    int size = 256;

    static void declare(Properties<Square>& properties) {
        properties.add("size", &Square::size, "Its width and height").range(1, 4096);
    }

    uint64_t least_bytes() const { return uint64_t{4} * size * size; }
};

struct TwoColors : Square {
    Vec4f color{1, 1, 1, 1}, other_color{0, 0, 0, 1};

    static void declare(Properties<TwoColors>& properties) {
        properties.inherit<Square>();
        properties.add("color", &TwoColors::color, "The first colour").color();
        properties.add("other_color", &TwoColors::other_color, "The second colour").color();
    }

    /// `share(uv)` is that of the other colour.
    template <class Share>
    Image paint(Share share) const {
        return wide_paint_texture(
            Vec2i(size), [&](const Vec2& uv) { return mix(Vec4(color), Vec4(other_color), saturate(share(uv))); });
    }
};

struct Checker : TwoColors {
    int cells = 8;

    static void declare(Properties<Checker>& properties) {
        properties.inherit<TwoColors>();
        properties.add("cells", &Checker::cells, "How many squares it has across").range(1, 4096);
    }

    Image generate() const {
        return paint([&](const Vec2& uv) {
            const Int2 cell = to_int(uv * static_cast<float>(cells));
            return to_float((cell.x + cell.y) & 1);
        });
    }
};

struct Gradient : TwoColors {
    Image generate() const {
        return paint([](const Vec2& uv) { return uv.y; });
    }
};

struct Disc : TwoColors {
    float softness = 1;

    static void declare(Properties<Disc>& properties) {
        properties.inherit<TwoColors>();
        properties.add("softness", &Disc::softness, "The share of its radius over which it fades").range(0, 1);
    }

    Image generate() const {
        return paint([&](const Vec2& uv) { return ramp(1 - softness, 1, length(uv - 0.5f) * 2); });
    }
};

/// A pattern is a height from 0 to 1. It can be shown in two colours, or as a normal map.
struct NoisePattern {
    int cells = 8, octaves = 4, seed = 0;
    float contrast = 1;

    static void declare(Properties<NoisePattern>& properties) {
        properties.add("cells", &NoisePattern::cells, "How many blotches it has across").range(1, 4096);
        properties.add("octaves", &NoisePattern::octaves, "Levels of finer detail").range(1, 8);
        properties.add("contrast", &NoisePattern::contrast, "Stretches it about its middle").range(0);
        properties.add("seed", &NoisePattern::seed, "Picks another pattern");
    }

    Float height(const Vec2& uv) const {
        return (wide_tiling_noise(uv, cells, octaves, seed) - 0.5f) * contrast + 0.5f;
    }
};

struct TilePattern {
    int columns = 4, rows = 4, seed = 0;
    float stagger = 0, gap = 0.04f, bevel = 0.02f, variation = 0;

    static void declare(Properties<TilePattern>& properties) {
        properties.add("columns", &TilePattern::columns, "How many tiles it has across").range(1, 4096);
        properties.add("rows", &TilePattern::rows, "How many it has down").range(1, 4096);
        properties.add("stagger", &TilePattern::stagger, "Shifts every other row; 0.5 makes bricks").range(0, 1);
        properties.add("gap", &TilePattern::gap, "The joints' width, as a share of a tile's shorter side")
            .range(0.001, 1);
        properties.add("bevel", &TilePattern::bevel, "The width of the slope at a tile's edge, likewise").range(0, 1);
        properties.add("variation", &TilePattern::variation, "How much the tiles differ").range(0, 1);
        properties.add("seed", &TilePattern::seed, "Picks another variation");
    }

    Float height(const Vec2& uv) const {
        const Vec2f count = Vec2i{columns, rows};
        Vec2 place = (uv + 1.0f) * count;  // Positive, also a little outside the texture.
        const Int row = to_int(mod(floor(place.y), count.y));
        place.x += stagger * to_float(row & 1);
        const Int column = to_int(mod(floor(place.x), count.x));
        const Vec2 to_joint = abs(place - floor(place + 0.5f)) / count;
        const Float distance = min(to_joint.x, to_joint.y) * std::max(count.x, count.y);
        return ramp((gap - bevel) / 2, (gap + bevel) / 2, distance) *
               (1 - variation * noise::random_number(seed, column, row));
    }
};

template <class Pattern>
struct Colored : TwoColors {
    Pattern pattern;

    static void declare(Properties<Colored>& properties) {
        properties.template inherit<TwoColors>();
        properties.include(&Colored::pattern);
    }

    Image generate() const {
        return paint([&](const Vec2& uv) { return 1 - pattern.height(uv); });
    }
};

template <class Pattern>
struct Bumps : Square {
    Pattern pattern;
    float height = 0.02f;

    static void declare(Properties<Bumps>& properties) {
        properties.template inherit<Square>();
        properties.include(&Bumps::pattern);
        properties.add("height", &Bumps::height, "Of the bumps, as a share of the texture's width");
    }

    Image generate() const {
        const float half_texel = 0.5f / static_cast<float>(size);
        return wide_paint_texture(Vec2i(size), [&](const Vec2& uv) {
            const auto rise = [&](Vec2f step) { return pattern.height(uv + step) - pattern.height(uv - step); };
            return Vec4{
                normal_map_texel(Vec2{rise({half_texel, 0}), rise({0, half_texel})} * (height / (2 * half_texel))), 1};
        });
    }
};

}  // namespace

void add_built_in_textures(Registry& registry) {
    registry.add_texture<Checker>("checker", "Squares in two colours");
    registry.add_texture<Gradient>("gradient", "From the first colour at the top to the second at the bottom");
    registry.add_texture<Disc>("disc", "A disc of the first colour on the second");
    registry.add_texture<Colored<NoisePattern>>("noise", "Smooth noise between two colours");
    registry.add_texture<Colored<TilePattern>>("tiles",
                                               "Tiles or bricks of the first colour, with joints of the second");
    registry.add_texture<Bumps<NoisePattern>>("noise_bumps", "The normal map of noise");
    registry.add_texture<Bumps<TilePattern>>("tile_bumps", "The normal map of tiles");
}

}  // namespace tessera
