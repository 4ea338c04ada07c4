// Meshes for a scene in Unity's conventions.
#pragma once

#include <tessera/raster/resources.h>

namespace tessera::unity {

/// Negates one axis, and keeps the front of each triangle outside.
MeshData mirrored(MeshData mesh, int axis);

/// One of Tessera's generated meshes, left-handed. Where Unity has one of that name, it gets its size and uvs.
MeshData as_in_unity(MeshData mesh, std::string_view name);

/// Two units high and one across. The sphere is Tessera's, with an odd number of rows.
MeshData capsule_from(MeshData sphere);

/// For uvs that were written with (0, 0) at the bottom left.
void turn_uvs_over(MeshData& mesh);

}  // namespace tessera::unity
