#pragma once

namespace tessera {

/// The global that `camera_position` comes from. Unlike `camera_to_world` it stays the camera's in a shadow map, so a
/// shader that chooses its detail by the distance from there casts the shadow of the very surface that is seen.
inline constexpr const char* viewer_to_world = "viewer_to_world";

}  // namespace tessera
