// Command buffers without a camera: temporaries, globals, blits and draws.
#include "support/support.h"

namespace tessera::test {
namespace {

Pixels run(const std::string& commands, const std::vector<std::string>& overrides = {},
           const FrameOptions& options = {}) {
    return render(R"({
        "size": [8, 8], "targets": {"out": {"format": "rgba32f"}}, "output": "out",
        "materials": {"plain": {"shader": "unlit"}, "blue": {"shader": "unlit", "properties": {"color": [0, 0, 1]}}},
        "buffers": {"arguments": {"ints": [6, 1, 0, 0, 0]},
                    "places": {"transforms": [{"position": [-0.5, 0.5, 0]}, {"position": [0.5, -0.5, 0]}]}},
        "commands": [{"op": "set_render_target", "colors": ["out"]}, )" +
                      commands + "]}",
                  overrides, options);
}

const std::string red_temporary =
    R"({"op": "get_temporary", "name": "a"}, {"op": "set_render_target", "colors": ["a"]}, {"op": "clear", "color": [1, 0, 0, 1]},)";

TEST_CASE("a property comes from the draw, else the material, else the global, else its default") {
    const std::string global = R"({"op": "set_global", "name": "color", "value": [0, 1, 0, 1]},)";
    CHECK(run(R"({"op": "draw_mesh", "mesh": "quad", "material": "plain"})").center() == white);
    CHECK(run(global + R"({"op": "draw_mesh", "mesh": "quad", "material": "plain"})").center() == green);
    CHECK(run(global + R"({"op": "draw_mesh", "mesh": "quad", "material": "blue"})").center() == blue);
    CHECK(run(global + R"({"op": "draw_mesh", "mesh": "quad", "material": "blue", "properties": {"color": [1, 0, 0]}})")
              .center() == red);
    CHECK(run(R"({"op": "draw_mesh", "mesh": "quad", "material": "plain"},)" + global +
              R"({"op": "draw_mesh", "mesh": "quad", "material": "plain"})")
              .center() == green);
}

TEST_CASE("a temporary is a global texture, and starts as zeros even when its memory is used again") {
    CHECK(
        run(red_temporary +
            R"({"op": "set_global", "name": "main_tex", "value": "current_active"}, {"op": "set_render_target", "colors": ["out"]},
                                 {"op": "draw_mesh", "mesh": "quad", "material": "plain"})")
            .center() == red);
    const std::string again =
        red_temporary + R"({"op": "release_temporary", "name": "a"}, {"op": "get_temporary", "name": "b"},)";
    CHECK(run(again + R"({"op": "blit", "source": "b", "dest": "out"})").count(Vec4f()) == 64);
    CHECK(run(again + R"({"op": "set_render_target", "colors": ["b"]}, {"op": "set_scissor", "rect": [0, 0, 2, 2]},
                         {"op": "clear", "color": [0, 1, 0, 1]}, {"op": "blit", "source": "b", "dest": "out"})")
              .count(Vec4f()) == 60);
    CHECK(run(again + R"({"op": "blit", "dest": "b", "material": "blue"})", {}, {.target = "a"}).count(red) == 64);
}

TEST_CASE("a chain of released temporaries needs only two images") {
    Scene scene = scene_of(R"({"targets": {"out": {}}, "output": "out"})");
    for (int i = 1; i < 10; ++i) {
        scene.commands.add(op::GetTemporary{std::to_string(i)});
        scene.commands.add(op::Blit{i == 1 ? "out" : std::to_string(i - 1), std::to_string(i)});
        if (i > 1) scene.commands.add(op::ReleaseTemporary{std::to_string(i - 1)});
    }
    const Frame frame = Renderer().record(scene);
    uint32_t last_image = 0;
    for (const Command& command : frame.commands.commands()) {
        if (const auto* copy = std::get_if<command::Copy>(&command))
            last_image = std::max(last_image, copy->destination.image.index);
    }
    CHECK(last_image == 2);
}

TEST_CASE("a blit filters, resolves, and leaves its destination bound") {
    const std::string quarter = R"({"op": "draw_mesh", "mesh": "quad", "material": "plain"})";
    CHECK(
        run(quarter +
                R"(, {"op": "get_temporary", "name": "small", "size": [2, 2], "format": "rgba32f"}, {"op": "blit", "source": "out", "dest": "small"})",
            {}, {.target = "small"})
            .count(Vec4f(0.25f)) == 4);
    CHECK(run(red_temporary + R"({"op": "blit", "source": "a", "dest": "out"},)" + quarter, {"/commands/1/samples=4"})
              .count(red) == 48);
}

TEST_CASE("copies and mips reach one part of a target") {
    const Pixels copied = run(
        red_temporary + R"({"op": "copy_texture", "source": "a", "dest": "out", "rect": [0, 0, 3, 2], "at": [5, 1]})",
        {"/targets/out/format=rgba8"});
    CHECK(copied.count(red) == 6);
    CHECK(copied(7, 2) == red);
    CHECK(
        run(R"({"op": "get_temporary", "name": "a", "format": "rgba16f", "mipmaps": true}, {"op": "set_render_target", "colors": ["a"]},
                 {"op": "draw_mesh", "mesh": "quad", "material": "plain"}, {"op": "generate_mips", "target": "a"},
                 {"op": "blit", "source": {"target": "a", "level": 3}, "dest": "out"})")
            .count(Vec4f(0.25f)) == 64);
}

TEST_CASE("instances come from a list, a buffer, or counts that are read when the draw runs") {
    CHECK(
        run(R"({"op": "draw_mesh_instanced", "mesh": "quad", "material": "blue", "transforms": [{"position": [-0.5, 0.5, 0]}]})")(
            0, 0) == blue);
    CHECK(run(R"({"op": "draw_mesh_instanced", "mesh": "quad", "material": "blue", "transforms": "places"})")
              .count(blue) == 32);
    const std::string indirect =
        R"({"op": "draw_mesh_instanced_indirect", "mesh": "quad", "material": "blue", "transforms": "places", "arguments": "arguments"})";
    const std::string two = R"({"op": "set_buffer_data", "buffer": "arguments", "offset": 4, "data": {"ints": [2]}})";
    CHECK(run(two + "," + indirect).count(blue) == 32);
    CHECK(run(indirect + "," + two).count(blue) == 16);
}

TEST_CASE("what a frame writes to a buffer is gone in the next") {
    const Scene scene = scene_of(
        R"({"size": [8, 8], "targets": {"out": {}}, "output": "out", "buffers": {"none": {"bytes": 20}}, "commands": [
        {"op": "set_render_target", "colors": ["out"]},
        {"op": "draw_mesh_instanced_indirect", "mesh": "quad", "material": {"shader": "unlit"}, "arguments": "none"},
        {"op": "set_buffer_data", "buffer": "none", "data": {"ints": [6, 1]}}]})");
    render(scene);
    CHECK(render(scene).count(white) == 0);
}

