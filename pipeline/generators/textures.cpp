// The built-in texture generators. All but the gradient tile.
#include <cmath>

#include <tessera/core/host_math.h>
#include <tessera/pipeline/procedural.h>

#include "pipeline/generators/built_in.h"

namespace tessera {
namespace {

struct Square {
    int size = 256;

    static void declare(Properties<Square>& properties) {
        properties.add("size", &Square::size, "Its width and height").range(1, 4096);
    }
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
        return paint_texture(Vec2i(size),
                             [&](Vec2f uv) { return mix(color, other_color, std::clamp(share(uv), 0.0f, 1.0f)); });
    }
};

struct Checker : TwoColors {
    int cells = 8;

    static void declare(Properties<Checker>& properties) {
        properties.inherit<TwoColors>();
        properties.add("cells", &Checker::cells, "How many squares it has across").range(1, 4096);
    }

    Image generate() const {
        return paint([&](Vec2f uv) {
            const Vec2i cell = uv * static_cast<float>(cells);
            return static_cast<float>((cell.x + cell.y) % 2);
        });
    }
};

struct Gradient : TwoColors {
    Image generate() const {
        return paint([](Vec2f uv) { return uv.y; });
    }
};

struct Disc : TwoColors {
    float softness = 1;

    static void declare(Properties<Disc>& properties) {
        properties.inherit<TwoColors>();
        properties.add("softness", &Disc::softness, "The share of its radius over which it fades").range(0, 1);
    }

    Image generate() const {
        return paint([&](Vec2f uv) { return host::smoothstep(1 - softness, 1, length(uv - 0.5f) * 2); });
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

    float height(Vec2f uv) const { return (tiling_noise(uv, cells, octaves, seed) - 0.5f) * contrast + 0.5f; }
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

    float height(Vec2f uv) const {
        const Vec2f count = Vec2i{columns, rows};
        Vec2f place = (uv + 1.0f) * count;  // Positive, also a little outside the texture.
        const int row = static_cast<int>(place.y) % rows;
        place.x += stagger * static_cast<float>(row % 2);
        const Vec2f to_joint =
            each_component([](float t) { return std::abs(t - std::floor(t + 0.5f)); }, place) / count;
        const float distance = std::min(to_joint.x, to_joint.y) * std::max(count.x, count.y);
        return host::smoothstep((gap - bevel) / 2, (gap + bevel) / 2, distance) *
               (1 - variation * random_number(seed, static_cast<int>(place.x) % columns, row));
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
        return paint([&](Vec2f uv) { return 1 - pattern.height(uv); });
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
        return paint_texture(Vec2i(size), [&](Vec2f uv) {
            const auto rise = [&](Vec2f step) { return pattern.height(uv + step) - pattern.height(uv - step); };
            return Vec4f{
                normal_map_texel(Vec2f{rise({half_texel, 0}), rise({0, half_texel})} * (height / (2 * half_texel))), 1};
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
