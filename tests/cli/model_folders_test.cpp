// `tessera test` on folders of models and shaders.
#include "cli/shell.h"

namespace tessera::test {
namespace {

/// A tetrahedron that fills the box from the origin to this corner.
std::string wedge_of(const std::string& side) {
    return "v 0 0 0\nv " + side + " 0 0\nv 0 " + side + " 0\nv 0 0 " + side + "\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
}

constexpr const char* ramp_shader = "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / 16.0, iTime, 1); }";

struct ModelShell : Shell {
    ModelShell() { write("m/a/wedge.obj", wedge_of("1")); }

    std::string listed(const std::string& folder) {
        (*this)("test " + folder + " --golden g --list");
        return out;
    }
    /// Runs the command that the last run printed at its end.
    int accept() { return script(out.substr(out.rfind("tessera test"))); }
};

TEST_CASE("model folders: models and lone shaders are selected, and what belongs to them is not") {
    ModelShell tessera;
    tessera.write("m/a/wedge.glb", "");
    tessera.write("m/a/wedge.json", R"({"comments": 1, "comments": 2, "timeline": []})");
    tessera.write("m/a/gltf.json", R"({"asset": {}, "cameras": []})");
    tessera.write("m/index.json", "[]");
    tessera.write("m/ramp.glsl", ramp_shader);
    tessera.write("m/plain.fs", "void\nmain() { /* gl_Position */ }");
    tessera.write("m/common.glsl", "// void main() calls this.\nfloat one() { return 1.0; }");
    tessera.write("m/vertex.glsl", "void main() { gl_Position = vec4(0); }");
    tessera.write("m/compute.glsl", "layout(local_size_x = 1) in; void main() {}");
    tessera.write("m/unity.mat", "%YAML 1.1");
    tessera.write("m/matlab.mat", "MATLAB 5.0");
    CHECK(tessera.listed("m") == "a/wedge.glb\na/wedge.obj\nplain.fs\nramp.glsl\nunity.mat\n");
    CHECK(tessera.listed("m --filter '*.obj'") == "a/wedge.obj\n");
    CHECK(tessera.listed("m/a/wedge.obj") == "wedge\n");
    CHECK(tessera("test m --golden g --list --filter none") == 1);

    for (const char* scene : {"{", "{}", R"({"camrea": {}})", R"({"metadata": {}, "objects": []})"}) {
        tessera.write("m/scene.json", scene);
        CHECK(tessera.listed("m") == "scene\n");
    }
}

TEST_CASE("model folders: a scene's key among the settings is an error, and hides no model") {
    ModelShell tessera;
    tessera.write("m/tessera.json", R"({"size": [8, 8], "camera": {"fov": 30}})");
    CHECK(tessera.listed("m") == "a/wedge.obj\n");
    CHECK(tessera("test m --golden g --update") != 0);
    CHECK_HAS(tessera.out + tessera.err, "camera");
    tessera.write("m/tessera.json", R"({"camera": {}, "objects": [{"model": "a/wedge.obj"}]})");
    CHECK(tessera.listed("m") == "tessera\n");
}

TEST_CASE("model folders: a golden replaces no texture that a model names, even one that it does not use") {
    ModelShell tessera;
    tessera.write("m/a/wedge.png", "kept");
    tessera.write("m/a/wedge.mtl", "newmtl spare\nmap_Kd wedge.png\n");
    tessera.write("m/a/wedge.obj", "mtllib wedge.mtl\n" + wedge_of("1"));
    tessera.write("m/a/wedge.gltf", R"({"asset": {"version": "2.0"}, "images": [{"uri": "wedge.png"}]})");
    for (const std::string model : {"m/a/wedge.obj", "m/a/wedge.gltf"}) {
        CHECK(tessera("test " + model + " --golden m/a --size 8x8 --update --accept-flat") == 2);
        CHECK_HAS(tessera.err, "wedge.png");
    }
    CHECK(tessera.script("grep -qx kept m/a/wedge.png") == 0);
}

TEST_CASE("model folders: among scenes, a model is a test only under settings or with a golden") {
    ModelShell tessera;
    tessera.write("scenes/part.obj", "");
    tessera.write("scenes/own/deep/wedge.obj", "");
    CHECK(tessera.listed("scenes") == "a/red\nmoving\n");
    CHECK(tessera("test scenes --golden g --size 8x8") == 2);
    tessera.write("scenes/own/tessera.json", "{}");
    CHECK(tessera.listed("scenes") == "a/red\nmoving\nown/deep/wedge.obj\n");
    tessera.write("g/part.obj.png", "");
    CHECK(tessera.listed("scenes") == "a/red\nmoving\nown/deep/wedge.obj\npart.obj\n");
}

TEST_CASE("model folders: an asset among scenes that nothing tests is listed") {
    ModelShell tessera;
    tessera.write("m/uses.json", R"({"size": [8, 8], "camera": {"frame_from": [30, 20]}, "ambient": [1, 1, 1],
                                     "objects": [{"model": "a/wedge.obj"}]})");
    tessera.write("m/other.json", R"({"size": [8, 8], "camera": {}})");
    tessera.write("m/ramp.glsl", ramp_shader);
    REQUIRE(tessera("test m --golden g --update") == 0);
    CHECK_HAS(tessera.out, "unused  m/ramp.glsl");
    CHECK(tessera.out.find("wedge") == std::string::npos);
    CHECK(tessera("test m --golden g --filter other") == 0);
    CHECK(tessera.out.find("unused") == std::string::npos);
    tessera.write("m/tessera.json", R"({"size": [8, 8]})");
    CHECK(tessera("test m --golden g --update") == 0);
    CHECK(tessera.out.find("unused") == std::string::npos);
}

TEST_CASE("model folders: the nearest settings hold, flags replace them, and the printed command repeats the flags") {
    ModelShell tessera;
    tessera.write("m/ramp.frag", ramp_shader);
    tessera.write("m/tessera.json", R"({"size": [8, 4], "views": [[9, 9]], "times": [0.5], "tone_mapping": "aces"})");
    tessera.write("m/a/tessera.json", R"({"size": [16, 12], "views": [[140, -20]]})");
    REQUIRE(tessera("test m --golden g --update") == 0);
    tessera.script("cd g && find * -type f | LC_ALL=C sort");
    CHECK(tessera.out ==
          "a/wedge.obj.bounds\na/wedge.obj.png\na/wedge.obj@140,-20.png\nramp.frag.png\nramp.frag@0.5s.png\n");
    CHECK(load_image(tessera / "g/ramp.frag.png").width() == 8);
    CHECK(tessera.script("tessera render m/a/wedge.obj --size 16x12 --view 140,-20 -o view.png && "
                         "tessera compare view.png g/a/wedge.obj@140,-20.png") == 0);

    const std::string flagged = "test m/a --golden h --size 12x8 --view=-30,5 --time 2 --environment g/ramp.frag.png";
    CHECK(tessera(flagged) == 1);
    CHECK(tessera.accept() == 0);
    CHECK(tessera(flagged) == 0);
    CHECK(load_image(tessera / "h/wedge.obj@-30,5@2s.png").width() == 12);
    CHECK_FALSE(tessera.exists("h/wedge.obj@140,-20.png"));
    CHECK(tessera("test m/a --golden h --size 12x8 --view=-30,5") == 1);
    CHECK(tessera("test m/a --golden h --size 12x8 --view=-30,5 --tolerance 255") == 0);
    CHECK_HAS(tessera.out, "orphan  wedge.obj@2s.png");

    tessera.write("m/a/tessera.json", R"({"tone_mapping": "acse"})");
    CHECK(tessera("test m/a --golden g") == 1);
    CHECK_HAS(tessera.out, "m/a/tessera.json: /tone_mapping");
    tessera.write("scenes/views.json", R"({"size": [4, 4], "camera": {}, "test": {"views": [[1, 2]]}})");
    CHECK(tessera("test scenes/views.json --golden g") == 1);
    CHECK_HAS(tessera.out, "/test/views");
}

TEST_CASE("model folders: an update replaces neither a panorama nor the golden of another folder's model") {
    ModelShell tessera;
    REQUIRE(tessera("test m/a --golden g --size 8x8 --update") == 0);
    tessera.write("other/wedge.obj", wedge_of("2"));
    CHECK(tessera("test other --golden g --size 8x8 --update") == 2);
    CHECK_HAS(tessera.err, "would also be the golden of m/a/wedge.obj");

    const std::string before = contents_of(tessera / "g/wedge.obj.png");
    tessera.write("m/a/tessera.json", R"({"size": [8, 4], "environment": "../../g/wedge.obj.png"})");
    CHECK(tessera("test m/a --golden g --update") == 2);
    CHECK(contents_of(tessera / "g/wedge.obj.png") == before);
}

TEST_CASE("model folders: bounds show what framing hides") {
    ModelShell tessera;
    const std::string run = "test m --golden g --size 16x12 --tolerance 255";
    REQUIRE(tessera(run + " --update") == 0);
    CHECK(contents_of(tessera / "g/a/wedge.obj.bounds") == "min 0 0 0\nmax 1 1 1\n");
    tessera.write("m/a/wedge.obj", wedge_of("1.0009"));
    CHECK(tessera(run) == 0);
    tessera.write("m/a/wedge.obj", wedge_of("1.0011"));
    CHECK(tessera(run) == 1);
    tessera.write("m/a/wedge.obj", wedge_of("128"));
    CHECK(tessera(run + " --report r") == 1);
    CHECK_HAS(tessera.out, "were (0, 0, 0) to (1, 1, 1), and are (0, 0, 0) to (128, 128, 128): it grew 128 times");
    CHECK(contents_of(tessera / "r/a/wedge.obj.actual.bounds") == "min 0 0 0\nmax 128 128 128\n");
    CHECK(tessera.accept() == 0);
    CHECK(tessera(run) == 0);

    tessera.write("g/a/wedge.obj.bounds", "min 0 0");
    CHECK(tessera(run) == 1);
    fs::remove(tessera / "g/a/wedge.obj.bounds");
    CHECK(tessera(run) == 1);

    // A model that is named itself may have a golden from before there were bounds.
    fs::copy(tessera / "g/a/wedge.obj.png", tessera / "g/wedge.png");
    CHECK(tessera("test m/a/wedge.obj --golden g --size 16x12") == 0);
    CHECK(tessera("test m/a/wedge.obj --golden g --size 16x12 --update") == 0);
    CHECK(tessera.exists("g/wedge.bounds"));
}

TEST_CASE("model folders: a model whose picture changes within its bounds keeps its diff, and gets a report") {
    ModelShell tessera;
    REQUIRE(tessera("test m --golden g --size 16x12 --update") == 0);
    const std::string wedge = wedge_of("1");
    tessera.write("m/a/wedge.obj", wedge.substr(0, wedge.rfind('f')));
    CHECK_MESSAGE(tessera("test m --golden g --size 16x12 --report r") == 1, tessera.err);
    CHECK((tessera.exists("r/a/wedge.obj.diff.png") && tessera.exists("r/index.html")));
}

TEST_CASE("model folders: an image of one colour is accepted only on request") {
    Shell tessera;
    tessera.write("f/black.frag", "void mainImage(out vec4 c, in vec2 p) { c = vec4(0); }");
    CHECK(tessera("test f --golden g --size 4x4") == 1);
    CHECK_FALSE(has(tessera.out, "--update"));
    CHECK(tessera("test f --golden g --size 4x4 --update") == 1);
    CHECK_HAS(tessera.out, "black.frag.png cannot be accepted: it is one flat colour");
    CHECK_FALSE(tessera.exists("g"));
    CHECK(tessera("test f --golden g --size 4x4 --update --accept-flat") == 0);
    CHECK(tessera("test f --golden g --size 4x4") == 0);

    const auto update_with_quad_at = [&](const std::string& z, const std::string& test) {
        fs::remove_all(tessera / "h");
        tessera.write("quad.json", R"({"size": [4, 4], "camera": {"background": [1, 0, 0, 1]}, "test": )" + test +
                                       R"(, "objects": [{"mesh": "quad", "scale": 9, "position": [0, 0, )" + z +
                                       "]}]}");
        return tessera("test quad.json --golden h --update");
    };
    CHECK(update_with_quad_at("-1", "{}") == 0);  // It fills the image.
    CHECK(update_with_quad_at("1", "{}") == 1);   // It is behind the camera.
    CHECK(update_with_quad_at("1", R"({"accept_flat": true})") == 0);
    CHECK(update_with_quad_at("1", R"({"expect": [{"pixel": [0, 0], "value": [1, 0, 0]}]})") == 0);
}

}  // namespace
}  // namespace tessera::test