TEST_CASE("set_view_projection places later draws") {
    CHECK(run(R"({"op": "set_view_projection", "view": {"position": [0.5, 0.5, 0]}, "projection": {"scale": 0.5}},
                 {"op": "draw_mesh", "mesh": "quad", "material": "blue"})")(5, 2) == blue);
}

TEST_CASE("errors name the command") {
    CHECK_ERROR(run(R"({"op": "blit", "source": "out", "dest": "out"})"), "scene.json: /commands/1 (blit)",
                "also the destination");
    CHECK_ERROR(run(R"({"op": "blit", "source": "current_active", "dest": "out"})"), "also the destination");
    CHECK_ERROR(run(R"({"op": "set_render_target", "colors": ["uot"]})"), "/commands/1", R"(did you mean "out")");
    CHECK_ERROR(run(red_temporary +
                    R"({"op": "release_temporary", "name": "a"}, {"op": "blit", "source": "a", "dest": "out"})"),
                "/commands/5", "has been released");
    CHECK_ERROR(run(R"({"op": "release_temporary", "name": "out"})"), "not a temporary");
    CHECK_ERROR(run(red_temporary + R"({"op": "set_global", "name": "b", "value": "a"},
                                       {"op": "release_temporary", "name": "b"})"),
                "not a temporary");
    CHECK_ERROR(run(R"({"op": "set_render_target", "depth": "out"})"), "/commands/1", "bound as depth");
    CHECK_ERROR(run(R"({"op": "blit", "source": "camera_target", "dest": "out"})"), "needs a camera");
    CHECK_ERROR(run(R"({"op": "draw_objects"})"), "needs a camera");
    CHECK_ERROR(run(R"({"op": "draw_mesh", "mesh": "quad", "material": "plain", "pass": "forwrd"})"),
                R"(did you mean "forward")");
    CHECK_ERROR(
        run(R"({"op": "draw_mesh_instanced", "mesh": "quad", "material": "plain", "transforms": "places", "count": 3})"),
        "too few for 3");
    CHECK_ERROR(
        run(R"({"op": "draw_mesh_instanced_indirect", "mesh": "quad", "material": "plain", "arguments": "arguments", "offset": 4})"),
        "/commands/1", "the buffer has 20");
    CHECK_ERROR(run(R"({"op": "begin_sample", "name": "open"})"), "never ends");
    CHECK_ERROR(run(R"({"op": "clear"})", {}, {.target = "uot"}), R"(did you mean "out")");
}

}  // namespace
}  // namespace tessera::test
