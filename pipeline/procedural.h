// Tools for generating meshes and textures. All give the same bits on every machine.
#pragma once

#include <functional>

#include <tessera/core/wide.h>
#include <tessera/raster/resources.h>

namespace tessera {

/// A number in 0..1 that looks random, and depends on nothing but its arguments.
TESSERA_API float random_number(int seed, int a, int b = 0);

/// Smooth noise in about 0..1 that repeats with every whole step of `uv`. It has `cells` bumps across, and each
/// further octave has twice as many at half the height.
TESSERA_API float tiling_noise(Vec2f uv, int cells, int octaves, int seed);

/// An rgba32f image with the colour of `paint(uv)` at each texel's centre. It is called on several threads.
TESSERA_API Image paint_texture(Vec2i size, const std::function<Vec4f(Vec2f uv)>& paint);

namespace detail {
TESSERA_API void tiling_noise(const void* vec2, int cells, int octaves, int seed, void* result);
TESSERA_API Image paint_texture(Vec2i size, const std::function<void(const void* vec2, void* vec4)>& paint);
}  // namespace detail

inline namespace TESSERA_ISA {

/// `tiling_noise` at 16 points, with the same bits.
inline Float wide_tiling_noise(const Vec2& uv, int cells, int octaves, int seed) {
    Float result;
    detail::tiling_noise(&uv, cells, octaves, seed, &result);
    return result;
}

/// As `paint_texture`, but several times quicker: `paint` takes a Vec2 and returns a Vec4, as a shader would. Some
/// lanes may lie past the right edge.
template <class Paint>
Image wide_paint_texture(Vec2i size, Paint paint) {
    return detail::paint_texture(
        size, [&](const void* uv, void* color) { *static_cast<Vec4*>(color) = paint(*static_cast<const Vec2*>(uv)); });
}

}  // namespace TESSERA_ISA

/// A texel of a normal map, from how steeply the surface rises along u and along v.
template <class Number>
Vector<Number, 3> normal_map_texel(const Vector<Number, 2>& slope) {
    return normalize(Vector<Number, 3>{-slope.x, slope.y, 1}) * 0.5f + 0.5f;
}

struct SurfaceSample {
    Vec3f position, normal, tangent;
};

/// Appends a grid of quads, with uvs from 0 to 1. Seen from its front, u runs right and v down.
TESSERA_API void add_grid(MeshData& mesh, Vec2i segments, const std::function<SurfaceSample(Vec2f uv)>& surface);

}  // namespace tessera
