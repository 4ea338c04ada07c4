#include "effects/fur/fur.h"

#include <algorithm>

#include <tessera/core/host_math.h>
#include <tessera/core/intrinsics.h>
#include <tessera/pipeline/procedural.h>

namespace tessera {
namespace {

/// A flow map in which the hair is combed one way, with waves and tufts.
struct CombedFlow {
    int size = 256, cells = 8, seed = 0;
    float angle = 0, lean = 50, swirl = 40, tufts = 0.4f;

    static void declare(Properties<CombedFlow>& properties) {
        properties.add("size", &CombedFlow::size, "Its width and height").range(1, 4096);
        properties.add("angle", &CombedFlow::angle, "Which way it is combed: 0 is along v, and 90 along u");
        properties.add("lean", &CombedFlow::lean, "From the normal: at 90 degrees the hair lies flat").range(0, 90);
        properties.add("swirl", &CombedFlow::swirl, "How far waves turn it, in degrees").range(0, 360);
        properties.add("tufts", &CombedFlow::tufts, "How much its length varies").range(0, 1);
        properties.add("cells", &CombedFlow::cells, "How many waves it has across").range(1, 1024);
        properties.add("seed", &CombedFlow::seed, "Picks other waves");
    }

    uint64_t least_bytes() const { return uint64_t{4} * size * size; }

    Image generate() const {
        const double leaning = host::sin_degrees(lean);
        return wide_paint_texture(Vec2i(size), [&](const Vec2& uv) {
            using Lanes = std::array<float, lane_count>;
            const auto turns = std::bit_cast<Lanes>(angle + swirl * (wide_tiling_noise(uv, cells, 2, seed) * 2 - 1));
            std::array<double, lane_count> degrees;
            std::ranges::copy(turns, degrees.begin());
            const auto directions = host::sin_cos_degrees(degrees);
            std::array<Lanes, 2> flow;
            for (int lane = 0; lane < lane_count; ++lane) {
                const auto [sine, cosine] = directions[lane];
                flow[0][lane] = static_cast<float>(sine * leaning);
                flow[1][lane] = static_cast<float>(-cosine * leaning);
            }
            const Float tuft = wide_tiling_noise(uv, cells * 3, 1, seed + 1);
            return Vec4{std::bit_cast<Vec2>(flow) * 0.5f + 0.5f, 1 - tufts * smoothstep(0.2f, 0.8f, tuft), 1};
        });
    }
};

}  // namespace

void add_fur(Registry& registry) {
    registry.add(fur_shader());
    add_fur_feature(registry);
    registry.add_texture<CombedFlow>("combed_flow", "A flow map for fur, combed one way, with waves and tufts");
}

}  // namespace tessera
