#pragma once

#include <tessera/raster/properties.h>

namespace tessera {

/// Quads that face the camera. They are a pure function of the seed and the time: the system has always been running,
/// and particle i is born at a random moment of the i-th interval of 1 / rate seconds. All is in the object's space.
struct TESSERA_API ParticleSystem {
    float rate = 10;
    float lifetime = 2;
    Vec2f size{0.2f, 0.2f};
    float size_variation = 0;
    Vec3f box{0, 0, 0};
    Vec3f velocity{0, 0, 0}, velocity_variation{0, 0, 0};
    Vec3f gravity{0, 0, 0};
    Vec4f color{1, 1, 1, 1};
    float fade = 0;
    int flipbook_columns = 1, flipbook_rows = 1;
    int seed = 0;

    static void declare(Properties<ParticleSystem>& properties);
    /// About what its mesh takes. Throws if too many would be alive.
    uint64_t mesh_bytes() const;

    /// The living particles in world space, from back to front. Throws if more than a million would live at once.
    MeshData mesh_at(double time, const Mat4f& object_to_world, const Mat4f& camera_to_world) const;
};

}  // namespace tessera
