#include <tessera/pipeline/procedural.h>

#include "core/parallel/float_environment.h"
#include "core/parallel/parallel.h"
#include "core/pixels/pixel_codec.h"
#include "pipeline/generators/noise.h"

namespace tessera {

float random_number(int seed, int a, int b) { return noise::random_number(seed, a, b); }

float tiling_noise(Vec2f uv, int cells, int octaves, int seed) { return noise::tiling(uv, cells, octaves, seed); }

Image paint_texture(Vec2i size, const std::function<Vec4f(Vec2f)>& paint) {
    Image image({.format = Format::rgba32f, .width = size.x, .height = size.y});
    parallel_for(size.y, [&](size_t y, int) {
        std::vector<Vec4f> row(size.x);
        for (int x = 0; x < size.x; ++x) row[x] = paint((Vec2f(Vec2i{x, static_cast<int>(y)}) + 0.5f) / Vec2f(size));
        image.write_row(static_cast<int>(y), row);
    });
    return image;
}

void detail::tiling_noise(const void* vec2, int cells, int octaves, int seed, void* result) {
    *static_cast<Float*>(result) = noise::tiling(*static_cast<const Vec2*>(vec2), cells, octaves, seed);
}

Image detail::paint_texture(Vec2i size, const std::function<void(const void*, void*)>& paint) {
    Image image({.format = Format::rgba32f, .width = size.x, .height = size.y});
    const Plane plane = image.plane();
    parallel_for(size.y, [&](size_t y, int) {
        // A row's padding has room for the last 16 texels.
        for (int x = 0; x < size.x; x += lane_count) {
            const Vec2 uv = (to_float(Int2{lane_index() + x, y}) + 0.5f) / Vec2f(size);
            Vec4 color;
            paint(&uv, &color);
            store_block<sizeof(Vec4f)>(plane.at(x, static_cast<int>(y)), 8 * sizeof(Vec4f),
                                       encode(Format::rgba32f, color));
        }
    });
    return image;
}

void add_grid(MeshData& mesh, Vec2i segments, const std::function<SurfaceSample(Vec2f)>& surface) {
    const DefaultFloatEnvironment environment;
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    const auto stride = static_cast<uint32_t>(segments.x + 1);
    // Only for the first grid, since growing by just enough for each of many would take quadratic time.
    if (first == 0 && segments.x > 0 && segments.y > 0) {
        const size_t vertices = size_t{stride} * (segments.y + 1);
        mesh.positions.values.reserve(3 * vertices);
        mesh.normals.values.reserve(3 * vertices);
        mesh.tangents.values.reserve(4 * vertices);
        mesh.uvs.values.reserve(2 * vertices);
        mesh.indices.reserve(6 * vertices);
    }
    for (int row = 0; row <= segments.y; ++row) {
        for (int column = 0; column <= segments.x; ++column) {
            const Vec2f uv = Vec2f(Vec2i{column, row}) / Vec2f(segments);
            const SurfaceSample sample = surface(uv);
            mesh.positions.push_back(sample.position);
            mesh.normals.push_back(sample.normal);
            mesh.tangents.push_back(Vec4f{sample.tangent, 1});
            mesh.uvs.push_back(uv);
            if (row == segments.y || column == segments.x) continue;
            const uint32_t corner = first + static_cast<uint32_t>(row) * stride + static_cast<uint32_t>(column);
            mesh.indices.insert(mesh.indices.end(), {corner, corner + stride, corner + 1, corner + 1, corner + stride,
                                                     corner + stride + 1});
        }
    }
}

}  // namespace tessera
