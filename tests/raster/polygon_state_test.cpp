// Depth clamp, outlines, the size of points, dual-source blending, and depth in fixed point.
#include <cmath>

#include "support/canvas.h"

namespace tessera::test {
namespace {

MeshData random_triangles(Random& random, int count) {
    MeshData mesh;
    for (int i = 0; i < 3 * count; ++i) {
        mesh.positions.push_back(
            Vec3f{random.between(-1.2f, 1.2f), random.between(-1.2f, 1.2f), random.between(0.1f, 0.9f)});
        mesh.colors.push_back(random.color());
    }
    return mesh;
}

TEST_CASE("with depth clamp a slope is drawn beyond both planes, at depths of 0 and 1") {
    for (const bool clamps : {false, true}) {
        Canvas canvas({16, 4});
        // Its depth is x + 1/2 in clip space.
        canvas.draw({.positions = std::vector<Vec3f>{{-1, 1, -0.5f}, {-1, -3, -0.5f}, {3, 1, 3.5f}}},
                    {.cull = Cull::none, .depth_clamp = clamps});
        CHECK(canvas.run().count(white) == (clamps ? 64 : 32));
        const Pixels depth(*canvas.depth);
        CHECK(depth.worst([&](int x, int y) {
            const double z = (x + 0.5) / 8 - 0.5;
            return std::abs(depth(x, y).x - (clamps || z > 0 ? std::clamp(z, 0.0, 1.0) : 1));
        }) < 1e-6);
    }
}

TEST_CASE("with depth clamp a floor that passes behind the eye fills all below the horizon") {
    Canvas canvas({16, 16});
    canvas.draw({.positions = std::vector<Vec4f>{{-1e4f, -1, 999, 1000}, {1e4f, -1, 999, 1000}, {0, -1, -1001, -1000}}},
                {.cull = Cull::none, .depth_clamp = true});
    const Pixels image = canvas.run();
    CHECK(image.count([&](int x, int y) { return (image(x, y) == white) != (y >= 8); }) == 0);
}

TEST_CASE("an outline is its triangles' edges as lines, or their corners as points") {
    for (const PolygonMode mode : {PolygonMode::wireframe, PolygonMode::points}) {
        for (const int samples : {1, 4}) {
            Random random(7);
            MeshData mesh = random_triangles(random, 40);
            Canvas outlined({150, 70}, Format::rgba32f, samples), by_hand({150, 70}, Format::rgba32f, samples);
            outlined.draw(mesh, {.fill = mode, .point_size = 5});
            mesh.topology = mode == PolygonMode::points ? Topology::points : Topology::lines;
            for (uint32_t first = 0; first < mesh.positions.size(); first += 3) {
                const Vec4f u = mesh.positions[first + 1] - mesh.positions[first],
                            v = mesh.positions[first + 2] - mesh.positions[first];
                for (uint32_t c = 0; c < 3 && u.x * v.y > v.x * u.y; ++c) {
                    mesh.indices.push_back(first + c);
                    if (mode == PolygonMode::wireframe) mesh.indices.push_back(first + (c + 1) % 3);
                }
            }
            by_hand.draw(mesh, {.point_size = 5});
            const Pixels image = outlined.run(), expected = by_hand.run();
            CHECK(image.count(Vec4f()) < 150 * 70 - 500);
            CHECK(image.worst([&](int x, int y) { return distance(image(x, y), expected(x, y)); }) < 1e-6);
        }
    }
}

struct FaceAndFirst {
    struct Varyings {
        Flat<Float> vertex;
    };
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {to_float(in.vertex_id) + 1}}; }
    static Vec4 fragment(const Fragment& at, const Varyings& in) {
        return {select(at.front_facing, 1, 2), in.vertex, 0, 1};
    }
};

TEST_CASE("a wireframe keeps its triangle's face, flat varyings and bias, and shows no edge from clipping's fan") {
    Canvas canvas({32, 32});
    // Clockwise, and its lowest corner is cut off by the near plane.
    canvas.draw({.positions = std::vector<Vec3f>{{-0.9f, 0.9f, 0.5f}, {0.9f, 0.9f, 0.5f}, {0, -0.9f, -0.1f}}},
                {.cull = Cull::none, .depth_bias = {0, 2}, .fill = PolygonMode::wireframe},
                make_program<FaceAndFirst>("face"));
    const Pixels image = canvas.run();
    CHECK(image.count({2, 1, 0, 1}) > 70);
    CHECK(image.count({2, 1, 0, 1}) + image.count(Vec4f()) == 32 * 32);
    CHECK(image.count([&](int x, int y) { return x > 11 && x < 20 && y > 2 && y < 18 && image(x, y) != Vec4f(); }) ==
          0);
    CHECK(Pixels(*canvas.depth)(16, 1).x == doctest::Approx(0.5 + 2 * 0.6 / (0.9 * 32)).epsilon(1e-4));
}

struct Sprite {
    struct Varyings {
        PointSize size;
    };
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {in.uv.x}}; }
    static Vec4 fragment(const Fragment& at, const Varyings& in) { return {at.point_coord, in.size, 1}; }
};

