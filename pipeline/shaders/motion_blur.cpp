// Motion blur as a gather, after McGuire and others, "A Reconstruction Filter for Plausible Motion Blur" (2012). Each
// pixel looks along the fastest motion near it, and takes what sweeps over it while the shutter is open.
#include <tessera/pipeline/image_effects.h>
#include <tessera/pipeline/shader_inputs.h>

namespace tessera {
namespace {

constexpr int tile_size = 16;

/// How far a pixel sweeps to either side while the shutter is open, in pixels.
struct Sweeps {
    Texture motion_vectors_texture;
    float shutter = 0, max_length = 0;

    static void declare(Properties<Sweeps>& properties) {
        properties.add("motion_vectors_texture", &Sweeps::motion_vectors_texture, "The motion in one frame");
        properties.add("shutter", &Sweeps::shutter, "The share of a frame for which it is open");
        properties.add("max_length", &Sweeps::max_length, "In pixels");
    }

    Vec2 at(const Vec2& uv) const {
        const Vec2 whole = motion_vectors_texture.sample(uv).xy() * Vec2f(motion_vectors_texture.size()) * shutter;
        return whole * (0.5f * min(1.0f, max_length / max(length(whole), 1e-6f)));
    }
};

Vec2 longer(const Vec2& a, const Vec2& b) { return select(dot(b, b) > dot(a, a), b, a); }

struct FastestInTile : FullScreenShader {
    Sweeps sweeps;

    static void declare(Properties<FastestInTile>& properties) { properties.include(&FastestInTile::sweeps); }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Vec2 corner = floor(at.position) * tile_size + 0.5f;
        Vec2 fastest;
        for (int y = 0; y < tile_size; ++y) {
            for (int x = 0; x < tile_size; ++x) {
                fastest = longer(fastest,
                                 sweeps.at((corner + Vec2f(Vec2i{x, y})) * sweeps.motion_vectors_texture.texel_size()));
            }
        }
        return {fastest, 0, 1};
    }
};

struct FastestNearby : FullScreenShader {
    Texture main_tex;
    int radius = 1;

    static void declare(Properties<FastestNearby>& properties) {
        properties.add("main_tex", &FastestNearby::main_tex, "The fastest sweep of each tile");
        properties.add("radius", &FastestNearby::radius, "In tiles");
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        Vec2 fastest;
        for (int y = -radius; y <= radius; ++y) {
            for (int x = -radius; x <= radius; ++x)
                fastest = longer(fastest, main_tex.fetch(to_int(at.position) + Vec2i{x, y}).xy());
        }
        return {fastest, 0, 1};
    }
};

struct Reconstruct : FullScreenShader {
    Texture main_tex, camera_depth, fastest_nearby;
    int samples = 1;
    Sweeps sweeps;
    CameraInputs camera;

    static void declare(Properties<Reconstruct>& properties) {
        properties.add("main_tex", &Reconstruct::main_tex, "The camera's colour");
        properties.add("camera_depth", &Reconstruct::camera_depth, "Its depth");
        properties.add("fastest_nearby", &Reconstruct::fastest_nearby, "The fastest sweep around each tile");
        properties.add("samples", &Reconstruct::samples, "How many moments are averaged");
        properties.include(&Reconstruct::sweeps);
        properties.include(&Reconstruct::camera);
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Vec2 fastest = fastest_nearby.fetch(to_int(at.position / tile_size)).xy();
        const Vec4 own = main_tex.sample(at);
        return when(
            length(fastest) > 0.5f, [&] { return blurred(at, fastest, own); }, own);
    }

    Vec4 blurred(const Fragment& at, const Vec2& fastest, const Vec4& own) const {
        const auto depth_at = [&](const Vec2& uv) { return camera.eye_depth(uv, camera_depth.sample(uv).x); };
        const Vec2 own_sweep = sweeps.at(at.screen_uv), texel = main_tex.texel_size();
        const Float own_depth = depth_at(at.screen_uv), longest = length(fastest);
        // Neighbours sample at other moments, which trades bands for a fine pattern.
        const Vec2 parity = mod(floor(at.position), 2.0f);
        const Float phase = (mod(parity.x * 2 + parity.y * 3, 4.0f) + 0.5f) / 4;

        Vec4 sum;
        for (int i = 0; i < samples; ++i) {
            const Float moment = (phase + i) * (2.0f / static_cast<float>(samples)) - 1;
            // At this moment the pixel shows its own surface, further along, unless something in front passes over it.
            const Vec2 along_own = at.screen_uv + own_sweep * moment * texel,
                       along_fastest = at.screen_uv + fastest * moment * texel;
            const auto reaches = [&](const Vec2& uv, const Float& distance) {
                return length(sweeps.at(uv)) + 0.5f >= distance;
            };
            const Mask hidden =
                depth_at(along_own) < own_depth * 0.99f && !reaches(along_own, length(own_sweep * moment));
            const Mask passes_over =
                depth_at(along_fastest) < own_depth * 0.99f && reaches(along_fastest, longest * abs(moment));
            sum += select(passes_over || !hidden, main_tex.sample(select(passes_over, along_fastest, along_own)), own);
        }
        return sum / samples;
    }
};

}  // namespace

void MotionBlur::declare(Properties<MotionBlur>& properties) {
    properties.add("shutter", &MotionBlur::shutter, "For how many frames it is open; 0.5 is a shutter of 180 degrees")
        .range(0, 16);
    properties.add("samples", &MotionBlur::samples, "How many moments are averaged").range(1, 256);
    properties.add("max_length", &MotionBlur::max_length, "The longest streak, in pixels").range(0, 512);
}

void MotionBlur::add_passes(FeatureContext& frame) const {
    frame.require_motion_vectors();
    const char *const in_tile = "fastest_in_tile", *const nearby = "fastest_nearby";
    const TargetDesc tiles{.format = Format::rg16f, .size = (frame.view().size + (tile_size - 1)) / tile_size};
    PropertyValues values{{"shutter", shutter}, {"max_length", max_length}};

    CommandBuffer& commands = frame.add_commands(ImageEffect::motion_blur, "Motion blur");
    commands.add(op::GetTemporary{in_tile, tiles});
    commands.add(op::GetTemporary{nearby, tiles});
    commands.add(op::Blit{{}, in_tile, material_of<FastestInTile>("motion_blur.tiles", values)});
    commands.add(op::Blit{
        in_tile, nearby,
        material_of<FastestNearby>("motion_blur.nearby", {{"radius", std::ceil(max_length / 2 / tile_size)}})});
    values["samples"] = samples;
    filter_camera_color(commands, material_of<Reconstruct>("motion_blur", values));
    commands.add(op::ReleaseTemporary{in_tile});
    commands.add(op::ReleaseTemporary{nearby});
}

}  // namespace tessera
