// What goes into a shader and what comes out.
#include <cmath>
#include <cstring>

#include "support/canvas.h"

namespace tessera::test {
namespace {

struct Interpolations {
    struct Varyings {
        Float perspective;
        ScreenLinear<Float> linear;
        Flat<Vec2> flat;
    };
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {in.uv.x, in.uv.x, in.uv}}; }
    static Vec4 fragment(const Fragment& at, const Varyings& in) {
        return {in.perspective, in.linear, in.flat.y, at.clip_w};
    }
};

TEST_CASE("varyings are perspective-correct, screen-linear or flat, clipped or not") {
    for (const float z : {0.5f, -0.5f}) {
        // u runs from 0 at the image's left edge, where w is 1, to 2 a whole image beyond its right edge, where w is 4.
        Canvas canvas({64, 16});
        canvas.draw({.positions = std::vector<Vec4f>{{-1, 1, z, 1}, {-1, -3, z, 1}, {12, 4, 3.9f, 4}},
                     .uvs = std::vector<Vec2f>{{0, 7}, {0, 8}, {2, 9}}},
                    two_sided(), make_program<Interpolations>("interpolations"));
        const Pixels drawn = canvas.run();
        CHECK(drawn.count(Vec4f()) == (z > 0 ? 0 : 43 * 16));
        CHECK(drawn.worst([&](int x, int y) {
            const auto t = static_cast<float>(drawn.uv(x, y).x / 2), w = 1 / (1 - t + t / 4);
            return drawn(x, y) == Vec4f() ? 0 : distance(drawn(x, y), {2 * t / 4 * w, 2 * t, 7, w});
        }) < (z > 0 ? 1e-6 : 1e-4));
    }
}

struct Facts : UvShader {
    static std::array<Vec4, 2> fragment(Fragment& at, const Varyings& in) {
        at.discard(fract(at.position.x * 0.5f) < 0.5f);
        return {Vec4{ddx(in.uv).x, ddy(in.uv).y, select(at.front_facing, 1, -1), to_float(at.primitive_id)},
                Vec4{at.position, at.screen_uv.x, at.depth}};
    }
};

TEST_CASE("derivatives survive a discard, and the fragment knows its place and its face") {
    for (const FrontFace front : {FrontFace::ccw, FrontFace::cw}) {
        Canvas canvas({32, 16});
        const auto second = make_image({Format::rgba32f, 32, 16});
        canvas.list.record(command::SetTargets{{{{canvas.list.add(canvas.color)}, {canvas.list.add(second)}}}});
        MeshData mesh = full_screen(0.25f);
        mesh.indices = {0, 0, 0, 0, 1, 2};
        canvas.draw(mesh, {.cull = Cull::none, .front_face = front}, make_program<Facts>("facts"));
        const Pixels drawn = canvas.run();
        CHECK(drawn.count({1.0f / 32, 1.0f / 16, front == FrontFace::ccw ? 1.0f : -1.0f, 1}) == 256);
        CHECK(drawn(4, 3) == Vec4f());
        CHECK(Pixels(*second)(5, 3) == Vec4f{5.5f, 3.5f, 5.5f / 32, 0.25f});
    }
}

struct OwnDepth : UvShader {
    struct Outputs {
        Depth depth;
        Vec4 color;
    };
    static Outputs fragment(const Fragment& at, const Varyings& /*in*/) { return {{at.screen_uv.x}, Vec4(1)}; }
};

TEST_CASE("a shader's own depth is tested and stored") {
    Canvas canvas({32, 32});
    canvas.draw(full_screen(0.5f, Vec4f(0.5f)));
    // A slanted edge leaves quads to be packed, and the far depth would fail an early test.
    canvas.draw({.positions = std::vector<Vec3f>{{-1, 1, 1}, {-1, -1, 1}, {1.01f, -1, 1}}}, two_sided(),
                make_program<OwnDepth>("own depth"));
    const Pixels drawn = canvas.run(), depth(*canvas.depth);
    CHECK(drawn.count([&](int x, int y) {
        const bool wins = x <= y && x < 16;
        return drawn(x, y).x == (wins ? 1 : 0.5f) && depth(x, y).x == (wins ? drawn.uv(x, y).x : 0.5);
    }) == 32 * 32);
}

