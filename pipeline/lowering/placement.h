#pragma once

#include <tessera/core/transform.h>
#include <tessera/raster/command_list.h>

namespace tessera {

/// Where a mesh stands in the world, with what each draw of it needs to know of that.
struct Placement {
    Mat4f to_world{}, normal_to_world{};
    bool mirrors = false;     ///< Then its front face is flipped.
    Handle<Mat4f> in_list{};  ///< The first of the two matrices, if the command list already has them.

    static Placement of(const Mat4f& to_world) { return {to_world, normal_matrix(to_world), is_mirroring(to_world)}; }
};

}  // namespace tessera
