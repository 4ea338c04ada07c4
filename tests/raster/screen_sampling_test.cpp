// Sampling by the fragment, against sampling by its screen uv.
#include <cmath>

#include "support/canvas.h"

namespace tessera::test {
namespace {

struct ScreenProbe : UvShader {
    Texture texture;
    Vec2f offset{0, 0};
    bool by_uv = false;

    static void declare(Properties<ScreenProbe>& properties) {
        properties.add("texture", &ScreenProbe::texture, "");
        properties.add("offset", &ScreenProbe::offset, "");
        properties.add("by_uv", &ScreenProbe::by_uv, "");
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        if (by_uv) return texture.sample(at.screen_uv + offset);
        return offset == Vec2f{0, 0} ? texture.sample(at) : texture.sample(at, offset);
    }
};

/// Triangles of many sizes, so that batches are packed in every way.
MeshData scattered_triangles() {
    Random random(4);
    MeshData mesh;
    for (int i = 0; i < 300; ++i) {
        const Vec2f center = random.color().xy() * 2.0f - 1.0f;
        const float reach = std::exp2(random.between(-4, 0));
        for (int corner = 0; corner < 3; ++corner)
            mesh.positions.push_back(Vec4f{center + (random.color().xy() - 0.5f) * reach, 0.5f, 1});
    }
    return mesh;
}

struct BothWays {
    ImageDesc texture;
    Vec2i target_size{texture.width, texture.height};
    int samples = 1;
    Sampler sampler = Sampler::bilinear(Wrap::repeat);
    MeshData mesh = full_screen();

    void check(const std::vector<Vec2f>& offsets_in_texels) const {
        Random random(5);
        const TextureBinding binding{make_image(texture, [&](int, int, int) { return random.color(); }), sampler};
        const auto program = make_program<ScreenProbe>("screen probe");
        for (const Vec2f texels : offsets_in_texels) {
            const Vec2f offset = texels / Vec2f(Vec2i{texture.width, texture.height});
            const auto drawn = [&](bool by_uv) {
                Canvas canvas(target_size, Format::rgba32f, samples);
                canvas.draw(mesh, two_sided(), program, {{"texture", binding}, {"offset", offset}, {"by_uv", by_uv}});
                return canvas.run();
            };
            const Pixels by_fragment = drawn(false);
            CHECK(by_fragment.count(Vec4f()) < target_size.x * target_size.y);
            CHECK(by_fragment.differences(drawn(true)) == 0);
        }
    }
};

TEST_CASE("sampling by the fragment equals sampling by its uv, in each format and for any size of target") {
    for (const FormatInfo& format : all_formats()) {
        if (format.kind == NumberKind::integer) continue;
        for (const Vec2i size : {Vec2i{53, 41}, Vec2i{53, 40}, Vec2i{24, 41}})
            BothWays{{.format = format.format, .width = 53, .height = 41}, size}.check({{0, 0}, {3, -2}});
    }
}

TEST_CASE("sampling by the fragment equals sampling by its uv, for any offset, sampler and packing") {
    const std::vector<Vec2f> offsets = {{0, 0},    {1, 0},   {0, 1},     {-1, -1},    {5, 39},    {-45, 0},
                                        {0.5f, 0}, {53, 41}, {2, 0.01f}, {1.003f, 0}, {1e30f, 0}, {0, -0x1.8p24f}};
    const ImageDesc texture{.width = 53, .height = 41};
    for (const MeshData& mesh : {full_screen(), scattered_triangles()}) {
        BothWays{.texture = texture, .mesh = mesh}.check(offsets);
        BothWays{.texture = texture, .samples = 4, .mesh = mesh}.check(offsets);
        BothWays{.texture = texture, .sampler = Sampler::point(Wrap::clamp), .mesh = mesh}.check(offsets);
        BothWays{.texture = {.width = 53, .height = 41, .levels = 3}, .mesh = mesh}.check(offsets);
    }
}

TEST_CASE("sampling by the fragment equals sampling by its uv along a long side, where that is least exact") {
    // Up to the 1/512 of a texel at which the neighbour gets a weight.
    std::vector<Vec2f> along_x = {{0, 0}}, along_y = along_x;
    for (int step = -8; step <= 8; ++step) {
        along_x.emplace_back(3 + static_cast<float>(step) / 4096, 0);
        along_y.emplace_back(0, along_x.back().x);
    }
    for (const int side : {1081, 3839, 5461, 16381}) {
        BothWays{{.format = Format::r32f, .width = side, .height = 2}}.check(along_x);
        BothWays{{.format = Format::r32f, .width = 8, .height = side}}.check(along_y);
    }
}

}  // namespace
}  // namespace tessera::test
