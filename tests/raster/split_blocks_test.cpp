// Storing a block's samples once changes no sample's value.

#include "support/canvas.h"
#include "support/stored_bytes.h"

namespace tessera::test {
namespace {

constexpr Vec2i odd_size{77, 53};

/// From a few pixels to more than the target.
MeshData random_triangle(Random& random, float depth, const Vec4f& color) {
    const Vec2f center = random.color().xy() * 2.0f - 1.0f;
    const float reach = random.below(2) == 0 ? 0.4f : 5.0f;
    MeshData mesh;
    for (int corner = 0; corner < 3; ++corner) {
        mesh.positions.push_back(Vec3f{center + (random.color().xy() - 0.5f) * reach, depth});
        mesh.colors.push_back(color);
    }
    return mesh;
}

/// Half of them are made of whole blocks.
Rect random_rect(Random& random) {
    const Vec2i step = random.below(2) == 0 ? Vec2i{8, 2} : Vec2i{1, 1};
    const Vec2i corner = Vec2i{random.below(40), random.below(30)} / step * step;
    const Vec2i size = Vec2i{8 + random.below(30), 2 + random.below(22)} / step * step;
    return {corner.x, corner.y, size.x, size.y};
}

int joined_blocks(const Image& image) {
    int count = 0;
    for (int y = 0; y < image.height(); y += 2) {
        for (int x = 0; x < image.width(); x += 8) count += image.plane().is_joined(x, y) ? 1 : 0;
    }
    return count;
}

/// A copy leaves all the blocks that it writes split.
std::shared_ptr<Image> split_copy_of(const std::shared_ptr<Image>& image) {
    auto copy = std::make_shared<Image>(image->desc());
    CommandList list;
    list.record(command::Copy{{list.add(image)}, {list.add(copy)}, {0, 0, image->width(), image->height()}});
    Device().run(list);
    return copy;
}

struct DepthAsColor : UvShader {
    float depth = 0;

    static void declare(Properties<DepthAsColor>& properties) { properties.add("depth", &DepthAsColor::depth, ""); }
    Vec4 fragment(const Fragment& /*at*/, const Varyings& /*in*/) const { return {depth, 0, 0, 1}; }
};

/// Leaves the same number in each sample of the colour as in that of the depth, which is never joined.
Canvas twin_targets(Random& random, int samples) {
    Canvas canvas(odd_size, Format::r32f, samples);
    const auto program = make_program<DepthAsColor>("depth_as_color");
    canvas.list.record(command::Clear{Vec4f(0.5f), 0.5f});
    for (int step = 0; step < 8; ++step) {
        const float depth = static_cast<float>(random.below(256)) / 256;
        canvas.list.record(command::SetScissor{step % 2 == 0 ? random_rect(random) : Rect{0, 0, 77, 53}});
        if (step % 4 == 2) {
            canvas.list.record(command::Clear{Vec4f(depth), depth});
        } else {
            const bool blends = random.below(2) == 0;
            RenderState state = two_sided(blends ? Blend{{BlendFactor::one, BlendFactor::one, BlendOp::max}} : Blend());
            state.depth_test = blends ? Compare::greater : Compare::always;
            canvas.draw(random_triangle(random, depth, {}), state, program, {{"depth", depth}});
        }
    }
    canvas.run();
    return canvas;
}

struct OneSample : UvShader {
    Texture image;
    int sample = 0;

