// Cameras, transforms, sorting, culling and the final image.
#include <cmath>

#include <tessera/pipeline/procedural.h>

#include "support/support.h"

namespace tessera::test {
namespace {

/// One unit is eight pixels, and the world's origin is the image's centre.
const char* const stage = R"({
    "size": [32, 32],
    "camera": {"position": [0, 0, 5], "orthographic_size": 2},
    "materials": {
        "red": {"shader": "unlit", "properties": {"color": [1, 0, 0, 0.5]}},
        "green": {"shader": "unlit", "properties": {"color": [0, 1, 0, 0.5]}}},
    "objects": [{"name": "first", "mesh": "quad", "material": "red"}]})";

bool fills_exactly(const Pixels& image, const Vec4f& color, const Rect& rect) {
    return image.count([&](int x, int y) {
        return (image(x, y) == color) != (x >= rect.x && x < rect.right() && y >= rect.y && y < rect.bottom());
    }) == 0;
}

WorkCounts opaque_counts(const Scene& scene) {
    const std::vector<PassStatistics> passes = Renderer().render(scene).statistics;
    const auto found = std::ranges::find(passes, "forward_opaque", &PassStatistics::sample);
    return found != passes.end() ? found->counts : WorkCounts();
}

TEST_CASE("cameras project by their closed forms") {
    CHECK(fills_exactly(render(stage, {"/objects/0/position=[1, 1, 0]"}), red, {20, 4, 8, 8}));
    CHECK(fills_exactly(render(stage, {R"(/camera={"position": [0, 0, 2], "fov": 90})", "/size=[48,32]"}), red,
                        {20, 12, 8, 8}));
    CHECK(fills_exactly(render(stage, {"/camera/rotation=[0, 0, 90]", "/objects/0/position=[1, 0, 0]"}), red,
                        {12, 20, 8, 8}));
}

TEST_CASE("a child is placed by its parent, however that is written") {
    const std::string parent = R"({"name": "arm", "position": [1, 0, 0], "rotation": [0, 0, 90], "scale": 0.5})";
    const Rect expected{22, 6, 4, 4};
    CHECK(
        fills_exactly(render(stage, {"/objects/1=" + parent, "/objects/0/parent=arm", "/objects/0/position=[2, 0, 0]"}),
                      red, expected));
    CHECK(fills_exactly(
        render(stage, {"/objects/0=" + parent,
                       R"(/objects/0/children=[{"mesh": "quad", "material": "red", "position": [2, 0, 0]}])"}),
        red, expected));
    CHECK_ERROR(render(stage, {"/objects/0/parent=first"}), "/objects/0", "its own ancestor");
}

TEST_CASE("a mirroring transform keeps the front face in front") {
    CHECK(render(stage, {"/objects/0/scale=[-1, 1, 1]"}).count(red) == 64);
    CHECK(render(stage, {"/objects/0/rotation=[0, 180, 0]"}).count(red) == 0);
}

TEST_CASE("objects are drawn by queue, then by distance, then in the scene's order") {
    const auto on_top = [](const std::string& red_queue, const std::string& green_queue, const std::string& green_z) {
        return render(stage, {"/materials/red/state/depth_test=always", "/materials/green/state/depth_test=always",
                              "/materials/red/queue=" + red_queue, "/materials/green/queue=" + green_queue,
                              R"(/objects/1={"mesh": "quad", "material": "green"})",
                              "/objects/1/position=[0, 0, " + green_z + "]"})
            .center();
    };
    CHECK(on_top("2500", "2500", "1") == red);
    CHECK(on_top("2501", "2501", "1") == green);
    CHECK(on_top("2501", "2501", "-1") == red);
    CHECK(on_top("geometry", "geometry", "0") == green);
    CHECK(on_top("transparent", "transparent", "0") == green);
    CHECK(on_top("2001", "2000", "-1") == red);
}

TEST_CASE("objects outside the frustum or the camera's layers are not drawn") {
    CHECK(opaque_counts(scene_of(stage, {"/objects/0/position=[2.4, 0, 0]"})).draws == 1);
    CHECK(opaque_counts(scene_of(stage, {"/objects/0/position=[2.6, 0, 0]"})).draws == 0);
    CHECK(opaque_counts(scene_of(stage, {"/objects/0/position=[0, 0, 6]"})).draws == 0);
    CHECK(opaque_counts(scene_of(stage, {"/objects/0/position=[0, 0, 6]", "/objects/0/frustum_culling=false"})).draws ==
          1);
    CHECK(opaque_counts(scene_of(stage, {"/objects/0/layer=3", "/camera/layers=[0, 2]"})).draws == 0);
    CHECK(opaque_counts(scene_of(stage, {"/objects/0/layer=3", "/camera/layers=[3]"})).draws == 1);
}

