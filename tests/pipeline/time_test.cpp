// Keyframes and particles.
#include <cmath>

#include "support/support.h"

namespace tessera::test {
namespace {

TEST_CASE("keyframes interpolate, hold and loop") {
    const std::vector<Keyframe> keys{{1, Vec4f(10), {}, Vec4f(4)}, {3, Vec4f(20), Vec4f(-2)}, {4, Vec4f(0)}};
    CHECK(Keyframes(keys).at(1.5).x == 12.5f);
    CHECK(Keyframes(keys).at(-9).x == 10);
    CHECK(Keyframes(keys).at(9).x == 0);
    CHECK(Keyframes(keys, Interpolation::step).at(2.9).x == 10);
    CHECK(Keyframes(keys, Interpolation::smooth).at(1.5).x == 10 + 10 * 0.15625f);
    CHECK(Keyframes(keys, Interpolation::cubic).at(2).x == 15 + 2 * (4 + 2) / 8.0f);
    CHECK(Keyframes(keys, Interpolation::linear, true).at(-4.5).x == 12.5f);
    CHECK_ERROR(Keyframes({{1}, {1}}), "must increase");
}

TEST_CASE("quaternions turn evenly the short way, and angles as far as they say") {
    const auto x_axis_at = [](const std::string& keys, double time) {
        return scene_of(R"({"camera": {}})", {R"(/objects=[{"rotation": {"keyframes": )" + keys + "}}]"})
            .objects[0]
            .local_matrix(time)
            .column[0];
    };
    const Vec4f at_30_degrees{std::sqrt(0.75f), 0.5f, 0, 0};
    CHECK(distance(x_axis_at("[[0, [0, 0, 0, 1]], [4, [0, 0, -0.8660254, -0.5]]]", 1), at_30_degrees) < 1e-6);
    CHECK(distance(x_axis_at("[[0, [0, 0, 0]], [24, [0, 0, 720]]]", 13), at_30_degrees) < 1e-6);
}

TEST_CASE("an animated scene at a moment equals the still scene of that moment") {
    const char* const base =
        R"({"size": [32, 32], "pipeline": {"hdr": true}, "camera": {"position": [0, 1, 4], "look_at": [0, 0, 0]},
        "lights": [{"type": "point", "position": [1, 2, 2]}], "features": [{"type": "tone_mapping"}],
        "objects": [{"mesh": "cube", "material": {"shader": "blinn_phong"}}]})";
    const std::array<std::string, 4> tracks[] = {
        {"/objects/0/position", "[0, 0, 0]", "[2, 0, 0]", "[0.5, 0, 0]"},
        {"/objects/0/rotation", "[0, 0, 0]", "[0, 120, 0]", "[0, 30, 0]"},
        {"/objects/0/scale", "1", "[3, 1, 1]", "[1.5, 1, 1]"},
        {"/objects/0/material/properties/diffuse", "[1, 1, 1]", "[1, 0, 0]", "[1, 0.75, 0.75]"},
        {"/camera/position", "[0, 1, 4]", "[4, 1, 4]", "[1, 1, 4]"},
        {"/camera/fov", "60", "20", "50"},
        {"/lights/0/intensity", "1", "9", "3"},
        {"/features/0/exposure", "1", "5", "2"}};
    for (const auto& track : tracks) {
        CAPTURE(track[0]);
        const Pixels animated = render(
            base, {track[0] + R"(={"keyframes": [[0, )" + track[1] + "], [2, " + track[2] + "]]}"}, {.time = 0.5});
        CHECK(animated.differences(render(base, {track[0] + "=" + track[3]})) == 0);
        CHECK(animated.differences(render(base)) > 0);
    }
}

Vec3f center_of(const MeshData& mesh, size_t particle) {
    return (mesh.positions[4 * particle].xyz() + mesh.positions[4 * particle + 3].xyz()) * 0.5f;
}

TEST_CASE("particles fly on parabolas, and play their flipbook from the top left") {
    const ParticleSystem system{.rate = 50,
                                .lifetime = 2,
                                .velocity = {1, 3, 0},
                                .gravity = {0, -4, 0},
                                .flipbook_columns = 4,
                                .flipbook_rows = 2};
    const MeshData mesh = system.mesh_at(1234.5, {}, {});
    const size_t count = mesh.positions.size() / 4;
    CHECK((count >= 99 && count <= 101));
    for (size_t i = 0; i < count; ++i) {
        const float age = center_of(mesh, i).x;
        const int frame = static_cast<int>(age / 2 * 8);
        CHECK(center_of(mesh, i).y == doctest::Approx(3 * age - 2 * age * age));
        CHECK(mesh.uvs[4 * i].xy() == Vec2f(Vec2i{frame % 4, frame / 4}) / Vec2f{4, 2});
    }
}

TEST_CASE("particles are a function of seed and time, face the camera and come back to front") {
    ParticleSystem system{.rate = 20, .lifetime = 1, .size = {2, 1}, .box = {4, 2, 4}};
    const Mat4f camera = look_at({9, 0, 0}, {0, 0, 0});
    const MeshData mesh = system.mesh_at(3, {}, camera);
    system.mesh_at(100, {}, camera);
    CHECK(system.mesh_at(3, {}, camera).positions.values == mesh.positions.values);
    for (size_t i = 1; i < mesh.positions.size() / 4; ++i) {
        CHECK(center_of(mesh, i).x > center_of(mesh, i - 1).x - 1e-3f);
        CHECK(std::abs(center_of(mesh, i).y) <= 1);
        CHECK(distance(mesh.positions[4 * i + 3] - mesh.positions[4 * i], {0, -1, -2, 0}) < 1e-6);
    }
    system.seed = 1;
    CHECK(system.mesh_at(3, {}, camera).positions.values != mesh.positions.values);
    system.rate = 1e7f;
    CHECK_ERROR(system.mesh_at(0, {}, camera), "a million");
}

}  // namespace
}  // namespace tessera::test
