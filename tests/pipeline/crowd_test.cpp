// Scenes with enough objects to be placed, sorted, checked and prepared in several tasks.
#include <numeric>

#include <fmt/core.h>

#include "support/support.h"

namespace tessera::test {
namespace {

constexpr int crowd_size = 1300;

/// Small shapes of a few materials, of which some are mirrored, named or have properties of their own.
Scene crowd(const std::string& path) {
    Scene scene = scene_of(R"({"size": [96, 96], "camera": {"position": [0, 0, 9]}, "ambient": [0.2, 0.2, 0.2],
        "pipeline": {"shadow_resolution": 128, "shadow_cascades": 2},
        "lights": [{"type": "directional", "direction": [1, -1, -2], "shadows": "hard"}],
        "objects": [
            {"mesh": "cube", "material": {"shader": "blinn_phong", "properties": {"diffuse": [1, 0, 0]}}},
            {"mesh": "quad", "material": {"shader": "blinn_phong", "properties": {"diffuse": [0, 1, 0]}}},
            {"mesh": "cone", "material": {"shader": "unlit", "queue": 3000, "properties": {"color": [0, 0, 1]}}}]})",
                           {"/pipeline/path=" + path});
    const std::vector<Object> kinds = std::exchange(scene.objects, {});
    Random random(13);
    for (int i = 0; i < crowd_size; ++i) {
        Object object{.mesh = kinds[random.below(3)].mesh, .material = kinds[random.below(3)].material};
        object.position = random.color().xyz() * 8.0f - 4.0f;
        object.scale = Vec3f{random.below(4) == 0 ? -0.4f : 0.4f, 0.4f, 0.4f};
        if (random.below(3) == 0) object.name = fmt::format("object {}", i);
        if (random.below(3) == 0) object.place = {"scene.json", fmt::format("/objects/{}", i)};
        if (random.below(9) == 0 && object.material != kinds[2].material) object.properties["diffuse"] = random.color();
        scene.objects.push_back(object);
    }
    return scene;
}

/// For each draw, what it is of and where that was written.
std::vector<std::string> labels_of(const CommandList& list) {
    std::vector<std::string> labels;
    for (size_t i = 0; i < list.commands().size(); ++i) {
        if (const auto* draw = std::get_if<command::Draw>(&list.commands()[i]))
            labels.push_back((draw->object ? list[draw->object] : "") + " at " + list.place_of(i).location);
    }
    return labels;
}

TEST_CASE("objects that share a material are drawn as if each had a copy of it") {
    for (const char* path : {"forward", "deferred"}) {
        const Scene shared = crowd(path);
        Scene apart = shared;
        for (Object& object : apart.objects) object.material = std::make_shared<Material>(*object.material);
        CHECK(render(shared).count(render(shared)(0, 0)) < 96 * 96 / 2);
        CHECK(render(shared).differences(render(apart)) == 0);
        CHECK((labels_of(Renderer().record(shared).commands) == labels_of(Renderer().record(apart).commands)));
    }
}

TEST_CASE("a crowd is drawn front to back, and ties keep the scene's order") {
    Scene scene = scene_of(R"({"size": [8, 8], "camera": {"position": [0, 0, 9]},
        "objects": [{"mesh": "quad", "material": {"shader": "unlit"}}]})");
    const auto depth_of = [](int i) { return i * 37 % 11; };
    scene.objects.resize(crowd_size, Object(scene.objects[0]));
    for (int i = 0; i < crowd_size; ++i) {
        scene.objects[i].name = std::to_string(i);
        scene.objects[i].position = Vec3f(Vec3i{0, 0, -depth_of(i)});
    }
    std::vector<int> expected(crowd_size), drawn;
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, {}, depth_of);
    const CommandList list = Renderer().record(scene).commands;
    for (const Command& recorded : list.commands()) {
        const auto* draw = std::get_if<command::Draw>(&recorded);
        if (draw != nullptr && draw->object) drawn.push_back(std::stoi(list[draw->object]));
    }
    CHECK((drawn == expected));
}

}  // namespace
}  // namespace tessera::test
