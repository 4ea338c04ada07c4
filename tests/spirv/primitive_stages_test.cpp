// Tessellation and geometry stages in GLSL. tests/raster holds the device's part of them to its rules.
#include <fmt/core.h>

#include "spirv/shaders.h"

namespace tessera::test {
namespace {

struct Texts {
    std::string vertex = "layout(location = 0) in vec4 position; void main() { gl_Position = position; }";
    std::string control{}, evaluation{}, geometry{};
    std::string fragment =
        "layout(location = 0) in vec4 shade; layout(location = 0) out vec4 color; void main() { color = shade; }";
    std::string version = "450";
};

SpirvSource source_of(const Texts& texts, Conventions conventions = Conventions::opengl) {
    const auto stage = [&](const char* file, const std::string& text) {
        return std::vector<GlslSource>(text.empty() ? 0 : 1,
                                       {file, fmt::format("#version {}\n{}", texts.version, text)});
    };
    return compile_glsl({.name = "test",
                         .vertex = stage("test.vert", texts.vertex),
                         .tess_control = stage("test.tesc", texts.control),
                         .tess_evaluation = stage("test.tese", texts.evaluation),
                         .geometry = stage("test.geom", texts.geometry),
                         .fragment = stage("test.frag", texts.fragment),
                         .conventions = conventions});
}

/// Sums what is drawn. Both back ends must give the same bits.
Pixels drawn(const SpirvSource& source, const MeshData& mesh, const PropertyValues& values = {},
             uint32_t instances = 1) {
    std::vector<Pixels> images;
    for (const BackEnd back_end : back_ends) {
        Canvas canvas({8, 8});
        RenderState state = two_sided(summing);
        state.depth_test = Compare::always;
        canvas.draw(mesh, state, program_of(source, back_end), values, instances);
        images.push_back(canvas.run());
    }
    CHECK(images[0].differences(images[1]) == 0);
    return images[0];
}

MeshData unplaced(Topology topology, size_t vertices) {
    return {.positions = std::vector<Vec2f>(vertices), .topology = topology};
}

/// A quad over the whole target, whose shade is given.
std::string covering(const std::string& declarations, const std::string& shade) {
    return fmt::format(R"(layout(quads) in; layout(location = 0) out vec4 shade; {}
        void main() {{ gl_Position = vec4(gl_TessCoord.xy * 2 - 1, 0.5, 1); shade = {}; }})",
                       declarations, shade);
}

const std::string whole_patch = "for (int i = 0; i < 4; ++i) gl_TessLevelOuter[i] = gl_TessLevelInner[i / 2] = 1;";

TEST_CASE("a control stage's invocations see each other's outputs after a barrier, each in its own patch") {
    for (const int invocations : {1, 5, 32}) {
        const SpirvSource source =
            source_of({.vertex = "out float id; void main() { id = gl_VertexID; }",
                       .control = fmt::format(
                           R"(layout(vertices = {0}) out; in float id[]; out float own[], next[]; patch out float sum;
                void main() {{
                    own[gl_InvocationID] = id[gl_InvocationID % gl_PatchVerticesIn];
                    barrier();
                    next[gl_InvocationID] = own[(gl_InvocationID + 1) % {0}];
                    barrier();
                    if (gl_InvocationID > 0) return;
                    sum = 0;
                    for (int i = 0; i < {0}; ++i) sum += next[i];
                    {1}
                }})",
                           invocations, whole_patch),
                       .evaluation = covering("in float next[]; patch in float sum;",
                                              "vec4(sum, next[0], gl_PatchVerticesIn, gl_PrimitiveID)")});
        Vec4f expected;
        for (int patch = 0; patch < 20; ++patch) {
            for (int i = 0; i < invocations; ++i) expected.x += static_cast<float>(3 * patch + i % 3);
            expected += Vec4f(Vector<int, 4>{0, 3 * patch + 1 % invocations, invocations, patch});
        }
        CHECK(drawn(source, unplaced(patches_of(3), 60)).count(expected) == 64);
    }
}

