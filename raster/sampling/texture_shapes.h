// The four shapes of texture. Each says how a change of coordinates measures in texels, and filters one mip level.
#pragma once

#include "raster/sampling/cube_map.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// A flat texture or, if `Layered`, an array of them.
template <class TexelKind, bool Layered>
struct FlatShape {
    using Texels = TexelKind;
    static constexpr int dimensions = 2;
    static constexpr bool has_third_coordinate = Layered;
    static constexpr bool has_uv = true;

    TESSERA_INLINE static Vec2 in_texels(const BoundImage& image, const Vec3& /*at*/, const Vec3& change) {
        return change.xy() * Vec2f(image.size.xy());
    }
    /// Anisotropic taps stay within their layer.
    TESSERA_INLINE static Vec3 moved(const Vec3& at, const Vec3& step) { return {at.xy() + step.xy(), at.z}; }

    TESSERA_INLINE static Int layer_at(const BoundImage& image, const Vec3& at) {
        return Layered ? round_to_int(clamp(at.z, 0.0f, image.size.z - 1)) : Int(image.first_layer);
    }

    TESSERA_INLINE static Vec4 filter(const BoundImage& image, const Texels& texels, Filter filter,
                                      const LevelLayout& level, const Vec3& at) {
        Int start = level.offset;
        if (Layered || image.first_layer != 0) start += layer_at(image, at) * level.layer_stride;
        return filter_layer(texels, image.sampler, filter, level, start, at.x, at.y);
    }
};

struct VolumeShape {
    using Texels = DecodedTexels;
    static constexpr int dimensions = 3;
    static constexpr bool has_third_coordinate = true;
    static constexpr bool has_uv = false;

    TESSERA_INLINE static Vec3 in_texels(const BoundImage& image, const Vec3& /*at*/, const Vec3& change) {
        return change * Vec3f(image.size);
    }
    TESSERA_INLINE static Vec3 moved(const Vec3& at, const Vec3& step) { return at + step; }

    static Vec4 filter(const BoundImage& image, const Texels& texels, Filter filter, const LevelLayout& level,
                       const Vec3& at) {
        const auto slice = [&](const Int& z) __attribute__((noinline)) {
            return filter_layer(texels, image.sampler, filter, level, level.offset + z * level.layer_stride, at.x,
                                at.y);
        };
        if (filter == Filter::point) return slice(nearest_texel(at.z, level.layers, image.sampler.wrap[2]));
        const Taps slices =
            Taps::folded(at.z, level.layers, image.sampler.wrap[2]).wrapped(level.layers, image.sampler.wrap[2]);
        return blend_taps(slice(slices.first), slice(slices.second), slices.weight);
    }
};

struct CubeShape {
    using Texels = DecodedTexels;
    static constexpr int dimensions = 2;
    static constexpr bool has_third_coordinate = true;
    static constexpr bool has_uv = false;

    /// The quotient rule, on each lane's own face.
    TESSERA_INLINE static Vec2 in_texels(const BoundImage& image, const Vec3& at, const Vec3& change) {
        const CubeFace face(at);
        const Vec3 point = face.to_face(at), motion = face.to_face(change);
        return (motion.xy() - point.xy() * (motion.z / point.z)) * (0.5f * static_cast<float>(image.size.x) / point.z);
    }
    TESSERA_INLINE static Vec3 moved(const Vec3& at, const Vec3& step) { return at + step; }

    static Vec4 filter(const BoundImage& /*image*/, const Texels& texels, Filter filter, const LevelLayout& level,
                       const Vec3& at) {
        return filter_cube(texels, filter, level, at);
    }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
