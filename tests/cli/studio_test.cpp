// A model by itself: how it is framed and lit, and the flags that show it otherwise.
#include <nlohmann/json.hpp>

#include "cli/shell.h"

namespace tessera::test {
namespace {

/// A square from -1 to 1 in x and y, with a second scene, two variants, and a slide along x from 0 to 6.
constexpr const char* square_gltf = R"({"asset": {"version": "2.0"},
    "scenes": [{"name": "plain", "nodes": [0]}, {"name": "lamp", "nodes": [1, 2]}],
    "nodes": [{"mesh": 0}, {"mesh": 0}, {"translation": [0, 0, 4], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 20000}]},
                   "KHR_materials_variants": {"variants": [{"name": "day"}, {"name": "night"}]}},
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.1, 0.1, 1], "metallicFactor": 0}, "doubleSided": true},
                  {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}, "extensions": {"KHR_materials_unlit": {}}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0,
                                "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}}]}],
    "animations": [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}], "samplers": [{"input": 1, "output": 2}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 2, "type": "SCALAR"},
                  {"bufferView": 0, "byteOffset": 56, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 80}], "buffers": [{"uri": "square.bin", "byteLength": 80}]})";

struct Studio : Shell {
    Studio() {
        const float numbers[] = {-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 6, 0, 0};
        write("models/square.bin", {reinterpret_cast<const char*>(numbers), sizeof numbers});
        write("models/square.gltf", square_gltf);
        write("models/beam.obj", "v 10 0 0\nv 11 0 0\nv 11 0 9\nv 10 1 9\nf 1 2 3 4\nf 1 3 2\n");
    }

    Pixels show(const std::string& arguments, const std::string& model = "square.gltf") {
        REQUIRE_MESSAGE((*this)("render models/" + model + " --size 48x32 -o a.png " + arguments) == 0, err);
        return image("a.png");
    }
};

/// The box around the pixels that are not empty.
Bounds covered(const Pixels& image) {
    Bounds box;
    for (int i = 0; i < image.width * image.height; ++i) {
        if (image.values[i].w > 0) box.add(Vec3i{i % image.width, i / image.width, 0});
    }
    return box;
}

bool is_whole(const Bounds& box) { return box.low.x > 0 && box.low.y > 0 && box.high.x < 47 && box.high.y < 31; }

TEST_CASE("a model is framed for all of its animation, unless moments are named") {
    Studio studio;
    const Bounds first = covered(studio.show("--transparent")), last = covered(studio.show("--transparent --time 1"));
    CHECK(first.low.x == 2);  // The two ends take 90% of the width.
    CHECK(last.high.x == 45);
    CHECK(covered(studio.show("--transparent --time 1 --set /camera/frame_times=[0]")).empty());
    CHECK(covered(studio.show("--transparent --animation false")).high.y >= 29);
}

TEST_CASE("a turntable turns a model about its middle, and never out of the picture") {
    Studio studio;
    REQUIRE(studio("render models/beam.obj --size 48x32 --transparent --turntable 8 -o f#.png") == 0);
    CHECK(!studio.exists("f8.png"));
    float widest = 0;
    for (int frame = 0; frame < 8; ++frame) {
        const Bounds box = covered(studio.image("f" + std::to_string(frame) + ".png"));
        CHECK(is_whole(box));
        widest = std::max(widest, box.high.x - box.low.x);
    }
    CHECK(widest > 32);
    CHECK(studio.show("--transparent --turntable 8 --fps 4 --time 2", "beam.obj").differences(studio.image("f0.png")) ==
          0);
}

TEST_CASE("a camera that is only given a position looks at the model") {
    Studio studio;
    const Bounds box = covered(studio.show("--transparent --set /camera/position=[60,20,4.5]", "beam.obj"));
    CHECK(std::abs(box.center().x - 23.5) <= 1);
    CHECK(std::abs(box.center().y - 15.5) <= 1);
    CHECK(covered(
              studio.show("--transparent --set /camera/position=[60,20,4] --set /camera/look_at=[99,0,0]", "beam.obj"))
              .empty());
}

TEST_CASE("variants and scenes are chosen by name or number, and bright lights of its own do not burn a model out") {
    Studio studio;
    CHECK(studio.show("--animation false --variant night").center() == blue);
    CHECK(studio.show("--animation false --variant 1").center() == blue);
    CHECK(studio.show("--animation false --variant day").center().x > 0.5);
    const Vec4f lit = studio.show("--scene lamp").center();
    CHECK(lit.x > 0.8);
    CHECK(lit.y < 0.65);
    CHECK(studio("render models/square.gltf -o a.png --variant nigth") == 2);
    CHECK_HAS(studio.err, "night");
    CHECK(studio("render scenes/moving.json -o a.png --variant night") == 2);
}

TEST_CASE("a test fails when a model's own lights change, though the exposure hides it") {
    Studio studio;
    const auto light_by = [&](const char* intensity) {
        std::string text = square_gltf;
        text.replace(text.find("20000"), 5, intensity).insert(1, R"("scene": 1,)");
        studio.write("models/square.gltf", text);
    };
    light_by("1000");
    CHECK(studio("test models --golden g --size 16x16 --update") == 0);
    light_by("1001");
    CHECK(studio("test models --golden g --size 16x16 --tolerance 1") == 0);
    light_by("683000");
    CHECK(studio("test models --golden g --size 16x16 --tolerance 1") == 1);
    CHECK_HAS(studio.out, "683 times as bright");
}

TEST_CASE("a panorama that is typed is found from the working folder, lights an OBJ file, and is seen") {
    Studio studio;
    for (const auto& [name, color] : {std::pair{"sky.exr", Vec4f{0, 0.5f, 0, 1}}, {"models/sky.exr", red}}) {
        Image sky({.format = Format::rgba32f});
        sky.write_row(0, {&color, 1});
        save_image(sky, studio / name);
    }
    studio.write("models/wall.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
    const Pixels image = studio.show("--environment sky.exr", "wall.obj");
    CHECK(distance(image(0, 0), {0, static_cast<float>(srgb_encode(0.5)), 0, 1}) < 0.005);
    CHECK(distance(image.center(), {0, static_cast<float>(srgb_encode(0.5 * 0.8)), 0, 1}) < 0.005);
    const std::string as_sky = R"(--set '/sky={"type": "panorama", "texture": {"file": "sky.exr"}}')";
    CHECK(studio.show(as_sky, "wall.obj")(0, 0) == image(0, 0));
    fs::remove(studio / "sky.exr");
    CHECK(studio.show(as_sky, "wall.obj")(0, 0) == red);
}

TEST_CASE("inspect gives the bounds in the file's own coordinates, however far off") {
    Studio studio;
    studio.write("far.obj", "v 431207.25 5612344.125 88\nv 431208.3 5612344.125 88\nv 431208 5612345.01 89\nf 1 2 3\n");
    REQUIRE(studio("inspect far.obj --size 8x8 --json") == 0);
    const nlohmann::json bounds = nlohmann::json::parse(studio.out)["bounds"];
    CHECK(std::abs(bounds["min"][0].get<double>() - 431207.25) < 1e-6);
    CHECK(std::abs(bounds["max"][1].get<double>() - 5612345.01) < 1e-6);
}

}  // namespace
}  // namespace tessera::test
