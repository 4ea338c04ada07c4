#include <cmath>

#include <tessera/pipeline/procedural.h>

#include "core/float_environment.h"
#include "core/parallel.h"

namespace tessera {
namespace {

/// Rounds of multiplying by an odd constant and folding the high bits down, as in MurmurHash3's finaliser.
uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
}

inline uint32_t hash(int seed, int a) {
    constexpr uint32_t golden = 0x9e3779b9U;
    return scramble(scramble(static_cast<uint32_t>(seed) + golden) + static_cast<uint32_t>(a));
}

inline uint32_t hash(int seed, int a, int b) { return scramble(hash(seed, a) + static_cast<uint32_t>(b)); }

/// Gradient noise (Perlin, 2002), in about -0.7..0.7.
float one_octave(Vec2f uv, int cells, int seed) {
    const Vec2f place = Vec2f{uv.x - std::floor(uv.x), uv.y - std::floor(uv.y)} * static_cast<float>(cells);
    const Vec2i cell = place;
    const Vec2f within = place - Vec2f(cell);
    const auto wrapped = [&](int index) { return index < cells ? index : index % cells; };
    const auto from_corner = [&](int right, int down) {
        const uint32_t bits = hash(seed, wrapped(cell.x + right), wrapped(cell.y + down));
        const Vec2f gradient = Vec2f(Vector<uint32_t, 2>{bits & 0xffff, bits >> 16}) * 0x1p-15f - 1.0f;
        return dot(gradient, within - Vec2f(Vec2i{right, down}));
    };
    const Vec2f ease = within * within * within * (within * (within * 6.0f - 15.0f) + 10.0f);
    return mix(mix(from_corner(0, 0), from_corner(1, 0), ease.x), mix(from_corner(0, 1), from_corner(1, 1), ease.x),
               ease.y);
}

}  // namespace

float random_number(int seed, int a, int b) { return static_cast<float>(hash(seed, a, b) >> 8) * 0x1p-24f; }

[[gnu::flatten]] float tiling_noise(Vec2f uv, int cells, int octaves, int seed) {
    float sum = 0, height = 0.75f;
    for (int octave = 0; octave < octaves; ++octave, height /= 2) {
        sum += one_octave(uv, cells << octave, static_cast<int>(hash(seed, octave, 0))) * height;
    }
    return sum + 0.5f;
}

Image paint_texture(Vec2i size, const std::function<Vec4f(Vec2f)>& paint) {
    Image image({.format = Format::rgba32f, .width = size.x, .height = size.y});
    parallel_for(size.y, [&](size_t y, int) {
        std::vector<Vec4f> row(size.x);
        for (int x = 0; x < size.x; ++x) row[x] = paint((Vec2f(Vec2i{x, static_cast<int>(y)}) + 0.5f) / Vec2f(size));
        image.write_row(static_cast<int>(y), row);
    });
    return image;
}

void add_grid(MeshData& mesh, Vec2i segments, const std::function<SurfaceSample(Vec2f)>& surface) {
    const DefaultFloatEnvironment environment;
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    const auto stride = static_cast<uint32_t>(segments.x + 1);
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
