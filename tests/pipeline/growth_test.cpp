// What a frame makes for itself counts against the memory limit, and what is alike is made once.
#include <tessera/core/image_file.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

Scene within(uint64_t max_memory, const char* json, const std::vector<std::string>& overrides = {}) {
    return parse_scene(json, "scene.json", registry(), {.overrides = overrides, .max_memory = max_memory});
}

/// Its 1,000 particles take 280,000 bytes.
const char* const fountain = R"({"size": [8, 8], "cameras": [{"position": [0, 0, 3]}],
    "objects": [{"particles": {"rate": 500, "lifetime": 2, "box": [2, 2, 0]}, "material": {"shader": "unlit"}}]})";

TEST_CASE("particles count for each camera, and under TAA for each frame that is held") {
    const Scene scene = within(400'000, fountain, {R"(/features=["taa"])"});
    CHECK(render(scene).count(white) > 0);
    CHECK_ERROR(Renderer().record(scene), "/objects/0", "memory limit");
    CHECK_ERROR(render(within(400'000, fountain, {"/cameras/1={}"})), "/objects/0", "memory limit");
    CHECK_ERROR(within(200'000, fountain), "/objects/0/particles", "memory limit");
}

TEST_CASE("earlier frames that are drawn one at a time give the same image, and one progress") {
    const Scene scene =
        scene_of(fountain, {R"(/features=[{"type": "taa", "frames": 3}])", "/objects/0/particles/rate=9"});
    const Frame whole = Renderer().record(scene);
    const size_t passes = Device().run(whole.commands).size();
    std::vector<double> told;
    const Rendering rendering = Renderer({.progress = [&](double share) { told.push_back(share); }}).render(scene);
    CHECK(Pixels(*rendering.image).differences(Pixels(*whole.image)) == 0);
    CHECK(rendering.statistics.size() == passes);
    REQUIRE(!told.empty());
    CHECK(std::ranges::is_sorted(told));
    CHECK((told.back() > 0.9 && told.back() <= 1));
}

TEST_CASE("objects in one pose share a deformed mesh, and other poses count against the limit") {
    Scene scene = scene_of(R"({"size": [8, 8], "camera": {"position": [0, 0, 3]},
                               "objects": [{"mesh": {"generate": {"type": "quad", "segments": 16}}}]})");
    const MeshData& mesh = scene.objects[0].mesh->data();
    scene.objects[0].deformation = std::make_shared<const Deformation>(Deformation{{{.positions = mesh.normals}}});
    scene.objects[0].morph_weights = {0.5f};
    scene.objects.resize(20, Object(scene.objects[0]));
    scene.max_memory = 4 * mesh.bytes();
    CHECK(error_of([&] { render(scene); }) == "no error");
    for (size_t i = 0; i < scene.objects.size(); ++i) scene.objects[i].morph_weights = {static_cast<float>(i) / 20};
    CHECK_ERROR(render(scene), "memory limit");
}

TEST_CASE("the copy of a buffer that a frame writes counts too") {
    const char* const writing = R"({"size": [1, 1], "targets": {"out": {}}, "output": "out",
        "buffers": {"large": {"bytes": 100000}},
        "commands": [{"op": "set_buffer_data", "buffer": "large", "data": {"ints": [1]}}]})";
    CHECK(error_of([&] { render(within(250'000, writing)); }) == "no error");
    CHECK_ERROR(render(within(150'000, writing)), "/commands/0", "memory limit");
}

TEST_CASE("each of many objects is drawn by its name, and each of a group's once") {
    constexpr size_t count = 5000;
    Scene scene = scene_of(R"({"size": [1, 1], "camera": {"layers": []}, "objects": [{"mesh": "quad"}]})");
    const int without = count_commands<command::Draw>(scene);
    scene.objects.resize(count, Object(scene.objects[0]));
    const auto commands = std::make_shared<CommandBuffer>();
    for (size_t i = 0; i < count; ++i) {
        scene.objects[i].name = std::to_string(i);
        commands->add(op::DrawObject{scene.objects[i].name});
    }
    // Two groups of one name, one within the other, hold the first three.
    scene.objects.push_back({.name = "group"});
    scene.objects.push_back({.name = "group", .parent = count});
    scene.objects[0].parent = count;
    scene.objects[1].parent = count + 1;
    scene.objects[2].parent = 1;
    commands->add(op::DrawObject{"group"});
    scene.cameras[0].add_command_buffer(Event::after_everything, commands);
    CHECK(count_commands<command::Draw>(scene) == without + count + 3);
}

TEST_CASE("any number of lights may name one cookie file") {
    const ScratchFolder folder;
    Image cookie({.format = Format::rgba8, .width = 1, .height = 1});
    const Vec4f fifth{1, 1, 1, 0.2f};
    cookie.write_row(0, {&fifth, 1});
    save_image(cookie, folder / "cookie.png");
    std::string lights;
    for (int i = 0; i < 20; ++i)
        lights += std::string(i > 0 ? "," : "") +
                  R"({"type": "directional", "direction": [0, 0, -1], "cookie": {"file": "cookie.png"}})";
    const Scene scene = parse_scene(R"({"size": [4, 4], "pipeline": {"hdr": true}, "camera": {"position": [0, 0, 0.5]},
                                        "objects": [{"mesh": "quad"}], "lights": [)" +
                                        lights + "]}",
                                    folder / "scene.json", registry());
    CHECK(render(scene, {.target = target::camera}).center().x == doctest::Approx(4).epsilon(1e-3));
}

}  // namespace
}  // namespace tessera::test