struct EightTargets : UvShader {
    struct Outputs {
        Vec4 a, b, c, d, e, f, g;
        Uint number;
    };
    static Outputs fragment(const Fragment& at, const Varyings& /*in*/) {
        const Vec4 color{0.2f, 0.4f, 0.6f, 1};
        return {color, color, color, color, color, color, color, as_uint(to_int(at.position.x)) + 0x7fc0'0001};
    }
};

TEST_CASE("eight targets each have their own format, blend and mask") {
    const Format formats[] = {Format::r8,    Format::r16f,    Format::rgba16,  Format::rgb10a2,
                              Format::rg32f, Format::rgba16f, Format::rgba32f, Format::r32ui};
    Canvas canvas({9, 5});
    command::SetTargets targets;
    for (int i = 0; i < 8; ++i) targets.colors[i] = {canvas.list.add(make_image({formats[i], 9, 5}))};
    canvas.list.record(targets);
    canvas.list.record(command::Clear{Vec4f(1)});
    RenderState state;
    state.targets[2].write_mask = 0b0110;
    state.targets[3].write_mask = 0b0010;
    state.targets[5].blend = summing;
    state.targets[6].blend = {
        {BlendFactor::constant_alpha, BlendFactor::one_minus_constant_color, BlendOp::reverse_subtract}, {}};
    state.blend_constant = {0.5f, 0.25f, 0, 2};
    canvas.draw(full_screen(), state, make_program<EightTargets>("eight"));
    canvas.run();

    const Vec4f expected[] = {{0.2f, 0, 0, 1},    {0.2f, 0, 0, 1},       {1, 0.4f, 0.6f, 1},      {1, 0.4f, 1, 1},
                              {0.2f, 0.4f, 0, 1}, {1.2f, 1.4f, 1.6f, 2}, {0.1f, -0.05f, -0.2f, 1}};
    for (int i = 0; i < 7; ++i)
        CHECK_MESSAGE(distance(Pixels(canvas.list[targets.colors[i].image])(8, 4), expected[i]) < 5e-4, i);
    uint32_t number = 0;  // Its bits would be a NaN, if anything took them for a float.
    std::memcpy(&number, canvas.list[targets.colors[7].image].plane().at(8, 4), sizeof number);
    CHECK(number == 0x7fc0'0009);
}

TEST_CASE("alpha to coverage covers that share of the samples") {
    for (const int samples : {2, 4, 8}) {
        Canvas canvas({8, 8}, Format::rgba32f, samples);
        canvas.draw(full_screen(0.5f, {1, 1, 1, 0.5f}), {.alpha_to_coverage = true, .alpha_to_one = true});
        CHECK(canvas.run().count(Vec4f(0.5f)) == 64);
    }
}

TEST_CASE("a resolve takes the mean in linear light") {
    Canvas canvas({8, 8}, Format::rgba8_srgb, 4);
    canvas.draw(full_screen(0.5f, {1, 1, 1, 0.25f}), {.alpha_to_coverage = true});
    CHECK(canvas.run().center().x * 255 == doctest::Approx(std::round(srgb_encode(0.25) * 255)));
}

TEST_CASE("constant depth bias counts in steps of the largest depth's precision") {
    Canvas canvas({8, 8});
    canvas.draw(full_screen(0.3f), {.depth_bias = {.constant = 5}});
    canvas.run();
    CHECK(Pixels(*canvas.depth).center().x == 0.3f + 5 * 0x1p-25f);
}

TEST_CASE("a draw can go to one mip level of one cube face, and a clear keeps to the scissor") {
    const auto cube = make_image(
        {.format = Format::rgba8, .width = 16, .height = 16, .kind = ImageKind::cube, .layers = 6, .levels = 3});
    Canvas canvas({1, 1});
    canvas.list.record(command::SetTargets{{{{canvas.list.add(cube), {1, 4}}}}});
    canvas.draw(full_screen());
    canvas.list.record(command::SetScissor{{1, 1, 3, 2}});
    canvas.list.record(command::Clear{Vec4f()});
    canvas.run();
    for (int part = 0; part < 18; ++part)
        CHECK(Pixels(*cube, {part / 6, part % 6}).count(Vec4f(1)) == (part == 10 ? 58 : 0));
}

struct Ids {
    struct Varyings {
        Flat<Int2> ids;
    };
    static Projected<Varyings> vertex(const Vertex& in) {
        const Int2 ids{in.vertex_id, in.instance_id};
        return {{(to_float(ids) + 0.5f) * Vec2f{0.125f, -0.125f} + Vec2f{-1, 1}, 0, 1}, {ids}};
    }
    static Vec4 fragment(const Fragment& /*at*/, const Varyings& in) { return {to_float(Int2(in.ids)), 0, 1}; }
};

TEST_CASE("a range, direct or from a buffer, picks indices, vertices and instances") {
    const DrawRange range{.count = 2, .instance_count = 3, .first = 1, .base_vertex = 2, .first_instance = 4};
    const auto mesh =
        std::make_shared<const Mesh>(MeshData{.positions = std::vector<Vec3f>(16), .indices = {0, 13, 3, 7}});
    for (const bool indirect : {false, true}) {
        Canvas canvas({16, 16});
        command::Draw draw{canvas.list.add(make_program<Ids>("ids")), canvas.list.add(RenderState()),
                           canvas.list.add(mesh), Topology::points};
        if (indirect) {
            draw.indirect = canvas.list.add(std::make_shared<Buffer>(std::vector{DrawRange(), range}));
            draw.indirect_offset = sizeof range;
        } else {
            draw.range = range;
        }
        canvas.list.record(draw);
        const Pixels drawn = canvas.run();
        CHECK(drawn.worst([&](int x, int y) {
            return distance(drawn(x, y),
                            (x == 15 || x == 5) && y >= 4 && y < 7 ? Vec4f{Vec2f(Vec2i{x, y}), 0, 1} : Vec4f());
        }) == 0);
    }
}

struct Element {
    Vec2f pair;
    int number;
};

struct Kernel {
    static constexpr Vec3i group_size{4, 2, 1};
    StructuredBuffer<Element> input;
    OutputBuffer<Element> elements;
    OutputImage image;

    static void declare(Properties<Kernel>& properties) {
        properties.add("input", &Kernel::input, "");
        properties.add("elements", &Kernel::elements, "");
        properties.add("image", &Kernel::image, "");
    }

    void kernel(const Invocation& at) const {
        elements.store(at, &Element::number, at.index + input.read(at.id.x, &Element::number));
        image.store(at, {input.read(at.id.x - 1, &Element::pair), to_float(at.id.y), 1});
    }
};

TEST_CASE("a kernel writes only its own elements, and reads zeros out of range") {
    const auto input = std::make_shared<Buffer>(std::vector<Element>{{{1, 2}, 100}, {{3, 4}, 200}});
    const auto output = std::make_shared<Buffer>(std::vector<Element>(30));
    const auto image = make_image({Format::rgba32f, 21, 3});
    CommandList list;
    list.record(command::Dispatch{
        list.add(make_program<Kernel>("kernel"), {{"input", input}, {"elements", output}, {"image", image}}),
        {5, 2, 1}});
    CHECK(Device().run(list)[0].counts.shaded == 80);

    const Pixels drawn(*image);
    CHECK(drawn(0, 2) == Vec4f{0, 0, 2, 1});
    CHECK(drawn(2, 1) == Vec4f{3, 4, 1, 1});
    CHECK(drawn(19, 1) == Vec4f{0, 0, 1, 1});
    CHECK(drawn(20, 1) == Vec4f());
    const auto* elements = reinterpret_cast<const Element*>(output->bytes().data());
    CHECK(Vec3i{elements[1].number, elements[21].number, elements[29].number} == Vec3i{201, 221, 29});
}

struct Failing : UvShader {
    static Vec4 fragment(const Fragment& /*at*/, const Varyings& /*in*/) { throw Error("from the shader"); }
};

TEST_CASE("a shader's exception reaches the caller, and the device stays usable") {
    Device device;
    Canvas failing({200, 200}), fine({200, 200});
    failing.draw(full_screen(), two_sided(), make_program<Failing>("failing"));
    fine.draw(full_screen());
    CHECK_ERROR(device.run(failing.list), "from the shader");
    device.run(fine.list);
    CHECK(Pixels(*fine.color).count(Vec4f(1)) == 200 * 200);
}

}  // namespace
}  // namespace tessera::test
