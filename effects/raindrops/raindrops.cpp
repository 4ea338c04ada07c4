// Rain on the lens: particles just past the near plane, each playing the flipbook, all distorting one named grab.
#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/textures.h>

#include "effects/raindrops/distortion.h"
#include "effects/raindrops/drop_flipbook.h"

namespace tessera {
namespace {

/// Lengths are in heights of the image, so the effect looks the same at any size.
struct RainSettings {
    float rate = 25, lifetime = 3, size = 0.1f, refraction = 0.12f, sheen = 0.7f, wobble = 0;
    int seed = 0;
    bool late = false;

    static void declare(Properties<RainSettings>& properties) {
        properties.add("rate", &RainSettings::rate, "How many drops land each second").range(0, 10000);
        properties.add("lifetime", &RainSettings::lifetime, "In seconds").range(0, 100);
        properties.add("size", &RainSettings::size, "The widest drop's quad, in image heights").range(0, 1);
        properties.add("refraction", &RainSettings::refraction, "The largest shift, in image heights").range(0, 1);
        properties.add("sheen", &RainSettings::sheen, "Dark rims and glints").range(0, 1);
        properties.add("wobble", &RainSettings::wobble, "How far from round the drops are").range(0, 1);
        properties.add("seed", &RainSettings::seed, "Picks other drops");
        properties.add("late", &RainSettings::late, "Draws them after fog of war, TAA, motion blur and fur");
    }
};

/// The drops lie on the lens, whatever a camera's own projection does to the world, and wherever its near plane is.
CameraView view_through_lens(CameraView view) {
    if (!view.has_own_projection) return view;
    view.near = 1;
    view.far = 2;
    view.orthographic = false;
    view.projection = perspective(60, static_cast<float>(view.size.x) / static_cast<float>(view.size.y), 1, 2);
    return view;
}

const char* const lens_tag = "raindrops";

/// The camera draws no pass of this tag by itself.
std::shared_ptr<const Shader> with_lens_tag(Shader shader) {
    shader.passes[0].tag = lens_tag;
    return std::make_shared<const Shader>(std::move(shader));
}

class Raindrops : public Feature {
public:
    explicit Raindrops(const RainSettings& settings)
        : settings_(settings),
          flipbook_{.wobble = settings.wobble},
          shader_(settings.late ? with_lens_tag(*distortion_shader()) : distortion_shader()),
          frames_(texture_from_values(flipbook_.generate(), {.srgb = false})) {}

    void add_passes(FeatureContext& frame) const override {
        const CameraView view = view_through_lens(frame.view());
        const float distance = view.near + std::min(std::abs(view.near) * 0.1f + 1e-3f, (view.far - view.near) / 2);
        const float clip_w = view.orthographic ? 1 : distance;
        const float height = 2 * clip_w / view.projection.column[1].y;
        const Vec2f pixels = view.size;

        const auto material =
            make_material(shader_, {{"bump_map", TextureBinding{frames_, Sampler::trilinear(Wrap::clamp)}},
                                    {"strength", settings_.refraction * pixels.y * clip_w},
                                    {"sheen", settings_.sheen}});
        material->grab = "raindrops_grab";
        // The lens is in front of everything, and its drops show the transparent objects too.
        material->queue = queue::overlay;
        material->state = [](RenderState& state) { state.depth_test = Compare::always; };
        if (view.has_own_projection) {
            material->properties["view_projection"] = view.projection * view.view;
            material->state = [](RenderState& state) {
                state.depth_test = Compare::always;
                state.cull = Cull::none;
            };
        }

        const ParticleSystem drops{.rate = settings_.rate,
                                   .lifetime = settings_.lifetime,
                                   .size = Vec2f{1, DropFlipbook::tallness} * settings_.size,
                                   .size_variation = 0.7f,
                                   .box = {pixels.x / pixels.y, 1 + 2 * settings_.size, 0},
                                   .flipbook_columns = flipbook_.columns,
                                   .flipbook_rows = flipbook_.rows,
                                   .seed = settings_.seed};
        frame.add_object({.name = "raindrops",
                          .particles = std::make_shared<const ParticleSystem>(drops),
                          .material = material,
                          .matrix = view.camera_to_world *
                                    Transform{.position = {0, 0, -distance}, .scale = Vec3f(height)}.matrix()});
        if (settings_.late) frame.add_commands(Event::after_motion_blur, "Raindrops").add(op::DrawObjects{lens_tag});
    }

private:
    RainSettings settings_;
    DropFlipbook flipbook_;
    std::shared_ptr<const Shader> shader_;
    std::shared_ptr<Image> frames_;
};

}  // namespace

void add_raindrops(Registry& registry) {
    registry.add(distortion_shader());
    registry.add_texture<DropFlipbook>("drop_flipbook", "Normal maps of a drop that lands, runs and fades");
    registry.add(FeatureFactory::of<RainSettings>("raindrops", "Rain on the lens", [](const RainSettings& settings) {
        return std::make_shared<const Raindrops>(settings);
    }));
}

}  // namespace tessera
