// The meshes and textures that Unity's engine gives to shaders by itself.
#pragma once

#include <tessera/pipeline/feature.h>

namespace tessera::unity {

/// From (0, 0) to (1, 1), for `blit_projection`.
std::shared_ptr<const Mesh> blit_quad();
Mat4f blit_projection();
/// The same, and its normals are the camera's rays through its corners, with +z ahead.
std::shared_ptr<const Mesh> quad_with_rays(const CameraView& camera);
/// Covers clip space as it is, for a vertex stage that uses no matrix.
std::shared_ptr<const Mesh> clip_space_triangle();

/// Its positions and uvs are both the direction.
std::shared_ptr<const Mesh> sky_sphere();
/// For a skybox of six passes: front, back, left, right, up and down.
std::shared_ptr<const Mesh> sky_face(size_t face);

/// One texel.
TextureBinding plain_texture(PropertyType type, Vec4f color);
/// A light's falloff, by its squared distance over its squared range.
TextureBinding falloff_texture();
TextureBinding spot_cookie();

}  // namespace tessera::unity
