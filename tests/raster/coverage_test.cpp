// Which samples a primitive covers, and with what depth, against a scalar model.
#include <cmath>

#include "support/canvas.h"

namespace tessera::test {
namespace {

using Point = Vector<int64_t, 2>;

Point snapped(Vec4f clip, Vec2i size) {
    const auto snap = [](float device, int extent) {
        return std::llrint(static_cast<float>((device + 1.0) * extent / 2) * 256);
    };
    return {snap(clip.x / clip.w, size.x), snap(-clip.y / clip.w, size.y)};
}

/// A point's weights for the three corners, if the top-left rule puts it inside.
std::optional<Vec3d> weights_if_inside(const std::array<Point, 3>& corners, Point p) {
    const auto area = [](Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y); };
    const int64_t whole = area(corners[0], corners[1], corners[2]);
    if (whole == 0) return std::nullopt;
    Vec3d weights;
    for (int i = 0; i < 3; ++i) {
        Point from = corners[(i + 1) % 3], to = corners[(i + 2) % 3];
        if (whole < 0) std::swap(from, to);
        const int64_t part = area(from, to, p);
        const bool top_left = to.y < from.y || (to.y == from.y && to.x > from.x);
        if (part < 0 || (part == 0 && !top_left)) return std::nullopt;
        weights[i] = static_cast<double>(part) / static_cast<double>(std::abs(whole));
    }
    return weights;
}

std::vector<Point> sample_offsets(int samples) {
    if (samples == 1) return {{8, 8}};
    if (samples == 2) return {{12, 12}, {4, 4}};
    if (samples == 4) return {{6, 2}, {14, 6}, {2, 10}, {10, 14}};
    return {{9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}};
}

/// Of every size up to the guard band. Half have corners on a grid of 1/16 pixel, so that edges run through samples.
std::vector<Vec4f> random_triangles(Random& random, Vec2i size, int count) {
    std::vector<Vec4f> corners;
    for (int i = 0; i < count; ++i) {
        const Vec2f center{random.between(-1, 1), random.between(-1, 1)};
        const float reach = std::exp2(random.between(-6, 7.5f)),
                    grid = std::exp2(static_cast<float>(random.below(5) - 1));
        for (int corner = 0; corner < 3; ++corner) {
            Vec2f at = center + Vec2f{random.between(-1, 1), random.between(-1, 1)} * reach;
            if (i % 2 == 0)
                at =
                    each_component([](float c) { return std::round(c); }, at * Vec2f(size) * grid) / Vec2f(size) / grid;
            corners.push_back(Vec4f{at, random.between(0, 1), 1} * (i % 2 == 0 ? 1 : random.between(0.5f, 4)));
        }
    }
    return corners;
}

TEST_CASE("triangles cover exactly the samples that integer edge functions give") {
    const Vec2i size{128, 64};
    for (const int samples : {1, 2, 4, 8}) {
        CAPTURE(samples);
        Random random(samples);
        const std::vector<Vec4f> positions = random_triangles(random, size, 240 / samples);
        Canvas canvas(size, Format::r32f, samples);
        RenderState state = two_sided(summing);
        state.depth_test = Compare::always;
        canvas.draw({.positions = positions}, state);
        const Pixels drawn = canvas.run();

        std::vector<int> expected(drawn.values.size());
        for (size_t i = 0; i < positions.size(); i += 3) {
            const std::array corners{snapped(positions[i], size), snapped(positions[i + 1], size),
                                     snapped(positions[i + 2], size)};
            for (const Point offset : sample_offsets(samples)) {
                for (int p = 0; p < size.x * size.y; ++p)
                    expected[p] +=
                        weights_if_inside(corners, Point{p % size.x, p / size.x} * 256 + offset * 16) ? 1 : 0;
            }
        }
        CHECK(std::ranges::max(expected) > 8);
        CHECK(drawn.worst([&](int x, int y) {
            return drawn(x, y).x * static_cast<float>(samples) - static_cast<float>(expected[y * size.x + x]);
        }) == 0);
    }
}

TEST_CASE("depth is the plane through the snapped corners, rounded once") {
    const Vec2i size{64, 32};
    Random random(5);
    const std::vector<Vec4f> positions = random_triangles(random, size, 30);
    Canvas canvas(size);
    canvas.draw({.positions = positions});
    canvas.run();
    const Pixels depth(*canvas.depth);
    CHECK(depth.worst([&](int x, int y) {
        double nearest = 1;
        for (size_t i = 0; i < positions.size(); i += 3) {
            const Vec4f* p = &positions[i];
            const auto weights = weights_if_inside({snapped(p[0], size), snapped(p[1], size), snapped(p[2], size)},
                                                   Point{x, y} * 256 + 128);
            if (weights)
                nearest = std::min(nearest, dot(*weights, Vec3d{p[0].z / p[0].w, p[1].z / p[1].w, p[2].z / p[2].w}));
        }
        return depth(x, y).x / nearest - 1;
    }) <= 0x1.01p-24);
}

/// A jittered grid over -1..1, cut along random diagonals. Its outline stays straight.
MeshData random_tessellation(Random& random, int cells, const std::function<Vec4f(Vec2f)>& place) {
    MeshData mesh;
    const auto stride = static_cast<uint32_t>(cells + 1);
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            const auto jittered = [&](int i) {
                return static_cast<float>(i) + (i > 0 && i < cells ? random.between(-0.24f, 0.24f) : 0);
            };
            mesh.positions.push_back(
                place(Vec2f{jittered(column), jittered(row)} * (2.0f / static_cast<float>(cells)) - 1.0f));
            if (row == cells || column == cells) continue;
            const uint32_t a = static_cast<uint32_t>(row) * stride + static_cast<uint32_t>(column), b = a + 1,
                           c = a + stride, d = c + 1;
            const std::array halves =
                random.below(2) == 0 ? std::array{a, b, c, b, d, c} : std::array{a, b, d, a, d, c};
            mesh.indices.insert(mesh.indices.end(), halves.begin(), halves.end());
        }
    }
    return mesh;
}

