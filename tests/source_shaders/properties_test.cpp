// How a scene names a source shader, and gives values to its uniforms.
#include <tessera/scenes/source_shader.h>

#include "source_shaders/source_scenes.h"

namespace tessera::test {
namespace {

const std::string lamps = R"(
    struct Lamp { vec3 color; float power[2]; };
    uniform Lamp lamps[2];
    void main() { color = vec4(lamps[1].color * lamps[1].power[1], lamps[0].power[0]); })";

TEST_CASE("structs and arrays take nested JSON or dotted keys") {
    Project project;
    for (const char* properties :
         {R"({"lamps": [{"power": [7]}, {"color": [1, 2, 3], "power": [0, 2]}]})",
          R"({"lamps[0].power[0]": 7, "lamps[1].color": [1, 2, 3], "lamps[1].power[1]": 2})",
          R"({"lamps[0]": {"power": [7, 0]}, "lamps[1]": {"color": [1, 2, 3], "power[1]": 2}})"}) {
        CHECK(project.cover(lamps, properties).center() == Vec4f{2, 4, 6, 7});
        CHECK(project.warnings.empty());
    }
    CHECK_ERROR(project.cover(lamps, R"({"lamps": [{"colour": [1, 2, 3]}]})"), "/lamps/0/colour", "lamps[0].color");
    CHECK_ERROR(project.cover(lamps, R"({"lamps": 3})"), "a list of its elements");
    CHECK_ERROR(project.cover(lamps, R"({"lamps[0].power[2]": 3})"), "the last element");
    CHECK_ERROR(project.cover(lamps, R"({"lamps[0].power": [1, 2, 3]})"), "up to 2");
}

TEST_CASE("every kind of number takes its JSON") {
    Project project;
    const auto value_of = [&](const std::string& uniform, const std::string& expression, const std::string& json,
                              double time = 0) {
        return project
            .cover("uniform " + uniform + "; void main() { color = vec4(" + expression + "); }",
                   R"({"u": )" + json + "}", {}, {.time = time})
            .center();
    };
    CHECK(value_of("ivec3 u", "u, 0", "[1, -2, 3]") == Vec4f{1, -2, 3, 0});
    CHECK(value_of("uint u", "u - 4294967290u", "4294967295") == Vec4f(5));
    CHECK(value_of("bvec2 u", "u, u", "[true, false]") == Vec4f{1, 0, 1, 0});
    CHECK(value_of("bool u", "u", "1") == Vec4f(1));
    CHECK(value_of("mat2 u", "u[1], u[0]", "[[1, 2], [3, 4]]") == Vec4f{3, 4, 1, 2});
    CHECK(value_of("mat3 u", "u[2], 0", "[1, 2, 3, 4, 5, 6, 7, 8, 9]") == Vec4f{7, 8, 9, 0});
    CHECK(value_of("mat4 u", "u[1]", "[[1,0,0,0], [5,6,7,8], [0,0,1,0], [0,0,0,1]]") == Vec4f{5, 6, 7, 8});
    CHECK(value_of("mat4 u[2]", "u[1][3]", R"([{}, {"position": [4, 5, 6]}])") == Vec4f{4, 5, 6, 1});
    CHECK(value_of("vec3 u[2]", "u[1], 0", R"([[0, 0, 0], "#00ff00"])") == Vec4f{0, 1, 0, 0});
    CHECK(distance(value_of("vec3 u", "u, 0", R"("#808080")"),
                   Vec4f{Vec3f(static_cast<float>(srgb_decode(128 / 255.0))), 0}) < 1e-6);
    CHECK(value_of("vec2 u", "u, u", R"({"keyframes": [[0, [0, 0]], [1, [2, 4]]]})", 0.5) == Vec4f{1, 2, 1, 2});
    CHECK(value_of("uvec2 u", "u, u", R"({"keyframes": [[0, [0, 0]], [1, [3, 4]]]})", 0.5) == Vec4f{1, 2, 1, 2});
    CHECK_ERROR(value_of("ivec2 u", "u, u", "[1, 2.5]"), "whole numbers");
    CHECK_ERROR(value_of("vec3 u[2]", "u[0], 0", "[[1, 2], [3, 4], [5, 6]]"), "/u/0", "3 numbers");
}

TEST_CASE("a global fills an array, and one element leaves the others their initialisers") {
    Project project;
    const std::string code =
        "uniform float w[4] = float[](1, 2, 3, 4); void main() { color = vec4(w[0], w[1], w[2], w[3]); }";
    CHECK(project.cover(code, R"({"w[2]": 9})").center() == Vec4f{1, 2, 9, 4});
    CHECK(project.cover(code, "{}", {"/globals/w=[5, 6, 7, 8]"}).center() == Vec4f{5, 6, 7, 8});
    CHECK(project
              .cover("uniform vec2 w[3]; void main() { color = vec4(w[0], w[2]); }", "{}",
                     {"/globals/w=[[1,2], [3,4], [5,6]]"})
              .center() == Vec4f{1, 2, 5, 6});
}

TEST_CASE("a uniform block takes its members, or a buffer") {
    Project project;
    const std::string code =
        "layout(std140) uniform Look { float gain; vec3 tint; } look; void main() { color = vec4(look.tint, "
        "look.gain); }";
    for (const char* properties : {R"({"gain": 4, "tint": [1, 2, 3]})", R"({"Look": {"gain": 4, "tint": [1, 2, 3]}})",
                                   R"({"Look.gain": 4, "look.tint": [1, 2, 3]})", R"({"Look": "stored"})",
                                   R"({"Look": {"floats": [4, 0, 0, 0, 1, 2, 3, 0]}})"}) {
        CAPTURE(properties);
        CHECK(project.cover(code, properties, {"/buffers/stored/floats=[4, 0, 0, 0, 1, 2, 3, 0]"}).center() ==
              Vec4f{1, 2, 3, 4});
        CHECK(project.warnings.empty());
    }
}

TEST_CASE("a uniform that is read and has no value is zero, with a warning") {
    Project project;
    const std::string code = R"(
        uniform float lost, unread, initialised = 2, by_global, by_command, ambient, fog_end = 5;
        uniform sampler2D picture;
        void main() { color = vec4(lost + ambient + texture(picture, vec2(0)).r, initialised * fog_end, by_global, by_command); })";
    const Pixels image = project.cover(code, R"({"unread": 1})", {"/globals/by_global=3", R"(/commands=[
        {"op": "set_global", "name": "by_command", "value": 4}, {"op": "blit", "dest": "out", "material": "m"}])"});
    CHECK(image.center() == Vec4f{0, 10, 3, 4});
    REQUIRE(project.warnings.size() == 3);
    for (const std::string name : {"\"lost\"", "\"ambient\"", "\"picture\""}) {
        CHECK(std::ranges::count_if(project.warnings,
                                    [&](const std::string& it) { return it.find(name) != std::string::npos; }) == 1);
    }
}

TEST_CASE("bind gives a uniform a global or the frame's value, and refuses a wrong one") {
    Project project;
    const std::string code = "uniform float a; uniform ivec2 b; uniform int c; void main() { color = vec4(a, b, c); }";
    const auto bound = [&](const std::string& a) {
        return project
            .cover(code, "{}",
                   {"/globals/level=7",
                    R"(/materials/m/shader/bind={"b": "target_size", "c": "frame_number", "a": ")" + a + "\"}"},
                   {.time = 1.5, .fps = 30})
            .center();
    };
    CHECK(bound("level") == Vec4f{7, 4, 2, 45});
    CHECK(project.warnings.empty());
    CHECK(bound("time").x == 1.5f);
    CHECK_ERROR(bound("tiem"), "/materials/m/shader/bind/a", "\"time\"");
    CHECK_ERROR(bound("object_to_clip"), "\"a\"", "float");
    CHECK_ERROR(project.cover(code, "{}", {"/materials/m/shader/bind/nobody=time"}), "/materials/m/shader/bind",
                "nobody");
}

TEST_CASE("defines, includes, specialization and a source in the scene reach the compiler") {
    Project project;
    project.write("library/half.glsl", "float half_of(float x) { return x / 2; }");
    const std::string code = R"(
        #include "half.glsl"
        layout(constant_id = 3) const int steps = 1;
        void main() { color = vec4(half_of(SIZE), 1 / WHOLE, ON, steps); })";
    const std::string shader = "/materials/m/shader/";
    CHECK(project
              .cover(code, "{}",
                     {shader + R"(defines={"SIZE": "3 + 4", "WHOLE": 2.0})", shader + R"(keywords=["ON"])",
                      shader + R"(include_paths=["library"])", shader + "specialization/steps=5"})
              .center() == Vec4f{3.5f, 0.5f, 1, 5});
    CHECK(project
              .cover("", "{}",
                     {shader + R"(fragment={"source": "void main() { gl_FragColor = vec4(N); }"})",
                      shader + R"(defines=["N=0.25"])"})
              .center() == Vec4f(0.25f));
    CHECK_ERROR(project.cover("", "{}", {shader + R"(fragment={"source": ["void main() {", "oops; }"]})"}),
                "scene.json#materials.m.shader.fragment", "line 2", "oops");
}

TEST_CASE("a .spv file is a stage, in Vulkan's conventions") {
    Project project;
    const std::string code = R"(#version 450
        layout(push_constant) uniform Push { float gain; };
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(gl_FragCoord.y, uv.y, gain, 1); })";
    const SpirvSource compiled = compile_glsl({.fragment = {{"a.frag", code}}});
    const std::vector<uint32_t> words = compiled.fragment.value_or(SpirvModule{}).words;
    project.write("a.frag.spv", {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)});
    CHECK(project.cover("", R"({"gain": 3})", {"/materials/m/shader/fragment=a.frag.spv"})(0, 0) ==
          Vec4f{0.5f, 0.25f, 3, 1});
    project.write("bad.spv", "not a module");
    CHECK_ERROR(project.cover("", "{}", {"/materials/m/shader/fragment=bad.spv"}), "bad.spv");
}

