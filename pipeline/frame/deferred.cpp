#include "pipeline/frame/deferred.h"

#include <tessera/core/host_math.h>
#include <tessera/pipeline/procedural.h>
#include <tessera/pipeline/standard_shaders.h>

#include "pipeline/lowering/frame_values.h"
#include "pipeline/shaders/stage_shaders.h"
#include "pipeline/unity/unity_draws.h"

namespace tessera {
namespace {

const char* const light_target = "gbuffer3";

constexpr uint8_t in_gbuffer = 128, in_front_of_volume = 64;
constexpr Stencil only_gbuffer{.ref = in_gbuffer, .read_mask = in_gbuffer, .compare = Compare::equal};

/// Its flat faces lie outside the unit sphere.
std::shared_ptr<const Mesh> make_sphere() {
    constexpr int segments = 16;
    const double half_step = host::cos_degrees(180.0 / segments), radius = 1.001 / (half_step * half_step);
    MeshData mesh;
    add_grid(mesh, {segments, segments / 2}, [&](Vec2f uv) {
        const double around = uv.x * 360.0, down = uv.y * 180.0, ring = host::sin_degrees(down);
        return SurfaceSample{Vector<double, 3>{ring * host::sin_degrees(around), host::cos_degrees(down),
                                               ring * host::cos_degrees(around)} *
                                 radius,
                             {},
                             {}};
    });
    return std::make_shared<const Mesh>(MeshData{.positions = mesh.positions, .indices = mesh.indices});
}

/// A little larger than the one from the origin to the square of -1..1 at z = -1.
std::shared_ptr<const Mesh> make_pyramid() {
    constexpr float s = 1.02f, z = -1.005f;
    return std::make_shared<const Mesh>(
        MeshData{.positions = std::vector<Vec3f>{{0, 0, 0.005f}, {-s, -s, z}, {s, -s, z}, {s, s, z}, {-s, s, z}},
                 .indices = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1, 1, 3, 2, 1, 4, 3}});
}

std::shared_ptr<const Material> with_state(Material material, const RenderState& state) {
    material.state = [state](RenderState& own) { own = state; };
    return std::make_shared<const Material>(std::move(material));
}

RenderState screen_state(Cull cull, Compare depth_test, const Stencil& stencil, const Blend& blend = {}) {
    RenderState state{.cull = cull,
                      .depth_test = depth_test,
                      .depth_write = false,
                      .stencil_front = stencil,
                      .stencil_back = stencil};
    state.set_blend(blend);
    return state;
}

/// A G-buffer cannot hold what blends, stand in for a second forward pass, or keep a material's own use of depth and
/// stencil.
bool suits_gbuffer(const Material& material) {
    if (material.effective_queue() > queue::last_opaque || !material.shader->has_pass(tag::gbuffer)) return false;
    if (!unity::is_unity(&material) && std::ranges::count(material.shader->passes, tag::forward, &ShaderPass::tag) > 1)
        return false;
    RenderState state;
    if (material.state) material.state(state);
    return state == RenderState{.cull = state.cull, .front_face = state.front_face};
}

/// Whether it is one pass that leaves the volume's shape and depth alone, as a `light_shader<Response>` is.
bool draws_volume_as_given(const Shader& shader) {
    if (shader.passes.size() != 1 || shader.passes[0].unity) return false;
    const Program& program = *shader.passes[0].program;
    return program.vertex_path != nullptr &&
           std::ranges::count(program.properties, "volume_to_clip", &PropertyInfo::source) > 0;
}

}  // namespace

DeferredStages::DeferredStages(const FrameContext& frame, const CameraView& view)
    : frame_(frame),
      settings_(frame.scene.pipeline),
      view_projection_(view.projection * view.view),
      drawn_view_projection_(frame.resources.as_drawn(view.projection) * view.view),
      sphere_(make_sphere()),
      pyramid_(make_pyramid()) {}

void DeferredStages::begin_gbuffer() {
    FrameResources& resources = frame_.resources;
    const Format colors = ldr_format(settings_);
    resources.create("gbuffer0", data_target(colors), Lifetime::camera);
    resources.create("gbuffer1", data_target(colors), Lifetime::camera);
    resources.create("gbuffer2", data_target(Format::rgb10a2), Lifetime::camera);
    if (settings_.hdr) {
        resources.alias(light_target, target::camera);
    } else {
        resources.create(light_target, data_target(Format::rgb10a2), Lifetime::camera);
        resources.bound.bind({{light_target}});
        frame_.lowering.run(op::Clear{Vec4f{1, 1, 1, 0}});
    }
    resources.alias(depth_texture, target::camera_depth);
    resources.bound.bind({{"gbuffer0", "gbuffer1", "gbuffer2", light_target}, target::camera_depth});
}

std::vector<const PlacedObject*> DeferredStages::fill_gbuffer() {
    const auto mark = [](RenderState& state) {
        state.stencil_front =
            state.stencil_back = {.ref = in_gbuffer, .write_mask = in_gbuffer, .pass = StencilOp::replace};
    };
    std::map<const Material*, bool> suits;
    std::vector<const PlacedObject*> taken, left;
    for (const PlacedObject* placed : frame_.lowering.objects.visible) {
        const auto [known, is_new] = suits.try_emplace(placed->material);
        if (is_new) known->second = suits_gbuffer(*known->first);
        // A further material is drawn over the finished surface.
        (known->second && !placed->repeats_submesh() ? taken : left).push_back(placed);
    }
    frame_.lowering.draw_each(taken, {.tag = tag::gbuffer}, mark);
    return left;
}

