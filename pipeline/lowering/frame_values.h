// Most of what the frame gives to shaders is a plain global. This is the table of the values that are not.
#pragma once

#include <tessera/raster/resources.h>

#include "pipeline/lowering/placement.h"

namespace tessera {

inline constexpr const char *time_global = "time", *depth_texture = "camera_depth_texture",
                            *depth_normals_texture = "camera_depth_normals_texture",
                            *motion_vectors_texture = "motion_vectors_texture", *history_texture = "camera_history";

struct FrameValue {
    /// A property takes the value if this is its `source`.
    std::string_view name;

    /// For a value that differs from object to object.
    Mat4f (*of_placement)(const Placement&) = nullptr;
    /// Which of a draw's own matrices can carry it, so that objects share all their other constants.
    std::optional<uint32_t> own_matrix{};
    /// For a value that follows from a pass's state. It may complete that state.
    Value (*of_state)(RenderState&) = nullptr;
    /// For a texture that no default can stand in for: who makes it and when, for the error if it is missing.
    std::string_view made_by{};
    /// For a texture that is the same in every frame.
    TextureBinding (*table)() = nullptr;
};

/// Null for any other name.
const FrameValue* find_frame_value(std::string_view name);

}  // namespace tessera
