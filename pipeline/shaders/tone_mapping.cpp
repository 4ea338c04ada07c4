#include <tessera/pipeline/image_effects.h>
#include <tessera/pipeline/shader_inputs.h>

namespace tessera {
namespace {

using Curve = ToneMapping::Curve;

/// Khronos PBR Neutral. It takes a dielectric's reflection off, so that a base colour under white light shows as
/// itself, and bends only the brightest colours, towards white.
Vec3 pbr_neutral(const Vec3& color) {
    constexpr float reflection = 0.04f, knee = 0.8f - reflection, bleaching = 0.15f;
    const Float darkest = min(min(color.x, min(color.y, color.z)), 2 * reflection);
    const Vec3 bare = color - (darkest - darkest * darkest / (4 * reflection));
    const Float brightest = max(bare.x, max(bare.y, bare.z));
    const Float bent = 1 - (1 - knee) * (1 - knee) / (brightest + 1 - 2 * knee);
    const Float keeps_hue = 1 / (bleaching * (brightest - bent) + 1);
    return select(brightest <= knee, bare, mix(1.0f, bare / brightest, keeps_hue) * bent);
}

struct ToneMap : FullScreenShader {
    Texture main_tex;
    int curve = 0;
    float exposure = 1;

    static void declare(Properties<ToneMap>& properties) {
        properties.add("main_tex", &ToneMap::main_tex, "The camera's colour");
        properties.add("curve", &ToneMap::curve, "A ToneMapping::Curve");
        properties.add("exposure", &ToneMap::exposure, "Multiplies the colour first");
    }

    Vec3 squeezed(const Vec3& color) const {
        const Vec3 x = clamp(color, 0.0f, 65504.0f);  // Infinity would give NaN.
        switch (static_cast<Curve>(curve)) {
            case Curve::reinhard: return x / (1.0f + x);
            // Narkowicz's fit to the ACES film curve (2016).
            case Curve::aces: return saturate(x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f));
            case Curve::pbr_neutral: return pbr_neutral(x);
            case Curve::none: break;
        }
        return color;
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Vec4 color = main_tex.sample(at);
        // The curve is for the colour itself, not for its premultiplied form.
        const Float alpha = select(color.w > 0, saturate(color.w), 1);
        return {squeezed(color.rgb() * (exposure / alpha)) * alpha, color.w};
    }
};

}  // namespace

void ToneMapping::declare(Properties<ToneMapping>& properties) {
    properties.add("curve", &ToneMapping::curve, "How the colour is squeezed")
        .choices({"none", "reinhard", "aces", "pbr_neutral"});
    properties.add("exposure", &ToneMapping::exposure, "Multiplies the colour first").range(0);
}

void ToneMapping::add_passes(FeatureContext& frame) const {
    filter_camera_color(
        frame.add_commands(ImageEffect::tone_mapping, "Tone mapping"),
        material_of<ToneMap>("tone_mapping", {{"curve", static_cast<int>(curve)}, {"exposure", exposure}}));
}

}  // namespace tessera