    static void declare(Properties<OneSample>& properties) {
        properties.add("image", &OneSample::image, "");
        properties.add("sample", &OneSample::sample, "");
    }
    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        return Vec4(image.fetch(to_int(floor(at.position)) - 3, sample).x);
    }
};

Pixels one_sample_of(const std::shared_ptr<Image>& image, int sample) {
    Canvas canvas(odd_size + 6);
    canvas.draw(full_screen(), two_sided(), make_program<OneSample>("one_sample"),
                {{"image", TextureBinding{image}}, {"sample", sample}});
    return canvas.run();
}

TEST_CASE("a colour's samples follow the depth's through draws, clears, copies and fetches") {
    int joined = 0, split = 0;
    for (int seed = 0; seed < 30; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const int samples = 2 << seed % 3;
        const Canvas source = twin_targets(random, samples), canvas = twin_targets(random, samples);
        CHECK(bytes_of(*canvas.color) == bytes_of(*canvas.depth));
        joined += joined_blocks(*canvas.color);
        split += 10 * 27 - joined_blocks(*canvas.color);

        CommandList list;
        const Rect from = random_rect(random), to = random_rect(random);
        list.record(command::Copy{{list.add(source.color)}, {list.add(canvas.color)}, from, {to.x, to.y}});
        list.record(command::Copy{{list.add(source.depth)}, {list.add(canvas.depth)}, from, {to.x, to.y}});
        Device().run(list);
        CHECK(bytes_of(*canvas.color) == bytes_of(*canvas.depth));

        const int sample = random.below(samples);
        CHECK(one_sample_of(canvas.color, sample).differences(one_sample_of(canvas.depth, sample)) == 0);
    }
    CHECK(joined > 1000);
    CHECK(split > 1000);
}

TEST_CASE("blending and resolving give the same bits in joined blocks as in split ones") {
    constexpr Format formats[] = {Format::rgba8_srgb, Format::rgba16f, Format::rgba32f, Format::rg8, Format::r8};
    for (int seed = 0; seed < 15; ++seed) {
        CAPTURE(seed);
        const auto draw = [&](bool split_first) {
            Random random(seed);
            Canvas canvas(odd_size, formats[seed % 5], 2 << seed % 3);
            canvas.color = make_image(canvas.color->desc(), [&](int, int, int) { return random.color(); });
            if (split_first) canvas.color = split_copy_of(canvas.color);
            canvas.list.record(command::SetTargets{{{{canvas.list.add(canvas.color)}}}});
            for (int i = 0; i < 4; ++i) {
                RenderState state = two_sided(i == 2 ? summing : Blend::over());
                state.alpha_to_coverage = seed % 4 == i;
                const Vec4f color = random.color();
                canvas.draw(random_triangle(random, 0.5f, color), state);
            }
            const Pixels resolved = canvas.run();
            CHECK((joined_blocks(*canvas.color) == 0 || !split_first));
            return std::pair{bytes_of(*canvas.color), resolved};
        };
        const auto joined = draw(false), split = draw(true);
        CHECK(joined.first == split.first);
        CHECK(joined.second.differences(split.second) == 0);
    }
}

TEST_CASE("a clear, or a draw over all of a block, joins it again") {
    Random random(1);
    Canvas canvas({64, 32}, Format::rgba8, 4);
    for (int i = 0; i < 10; ++i) canvas.draw(random_triangle(random, 0.5f, random.color()));
    canvas.run();
    REQUIRE(joined_blocks(*canvas.color) < 8 * 16);

    SUBCASE("clear") { canvas.list.record(command::Clear{Vec4f(1)}); }
    SUBCASE("draw") { canvas.draw(full_screen(0.25f)); }
    CHECK(canvas.run().count(Vec4f(1)) == 64 * 32);
    CHECK(joined_blocks(*canvas.color) == 8 * 16);
}

TEST_CASE("a row is written in every sample, of joined and split blocks alike") {
    Random random(2);
    const Canvas canvas = twin_targets(random, 4);
    REQUIRE(joined_blocks(*canvas.color) > 0);
    REQUIRE(joined_blocks(*canvas.color) < 10 * 27);
    std::vector<Vec4f> row(odd_size.x);
    for (int y = 0; y < odd_size.y; y += 3) {
        for (Vec4f& pixel : row) pixel = random.color();
        canvas.color->write_row(y, row);
        canvas.depth->write_row(y, row);
    }
    CHECK(bytes_of(*canvas.color) == bytes_of(*canvas.depth));
}

TEST_CASE("a block takes memory for its later samples once, when it is first split") {
    Canvas canvas({64, 32}, Format::rgba8, 4);
    const uint32_t& packed_pixels = *canvas.color->plane().packed_pixels;
    canvas.draw(full_screen(0.75f));
    canvas.run();
    CHECK(packed_pixels == 0);

    Random random(1);
    const MeshData triangle = random_triangle(random, 0.5f, Vec4f(1));
    for (int frame = 0; frame < 3; ++frame) {
        canvas.list.record(command::Clear{Vec4f(0), 1.0f});
        canvas.draw(triangle);
    }
    canvas.run();
    const int split = 8 * 16 - joined_blocks(*canvas.color);
    CHECK(split > 0);
    CHECK(packed_pixels == split * 3 * 16);
}

}  // namespace
}  // namespace tessera::test
