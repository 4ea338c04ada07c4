// What the quick samplers leave out: offsets in texels, arrays of cubes, and the wraps `border` and `mirror_once`.
#pragma once

#include "raster/sampling/texture_filter.h"

namespace tessera {
inline namespace TESSERA_ISA {

enum class TextureShape : uint8_t { flat, layered, volume, cube };

struct GeneralRequest : SampleRequest {
    Vec3 offset{};  ///< In texels of whichever level is read.
    Int cube = 0;   ///< Of an array of cubes.
    /// The shader's own v is 0 at the bottom, as in OpenGL, so that is the edge which `mirror_once` mirrors about.
    bool counts_rows_upwards = false;
};

/// Samples with any sampler. An integer format's colour holds its bits.
void sample_generally(const BoundImage& image, TextureShape shape, const GeneralRequest& request, Vec4& color);

inline bool is_rare(Wrap wrap) { return wrap == Wrap::border || wrap == Wrap::mirror_once; }

/// Whether the layers can be taken as cubes, six to each.
inline bool holds_cubes(const BoundImage& image) { return image.size.x == image.size.y && image.size.z >= 6; }

TESSERA_INLINE Int nearest_cube(const BoundImage& image, const Float& cube) {
    return round_to_int(clamp(cube, 0.0f, image.size.z / 6 - 1));
}

/// A texel along one axis. Where the border stands in for it, its number is still one inside the image.
struct WrappedTexel {
    Int number;
    Mask is_border;

    /// The texel that a coordinate falls in, under any wrap.
    static WrappedTexel at(const Float& u, const Int& size, Wrap wrap);
};

}  // namespace TESSERA_ISA
}  // namespace tessera