TEST_CASE("the statistics count triangles, fragments and bytes") {
    const WorkCounts counts = opaque_counts(scene_of(stage));
    CHECK(Vector<uint64_t, 3>{counts.primitives, counts.fragments, counts.bytes} ==
          Vector<uint64_t, 3>{2, 64, uint64_t{64} * 8});
}

TEST_CASE("the final image has straight alpha, and a surface's alpha shows only if it is blended") {
    CHECK(distance(render(stage, {"/camera/background=[0.2, 0.2, 0.2, 0.5]"})(0, 0),
                   {Vec3f(static_cast<float>(srgb_encode(0.2))), 0.5f}) < 1.1 / 255);
    const std::string clear = "/camera/background=[1, 1, 1, 0]";
    CHECK(render(stage, {clear})(0, 0) == Vec4f());
    CHECK(render(stage, {clear}).center() == red);
    CHECK(distance(render(stage, {clear, "/materials/red/state/blend=alpha"}).center(), {1, 0, 0, 0.5f}) < 0.6 / 255);
    CHECK(distance(render(stage, {"/materials/red/state/blend=alpha"}).center(),
                   {static_cast<float>(srgb_encode(0.5)), 0, 0, 1}) < 0.6 / 255);
    // An edge through the middle of a pixel covers half its samples, and keeps the full colour.
    CHECK(distance(render(stage, {clear, "/pipeline/samples=4", "/objects/0/position=[0.0625, 0, 0]"})(12, 16),
                   {1, 0, 0, 0.5f}) < 0.6 / 255);
}

TEST_CASE("a hex colour comes out as it was written, in either colour space") {
    for (const std::string space : {"linear", "gamma"}) {
        const Pixels image =
            render(stage, {"/pipeline/color_space=" + space, "/materials/red/properties/color=#804020"});
        CHECK(distance(image.center() * 255.0f, {128, 64, 32, 255}) < 1e-3);
    }
    CHECK(render(stage, {"/pipeline/color_space=gamma", "/materials/red/properties/color=[0.2, 0, 0]"}).center().x *
              255 ==
          doctest::Approx(51));
}

TEST_CASE("a renderer's earlier frames neither change nor show") {
    Renderer renderer;
    const Rendering first = renderer.render(scene_of(stage));
    const Scene second = scene_of(stage, {"/objects/0/material=green", "/objects/0/position=[1, 1, 0]"});
    renderer.render(scene_of(stage, {"/objects/0/scale=3"}));
    CHECK(Pixels(*renderer.render(second).image).differences(render(second)) == 0);
    CHECK(fills_exactly(Pixels(*first.image), red, {12, 12, 8, 8}));
}

TEST_CASE("each built-in solid is one unit across, faces outwards and has its volume") {
    constexpr double pi = 3.14159265358979;
    for (const auto& solid : {std::pair{"cube", 1.0},
                              {"sphere", pi / 6},
                              {"cylinder", pi / 4},
                              {"cone", pi / 12},
                              {"torus", 2 * pi * pi * 0.35 * 0.15 * 0.15}}) {
        const Mesh mesh(registry().mesh(solid.first)());
        const MeshData& data = mesh.data();
        double volume = 0, worst_normal = 1;
        for (size_t i = 0; i < data.indices.size(); i += 3) {
            const auto corner = [&](size_t c) { return Vec3d(data.positions[data.indices[i + c]].xyz()); };
            const Vec3d face = cross(corner(1) - corner(0), corner(2) - corner(0));
            volume += dot(corner(0), face) / 6;
            if (length(face) > 1e-9)
                worst_normal = std::min(worst_normal, dot(normalize(face), data.normals[data.indices[i]].xyz()));
        }
        CHECK_MESSAGE(volume / solid.second == doctest::Approx(1).epsilon(0.006), std::string(solid.first));
        CHECK(worst_normal > 0.98);
        CHECK(Vec2f{mesh.bounds().low.x, mesh.bounds().high.z} == Vec2f{-0.5f, 0.5f});
    }
}

TEST_CASE("a terrain's heights are its noise, and its normals stand on the slopes to its neighbours") {
    const MeshData data = registry().mesh("terrain")({{"segments", 20}, {"cells", 3}, {"octaves", 2}, {"seed", 5}});
    const auto point = [](Vec2f uv) { return Vec3f{uv.x, tiling_noise(uv, 3, 2, 5), uv.y} - 0.5f; };
    REQUIRE(data.positions.size() == 441);
    for (size_t i = 0; i < data.positions.size(); ++i) {
        const Vec2f uv = data.uvs[i].xy(), step_right{0.05f, 0}, step_down{0, 0.05f};
        const Vec3f right = point(uv + step_right) - point(uv - step_right);
        const Vec3f down = point(uv + step_down) - point(uv - step_down);
        REQUIRE(data.positions[i].xyz() == point(uv));
        REQUIRE(data.normals[i].xyz() == normalize(cross(down, right)));
        REQUIRE(data.tangents[i] == Vec4f{normalize(right), 1});
    }
}

}  // namespace
}  // namespace tessera::test