TEST_CASE("a shader is compiled once, however often it is named or spelt out") {
    Project project;
    project.write("a.frag", "void main() { gl_FragColor = vec4(1); }");
    const Scene scene = project.load(R"({"camera": {}, "shaders": {"glow": {"fragment": "a.frag"}}, "objects": [
        {"mesh": "quad", "material": {"shader": "glow"}}, {"mesh": "quad", "material": {"shader": "glow"}},
        {"mesh": "quad", "material": {"shader": {"fragment": "a.frag"}}},
        {"mesh": "quad", "material": {"shader": {"fragment": "a.frag"}}}]})");
    CHECK(scene.objects[0].material->shader->name == "glow");
    CHECK(scene.objects[0].material->shader == scene.objects[1].material->shader);
    CHECK(scene.objects[2].material->shader == scene.objects[3].material->shader);
}

TEST_CASE("what is not supported is refused by name") {
    Project project;
    const auto with = [&](const std::string& shader) {
        return project.cover("", "{}", {"/materials/m/shader=" + shader});
    };
    CHECK_ERROR(with(R"({"file": "cover.frag"})"), "a .shader or .compute file");
    CHECK_ERROR(with(R"({"fragment": "cover.frag", "geometry": "cover.frag"})"), "needs a vertex stage");
    CHECK_ERROR(with(R"({"fragment": {"file": "cover.frag", "entry": "frag"}})"), "\"main\"");
    CHECK_ERROR(with(R"({"fragment": "cover.frag", "compute": "cover.frag"})"), "/materials/m/shader", "no other");
    CHECK_ERROR(with("{}"), "/materials/m/shader", "needs a vertex");
    CHECK_ERROR(with("cover.frag"), R"({"fragment": "cover.frag"})");
}

}  // namespace
}  // namespace tessera::test
