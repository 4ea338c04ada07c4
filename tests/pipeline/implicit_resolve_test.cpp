// Sampling a multisampled target resolves it first, unless it has not changed since the last time.
#include <fmt/core.h>

#include "support/support.h"

namespace tessera::test {
namespace {

std::string tilted_quad(Random& random, std::string_view material) {
    const Vec4f place = random.color();
    return fmt::format(R"({{"op": "draw_mesh", "mesh": "quad", "material": "{}", "position": [{}, {}, {}],
                           "rotation": [10, 10, {}]}},)",
                       material, place.x - 0.5f, place.y - 0.5f, 0.25f + place.z / 2, place.w * 90);
}

/// Changes and samples a colour and a depth target in a random order. With `explicitly`, each draw that would sample
/// one takes a copy instead, which a command has just resolved.
Scene random_reads_and_writes(int seed, bool explicitly) {
    Random random(seed);
    const auto bind = [](std::string_view color, std::string_view depth) {
        return fmt::format(R"({{"op": "set_render_target", "colors": ["{}"], "depth": "{}"}},)", color, depth);
    };
    const auto read = [&](const std::string& name) {
        const std::string resolve = fmt::format(R"({{"op": "resolve", "source": "{0}", "dest": "{0} copy"}},)", name);
        return (explicitly ? resolve : "") + tilted_quad(random, "reads " + name);
    };
    const std::string get_color = R"({"op": "get_temporary", "name": "color", "format": "rgba16f", "samples": 4},)";

    std::string commands = get_color + bind("color", "depth");
    for (int step = 0; step < 60; ++step) {
        const float shade = random.color().x;
        const std::string choices[] = {
            read("color"),
            read("color"),
            read("depth"),
            read("depth"),
            tilted_quad(random, "solid"),
            tilted_quad(random, "faint"),
            bind("color", "depth"),
            bind("out", "depth"),
            bind("out", "other depth"),
            fmt::format(R"({{"op": "clear", "depth": {}}},)", shade),
            bind("color", "depth") + fmt::format(R"({{"op": "clear", "color": [{}, 1, 0, 1]}},)", shade),
            R"({"op": "copy_texture", "source": "out", "dest": "color"},)",
            R"({"op": "release_temporary", "name": "color"},)" + get_color + bind("out", "depth")};
        commands += choices[random.below(std::size(choices))];
    }
    commands += bind("out", "depth") + read("color") + read("depth");
    commands.pop_back();

    std::vector<std::string> reading_copies;
    for (const char* name : {"color", "depth"}) {
        reading_copies.push_back(
            fmt::format("/materials/reads {0}/properties/main_tex={0}{1}", name, explicitly ? " copy" : ""));
    }
    return scene_of(R"({"size": [16, 16], "output": "out",
        "targets": {"out": {"format": "rgba16f", "samples": 4}, "color copy": {"format": "rgba16f"},
                    "depth": {"format": "d32f", "samples": 4}, "other depth": {"format": "d32f", "samples": 4},
                    "depth copy": {"format": "d32f"}},
        "materials": {
            "solid": {"shader": "unlit", "properties": {"color": [1, 0.5, 0]}, "state": {"depth_test": "always"}},
            "faint": {"shader": "unlit", "properties": {"color": [0, 0, 1, 0.25]},
                      "state": {"depth_test": "always", "depth_write": false, "blend": "alpha"}},
            "reads color": {"shader": "unlit", "properties": {"color": [1, 1, 1, 0.5]},
                            "state": {"depth_test": "always", "depth_write": false, "blend": "alpha"}},
            "reads depth": {"shader": "unlit", "properties": {"color": [1, 1, 1, 0.5]},
                            "state": {"depth_test": "always", "depth_write": false, "blend": "alpha"}}},
        "commands": [)" +
                        commands + "]}",
                    reading_copies);
}

TEST_CASE("sampling a multisampled target gives what resolving it just before would") {
    int saved = 0;
    for (int seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        const Scene implicit = random_reads_and_writes(seed, false), spelt_out = random_reads_and_writes(seed, true);
        CHECK(render(implicit).differences(render(spelt_out)) == 0);
        saved += count_commands<command::Resolve>(spelt_out) - count_commands<command::Resolve>(implicit);
    }
    CHECK(saved > 100);
}

/// Quads that are drawn in this order: "s" shows a target, "d" shows the camera's depth, and "w" writes that.
Scene row_of_quads(std::string_view materials_in_order) {
    Scene scene = scene_of(R"({"size": [48, 16], "pipeline": {"samples": 4}, "camera": {"position": [0, 0, 2]},
        "targets": {"screen": {"samples": 4}},
        "objects": [
            {"mesh": "quad", "material": {"shader": "unlit", "queue": 3000, "properties": {"main_tex": "screen"}}},
            {"mesh": "quad", "material": {"shader": "unlit", "queue": 3000, "properties": {"main_tex": "camera_depth"},
                                          "state": {"depth_write": false}}},
            {"mesh": "quad", "material": {"shader": "unlit", "queue": 3000, "state": {"depth_write": true}}}]})");
    const std::vector<Object> kinds = std::exchange(scene.objects, {});
    for (const char kind : materials_in_order) {
        const auto step = static_cast<float>(scene.objects.size());
        scene.objects.push_back(kinds[std::string_view("sdw").find(kind)]);
        scene.objects.back().position = Vec3f{step / 16, 0, step / 4 - 4};
    }
    return scene;
}

TEST_CASE("objects that sample one target share a resolve, until something writes it") {
    const int of_final_image = 1;
    CHECK(count_commands<command::Resolve>(row_of_quads("ssswssws")) == of_final_image + 1);
    CHECK(count_commands<command::Resolve>(row_of_quads("wwdddddd")) == of_final_image + 1);
    CHECK(count_commands<command::Resolve>(row_of_quads("wwdddwwdddwd")) == of_final_image + 3);
}

}  // namespace
}  // namespace tessera::test