TEST_CASE("a random tessellation covers each sample exactly once, also far past the guard band") {
    for (int seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const float reach = seed % 3 == 0 ? 3000 : 1.2f;
        Canvas canvas({101, 67}, Format::r32f, seed % 2 == 0 ? 1 : 4);
        canvas.draw(random_tessellation(random, 2 + 7 * seed,
                                        [&](Vec2f at) {
                                            return Vec4f{at * reach, 0.5f, 1} * random.between(0.5f, 2);
                                        }),
                    two_sided(summing));
        CHECK(canvas.run().count({1, 0, 0, 1}) == 101 * 67);
    }
}

TEST_CASE("a tessellation that passes behind the eye is covered once up to the near plane, and not beyond") {
    // A floor one unit below an eye with a fov of 90 degrees: at the height y on the image it is -1 / y away.
    for (int seed = 0; seed < 8; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const float near = seed % 2 == 0 ? 1.6f : 0.001f, far = 16;
        const Mat4f projection = perspective(90, 1, near, far);
        Canvas canvas({64, 64}, Format::r32f);
        RenderState state = two_sided(summing);
        state.depth_test = Compare::always;
        canvas.draw(random_tessellation(random, 3 + 9 * seed,
                                        [&](Vec2f at) {
                                            return projection * Vec4f{at.x * 40, -1, at.y * 40, 1};
                                        }),
                    state);
        const Pixels drawn = canvas.run();
        CHECK(drawn.worst([&](int x, int y) {
            const double away = 1 / (2 * drawn.uv(x, y).y - 1);
            return drawn(x, y).x - (away > near && away < far ? 1.0 : 0.0);
        }) == 0);
    }
}

TEST_CASE("a line strip lights each pixel once, and leaves out its last") {
    const auto center = [](float x, float y) { return Vec3f{(x + 0.5f) / 16 - 1, 1 - (y + 0.5f) / 16, 0.5f}; };
    MeshData path{.positions = std::vector{center(2, 3), center(20, 3), center(28, 11), center(28, 25)},
                  .topology = Topology::line_strip};
    Canvas canvas({32, 32}, Format::r32f);
    canvas.draw(path, two_sided(summing));
    const Pixels drawn = canvas.run();
    CHECK(drawn.worst([&](int x, int y) {
        const bool on_path =
            (y == 3 && x >= 2 && x < 20) || (x >= 20 && x < 28 && y == x - 17) || (x == 28 && y >= 11 && y < 25);
        return drawn(x, y).x - (on_path ? 1.0 : 0.0);
    }) == 0);
}

TEST_CASE("a line is clipped at the near plane") {
    Canvas canvas({32, 32}, Format::r32f);
    canvas.draw({.positions = std::vector<Vec3f>{{-1, 0.03f, -1}, {1, 0.03f, 1}}, .topology = Topology::lines});
    const Pixels drawn = canvas.run();
    CHECK(drawn.count([&](int x, int y) { return drawn(x, y).x == 1 && x >= 16; }) == drawn.count({1, 0, 0, 1}));
    CHECK(drawn.count({1, 0, 0, 1}) >= 15);
}

TEST_CASE("primitives with NaN or infinity are dropped, and huge ones are drawn") {
    for (const Topology topology : {Topology::triangles, Topology::lines, Topology::points}) {
        for (const float wild : {std::nanf(""), HUGE_VALF, -HUGE_VALF}) {
            for (int component = 0; component < 4; ++component) {
                std::vector<Vec4f> positions{{0, 0, 0.5f, 1}, {0.5f, 0, 0.5f, 1}, {0, 0.5f, 0.5f, 1}};
                positions.resize(topology == Topology::points ? 1 : 3);
                positions[0][component] = wild;
                Canvas canvas({16, 16});
                canvas.draw({.positions = positions, .topology = topology});
                CHECK(canvas.run().count(Vec4f()) == 256);
            }
        }
    }
    Canvas canvas({16, 16});
    canvas.draw({.positions = std::vector<Vec3f>{{-1e9f, -1e9f, 0}, {1e9f, -1e9f, 0}, {0, 1e9f, 0}}});
    CHECK(canvas.run().count(Vec4f(1)) == 256);
}

}  // namespace
}  // namespace tessera::test
