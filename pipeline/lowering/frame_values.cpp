#include "pipeline/lowering/frame_values.h"

#include <tessera/pipeline/command_buffer.h>

#include "pipeline/shaders/integral_tables.h"

namespace tessera {
namespace {

/// A surface shader writes alpha 1, unless the state has a use for its real alpha. If only coverage has, the target
/// still gets 1.
Value uses_alpha(RenderState& state) {
    const bool blended = state.targets[0].blend.enabled();
    state.alpha_to_one = state.alpha_to_one || (state.alpha_to_coverage && !blended);
    return blended || state.alpha_to_coverage;
}

constexpr std::string_view by_deferred_path = R"(the deferred path draws it in the stage "gbuffer")";

constexpr FrameValue frame_values[] = {
    {.name = "object_to_world", .of_placement = [](const Placement& it) { return it.to_world; }, .own_matrix = 0},
    {.name = "normal_to_world",
     .of_placement = [](const Placement& it) { return it.normal_to_world; },
     .own_matrix = 1},
    {.name = "writes_alpha", .of_state = uses_alpha},
    {.name = "lobe_integrals", .table = lobe_integral_table},
    {.name = "sheen_albedos", .table = sheen_albedo_table},
    {.name = target::camera_depth, .made_by = "it needs a camera"},
    {.name = depth_texture,
     .made_by =
         R"(a camera draws it in the stage "depth_texture" or "gbuffer", or copies it after its opaque objects)"},
    {.name = depth_normals_texture,
     .made_by = R"(the forward path draws it in the stage "depth_normals_texture"; the deferred path has "gbuffer2")"},
    {.name = motion_vectors_texture, .made_by = R"(a camera draws it in the stage "motion_vectors", after the sky)"},
    {.name = "gbuffer0", .made_by = by_deferred_path},
    {.name = "gbuffer1", .made_by = by_deferred_path},
    {.name = "gbuffer2", .made_by = by_deferred_path},
    {.name = "gbuffer3", .made_by = by_deferred_path},
    {.name = "grab_texture", .made_by = "only a pass that asks for a grab has it"},
    {.name = "grab_blur_texture", .made_by = R"(the feature "frosted_glass" makes it at "after_skybox")"},
    {.name = "fur_vectors_texture", .made_by = R"(the feature "fur" makes it at "after_motion_vectors")"},
};

}  // namespace

const FrameValue* find_frame_value(std::string_view name) {
    const FrameValue* found = std::ranges::find(frame_values, name, &FrameValue::name);
    return found != std::end(frame_values) ? found : nullptr;
}

}  // namespace tessera
