#include "pipeline/lowering/frame_values.h"

namespace tessera {
namespace {

/// A surface shader writes alpha 1, unless the state has a use for its real alpha. If only coverage has, the target
/// still gets 1.
Value uses_alpha(RenderState& state) {
    const bool blended = state.targets[0].blend.enabled();
    state.alpha_to_one = state.alpha_to_one || (state.alpha_to_coverage && !blended);
    return blended || state.alpha_to_coverage;
}

constexpr FrameValue frame_values[] = {
    {.name = "object_to_world", .of_placement = [](const Placement& it) { return it.to_world; }, .own_matrix = 0},
    {.name = "normal_to_world",
     .of_placement = [](const Placement& it) { return it.normal_to_world; },
     .own_matrix = 1},
    {.name = "writes_alpha", .of_state = uses_alpha},
};

}  // namespace

const FrameValue* find_frame_value(std::string_view name) {
    const FrameValue* found = std::ranges::find(frame_values, name, &FrameValue::name);
    return found != std::end(frame_values) ? found : nullptr;
}

}  // namespace tessera
