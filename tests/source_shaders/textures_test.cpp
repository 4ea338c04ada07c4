// Textures as games ship them, from a scene's keys to a shader and back into goldens.
#include <tessera/core/image_file.h>
#include <tessera/golden/compare.h>

#include "source_shaders/source_scenes.h"
#include "support/texture_files.h"

namespace tessera::test {
namespace {

/// A project in which `read` shows what an expression makes of the texture `t`.
struct TextureProject : Project {
    Vec4f read(const std::string& type, const std::string& expression, const std::string& texture) {
        return cover("uniform " + type + " t; void main() { color = vec4(" + expression + "); }",
                     R"({"t": {)" + texture + "}}")
            .center();
    }
};

std::string floats_from(float first, int count) {
    std::vector<float> numbers;
    while (std::ssize(numbers) < count) numbers.push_back(first++);
    return bytes_of(numbers);
}

TEST_CASE("one file is a cube, an array of cubes or a volume, and several make an array") {
    TextureProject project;
    project.write("cube.dds", DdsFile{.dxgi_format = 41, .dx10_flags = 4}.with(floats_from(0, 6)));
    project.write("cubes.ktx2", Ktx2File{.format = 100, .layers = 2, .faces = 6}.with({floats_from(10, 12)}));
    project.write("volume.ktx2", Ktx2File{.format = 100, .depth = 2}.with({floats_from(1, 2), floats_from(9, 1)}));
    project.write("a.dds", DdsFile{.width = 2, .levels = 2, .dxgi_format = 41}.with(floats_from(1, 3)));
    project.write("b.ktx2", Ktx2File{100, 2}.with({floats_from(4, 2), floats_from(8, 1)}));
    CHECK(project.read("samplerCube", "texture(t, vec3(0, -1, 0))", R"("file": "cube.dds")").x == 3);
    CHECK(project.read("samplerCubeArray", "texture(t, vec4(0, 0, 1, 1))", R"("file": "cubes.ktx2")").x == 20);
    CHECK(project.read("samplerCubeArray", "texture(t, vec4(0, 0, 1, 1))", R"("layers": ["cube.dds", "cube.dds"])").x ==
          4);
    CHECK(project.read("sampler3D", "textureLod(t, vec3(0.5), 0.5)", R"("file": "volume.ktx2")").x == 5.25f);
    CHECK(project.read("sampler2DArray", "textureLod(t, vec3(0, 0, 1), 1)", R"("layers": ["a.dds", "b.ktx2"])").x == 8);
    CHECK(project.read("sampler3D", "textureLod(t, vec3(0.5), 1)", R"("slices": ["a.dds", "b.ktx2"])").x == 3);
    CHECK_ERROR(project.read("samplerCube", "0", R"("file": "a.dds")"), "another kind of image");
    CHECK_ERROR(project.read("sampler3D", "0", R"("slices": ["cube.dds"])"), "one flat image", "in 6 layers");
    CHECK_ERROR(project.read("sampler2DArray", "0", R"("layers": ["a.dds", "cube.dds"])"), "alike",
                "with 2 mip levels");
}

TEST_CASE("a scene's srgb overrules what a file says") {
    TextureProject project;
    project.write("linear.dds", DdsFile{.dxgi_format = 87}.with("\x80\x80\x80\x80"));
    project.write("srgb.dds", DdsFile{.dxgi_format = 91}.with("\x80\x80\x80\x80"));
    const auto red_of = [&](const std::string& keys) {
        return project.read("sampler2D", "texture(t, vec2(0))", keys).x;
    };
    const auto stored = doctest::Approx(128 / 255.0), decoded = doctest::Approx(srgb_decode(128 / 255.0));
    CHECK(red_of(R"("file": "linear.dds")") == stored);
    CHECK(red_of(R"("file": "linear.dds", "srgb": true)") == decoded);
    CHECK(red_of(R"("file": "srgb.dds")") == decoded);
    CHECK(red_of(R"("file": "srgb.dds", "srgb": false)") == stored);
}

TEST_CASE("integer samplers read every bit, and float samplers the values") {
    TextureProject project;
    project.write("signed.ktx2", Ktx2File{102}.with({bytes_of<int32_t>({-5, -0x7fff'fffd})}));
    const std::string file = R"("file": "signed.ktx2")";
    CHECK(project.read("isampler2D", "texture(t, vec2(0)) + ivec4(0, 0x7fffffff, 0, 0)", file) == Vec4f{-5, 2, 0, 1});
    CHECK(project.read("isampler2D", "textureGather(t, vec2(0))", file) == Vec4f(-5));
    CHECK(project.read("sampler2D", "texelFetch(t, ivec2(0), 0)", file) == Vec4f{-5, -0x1p31f, 0, 1});
    CHECK(project.read("isampler2D", "texture(t, vec2(2))",
                       file + R"(, "wrap": "border", "border_color": [-3, 4, 5, 6])") == Vec4f{-3, 4, 0, 1});

    save_image(decode_image(Ktx2File{98, 2}.with({bytes_of({0xffff'fffd, 8})})), project / "ids.exr");
    CHECK(project.read("usampler2D", "~texture(t, vec2(0.4))", R"("file": "ids.exr")").x == 2);
}

TEST_CASE("a shader in OpenGL's conventions has its border and its one mirror where OpenGL has them") {
    TextureProject project;
    project.write("column.ktx2", Ktx2File{100, 1, 4}.with({floats_from(1, 4)}));
    const auto read = [&](const std::string& expression, const std::string& sampler) {
        return project.read("sampler2D", expression, R"("file": "column.ktx2", )" + sampler);
    };
    const std::string once = R"("wrap": "mirror_once")", border = R"("wrap": ["clamp", "border"], "border_color": 9)";
    CHECK(read("texture(t, vec2(0, -0.375)).r, texture(t, vec2(0, 0.375)).r, texture(t, vec2(0, 1.6)).r, texture(t, "
               "vec2(0, -3)).r",
               once) == Vec4f{3, 3, 1, 1});
    CHECK(read("textureGather(t, vec2(0, -0.25))", once) == Vec4f{4, 4, 3, 3});
    CHECK(read("texture(t, vec2(0, 0)).r, texture(t, vec2(7, 1)).r, textureOffset(t, vec2(0.125), ivec2(0, -1)).r, 0",
               border) == Vec4f{6.5f, 5, 9, 0});
    CHECK(read("textureGather(t, vec2(0, 0))", border) == Vec4f{4, 4, 9, 9});
}

TEST_CASE("a query of the level of detail follows the sampler's bias and limits") {
    TextureProject project;
    const std::string texture = R"("generate": {"type": "checker", "size": 64}, "level_bias": 1.5, "max_level": 3)";
    CHECK(project.read("sampler2D", "textureQueryLod(t, gl_FragCoord.xy / 16), 0, 0", texture) == Vec4f{3, 3.5f, 0, 0});
    CHECK_ERROR(project.read("sampler2D", "0", texture + R"(, "min_level": 4)"), "/properties/t",
                "above the max level");
}

TEST_CASE("integer outputs and images go through a frame, and goldens see each channel") {
    const ScratchFolder folder;
    const auto frame_with = [&](int green_bias) {
        Project project;
        project.write("fill.frag",
                      "#version 450\nout ivec4 number; void main() { number = ivec4(-70000, -2, gl_FragCoord.x, 4); }");
        project.write("add.comp", R"(#version 450
            layout(local_size_x = 4) in;
            layout(rgba16i) uniform iimage2D numbers; layout(r32i) uniform iimage2D least; uniform int bias;
            void main() {
                ivec2 at = ivec2(gl_GlobalInvocationID);
                imageAtomicMin(least, ivec2(0), -at.x);
                imageStore(numbers, at, imageLoad(numbers, at) + ivec4(1, bias, 0, 0));
            })");
        return project.load(R"({"size": [4, 1], "output": "numbers",
            "targets": {"numbers": {"format": "rgba16i"}, "least": {"format": "r32i", "size": [1, 1]}},
            "commands": [{"op": "blit", "dest": "numbers", "material": {"shader": {"fragment": "fill.frag"}}},
                         {"op": "dispatch_compute", "material": {"shader": {"compute": "add.comp"}}, "groups": [1, 1, 1],
                          "properties": {"numbers": "numbers", "least": "least", "bias": )" +
                            std::to_string(green_bias) + "}}]}");
    };
    const auto image = Renderer().render(frame_with(0)).image, other = Renderer().render(frame_with(3)).image;
    CHECK(Pixels(*image)(3, 0) == Vec4f{-32767, -2, 3, 4});
    CHECK(render(frame_with(0), {.target = "least"}).center().x == -3);

    save_image(*image, folder / "golden.exr");
    const Image golden = load_image(folder / "golden.exr");
    CHECK(compare_images(golden, *image).matches);
    CHECK(compare_images(golden, *other, {.integer_tolerance = 2}).differing_pixels == 4);
    CHECK(compare_images(golden, *other, {.integer_tolerance = 3}).matches);
}

TEST_CASE("a normal map of two channels lights a surface as one of three does, in a scene and in models") {
    Project project;
    // The normal is (0.6, 0, 0.8).
    const std::string indices(6, 0);
    project.write("three.dds", DdsFile{.dxgi_format = 28}.with("\xcc\x80\xe5\xff"));
    project.write("bc5.dds", DdsFile{.letters = "ATI2"}.with("\xcc\xcc" + indices + "\x80\x80" + indices));
    project.write("signed.dds", DdsFile{.letters = "BC5S"}.with("\x4c\x4c" + indices + std::string(8, 0)));
    project.write("quad.obj",
                  "mtllib quad.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0.5 1\nf 1/1 2/2 3/3\n");
    const auto lit = [&](const std::string& file, bool in_model) {
        project.write("quad.mtl", "newmtl m\nKd 1 1 1\nnorm " + file);
        const std::string quad =
            R"({"mesh": "quad", "material": {"shader": "pbr", "properties": {"bump_map": {"file": ")" + file +
            R"("}}}})";
        return project
            .draw(R"({"size": [8, 8], "camera": {"position": [0, 0, 1], "look_at": [0, 0, 0]},
            "lights": [{"type": "directional", "direction": [0.5, 0, -1]}], "objects": [)" +
                  (in_model ? R"({"model": "quad.obj"})" : quad) + "]}")
            .center();
    };
    for (const bool in_model : {false, true}) {
        CHECK(lit("three.dds", in_model).x > 0.3f);
        for (const char* file : {"bc5.dds", "signed.dds"})
            CHECK(distance(lit(file, in_model), lit("three.dds", in_model)) < 0.01);
    }
}

TEST_CASE("a texture that would not fit the memory limit is refused before it is inflated") {
    const Project project;
    std::string file =
        Ktx2File{.format = 145, .width = 16384, .height = 16384, .scheme = Ktx2File::zstandard}.with({"small"});
    project.write("huge.ktx2", file.replace(96, 8, bytes_of<uint64_t>({uint64_t{16384} * 16384})));
    const std::string scene = R"({"camera": {}, "textures": {"t": {"file": "huge.ktx2"}}})";
    CHECK_ERROR(parse_scene(scene, project / "scene.json", registry(), {.max_memory = 1 << 26}), "huge.ktx2",
                "memory limit");
}

}  // namespace
}  // namespace tessera::test
