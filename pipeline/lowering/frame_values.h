// Most of what the frame gives to shaders is a plain global. This is the table of the values that are not.
#pragma once

#include "pipeline/lowering/placement.h"

namespace tessera {

struct FrameValue {
    /// A property takes the value if this is its `source`.
    std::string_view name;

    /// For a value that differs from object to object.
    Mat4f (*of_placement)(const Placement&) = nullptr;
    /// Which of a draw's own matrices can carry it, so that objects share all their other constants.
    std::optional<uint32_t> own_matrix{};
    /// For a value that follows from a pass's state. It may complete that state.
    Value (*of_state)(RenderState&) = nullptr;
};

/// Null for any other name.
const FrameValue* find_frame_value(std::string_view name);

}  // namespace tessera
