// Preparing the sky to light surfaces. It is drawn into a cube, from which two kinds of shader get what they need:
//
//     environment_sky -+-> environment_sources -> environment_lobes    for EnvironmentLight
//                      +-> environment_map, environment_harmonics      as in Unity, for ShaderLab and GLSL
#include "pipeline/frame/environment.h"

#include <algorithm>
#include <numbers>

#include <tessera/core/host_math.h>
#include <tessera/pipeline/light_data.h>

#include "pipeline/frame/feature_use.h"
#include "pipeline/frame/frame_context.h"
#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

constexpr const char *sky_cube = "environment_sky", *source_list = "environment_sources",
                     *lobe_cube = "environment_lobes", *tap_list = "environment_taps", *probe_cube = "environment_map",
                     *harmonic_list = "environment_harmonics";
constexpr int filtered_levels = roughest_environment_level + 1;
constexpr double golden_angle = 137.50776405003785;

/// The pose of a camera that sees a cube's face as it is stored. A face is seen from outside, so this mirrors.
Mat4f pose_towards(int face) {
    constexpr Vec3f outwards[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const Vec3f up = face / 2 == 1 ? Vec3f{0, 0, -outwards[face].y} : Vec3f{0, 1, 0};
    return {{{cross(up, outwards[face]), 0}, {up, 0}, {-outwards[face], 0}, {0, 0, 0, 1}}};
}

/// A sun of one texel keeps its energy, however the sky is turned, only if each texel is read several times. So its
/// textures are read one level coarser, and with many taps where a panorama's texels crowd around the poles.
std::shared_ptr<const Material> oversampling(Material sky) {
    for (auto& property : sky.properties) {
        auto* texture = std::get_if<TextureBinding>(&property.second);
        if (texture == nullptr || texture->sampler.mip == MipFilter::none) continue;
        texture->sampler.minify = Filter::linear;
        texture->sampler.anisotropy = max_anisotropy;
        texture->sampler.level_bias = std::min(texture->sampler.level_bias + 1, max_level_bias);
    }
    return std::make_shared<const Material>(std::move(sky));
}

/// Directions from GGX, for a viewer who looks along the normal, on a golden spiral. Each reads the mip level whose
/// texels are as large as the gaps between them (Krivanek and Colbert, "Real-time Shading with Filtered Importance
/// Sampling", 2008).
std::shared_ptr<Buffer> taps_of_lobe(double alpha, int count, int cube_size) {
    if (alpha == 0) return std::make_shared<Buffer>(std::vector<Vec4f>{{0, 0, 1, 0}});
    constexpr double coarsest_side = 8;
    const double alpha2 = alpha * alpha, texel_area = 4 * std::numbers::pi / 6 / cube_size / cube_size;
    std::vector<Vec4f> taps;
    for (int i = 0; i < count; ++i) {
        const double share = (i + 0.5) / count, n_h2 = (1 - share) / (1 + (alpha2 - 1) * share), n_l = 2 * n_h2 - 1;
        if (n_l <= 0) break;
        const double spread = 1 + (alpha2 - 1) * n_h2, area = 4 * std::numbers::pi * spread * spread / alpha2 / count;
        const double level = std::round(0.5 * host::log2(area / texel_area) + 0.5), ring = std::sqrt(1 - n_l * n_l);
        const auto [sine, cosine] = host::sin_cos_degrees(golden_angle * i);
        taps.emplace_back(Vector<double, 4>{cosine * ring, sine * ring, n_l,
                                            std::clamp(level, 0.0, host::log2(cube_size / coarsest_side))});
    }
    return std::make_shared<Buffer>(taps);
}

/// LobeTaps on a golden spiral. They crowd towards the rim, where each covers the most sky. With more `overlap` they
/// blur more, and so show no copies of a photograph's details.
std::shared_ptr<Buffer> taps_of_surfaces(int count, double overlap) {
    const auto depth_at = [&](double step) { return 1 - host::pow(1 - step / count, 1.25); };
    std::vector<Vec4f> taps;
    for (int i = 0; i < count; ++i) {
        const auto [sine, cosine] = host::sin_cos_degrees(golden_angle * i);
        taps.emplace_back(
            Vector<double, 4>{cosine, sine, depth_at(i + 0.5), overlap * (depth_at(i + 1) - depth_at(i))});
    }
    return std::make_shared<Buffer>(taps);
}

class Preparation {
public:
    explicit Preparation(const FrameContext& frame)
        : frame_(frame), resources_(frame.resources), is_smooth_(is_smooth(*frame.scene.environment)) {}

    /// Returns the globals. They own their images and buffers, and so outlive the frame.
    PropertyValues run(bool with_lobes, bool with_probe) {
        frame_.lowering.run(op::BeginSample{"environment"});
        draw_sky();
        if (with_lobes) make_lobes();
        if (with_probe) make_probe();
        resources_.bound.bind({});
        for (const auto& global : globals_) {
            if (resources_.names.is_target(global.first)) resources_.names.remove_target(global.first);
        }
        frame_.lowering.run(op::EndSample{});
        return std::move(globals_);
    }

private:
    static bool is_smooth(const Material& sky) {
        return sky.shader && (sky.shader->name == "gradient_sky" || sky.shader->name == "procedural_sky");
    }

    int size() const { return is_smooth_ ? 128 : 256; }

    // Floats, since a sun may be brighter than a half can hold.
    void create_temporary(const char* name, int side, bool mipmaps) {
        resources_.create(name,
                          {.format = Format::rgba32f, .size = Vec2i(side), .kind = ImageKind::cube, .mipmaps = mipmaps},
                          Lifetime::temporary);
        resources_.contents.promise_to_fill(name);
    }

    void create_lasting(const char* name, std::optional<int> levels, const Sampler& sampler) {
        ImageDesc desc{Format::rgba32f, size(), size(), ImageKind::cube, 6};
        desc.levels = levels.value_or(desc.full_mip_count());
        frame_.budget.charge(desc.bytes());
        const TextureBinding cube{std::make_shared<Image>(desc), sampler};
        resources_.names.check_is_free(name);
        resources_.names.add_target(name, {cube, Lifetime::frame});
        globals_[name] = cube;
    }

    void fill(const char* cube, int level, const std::shared_ptr<const Shader>& shader, PropertyValues values) {
        const auto material = make_material(shader, std::move(values));
        for (int face = 0; face < 6; ++face) {
            resources_.bound.bind({{{cube, {level, face}}}});
            frame_.lowering.draw_full_screen(material, {}, {{"face", face}});
        }
    }

    void compute(const char* name, const std::shared_ptr<const Shader>& kernel, size_t bytes) {
        const auto zeros = std::make_shared<Buffer>(bytes);
        resources_.buffers.name(zeros, name);
        frame_.lowering.run(op::DispatchCompute{make_material(kernel, {{"cube", sky_cube}, {"result", zeros}})});
        globals_[name] = resources_.buffers.to_read(zeros);
    }

    void draw_sky() {
        const char* const drawn = "environment_drawn";
        const auto sky = oversampling(*frame_.scene.environment);
        create_temporary(drawn, is_smooth_ ? size() : 2 * size(), false);
        for (int face = 0; face < 6; ++face) {
            frame_.lowering.run(op::SetViewProjection{transpose(pose_towards(face)), perspective(90, 1, 1, 2)});
            resources_.bound.bind({{{drawn, {0, face}}}});
            frame_.lowering.draw_full_screen(sky);
        }
        create_lasting(sky_cube, {}, Sampler::bilinear(Wrap::clamp));
        fill(sky_cube, 0, shaders_.copy, {{"cube", drawn}});
        resources_.release(drawn);
        frame_.lowering.run(op::GenerateMips{sky_cube});
    }

    void filter(const char* source, const char* result, std::span<const float, filtered_levels> alphas) {
        constexpr int tap_counts[filtered_levels] = {1, 12, 32, 96, 384};
        create_lasting(result, filtered_levels, Sampler::trilinear(Wrap::clamp));
        for (int level = 0; level < filtered_levels; ++level) {
            const auto taps = taps_of_lobe(alphas[level], tap_counts[level] * (is_smooth_ ? 1 : 2), size());
            fill(result, level, shaders_.filter, {{"cube", source}, {"taps", taps}});
        }
    }

    void make_lobes() {
        const char* const rest = "environment_rest";
        compute(source_list, shaders_.sources, environment_source_count * sizeof(EnvironmentSource));
        create_temporary(rest, size(), true);
        fill(rest, 0, shaders_.rest, {{"cube", sky_cube}, {source_list, globals_.at(source_list)}});
        frame_.lowering.run(op::GenerateMips{rest});
        filter(rest, lobe_cube, environment_alphas);
        resources_.release(rest);
        globals_[tap_list] = is_smooth_ ? taps_of_surfaces(8, 1) : taps_of_surfaces(16, 2);
    }

    void make_probe() {
        constexpr float of_even_roughnesses[] = {0, 1 / 16.0f, 4 / 16.0f, 9 / 16.0f, 1};
        filter(sky_cube, probe_cube, of_even_roughnesses);
        compute(harmonic_list, shaders_.harmonics, harmonic_count * sizeof(Vec4f));
    }

    const FrameContext& frame_;
    FrameResources& resources_;
    const EnvironmentShaders& shaders_ = environment_shaders();
    bool is_smooth_;
    PropertyValues globals_;
};

NameUse use_by_surfaces(const FrameContext& frame) {
    const Scene& scene = frame.scene;
    NameUse use;
    const Material* last = nullptr;
    for (const Object& object : scene.objects) {
        for (const std::shared_ptr<const Material>& material : object.all_materials()) {
            if (material.get() != last) use.add(last = material.get());
        }
    }
    use.read.merge(use_by_features(scene, frame.world, frame.time, frame.fps).read);
    return use;
}

}  // namespace

void provide_environment(const FrameContext& frame) {
    if (!frame.scene.environment) return;
    const NameUse use = use_by_surfaces(frame);
    const auto reads = [&](const auto... names) { return (use.read.contains(names) || ...); };
    const bool with_lobes = reads(sky_cube, source_list, lobe_cube, tap_list),
               with_probe = reads(probe_cube, harmonic_list);
    if (!with_lobes && !with_probe) return;

    std::shared_ptr<const PreparedEnvironment>& last = frame.environment.last;
    const std::optional<SkyIdentity> identity =
        identity_of_sky(*frame.scene.environment, frame.resources, frame.time, frame.fps, frame.environment.digests);
    PropertyValues globals;
    if (last && identity == last->identity && last->globals.contains(lobe_cube) == with_lobes &&
        last->globals.contains(probe_cube) == with_probe) {
        globals = last->globals;
    } else {
        globals = Preparation(frame).run(with_lobes, with_probe);
        last =
            identity ? std::make_shared<const PreparedEnvironment>(PreparedEnvironment{*identity, globals}) : nullptr;
    }
    for (const auto& [name, value] : globals) frame.resources.set_global(name, value);
}

}  // namespace tessera
