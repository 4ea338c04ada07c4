#include <cmath>
#include <numbers>

#include "support/support.h"

namespace tessera::test {
namespace {

/// With a fov of 90 degrees, a point at a distance d is seen at uv = 0.5 + (x, -y) / 2d. The wall is at d = 4.
const char* const wall = R"({
    "size": [64, 64], "camera": {"fov": 90}, "features": ["motion_vectors"],
    "objects": [{"mesh": "quad", "position": [0, 0, -4], "scale": 6, "material": {"shader": "blinn_phong"}}]})";

const FrameOptions vectors{.time = 1, .fps = 10, .target = "motion_vectors_texture"};

Vec2d seen_at(Vec3d point) { return Vec2d{point.x, -point.y} / (-2 * point.z) + 0.5; }
Vec3d on_wall(Vec2d uv) { return {(uv.x - 0.5) * 8, (0.5 - uv.y) * 8, -4}; }
bool is_on_wall(Vec2d uv) { return std::max(std::abs(uv.x - 0.5), std::abs(uv.y - 0.5)) < 0.375; }

Vec3d turned_about_y(Vec3d p, double degrees) {
    const double sine = std::sin(degrees * std::numbers::pi / 180), cosine = std::cos(degrees * std::numbers::pi / 180);
    return {p.x * cosine + p.z * sine, p.y, p.z * cosine - p.x * sine};
}

/// `before(uv)` is where what is seen at uv was a frame ago, in that frame's view space.
double worst_error(const Pixels& image, const std::function<Vec3d(Vec2d)>& before) {
    return image.worst([&](int x, int y) {
        return length(Vec2d(image(x, y).xy()) - (image.uv(x, y) - seen_at(before(image.uv(x, y)))));
    });
}

TEST_CASE("motion vectors equal the projected motion of the camera and of objects") {
    for (const char* pipeline : {"/pipeline/path=forward", "/pipeline/path=deferred", "/pipeline/samples=4"}) {
        CAPTURE(pipeline);
        const Pixels still = render(wall, {pipeline, "/features/1=taa"}, vectors);
        CHECK(still.count({0, 0, 0, 1}) == 64 * 64);

        const Pixels walking =
            render(wall, {pipeline, R"(/camera/position={"keyframes": [[0, [-2, 1, 3]], [1, [0, 0, 0]]]})"}, vectors);
        CHECK(worst_error(walking, [](Vec2d uv) {
                  return on_wall(uv) - (is_on_wall(uv) ? Vec3d{-0.2, 0.1, 0.3} : Vec3d());
              }) < 5e-4);

        const Pixels turning =
            render(wall, {pipeline, R"(/camera/rotation={"keyframes": [[0, [0, 30, 0]], [1, [0, 0, 0]]]})"}, vectors);
        CHECK(worst_error(turning, [](Vec2d uv) { return turned_about_y(on_wall(uv), -3); }) < 1e-4);

        const Pixels swinging = render(
            wall, {pipeline, R"(/objects/0/rotation={"keyframes": [[0, [0, 80, 0]], [1, [0, 0, 0]]]})"}, vectors);
        const Vec3d center{0, 0, -4};
        CHECK(worst_error(swinging, [&](Vec2d uv) {
                  return turned_about_y(on_wall(uv) - center, is_on_wall(uv) ? 8 : 0) + center;
              }) < 1e-4);
    }
}

TEST_CASE("a skin and a morph target move their vertices, and their motion vectors") {
    // The wall's right edge follows a joint, and its top edge a morph target. Both come to rest at time 1.
    Scene scene = scene_of(
        wall, {R"(/objects/1={"position": {"keyframes": [[0, [5, 0, 0]], [1, [0, 0, 0]]]}})", "/objects/2={}"});
    Object& object = scene.objects[0];
    Deformation deformation{{{}}, {{}}};
    for (uint32_t i = 0; i < object.mesh->vertex_count(); ++i) {
        const Vec4f corner = object.mesh->data().positions[i];
        deformation.morph_targets[0].positions.push_back(Vec3f{0, corner.y + 0.5f, 0});
        deformation.influences[0].joints.push_back(Vec2f{0, 1});
        deformation.influences[0].weights.push_back(Vec2f{0.5f + corner.x, 0.5f - corner.x});
    }
    object.deformation = std::make_shared<const Deformation>(deformation);
    object.skin = {{1, object.local_matrix(0)}, {2, object.local_matrix(0)}};
    object.position = Vec3f{50, 0, 0};  // Joints alone place a skin.
    CHECK(worst_error(render(scene, vectors), [](Vec2d uv) {
              return on_wall(uv) + Vec3d{is_on_wall(uv) ? 0.5 * (on_wall(uv).x + 3) / 6 : 0, 0, 0};
          }) < 1e-4);

    scene.objects[1].position = Vec3f();
    object.morph_weights = {Keyframes({{0, Vec4f(1)}, {1, Vec4f(0)}})};
    CHECK(worst_error(render(scene, vectors), [](Vec2d uv) {
              return on_wall(uv) + Vec3d{0, is_on_wall(uv) ? 0.1 * (on_wall(uv).y + 3) : 0, 0};
          }) < 1e-4);

    object.skin.pop_back();
    CHECK_ERROR(render(scene), "/objects/0", "joint 1, but the skin has 1");
}

TEST_CASE("motion blur is the mean over the shutter, and leaves what stands still sharp") {
    // A white square moves 16 pixels a frame, behind a red post.
    const char* const passing = R"({
        "size": [101, 45], "pipeline": {"hdr": true}, "camera": {"position": [0.5, 0.5, 9], "orthographic_size": 22.5},
        "objects": [{"mesh": "quad", "scale": 30, "material": {"shader": "unlit"},
                     "position": {"keyframes": [[-1, [-960, 0, 0]], [1, [960, 0, 0]]]}},
                    {"mesh": "quad", "scale": [4, 20, 1], "position": [14, 10, 1], "material": {"shader": "unlit", "properties": {"color": [1, 0, 0]}}}]})";
    const std::string blur = R"(/features=[{"type": "motion_blur", "shutter": 1, "samples": 32}])";
    const Pixels sharp = render(passing, {}, {.target = target::camera}),
                 blurred = render(passing, {blur}, {.target = target::camera});
    for (int x = 0; x < blurred.width; ++x) {
        CHECK(std::abs(blurred(x, 30).y - std::clamp((23 - std::abs(x - 49.5)) / 16, 0.0, 1.0)) < 0.06);
    }
    CHECK(blurred.count({1, 0, 0, 1}) == 4 * 20);
    CHECK(blurred(50, 2) == sharp(50, 2));
    CHECK(render(passing, {blur, "/objects/0/position=[0,0,0]"}, {.target = target::camera}).differences(sharp) == 0);
}

}  // namespace
}  // namespace tessera::test