void DeferredStages::begin_lighting() {
    // Lights gather in this target, but whoever asks for it by name wants to see the G-buffer.
    frame_.resources.output.keep_as_it_stands(light_target);
    frame_.resources.bound.bind({{light_target}, target::camera_depth});
}

/// None for a light that must cover the screen.
std::optional<DeferredStages::Volume> DeferredStages::volume_of(const Light& light, const LightData& placed) const {
    if (!settings_.light_volumes || light.type == LightType::directional) return std::nullopt;
    constexpr float widest_pyramid = 120;  // Past this angle a sphere is smaller.
    const bool pointed = light.type == LightType::spot && light.angle <= widest_pyramid;
    const float side = pointed ? light.range / placed.cookie_scale : light.range;
    const Mat4f scale = Transform{.scale = {side, side, light.range}}.matrix();
    const Mat4f to_clip = view_projection_ * pose_of(placed) * scale;
    Volume volume{pointed ? pyramid_ : sphere_, drawn_view_projection_ * pose_of(placed) * scale,
                  pose_of(placed) * scale};
    for (int corner = 0; corner < 8; ++corner) {
        const Vec4f clip = to_clip * Vec4f{volume.mesh->bounds().corner(corner), 1};
        if (!(clip.z < clip.w)) return std::nullopt;  // The far plane would cut holes in its back.
    }
    return volume;
}

// A volume takes two draws. Its front marks the pixels that lie before it. Its back lights those that lie before the
// back and are not marked, and wipes the marks. Where the near plane cuts the front away, nothing lies before it.
void DeferredStages::draw_lights() {
    const Material light_material =
        settings_.light_shader ? *settings_.light_shader : Material{deferred_light_shader()};
    const Blend gather = settings_.hdr ? Blend::additive() : Blend::multiply();
    const auto everywhere = with_state(light_material, screen_state(Cull::none, Compare::always, only_gbuffer, gather));
    const auto front = with_state(
        {light_volume_shader()},
        screen_state(Cull::back, Compare::less_equal,
                     {.ref = in_front_of_volume, .write_mask = in_front_of_volume, .depth_fail = StencilOp::replace}));
    const auto back = with_state(light_material, screen_state(Cull::front, Compare::greater_equal,
                                                              {.ref = in_gbuffer,
                                                               .read_mask = in_gbuffer | in_front_of_volume,
                                                               .write_mask = in_front_of_volume,
                                                               .compare = Compare::equal,
                                                               .fail = StencilOp::zero},
                                                              gather));

    // A ShaderLab shader's first pass draws the lights. It blends by itself, with the factors in Unity's numbers.
    const PassChoice pass = unity::is_unity(&light_material) ? PassChoice(0) : PassChoice();
    PropertyValues values;
    if (unity::is_unity(&light_material))
        values = {{"_SrcBlend", settings_.hdr ? 1 : 2}, {"_DstBlend", settings_.hdr ? 1 : 0}};
    const bool backs_match_fronts = light_material.shader && draws_volume_as_given(*light_material.shader);

    for (size_t index = 0; index < frame_.lights.lights.size(); ++index) {
        const Light& light = frame_.lights.lights[index];
        const LightData& placed = frame_.lights.data[index];
        if (light.type != LightType::directional && !may_be_seen(reach_of(light), view_projection_ * pose_of(placed)))
            continue;
        const std::optional<Volume> volume = volume_of(light, placed);
        values["light_index"] = index;
        values["volume_to_clip"] = volume ? volume->to_clip : Mat4f();
        if (!volume) {
            frame_.lowering.draw_full_screen(everywhere, pass, values);
            continue;
        }
        if (backs_match_fronts) {
            frame_.lowering.begin_volume(volume->mesh, front, values);
        } else {
            frame_.lowering.run(op::DrawMesh{.mesh = volume->mesh, .material = front, .properties = values});
        }
        frame_.lowering.run(op::DrawMesh{
            .mesh = volume->mesh, .material = back, .transform = volume->to_world, .pass = pass, .properties = values});
    }
}

void DeferredStages::draw_final_pass() {
    // Without HDR, a ShaderLab light shader's second pass decodes the light, as in a blit.
    const bool decodes_itself = !settings_.hdr && unity::is_unity(settings_.light_shader.get());
    if (decodes_itself) {
        frame_.lowering.draw_full_screen(
            settings_.light_shader, 1,
            {{"_LightBuffer", light_target}, {"_StencilNonBackground", in_gbuffer}, {"view_projection", Mat4f()}});
    }
    const bool is_decoded = settings_.hdr || decodes_itself;
    if (is_decoded && frame_.scene.fog.mode == FogMode::none) return;
    const Blend fog_over{Blend::over().color, {BlendFactor::zero, BlendFactor::one}};
    Material material{deferred_final_shader(), {{"camera_hdr", is_decoded}}};
    if (!is_decoded) material.properties["encoded_light"] = light_target;
    frame_.lowering.draw_full_screen(
        with_state(material, screen_state(Cull::none, Compare::always, only_gbuffer, is_decoded ? fog_over : Blend{})));
}

}  // namespace tessera
