#include <cmath>

#include "effects/effect_support.h"

namespace tessera::test {
namespace {

/// With a fov of 90 degrees, a point at a distance d is seen at uv = 0.5 + (x, -y) / 2d. The pelt is at d = 4.
const char* const pelt = R"({
    "size": [64, 64], "pipeline": {"hdr": true}, "camera": {"fov": 90, "near": 0.5, "background": [0, 0, 1]},
    "ambient": [1, 1, 1], "features": [{"type": "fur"}],
    "objects": [{"mesh": "quad", "position": [0, 0, -4], "scale": 4,
                 "material": {"shader": "fur", "properties": {"length": 1, "density": 0.7, "diffuse": [1, 0.5, 0]}}}]})";

Scene combed(Vec3f flow, const std::vector<std::string>& changes = {}) {
    Scene scene = scene_of(pelt, changes);
    scene.objects[0].properties["flow_map"] = std::make_shared<Image>(paint_texture({1, 1}, [&](Vec2f) {
        return Vec4f{flow.xy() * 0.5f + 0.5f, flow.z, 1};
    }));
    return scene;
}

Pixels uncombed(Scene scene) {
    scene.cameras[0].extensions.clear();
    return camera_color(scene);
}

/// Against uv(root) - uv(tip), for hairs that are all the same in the world.
double worst_vector(const Scene& scene, Vec3d hair, double margin = 0) {
    const Pixels vectors = render(scene, {.target = "fur_vectors_texture"});
    return vectors.worst([&](int x, int y) {
        const Vec2d uv = vectors.uv(x, y);
        const double outside = std::max(std::abs(uv.x - 0.5), std::abs(uv.y - 0.5)) - 0.25;
        const Vec3d tip = Vec3d{(uv.x - 0.5) * 8, (0.5 - uv.y) * 8, -4} + hair;
        const Vec2d expected = outside > 0 ? Vec2d() : uv - (Vec2d{tip.x, -tip.y} / (-2 * tip.z) + 0.5);
        return std::abs(outside) < margin
                   ? 0
                   : length(Vec2d(vectors(x, y).xy()) - expected) / std::max(1.0, length(expected) * 10);
    });
}

TEST_CASE("fur vectors equal the projected closed form") {
    for (const char* pipeline : {"/pipeline/path=forward", "/pipeline/path=deferred", "/pipeline/samples=4"}) {
        CHECK(worst_vector(scene_of(pelt, {pipeline}), {0, 0, 1}) < 1e-4);
        CHECK(worst_vector(combed({0.48f, -0.6f, 0.5f}, {pipeline}), Vec3d{0.48, -0.6, 0.64} * 0.5) < 1e-4);
    }
    // Jitter moves a root by less than a pixel, and the vector's ends together.
    CHECK(worst_vector(combed({1, 0, 1}, {"/features/1=taa"}), {1, 0, 0}, 1.0 / 64) < 1e-4);
    // A tip behind the camera is cut at the near plane, and does not flip.
    CHECK(worst_vector(scene_of(pelt, {"/objects/0/material/properties/length=6"}), {0, 0, 3.5}) < 2e-4);
}

TEST_CASE("length 0 changes nothing, and neither does the vector pass") {
    for (const char* pipeline :
         {"/pipeline/hdr=true", "/pipeline/hdr=false", "/pipeline/path=deferred", "/pipeline/samples=4"}) {
        const Scene bald = combed(
            {0.8f, 0, 1}, {pipeline, "/objects/0/material/properties/length=0", "/objects/0/rotation=[0,20,10]"});
        CHECK(camera_color(bald).differences(uncombed(bald)) == 0);
        const Scene never_combed = combed({0.8f, 0, 1}, {pipeline, "/features/0/max_length=0"});
        CHECK(camera_color(never_combed).differences(uncombed(never_combed)) == 0);
    }
}

TEST_CASE("a pixel is the mean of the speckle along its vector, at any size") {
    for (const char* size : {"/size=[64,64]", "/size=[61,64]", "/size=[75,64]"}) {
        // Hairs lie flat to the right, and are 8 pixels long. The pelt fills the image.
        const Scene scene = combed({1, 0, 1}, {size, "/objects/0/scale=12", "/objects/0/material/properties/density=2",
                                               "/features/0/samples=8"});
        const Pixels image = camera_color(scene), speckle = uncombed(scene);
        CHECK(image.worst([&](int x, int y) {
            Vec4f sum;
            for (int i = 0; i <= std::min(7, x); ++i) sum += speckle(x - i, y);
            return distance(image(x, y), sum / static_cast<float>(std::min(7, x) + 1));
        }) < 1e-3);
        CHECK(image.differences(speckle) > image.width * image.height * 9 / 10);
    }
}

TEST_CASE("the outline grows ragged as far as the hairs reach, and nothing else changes") {
    for (const int reach : {8, 5}) {
        const Scene scene = combed({1, 0, 1}, {"/features/0/max_length=" + std::to_string(reach)});
        const Pixels image = camera_color(scene), plain = uncombed(scene);
        const auto changed = [&](int x, int y) { return image(x, y) != plain(x, y); };
        CHECK(image.count([&](int x, int y) {
            return changed(x, y) && (x < 16 || x >= 48 + reach || y < 16 || y >= 48);
        }) == 0);
        const int in_one_column = image.count([&](int x, int y) { return x == 48 + reach / 3 && changed(x, y); });
        CHECK((in_one_column > 3 && in_one_column < 29));
    }
}

TEST_CASE("what stands in front stays sharp, and does not bleed into the fur") {
    for (const std::string queue : {"geometry", "transparent"}) {
        const Scene scene =
            combed({1, 0, 1}, {R"(/objects/1={"mesh": "quad", "position": [0, 0, -2], "scale": [0.5, 3, 1],
            "material": {"shader": "unlit", "properties": {"color": [0, 0, 5]}, "queue": ")" +
                               queue + R"("}})"});
        const Pixels image = camera_color(scene);
        CHECK(image.count({0, 0, 5, 1}) == 8 * 48);
        CHECK(image.count([&](int x, int y) { return x >= 16 && x < 48 && y >= 16 && y < 48 && image(x, y).z > 0; }) ==
              8 * 32);
    }
}

TEST_CASE("every effect gives nearly the same picture on the deferred path") {
    for (const char* name : {"green_cube", "frosted_glass", "raindrops", "distortion", "fog_of_war", "fog_of_war_world",
                             "fur", "all_effects"}) {
        CAPTURE(std::string(name));
        const auto on = [&](const std::string& path) {
            return render(example(name, {160, 90}, {"/pipeline/samples=1", "/pipeline/path=" + path}));
        };
        const Pixels forward = on("forward"), deferred = on("deferred");
        CHECK(forward.count([&](int x, int y) { return distance(forward(x, y), deferred(x, y)) > 4.5 / 255; }) <
              160 * 90 / 100);
    }
}

}  // namespace
}  // namespace tessera::test
