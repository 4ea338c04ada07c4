// Each texel holds its own column, row, layer and level, so that a result says where it was read.
#include <fmt/core.h>

#include "spirv/shaders.h"

namespace tessera::test {
namespace {

TextureBinding numbered(ImageKind kind = ImageKind::flat, int layers = 1,
                        Sampler sampler = Sampler::point(Wrap::repeat)) {
    const auto image =
        make_image({.format = Format::rgba32f, .width = 8, .height = 8, .kind = kind, .layers = layers, .levels = 3});
    for (int level = 0; level < 3; ++level) {
        const int size = 8 >> level;
        for (int row = 0; row < size * image->level(level).layers; ++row) {
            std::vector<Vec4f> texels(size);
            for (int x = 0; x < size; ++x) texels[x] = Vec4f(Vector<int, 4>{x, row % size, row / size, level});
            image->write_row(row % size, texels, {level, row / size});
        }
    }
    return {image, sampler};
}

Vec4f read(const std::string& declarations, const std::string& expression, const PropertyValues& values,
           Conventions conventions = Conventions::vulkan) {
    INFO(expression);
    return shaded(
        screen_source(fmt::format("{}\nlayout(location = 0) out vec4 color; void main() {{ color = vec4({}); }}",
                                  declarations, expression),
                      conventions),
        {2, 2}, values)(0, 0);
}

TEST_CASE("every way to read a flat texture") {
    const auto flat = [](const std::string& expression, Conventions conventions = Conventions::vulkan) {
        return read("uniform sampler2D map;", expression, {{"map", numbered()}}, conventions);
    };
    CHECK(flat("texture(map, vec2(0.3, 0.7))") == Vec4f{2, 5, 0, 0});
    CHECK(flat("texture(map, gl_FragCoord.xy / 4.0)") == Vec4f{0, 0, 0, 1});
    CHECK(flat("texture(map, gl_FragCoord.xy / 4.0, 1.0)") == Vec4f{0, 0, 0, 2});
    CHECK(flat("textureProj(map, vec3(0.6, 1.4, 2))") == Vec4f{2, 5, 0, 0});
    CHECK(flat("textureLodOffset(map, vec2(0.3, 0.7), 1.0, ivec2(-2, 1))") == Vec4f{3, 3, 0, 1});
    CHECK(flat("textureGrad(map, vec2(0.3, 0.7), vec2(0), vec2(0, 0.5))") == Vec4f{0, 1, 0, 2});
    CHECK(flat("texelFetchOffset(map, ivec2(1, 2), 1, ivec2(1, 1))") == Vec4f{2, 3, 0, 1});
    CHECK(flat("texelFetch(map, ivec2(4, 0), 1)") == Vec4f());
    CHECK(flat("textureSize(map, 2), textureQueryLevels(map), textureQueryLod(map, gl_FragCoord.xy).y") ==
          Vec4f{2, 2, 3, 3});
    CHECK(flat("textureGather(map, vec2(0.25, 0.5), 0)") == Vec4f{1, 2, 2, 1});
    CHECK(flat("textureGatherOffset(map, vec2(0.25, 0.5), ivec2(0, 4), 1)") == Vec4f{0, 0, 7, 7});
    CHECK(
        flat("textureGatherOffsets(map, vec2(0.25, 0.5), ivec2[](ivec2(0), ivec2(1, 0), ivec2(2, 0), ivec2(-3, 0)))") ==
        Vec4f{1, 2, 3, 6});

    // In OpenGL row 0 is the picture's last.
    CHECK(flat("texture(map, vec2(0.3, 0.7))", Conventions::opengl) == Vec4f{2, 2, 0, 0});
    CHECK(flat("texture(map, vec2(0, 0))", Conventions::opengl) == Vec4f{0, 7, 0, 0});
    CHECK(flat("textureOffset(map, vec2(0, 0.5), ivec2(0, 1))", Conventions::opengl) == Vec4f{0, 2, 0, 0});
    CHECK(flat("texelFetch(map, ivec2(1, 0), 1)", Conventions::opengl) == Vec4f{1, 3, 0, 1});
    CHECK(flat("textureGather(map, vec2(0.25, 0.25), 1)", Conventions::opengl) == Vec4f{5, 5, 6, 6});
}

TEST_CASE("the other shapes of texture") {
    const PropertyValues array{{"map", numbered(ImageKind::array, 12)}};
    CHECK(read("uniform sampler2DArray map;", "textureLod(map, vec3(0.3, 0.7, 4.4), 1.0)", array) == Vec4f{1, 2, 4, 1});
    CHECK(read("uniform sampler2DArray map;", "textureSize(map, 1), 0", array) == Vec4f{4, 4, 12, 0});
    CHECK(read("uniform samplerCubeArray map;", "textureLod(map, vec4(0.1, -1, 0.6, 1), 0.0)", array) ==
          Vec4f{4, 1, 9, 0});
    CHECK(read("uniform samplerCubeArray map;", "textureSize(map, 0), 0", array) == Vec4f{8, 8, 2, 0});
    CHECK(read("uniform samplerCubeArray map;", "texture(map, vec4(1))", {}) == Vec4f());
    CHECK(read("uniform sampler1DArray map;", "texelFetch(map, ivec2(3, 5), 0)", array) == Vec4f{3, 0, 5, 0});
    CHECK(read("uniform sampler3D map;", "textureOffset(map, vec3(0.3, 0.7, 0.1), ivec3(0, 0, 2))",
               {{"map", numbered(ImageKind::volume, 8)}}) == Vec4f{2, 5, 2, 0});
    CHECK(read("uniform sampler2DRect map;", "texture(map, vec2(6.5, 1.5))", {{"map", numbered()}}) ==
          Vec4f{6, 1, 0, 0});
    const PropertyValues cube{{"map", numbered(ImageKind::cube, 6)}};
    CHECK(read("uniform samplerCube map;", "texture(map, vec3(-0.6, 0.6, 1))", cube, Conventions::opengl) ==
          Vec4f{1, 1, 4, 0});
    CHECK(read("uniform samplerCube map;", "textureGather(map, vec3(1, 0, 1), 2)", cube) == Vec4f{4, 0, 0, 4});
    const auto texels = std::make_shared<Buffer>(std::vector<float>{0, 1, 2, 3, 4, 5, 6, 7});
    CHECK(read("uniform samplerBuffer map;", "texelFetch(map, 1).xyz, textureSize(map)", {{"map", texels}}) ==
          Vec4f{4, 5, 6, 2});
}

TEST_CASE("comparisons, integers, separate samplers and arrays of textures") {
    const PropertyValues smooth{{"map", numbered(ImageKind::flat, 1, Sampler::bilinear(Wrap::clamp))}};
    CHECK(read("uniform sampler2DShadow map;",
               "texture(map, vec3(0.25, 0.5, 1.5)), textureLod(map, vec3(0.5, 0.5, 1.5), 1.0), 0, 0", smooth)
              .xy() == Vec2f{0.5f, 0.5f});
    CHECK(read("uniform sampler2DShadow map;", "textureGather(map, vec2(0.25, 0.5), 1.5)", smooth) ==
          Vec4f{0, 1, 1, 0});

    const auto ids = make_image({.format = Format::r32ui, .width = 2});
    ids->write_row(0, std::vector{Vec4f(5), Vec4f(900)});
    CHECK(read("uniform usampler2D map;", "texture(map, vec2(0.6))", {{"map", ids}}) == Vec4f{900, 0, 0, 1});

    const std::string separate =
        "layout(set = 0, binding = 0) uniform texture2D map; layout(set = 0, binding = 1) uniform sampler first, "
        "second;";
    CHECK(read(separate,
               "texture(sampler2D(map, first), vec2(1.25)).x, texture(sampler2D(map, second), vec2(1.25)).x, 0, 0",
               {{"map", numbered()}, {"second", Sampler::point(Wrap::clamp)}})
              .xy() == Vec2f{2, 7});

    const Pixels chosen =
        shaded(screen_source(R"(struct Layer { float scale; sampler2D map; };
        uniform Layer layers[2];
        out vec4 color;
        vec4 look(sampler2D map) { return texelFetch(map, ivec2(0), 0); }
        void main() { int i = int(gl_FragCoord.x); color = look(layers[i].map) * layers[i].scale; })",
                             Conventions::opengl),
               {3, 1}, {{"layers[0].scale", 2}, {"layers[1].scale", 3}, {"layers[1].map", numbered()}});
    CHECK(chosen.values == std::vector{Vec4f(2), Vec4f{0, 21, 0, 0}, Vec4f()});
}

TEST_CASE("a storage image is read, written and counted in, the right way up") {
    const auto picture = make_image({.format = Format::rgba8, .width = 5, .height = 3}),
               counts = make_image({.format = Format::r32ui, .width = 2, .height = 2});
    run_kernel(program_of(kernel_source(R"(layout(local_size_x = 8, local_size_y = 4) in;
        layout(rgba32f) readonly uniform image2D source;
        layout(rgba8) writeonly uniform image2D picture;
        layout(r32ui) uniform uimage2D counts;
        void main() {
            ivec2 p = ivec2(gl_GlobalInvocationID.xy);
            imageStore(picture, p, imageLoad(source, p) / 255.0);
            if (all(lessThan(p, imageSize(picture)))) imageAtomicAdd(counts, p & 1, 1u);
        })",
                                        Conventions::opengl)),
               {1, 1, 1}, {{"source", numbered()}, {"picture", picture}, {"counts", counts}});
    const Pixels pixels(*picture);
    CHECK(pixels.worst([&](int x, int y) {
        return distance(pixels(x, y) * 255.0f, Vec4f(Vector<int, 4>{x, y + 5, 0, 0}));
    }) < 0.01);
    CHECK(Pixels(*counts)(0, 1).x == 6);
    CHECK(Pixels(*counts)(1, 0).x == 2);
}

}  // namespace
}  // namespace tessera::test
