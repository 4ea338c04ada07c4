#include <tessera/pipeline/image_effects.h>
#include <tessera/pipeline/shader_inputs.h>

namespace tessera {
namespace {

using Curve = ToneMapping::Curve;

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
    properties.add("curve", &ToneMapping::curve, "How the colour is squeezed").choices({"none", "reinhard", "aces"});
    properties.add("exposure", &ToneMapping::exposure, "Multiplies the colour first").range(0);
}

void ToneMapping::add_passes(FeatureContext& frame) const {
    filter_camera_color(
        frame.add_commands(ImageEffect::tone_mapping, "Tone mapping"),
        material_of<ToneMap>("tone_mapping", {{"curve", static_cast<int>(curve)}, {"exposure", exposure}}));
}

}  // namespace tessera