TEST_CASE("without a control stage the levels are properties, and the patch has the draw's size") {
    const SpirvSource source = source_of(
        {.vertex = "out float id; void main() { id = gl_VertexID; }",
         .evaluation = covering(
             "in float id[];", "vec4(id[gl_PatchVerticesIn - 1], id[7], gl_TessLevelOuter[2], gl_TessLevelInner[1])")});
    CHECK(drawn(source, unplaced(patches_of(5), 5)).count({4, 0, 1, 1}) == 64);
    CHECK(drawn(source, unplaced(patches_of(9), 9), {{"default_outer_levels", Value(std::vector<double>{1, 2, 3, 4})}})
              .count({8, 7, 3, 1}) == 64);
    CHECK(
        drawn(source, unplaced(Topology::lines, 2), {{"default_outer_levels", Value(std::vector<double>{0, 2, 3, 4})}})
            .count(Vec4f()) == 64);
}

TEST_CASE("winding is judged with v up in OpenGL, and with v down elsewhere") {
    for (const Conventions conventions : {Conventions::opengl, Conventions::direct3d, Conventions::vulkan}) {
        for (const std::string winding : {"cw", "ccw"}) {
            const SpirvSource source =
                source_of({.evaluation = covering(fmt::format("layout({}) in;", winding), "vec4(0)"),
                           .fragment = "out vec4 color; void main() { color = vec4(gl_FrontFacing); }"},
                          conventions);
            // Vulkan's clip y points down too.
            const bool is_front = (winding == "ccw") == (conventions != Conventions::direct3d);
            CHECK(drawn(source, full_screen()).count(Vec4f(is_front ? 1 : 0)) == 64);
        }
    }
}

TEST_CASE("all five stages together: each invocation of each tessellated primitive emits as often as it likes") {
    const SpirvSource source = source_of(
        {.vertex = "out Block { float instance; } block; void main() { block.instance = gl_InstanceID; }",
         .control = R"(layout(vertices = 1) out; in Block { float instance; } given[]; patch out float instance;
            void main() { instance = given[0].instance; gl_TessLevelOuter[0] = 64; gl_TessLevelOuter[1] = 3 + gl_PrimitiveID; })",
         .evaluation = "layout(isolines) in; patch in float instance; out vec2 place; void main() { place = "
                       "vec2(gl_TessCoord.x, instance); }",
         .geometry =
             R"(layout(lines, invocations = 3) in; layout(points, max_vertices = 100) out; in vec2 place[]; flat out vec3 shade;
            void main() {
                for (int i = 0; i < gl_InvocationID + gl_PrimitiveIDIn; ++i) {
                    gl_Position = vec4(0.1, 0.1, 0, 1); gl_PrimitiveID = 7;
                    shade = vec3(1, place[1].x - place[0].x, place[i % 2].y);
                    EmitVertex();
                }
            })",
         .fragment = "flat in vec3 shade; out vec4 color; void main() { color = vec4(shade, gl_PrimitiveID); }"});
    // For each of 64 lines, the first patch emits 3 points for each of 3 segments, and the second 6 for each of 4.
    constexpr float points = 64 * (3 * 3 + 6 * 4);
    CHECK(drawn(source, unplaced(patches_of(1), 2), {}, 2)(4, 3) == Vec4f{2 * points, 2 * 64 * 9, points, 14 * points});
}

TEST_CASE("a control or geometry stage that writes memory runs once for each invocation, in their order") {
    const std::string log = "layout(std430, binding = 0) buffer Log { uint count; uint entries[]; };";
    const SpirvSource source = source_of(
        {.control = log + "layout(vertices = 2) out; void main() { atomicAdd(count, 1 << 16);" + whole_patch + "}",
         .evaluation = covering("", "vec4(0)"),
         .geometry = log + R"(layout(triangles, invocations = 2) in; layout(points, max_vertices = 1000) out;
            void main() { entries[atomicAdd(count, 1) & 0xffff] = 2 * gl_PrimitiveIDIn + gl_InvocationID; })",
         .fragment = ""});
    const auto buffer = std::make_shared<Buffer>(4 * 1201);
    Canvas canvas({4, 4});
    canvas.draw(unplaced(patches_of(1), 300), two_sided(), program_of(source), {{"Log", buffer}});
    with_threads(3, [&] { canvas.run(); });
    std::vector<uint32_t> expected{600 << 16 | 1200};
    for (uint32_t i = 0; i < 1200; ++i) expected.push_back(i / 4 * 2 + i % 2);
    CHECK(elements_of<uint32_t>(*buffer) == expected);
}

