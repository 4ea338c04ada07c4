// Bloom by a pyramid, after Bjorge, "Bandwidth-Efficient Rendering" (2015): what is bright is halved again and again,
// and on the way back up each level is added to the one above.
#include <tessera/pipeline/extension.h>

using namespace tessera;

struct Halve : FullScreenShader {
    Texture main_tex;
    float threshold = 0;

    static void declare(Properties<Halve>& properties) {
        properties.add("main_tex", &Halve::main_tex, "The level above");
        properties.add("threshold", &Halve::threshold, "Is taken from the brightest channel");
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const auto tap = [&](float x, float y) {
            return main_tex.sample(at, Vec2f{x, y} * main_tex.texel_size()).rgb();
        };
        Vec3 color = (4 * tap(0, 0) + tap(-1, -1) + tap(1, -1) + tap(-1, 1) + tap(1, 1)) / 8;
        color = select(all(is_finite(color)), color, 0);  // One NaN would spread over the whole image.
        const Float brightest = max(color, max(swizzle<"gbr">(color), swizzle<"brg">(color))).x;
        return {color * saturate(1 - threshold / brightest), 1};
    }
};

struct Spread : FullScreenShader {
    Texture main_tex;
    float weight = 1;

    static void declare(Properties<Spread>& properties) {
        properties.add("main_tex", &Spread::main_tex, "The level below");
        properties.add("weight", &Spread::weight, "Multiplies it");
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const auto tap = [&](float x, float y) { return main_tex.sample(at, Vec2f{x, y} * main_tex.texel_size()); };
        const Vec4 near = tap(-0.5f, -0.5f) + tap(0.5f, -0.5f) + tap(-0.5f, 0.5f) + tap(0.5f, 0.5f);
        return (2 * near + tap(-1, 0) + tap(1, 0) + tap(0, -1) + tap(0, 1)) * (weight / 12);
    }
};

struct Bloom : Feature {
    float threshold = 1, intensity = 0.5f;
    int levels = 5;

    static void declare(Properties<Bloom>& properties) {
        properties.add("threshold", &Bloom::threshold, "Only what is brighter glows").range(0);
        properties.add("intensity", &Bloom::intensity, "How much of the excess is spread").range(0);
        properties.add("levels", &Bloom::levels, "Each doubles the glow's reach").range(1, 12);
    }

    static std::string level(int number) { return number == 0 ? target::camera : "bloom" + std::to_string(number); }

    void add_passes(FeatureContext& frame) const override {
        CommandBuffer& commands = frame.add_commands(Event::after_motion_blur, "Bloom");
        const auto halve = material_of<Halve>("my/halve");
        for (int i = 1; i <= levels; ++i) {
            commands.add(op::GetTemporary{level(i), {.downscale = 1 << i}});
            commands.add(op::Blit{level(i - 1), level(i), halve, {}, {{"threshold", i == 1 ? threshold : 0}}});
        }
        RenderState add{.depth_test = Compare::always, .depth_write = false};
        add.set_blend(Blend::additive());
        const auto spread = material_of<Spread>("my/spread", {}, add);
        for (int i = levels; i >= 1; --i) {
            commands.add(op::Blit{level(i), level(i - 1), spread, {}, {{"weight", i == 1 ? intensity / levels : 1}}});
            commands.add(op::ReleaseTemporary{level(i)});
        }
    }
};

TESSERA_EXTENSION(registry) { registry.add_feature<Bloom>("my/bloom", "Makes what is very bright glow; it needs HDR"); }
