// Kernels and procedural draws, through command buffers.
#include <cstring>

#include <tessera/pipeline/shader_inputs.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

/// Writes the arguments of an indirect draw, and numbers an image's columns.
struct Prepare {
    static constexpr Vec3i group_size{8, 8, 1};
    int instances = 0;
    OutputBuffer<int> arguments;
    OutputImage image;

    static void declare(Properties<Prepare>& properties) {
        properties.add("instances", &Prepare::instances, "");
        properties.add("arguments", &Prepare::arguments, "");
        properties.add("image", &Prepare::image, "");
    }

    void kernel(const Invocation& at) const {
        arguments.store(at, select(at.index == 0, Int(6), select(at.index == 1, Int(instances), 0)));
        image.store(at, Vec4(to_float(at.id.x)));
    }
};

/// Puts a point at the column that each element of a buffer gives.
struct Dots {
    StructuredBuffer<float> columns;

    static void declare(Properties<Dots>& properties) { properties.add("columns", &Dots::columns, ""); }

    struct Varyings {};
    Projected<Varyings> vertex(const Vertex& in) const {
        return {{(columns.read(in.vertex_id) + 0.5f) / 5 - 1, 1 - (to_float(in.instance_id) + 0.5f) / 5, 0, 1}, {}};
    }
    static Vec4 fragment(const Fragment& /*at*/, const Varyings& /*in*/) { return Vec4(1); }
};

Scene kernel_scene(const std::string& commands, int samples = 1) {
    Registry extended;
    extended.add(make_shader(make_program<Prepare>("prepare"), ""));
    extended.add(make_shader(make_program<Dots>("dots"), ""));
    return parse_scene(R"({"size": [10, 10], "targets": {"out": {"format": "rgba32f", "samples": )" +
                           std::to_string(samples) + R"(}}, "output": "out",
        "buffers": {"counts": {"bytes": 20}, "some": {"floats": [3, 7]}},
        "commands": [{"op": "set_render_target", "colors": ["out"]},)" +
                           commands + "]}",
                       "scene.json", extended);
}

Pixels run_kernel(const std::string& commands, int samples = 1) { return render(kernel_scene(commands, samples)); }

std::vector<int> integers_in(const Buffer& buffer) {
    std::vector<int> integers(buffer.bytes().size() / sizeof(int));
    std::memcpy(integers.data(), buffer.bytes().data(), buffer.bytes().size());
    return integers;
}

const std::string dispatch = R"({"op": "dispatch_compute", "groups": [2, 1], "material": {"shader": "prepare"},
                                 "properties": {"instances": 3, "arguments": "counts", "image": "out"}})";

TEST_CASE("a kernel writes a target, and the counts of a later draw") {
    const Pixels numbered = run_kernel(dispatch);
    CHECK(numbered.worst([&](int x, int y) { return numbered(x, y).x - (y < 8 ? x : 0.0); }) == 0);
    CHECK(run_kernel(dispatch + R"(, {"op": "draw_mesh_instanced_indirect", "mesh": "quad", "arguments": "counts",
                               "material": {"shader": "unlit", "state": {"blend": "additive"}}})")(5, 5)
              .x == 5 + 3);
}

TEST_CASE("a buffer can be a frame's result, by its own name or a global's") {
    const Scene scene = kernel_scene(dispatch + R"(, {"op": "set_global", "name": "result", "value": "counts"})");
    Renderer renderer;
    for (const char* name : {"counts", "result"}) {
        const Rendering rendering = renderer.render(scene, {.target = name});
        REQUIRE(rendering.buffer);
        CHECK(!rendering.image);
        CHECK(integers_in(*rendering.buffer) == std::vector{6, 3, 0, 0, 0});
    }
    CHECK(integers_in(*scene.buffers.at("counts")) == std::vector(5, 0));
    CHECK(integers_in(*renderer.render(scene, {.target = "some"}).buffer)[1] == std::bit_cast<int>(7.0f));
    CHECK(!renderer.render(scene).buffer);
    CHECK_ERROR(renderer.render(scene, {.target = "count"}), R"(did you mean "counts")");

    const Frame frame = renderer.record(scene, {.target = "result"});
    CHECK(frame.commands.name_of(frame.commands.find(*frame.buffer)) == "counts");
}

TEST_CASE("a procedural draw reads a global buffer, and zeros past its end") {
    const Pixels dots = run_kernel(R"({"op": "set_global", "name": "columns", "value": "some"},
        {"op": "draw_procedural", "material": {"shader": "dots"}, "topology": "points", "vertex_count": 3, "instance_count": 2})");
    CHECK(dots.worst(
              [&](int x, int y) { return dots(x, y).x - (y < 2 && (x == 0 || x == 3 || x == 7) ? 1.0 : 0.0); }) == 0);
}

TEST_CASE("a kernel cannot write a multisampled target") {
    CHECK_ERROR(run_kernel(dispatch, 4), "/commands/1", R"("out" is multisampled)");
}

TEST_CASE("kernels and draws are not mixed up") {
    CHECK_ERROR(run_kernel(R"({"op": "dispatch_compute", "groups": [1], "material": {"shader": "unlit"}})"),
                "/commands/1", "not a compute kernel");
    CHECK_ERROR(run_kernel(R"({"op": "dispatch_compute", "groups": [1], "material": {"shader": "prepare"}})"),
                "is not set");
    CHECK_ERROR(run_kernel(R"({"op": "blit", "dest": "out", "material": {"shader": "prepare"}})"), "cannot draw");
    CHECK_ERROR(
        run_kernel(R"({"op": "dispatch_compute", "groups": [100000, 100000], "material": {"shader": "prepare"}})"),
        "2^30");
}

}  // namespace
}  // namespace tessera::test