TEST_CASE("a geometry stage draws into the faces of a cube, and the fragment stage knows which") {
    const SpirvSource source =
        source_of({.geometry = R"(layout(triangles, invocations = 6) in; layout(triangle_strip, max_vertices = 3) out;
            void main() { for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; gl_Layer = 5 - gl_InvocationID; EmitVertex(); } })",
                   .fragment = "out vec4 color; void main() { color = vec4(gl_Layer, gl_PrimitiveID, 0, 1); }"});
    const auto program = program_of(source);
    CHECK(program->interface.varying_count == 3);  // The built-ins that a loop leaves alone take no room.
    const auto cube = make_image({Format::rgba32f, 4, 4, ImageKind::cube, 6});
    Canvas canvas({4, 4});
    canvas.list.record(command::SetTargets{.colors = {{{canvas.list.add(cube)}}}, .layers = 6});
    canvas.draw(full_screen(), two_sided(), program);
    canvas.run();
    for (int face = 0; face < 6; ++face)
        CHECK(Pixels(*cube, {0, face}).count({static_cast<float>(face), 0, 0, 1}) == 16);
}

TEST_CASE("old GLSL's varyings and clip vertex pass through the stages, and colours are clamped only at the end") {
    const SpirvSource source = source_of(
        {.vertex =
             "void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(8, 2, 1, 0); gl_TexCoord[1] = vec4(3); }",
         .control = R"(layout(vertices = 3) out; void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            gl_out[gl_InvocationID].gl_FrontColor = gl_in[gl_InvocationID].gl_FrontColor;
            gl_out[gl_InvocationID].gl_TexCoord[0] = gl_in[0].gl_TexCoord[1];)" +
                    whole_patch + "}",
         .evaluation = R"(layout(triangles) in; void main() {
            gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
            gl_FrontColor = gl_in[0].gl_FrontColor; gl_TexCoord[0] = gl_in[1].gl_TexCoord[0]; })",
         .geometry = R"(layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; void main() {
            for (int i = 0; i < 3; ++i) {
                gl_ClipVertex = gl_Position = gl_in[i].gl_Position;
                gl_FrontColor = gl_in[i].gl_FrontColor / 4; gl_TexCoord[2] = gl_in[i].gl_TexCoord[0];
                EmitVertex();
            } })",
         .fragment = "void main() { gl_FragColor = vec4(gl_Color.rgb, gl_TexCoord[2].x); }",
         .version = "400 compatibility"});
    CHECK(drawn(source, full_screen()).count({1, 0.5f, 0.25f, 3}) == 64);
    CHECK(drawn(source, full_screen(), {{"gl_ClipPlane", Value(std::vector<double>{0, 0, 0, 0, 1, 0, 0, -0.5})}})
              .count(Vec4f()) == 48);
}

TEST_CASE("stages that do not fit together are refused with their files") {
    const std::string points = "layout(points) in; layout(points, max_vertices = 1) out;";
    CHECK_ERROR(program_of(source_of({.control = "layout(vertices = 1) out; void main() {}"})), "test.tesc",
                "needs an evaluation stage");
    CHECK_ERROR(program_of(source_of({.geometry = points + "void main() { EmitVertex(); }"})), "test.frag",
                "no output of test.geom");
    CHECK_ERROR(program_of(source_of(
                    {.geometry = points + "in vec4 lost[]; void main() { gl_Position = lost[0]; EmitVertex(); }",
                     .fragment = ""})),
                "test.geom", R"("lost", which is no output of test.vert)");
    CHECK_ERROR(program_of(source_of({.evaluation = covering("patch in vec4 each;", "each")})), "test.tese",
                "there is no control stage");
    CHECK_ERROR(program_of(source_of(
                    {.geometry = points + "void main() { gl_ViewportIndex = 1; EmitVertex(); }", .fragment = ""})),
                "a choice of viewport");
    CHECK_ERROR(
        drawn(source_of({.evaluation = covering("", "vec4(0)"), .geometry = points + "void main() {}", .fragment = ""}),
              full_screen()),
        "takes points, but its tessellation makes triangles");
}

}  // namespace
}  // namespace tessera::test