TEST_CASE("a point covers a square of its size, across tiles and from outside the target, and knows where it is") {
    Random random(3);
    for (int round = 0; round < 40; ++round) {
        const Vec2f center =
            Vec2f{static_cast<float>(random.below(4 * 280)), static_cast<float>(random.below(4 * 150))} / 4.0f - 12.0f;
        const float size = static_cast<float>(random.below(120)) / 2, side = std::max(size, 1.0f);
        Canvas canvas({256, 128});
        canvas.draw({.positions = std::vector<Vec3f>{{center.x / 128 - 1, 1 - center.y / 64, 0.5f}},
                     .uvs = std::vector<Vec2f>{{size, 0}},
                     .topology = Topology::points},
                    {}, make_program<Sprite>("sprite"));
        const Pixels image = canvas.run();
        CHECK(image.worst([&](int x, int y) {
            const Vec2f place = (Vec2f(Vec2i{x, y}) + 0.5f - center) / side + 0.5f;
            const bool inside = place.x >= 0 && place.x < 1 && place.y >= 0 && place.y < 1;
            return distance(image(x, y), inside ? Vec4f{place.x, place.y, size, 1} : Vec4f());
        }) < 1e-6);
    }
}

TEST_CASE("a point has its size where only depth is drawn, and a triangle after it has no place in a point") {
    Canvas canvas({16, 16});
    RenderState no_color;
    no_color.targets[0].write_mask = 0;
    const MeshData point{.positions = std::vector<Vec3f>{{0, 0, 0.25f}},
                         .uvs = std::vector<Vec2f>{{6, 0}},
                         .topology = Topology::points};
    const auto sprite = make_program<Sprite>("sprite");
    canvas.draw(point, no_color, sprite);
    canvas.run();
    const Pixels depth(*canvas.depth);
    CHECK(depth.count([&](int x, int y) { return depth(x, y).x == 0.25f; }) == 36);
    canvas.draw(point, {}, sprite);
    canvas.draw(full_screen(), two_sided(), sprite);
    const Pixels image = canvas.run();
    CHECK(image.count([&](int x, int y) { return image(x, y).x != 0; }) == 36);
    canvas.draw(point, {.point_size = 2000});
    CHECK_ERROR(canvas.run(), "a point's size", "1024");
}

struct TwoColors : UvShader {
    struct Outputs {
        Vec4 color;
        SecondColor second;
    };
    static Outputs fragment(const Fragment&, const Varyings&) {
        return {{0.5f, 0.5f, 0.5f, 0.5f}, {{0.25f, 0.5f, 2, 0.75f}}};
    }
};

TEST_CASE("the src1 factors take the second colour, within the target's range") {
    const std::pair<BlendFactor, Vec4f> factors[] = {{BlendFactor::src1_color, {0.25f, 0.5f, 2, 0.75f}},
                                                     {BlendFactor::one_minus_src1_color, {0.75f, 0.5f, -1, 0.25f}},
                                                     {BlendFactor::src1_alpha, Vec4f(0.75f)},
                                                     {BlendFactor::one_minus_src1_alpha, Vec4f(0.25f)}};
    for (const Format format : {Format::rgba32f, Format::rgba16, Format::bgra8}) {
        for (const auto& [factor, weight] : factors) {
            Canvas canvas({4, 4}, format);
            canvas.draw(full_screen(0.5f, Vec4f(0.4f)));
            canvas.draw(full_screen(), two_sided({{BlendFactor::one, factor}, {BlendFactor::one, factor}}),
                        make_program<TwoColors>("two"));
            Vec4f expected = weight * 0.4f + 0.5f;
            if (format != Format::rgba32f) expected.z = std::clamp(weight.z, 0.0f, 1.0f) * 0.4f + 0.5f;
            CHECK(distance(canvas.run().center(), expected) < 0.003);
        }
    }
    Canvas canvas({4, 4});
    canvas.draw(full_screen(), two_sided({{BlendFactor::src1_alpha}}));
    CHECK_ERROR(canvas.run(), "second colour", "passthrough");
}

TEST_CASE("d16 and d24_s8 test, store and bias depth in their own steps") {
    for (const auto& [format, steps] : {std::pair{Format::d16, 65535.0}, std::pair{Format::d24_s8, 16777215.0}}) {
        Canvas canvas({40, 40});
        const auto depth = make_image({.format = format, .width = 40, .height = 40});
        canvas.list.record(command::SetTargets{{{{canvas.list.add(canvas.color)}}}, {canvas.list.add(depth)}});
        canvas.list.record(command::Clear{Vec4f(), 1.0f});
        const auto at_step = [count = steps](double step) { return static_cast<float>(step / count); };
        canvas.draw(full_screen(at_step(1000.3), red));
        // It is nearer, but not by a step.
        canvas.draw(full_screen(at_step(999.7), green), {.cull = Cull::none, .depth_test = Compare::less});
        CHECK(canvas.run().count(red) == 1600);
        canvas.draw(full_screen(at_step(1000), blue), {.cull = Cull::none, .depth_bias = {-3, 0}});
        CHECK(canvas.run().count(blue) == 1600);
        CHECK(Pixels(*depth).center().x == at_step(997));
        // So too for triangles of a few pixels.
        canvas.draw({.positions = std::vector<Vec3f>{
                         {-0.1f, 0.1f, at_step(20.2)}, {-0.1f, -0.2f, at_step(20.2)}, {0.2f, 0.1f, at_step(20.2)}}});
        canvas.run();
        CHECK(Pixels(*depth)(19, 19).x == at_step(20));
    }
}

}  // namespace
}  // namespace tessera::test
