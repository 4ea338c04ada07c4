#include <cmath>

#include "support/support.h"

namespace tessera::test {
namespace {

/// A unit sphere that fills the image, seen along -z, under a sky that is lighter towards one side and the top.
const char* const sphere_under_sky = R"({
    "size": [33, 33], "pipeline": {"hdr": true}, "camera": {"position": [0, 0, 5], "orthographic_size": 1},
    "environment": {"type": "procedural", "sun_size": 0},
    "lights": [{"type": "directional", "direction": [-3, -1, 1]}],
    "objects": [{"mesh": {"generate": {"type": "sphere", "segments": 256}}, "scale": 2,
                 "material": {"shader": "pbr", "properties": {"roughness": 0}}}]})";

Vec3d sphere_normal(int x, int y) {
    const Vec2d across{(x - 16) * 2 / 33.0, (16 - y) * 2 / 33.0};
    return {across, std::sqrt(1 - dot(across, across))};
}

Pixels hdr_of(const std::vector<std::string>& overrides) {
    return render(sphere_under_sky, overrides, {.target = "camera_target"});
}

TEST_CASE("a mirror shows the sky where its reflection points") {
    const Pixels mirror = hdr_of({}), unlit_by_sky = hdr_of({"/environment=false"});
    for (const Vec2i pixel : {Vec2i{16, 10}, {23, 12}, {8, 11}, {16, 4}, {26, 9}, {6, 8}}) {
        const Vec3d normal = sphere_normal(pixel.x, pixel.y), way = normal * (2 * normal.z) - Vec3d{0, 0, 1};
        const Pixels sky = hdr_of({"/objects=[]", R"(/sky={"type": "procedural", "sun_size": 0})",
                                   R"(/camera={"look_at": [)" + std::to_string(way.x) + "," + std::to_string(way.y) +
                                       "," + std::to_string(way.z) + "]}"});
        for (int c = 0; c < 3; ++c) {
            CHECK(mirror(pixel.x, pixel.y)[c] - unlit_by_sky(pixel.x, pixel.y)[c] ==
                  doctest::Approx(sky.center()[c]).epsilon(0.02));
        }
    }
}

TEST_CASE("a matte surface gathers the cosine-weighted sky, on both paths") {
    // This sky is 1 + y: a constant and a first harmonic, whose irradiance is 1 + 2/3 of the normal's y.
    std::vector<std::string> overrides{
        "/lights=[]",
        R"(/environment={"type": "gradient", "exponent": 1, "zenith": [2, 2, 2], "horizon": [1, 1, 1], "ground": [0, 0, 0]})",
        R"(/objects/0/material/properties={"roughness": 1, "metallic": 0})"};
    const Pixels forward = hdr_of(overrides);
    for (int y = 2; y < 31; y += 4) CHECK(std::abs(forward(16, y).x - (1 + 2 * sphere_normal(16, y).y / 3)) < 0.02);
    overrides.emplace_back("/pipeline/path=deferred");
    CHECK(hdr_of(overrides).differences(forward) == 0);
}

}  // namespace
}  // namespace tessera::test
