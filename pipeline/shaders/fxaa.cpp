// FXAA, after Lottes (2009): find a step in brightness, follow it both ways to its ends, and from the pixel's place
// between those tell how much of it the other side covers.
#include <tessera/pipeline/image_effects.h>
#include <tessera/pipeline/shader_inputs.h>

namespace tessera {
namespace {

struct SmoothEdges : FullScreenShader {
    Texture main_tex;
    float threshold = 0, subpixel = 0;
    bool linear = true;

    static void declare(Properties<SmoothEdges>& properties) {
        properties.add("main_tex", &SmoothEdges::main_tex, "The camera's colour");
        properties.add("threshold", &SmoothEdges::threshold, "The contrast that makes an edge");
        properties.add("subpixel", &SmoothEdges::subpixel, "How much lone pixels are softened");
        properties.add("linear", &SmoothEdges::linear, "Whether the colour is in linear light");
    }

    Float perceived(const Vec4& color) const {
        const Float luminance = saturate(dot(color.rgb(), Vec3f{0.299f, 0.587f, 0.114f}));
        return linear ? sqrt(luminance) : luminance;
    }
    Float brightness(const Vec2& uv) const { return perceived(main_tex.sample(uv)); }

    struct Cross {
        Float middle, left, right, above, below;
    };

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const auto beside = [&](float x, float y) {
            return brightness(at.screen_uv + Vec2f{x, y} * main_tex.texel_size());
        };
        const Vec4 own = main_tex.sample(at);
        const Cross b{perceived(own), beside(-1, 0), beside(1, 0), beside(0, -1), beside(0, 1)};
        const Float highest = max(max(max(b.left, b.right), max(b.above, b.below)), b.middle);
        const Float contrast = highest - min(min(min(b.left, b.right), min(b.above, b.below)), b.middle);
        const auto smoothed = [&] {
            const Vec4 corners{beside(-1, -1), beside(1, -1), beside(-1, 1), beside(1, 1)};
            return main_tex.sample(at.screen_uv + shift(at.screen_uv, b, corners, contrast));
        };
        return when(contrast > max(highest * threshold, threshold / 3), smoothed, own);
    }

    /// How far towards the other side of the edge to sample, in uv.
    Vec2 shift(const Vec2& uv, const Cross& b, const Vec4& corners, const Float& contrast) const {
        const auto bend = [](const Float& before, const Float& middle, const Float& after) {
            return abs(before + after - 2 * middle);
        };
        const Mask horizontal = bend(corners.x, b.left, corners.z) + 2 * bend(b.above, b.middle, b.below) +
                                    bend(corners.y, b.right, corners.w) >=
                                bend(corners.x, b.above, corners.y) + 2 * bend(b.left, b.middle, b.right) +
                                    bend(corners.z, b.below, corners.w);
        const Float before = select(horizontal, b.above, b.left), after = select(horizontal, b.below, b.right);
        const Mask steps_before = abs(before - b.middle) >= abs(after - b.middle);
        const Float other = select(steps_before, before, after);
        const Vec2 along = select(horizontal, Vec2{1, 0}, Vec2{0, 1}) * main_tex.texel_size();
        const Vec2 across =
            select(horizontal, Vec2{0, 1}, Vec2{1, 0}) * main_tex.texel_size() * select(steps_before, -1, 1);

        const Vec2 on_edge = uv + across * 0.5f;
        const Float on_edge_brightness = brightness(on_edge), tolerance = abs(other - b.middle) / 4;
        const End back = end_of_edge(on_edge, -along, on_edge_brightness, tolerance);
        const End ahead = end_of_edge(on_edge, along, on_edge_brightness, tolerance);
        const End nearer = select(back.distance < ahead.distance, back, ahead);
        // Only the half of the step at whose end the other side takes over is blended.
        const Float coverage = select(nearer.change * (other - b.middle) > 0,
                                      0.5f - (nearer.distance - 0.5f) / (back.distance + ahead.distance - 1), 0);

        const Float around = (2 * (b.left + b.right + b.above + b.below) + dot(corners, Vec4f(1))) / 12;
        const Float lone = smoothstep(0, 1, abs(around - b.middle) / contrast);
        return across * max(coverage, lone * lone * subpixel);
    }

    struct End {
        Float distance, change;
    };

    End end_of_edge(const Vec2& start, const Vec2& step, const Float& usual, const Float& tolerance) const {
        static constexpr float distances[] = {1, 2, 3, 4, 5, 6, 7.5f, 9.5f, 11.5f, 15.5f, 23.5f};
        return loop(
            std::size(distances), End{0, 0}, [&](const End& end, int) { return abs(end.change) <= tolerance; },
            [&](const End&, int i) {
                return End{distances[i], brightness(start + step * distances[i]) - usual};
            });
    }
};

}  // namespace

void Fxaa::declare(Properties<Fxaa>& properties) {
    properties.add("threshold", &Fxaa::threshold, "The contrast, as a share of the brightness, that makes an edge")
        .range(0.01, 1);
    properties.add("subpixel", &Fxaa::subpixel, "How much lone pixels are softened").range(0, 1);
}

void Fxaa::add_passes(FeatureContext& frame) const {
    const bool linear = frame.settings().color_space == ColorSpace::linear;
    filter_camera_color(
        frame.add_commands(ImageEffect::anti_aliasing, "FXAA"),
        material_of<SmoothEdges>("fxaa", {{"threshold", threshold}, {"subpixel", subpixel}, {"linear", linear}}));
}

}  // namespace tessera
