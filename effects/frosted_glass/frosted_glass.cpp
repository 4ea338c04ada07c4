// Frosted glass: a command buffer blurs the opaque scene once, and every pane shows that through its bumps.
#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/shader_inputs.h>
#include <tessera/pipeline/standard_shaders.h>

namespace tessera {
namespace {

struct BlurredGrab : Feature {
    float blur = 1;

    static void declare(Properties<BlurredGrab>& properties) {
        properties.add("blur", &BlurredGrab::blur, "Scales the blur's steps; 1 gives a sigma of 6.4 pixels")
            .range(0, 4);
    }

    void add_passes(FeatureContext& frame) const override {
        const char *const copy = "grab_copy", *const blurred = "grab_blurred",
                          *const half_blurred = "grab_half_blurred";
        CommandBuffer& commands = frame.add_commands(Event::after_skybox, "Grab and blur");
        // The temporaries have the camera's format, so HDR is not clipped.
        commands.add(op::GetTemporary{copy});
        commands.add(op::Blit{target::active, copy});
        commands.add(op::GetTemporary{blurred, {.downscale = 2}});
        commands.add(op::GetTemporary{half_blurred, {.downscale = 2}});
        commands.add(op::Blit{copy, blurred});
        commands.add(op::ReleaseTemporary{copy});

        const auto seven_taps = make_material(separable_blur_shader());
        for (const float pixels : {2 * blur, 4 * blur}) {
            commands.add(op::SetGlobal{.name = "offsets", .value = Vec2f{pixels, 0}, .in_pixels = true});
            commands.add(op::Blit{blurred, half_blurred, seven_taps});
            commands.add(op::SetGlobal{.name = "offsets", .value = Vec2f{0, pixels}, .in_pixels = true});
            commands.add(op::Blit{half_blurred, blurred, seven_taps});
        }
        commands.add(op::ReleaseTemporary{half_blurred});
        commands.add(op::SetGlobal{"grab_blur_texture", blurred});
    }
};

struct Glass {
    Texture main_tex, bump_map, grab_blur_texture;
    float bump_amount = 10, tint_amount = 0.1f;
    CameraInputs camera;
    ObjectInputs object;
    FogInputs fog;

    static void declare(Properties<Glass>& properties) {
        properties.add("main_tex", &Glass::main_tex, "The tint");
        properties.add("tint_amount", &Glass::tint_amount, "How much of the tint shows").range(0, 1);
        properties.add("bump_map", &Glass::bump_map, "A normal map, with green up").normal_map();
        properties.add("bump_amount", &Glass::bump_amount, "How far the bumps bend the view").range(0, 64);
        properties
            .add("grab_blur_texture", &Glass::grab_blur_texture,
                 "What lies behind; by default as frosted_glass blurs it")
            .otherwise(DefaultTexture::gray);
        properties.include(&Glass::camera);
        properties.include(&Glass::object);
        properties.include(&Glass::fog);
    }

    struct Varyings {
        Vec2 uv;
    };

    Projected<Varyings> vertex(const Vertex& in) const {
        return {camera.to_clip(object.to_world(in).position), {in.uv}};
    }

    /// From 0 at the near distance to 1 at the far one, as an ordinary projection's clip z over clip w is.
    Float ordinary_depth(const Fragment& at) const {
        if (!camera.oblique()) return camera.reversed() ? 1 - at.depth : at.depth;
        const Float distance = camera.eye_depth(at), share = (distance - camera.near) / (camera.far - camera.near);
        return saturate(camera.orthographic() ? share : share * camera.far / distance);
    }

    Vec4 fragment(const Fragment& at, const Varyings& in) const {
        const Vec3 normal = unpack_normal(bump_map.sample(in.uv));
        // v runs down, while the map's y is up.
        const Vec2 shift =
            Vec2{normal.x, -normal.y} * bump_amount * grab_blur_texture.texel_size() * ordinary_depth(at);
        const Vec4 color = mix(grab_blur_texture.sample(at.screen_uv + shift), main_tex.sample(in.uv), tint_amount);
        return {fog.apply(color.rgb(), camera.eye_depth(at)), color.w};
    }
};

}  // namespace

void add_frosted_glass(Registry& registry) {
    registry.add_feature<BlurredGrab>("frosted_glass", "Blurs the opaque scene and the sky, for the shader glass");
    Shader glass{.name = "glass",
                 .help = "Frosted glass, which shows the blurred scene",
                 .passes = {{make_program<Glass>("glass")}},
                 .queue = queue::transparent,
                 .providers = {{"grab_blur_texture", std::make_shared<const BlurredGrab>()}}};
    registry.add(std::move(glass));
}

}  // namespace tessera
