// The tessellator, seen through functors: where it puts its points, how it joins them, and how much it may make.
#include <cmath>
#include <set>

#include <tessera/core/threads.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

using Levels = std::array<float, 6>;

/// Takes a patch's levels from the colours of its first two vertices, and is green in front and red behind.
struct Leveled {
    struct Corner {
        Vec4 position, levels;
    };
    struct Varyings {
        Vec3 uvw;
    };
    using Corners = std::array<Corner, 4>;
    static constexpr Tessellation tessellation{};

    static Corner vertex(const Vertex& in) { return {in.position, in.color}; }
    static Patch<Corners> tess_control(const PatchInvocation&, const Corners& in) {
        const Vec4 &outer = in[0].levels, &inner = in[1].levels;
        return {{outer.x, outer.y, outer.z, outer.w}, {inner.x, inner.y}, in};
    }
    /// The corners are those at (0, 0), (1, 0), (0, 1) and (1, 1).
    static Projected<Varyings> tess_evaluation(const DomainPoint& at, const Patch<Corners>& patch) {
        const Float u = at.uvw.x, v = at.uvw.y;
        const auto row = [&](int first) {
            return patch.data[first].position * (1 - u) + patch.data[first + 1].position * u;
        };
        return {row(0) * (1 - v) + row(2) * v, {at.uvw}};
    }
    static Vec4 fragment(const Fragment& at, const Varyings& in) {
        return {select(at.front_facing, Float(0), Float(1)), select(at.front_facing, Float(1), Float(0)), in.uvw.x,
                in.uvw.y};
    }
};

std::shared_ptr<const Program> leveled(const Tessellation& mode) {
    Program program = *make_program<Leveled>("leveled");
    program.interface.tessellation->mode = mode;
    return std::make_shared<const Program>(program);
}

MeshData patch_with(const Levels& levels, float reach = 1) {
    const auto [a, b, c, d, e, f] = levels;
    return {.positions = std::vector<Vec2f>{{-reach, -reach}, {reach, -reach}, {-reach, reach}, {reach, reach}},
            .colors = std::vector<Vec4f>{{a, b, c, d}, {e, f, 0, 0}, {}, {}},
            .topology = patches_of(4)};
}

uint64_t primitives_of(const Tessellation& mode, const Levels& levels) {
    Canvas canvas({4, 4});
    canvas.draw(patch_with(levels), two_sided(), leveled(mode));
    canvas.run();
    return canvas.statistics[0].counts.primitives;
}

/// Each point's u and v.
std::set<std::pair<float, float>> points_of(Tessellation mode, const Levels& levels) {
    mode.point_mode = true;
    Canvas canvas({200, 200});
    canvas.draw(patch_with(levels, 0.95f), two_sided(), leveled(mode));
    std::set<std::pair<float, float>> points;
    for (const Vec4f& pixel : canvas.run().values) {
        if (pixel.y != 0) points.emplace(pixel.z, pixel.w);
    }
    return points;
}

Levels random_levels(Random& random) {
    const float most = std::array{2.5f, 9.0f, 70.0f}[random.below(3)];
    Levels levels;
    for (float& level : levels) level = random.below(5) == 0 ? 1 : random.between(0.1f, most);
    return levels;
}

constexpr Spacing spacings[] = {Spacing::equal, Spacing::fractional_even, Spacing::fractional_odd};

TEST_CASE("a patch is cut into as many primitives as the specifications say") {
    using enum Domain;
    using enum Spacing;
    struct Case {
        Tessellation mode;
        Levels levels;
        uint64_t primitives, points;
    };
    for (const auto& [mode, levels, primitives, points] :
         std::vector<Case>{{{triangles, equal}, {1, 1, 1, 0, 1, 0}, 1, 3},
                           {{triangles, equal}, {2, 1, 1, 0, 1, 0}, 4, 5},
                           {{triangles, equal}, {3, 3, 3, 0, 2.1f, 0}, 13, 12},
                           {{triangles, equal}, {4, 4, 4, 0, 4, 0}, 24, 19},
                           {{triangles, fractional_even}, {1, 1, 1, 0, 1, 0}, 6, 7},
                           {{triangles, fractional_odd}, {1.5f, 1, 1, 0, 1, 0}, 9, 8},
                           {{quads, equal}, {1, 1, 1, 1, NAN, -3}, 2, 4},
                           {{quads, equal}, {1, 1, 1, 1, 3, 1}, 6, 6},
                           {{quads, equal}, {5, 3, 5, 3, 3, 5}, 30, 24},
                           {{quads, equal}, {INFINITY, 64, 99, 64, 64, 1e9f}, 8192, 4225},
                           {{quads, fractional_odd}, {64, 64, 64, 64, 64, 64}, 7938, 4096},
                           {{quads, equal}, {4, 4, 4, 0, 4, 4}, 0, 0},
                           {{quads, equal}, {4, NAN, 4, 4, 4, 4}, 0, 0},
                           {{isolines, equal}, {3, 5, 0, 0, 0, 0}, 15, 18},
                           {{isolines, fractional_even}, {2.5f, 2.5f, 0, 0, 0, 0}, 12, 15},
                           {{isolines, equal}, {3, -1, 1, 1, 1, 1}, 0, 0}}) {
        CHECK(primitives_of(mode, levels) == primitives);
        CHECK(primitives_of({mode.domain, mode.spacing, mode.winding, true}, levels) == points);
    }
}

TEST_CASE("the triangles of a patch cover it once, and all turn the same way") {
    Random random(22);
    for (int round = 0; round < 120; ++round) {
        const Tessellation mode{round % 2 == 0 ? Domain::triangles : Domain::quads, spacings[round % 3],
                                round % 5 == 0 ? FrontFace::cw : FrontFace::ccw};
        Canvas canvas({64, 48});
        canvas.draw(patch_with(random_levels(random)), two_sided(summing), leveled(mode));
        const Pixels image = canvas.run();
        CAPTURE(round);
        CHECK(image.count([&](int x, int y) {
            const Vec2d uv = image.uv(x, y);
            const float inside = mode.domain == Domain::quads || uv.x < uv.y ? 1 : 0;
            return image(x, y).xy() != (mode.winding == FrontFace::ccw ? Vec2f{0, inside} : Vec2f{inside, 0});
        }) == 0);
    }
}

TEST_CASE("equal spacing makes a grid, and a triangle's rings lie where the perpendiculars meet") {
    std::set<std::pair<float, float>> grid;
    for (int i = 0; i < 15; ++i) grid.emplace(static_cast<float>(i % 5) / 4, std::floor(static_cast<float>(i) / 5) / 2);
    CHECK(points_of({Domain::quads}, {2, 4, 2, 4, 4, 2}) == grid);
    // No line lies at v = 1.
    std::erase_if(grid, [](const auto& point) { return point.second == 1; });
    CHECK(points_of({Domain::isolines}, {2, 4}) == grid);

    const auto rings = points_of({Domain::triangles}, {1, 1, 1, 0, 4});
    for (const Vec2f expected : {Vec2f{2, 2}, {1, 1}, {4, 1}, {1, 4}, {2.5f, 1}, {1, 2.5f}, {2.5f, 2.5f}}) {
        CHECK(std::ranges::count_if(rings, [&](const auto& point) {
                  return length(Vec2f{point.first, point.second} - expected / 6) < 1e-4f;
              }) == 1);
    }
}

TEST_CASE("fractional spacing has two short segments, which lie symmetrically and grow with the level") {
    for (const Spacing spacing : {Spacing::fractional_even, Spacing::fractional_odd}) {
        for (const int whole : {2, 4, 6, 12}) {
            float before = 0;
            for (const float fraction : {0.5f, 1.0f, 1.5f}) {
                const int fewer = whole + (spacing == Spacing::fractional_odd ? 1 : 0);
                std::vector<float> segments;
                float last = 0;
                for (const auto& [u, v] :
                     points_of({Domain::isolines, spacing}, {1, static_cast<float>(fewer) + fraction}))
                    if (u > 0) segments.push_back(u - std::exchange(last, u));
                REQUIRE(std::ssize(segments) == fewer + 2);
                CHECK(std::ranges::equal(segments, std::vector(segments.rbegin(), segments.rend())));
                std::ranges::sort(segments);
                CHECK(segments.back() - segments[2] < 1e-3f);
                CHECK(segments[1] < segments[2]);
                CHECK(segments[0] > std::exchange(before, segments[0]));
            }
        }
    }
}

/// Bends a plane of triangles, with a level for each edge that depends on nothing but its ends.
struct Wavy {
    using Corners = std::array<Vec2, 3>;
    struct Varyings {};
    static constexpr Tessellation tessellation{};

    static Vec2 vertex(const Vertex& in) { return in.position.xy(); }
    static Patch<Corners> tess_control(const PatchInvocation& at, const Corners& in) {
        const auto level = [&](int a, int b) { return 7.3f + 6.2f * sin(dot(in[a] + in[b], Vec2{31, 17})); };
        return {{level(1, 2), level(2, 0), level(0, 1), 0}, {to_float(at.primitive_id & 15), 0}, in};
    }
    static Projected<Varyings> tess_evaluation(const DomainPoint& at, const Patch<Corners>& patch) {
        const Vec2 flat = patch.data[0] * at.uvw.x + patch.data[1] * at.uvw.y + patch.data[2] * at.uvw.z;
        return {{flat.x + 0.04f * sin(7 * flat.y), flat.y + 0.04f * sin(9 * flat.x), 0, 1}, {}};
    }
    /// Where the surface folds, a back face cancels a front face.
    static Vec4 fragment(const Fragment& at, const Varyings&) {
        return Vec4(select(at.front_facing, Float(1), Float(-1)));
    }
};

TEST_CASE("patches that share an edge leave no crack, whichever way they walk it") {
    Random random(7);
    constexpr int side = 7;
    MeshData plane;
    for (int i = 0; i < side * side; ++i) {
        const Vec2f jitter{random.between(-0.1f, 0.1f), random.between(-0.1f, 0.1f)};
        plane.positions.push_back(Vec2f(Vec2i{i % side, i / side}) * 0.4f - 1.2f + jitter);
        if (i % side == 0 || i < side) continue;
        for (std::array corners : {std::array{i, i - 1, i - side}, std::array{i - 1, i - side - 1, i - side}}) {
            std::rotate(corners.begin(), corners.begin() + random.below(3), corners.end());
            plane.indices.insert(plane.indices.end(), corners.begin(), corners.end());
        }
    }
    for (const Spacing spacing : spacings) {
        Program program = *make_program<Wavy>("wavy");
        program.interface.tessellation->mode.spacing = spacing;
        Canvas canvas({160, 160}, Format::rgba32f, 4);
        canvas.draw(plane, two_sided(summing), std::make_shared<const Program>(program));
        CHECK(canvas.run().count(Vec4f(1)) == 160 * 160);
    }
}

TEST_CASE("patches are drawn in the order of their submission, over many chunks, for any threads and tiles") {
    Random random(3);
    std::vector<MeshData> patches;
    MeshData all{.topology = patches_of(4)};
    for (int i = 0; i < 40; ++i) {
        const MeshData& patch = patches.emplace_back(patch_with(random_levels(random), random.between(0.2f, 1.3f)));
        for (size_t vertex = 0; vertex < 4; ++vertex) {
            all.positions.push_back(patch.positions[vertex]);
            all.colors.push_back(patch.colors[vertex]);
        }
    }
    const auto program = leveled({Domain::quads, Spacing::fractional_odd});
    Canvas one_by_one({150, 70}), together({150, 70});
    for (const MeshData& patch : patches) {
        one_by_one.draw(patch, two_sided(Blend::over()), program);
        one_by_one.list.record(command::Clear{.stencil = 0});  // It ends the pass.
    }
    together.draw(all, two_sided(Blend::over()), program);
    const Pixels expected = one_by_one.run();
    for (const int threads : {1, 3})
        with_threads(threads,
                     [&] { CHECK(together.run({.tile_size = 32 * (threads + 1) / 2}).differences(expected) == 0); });
}

TEST_CASE("more patches than are stored at once all reach the target") {
    Canvas canvas({1, 1});
    canvas.draw(patch_with({1, 1, 1, 1, 1, 1}), two_sided(summing), leveled({Domain::quads}), {}, 30'000);
    canvas.draw(full_screen(0, red), two_sided(summing));
    CHECK(canvas.run()(0, 0).xy() == Vec2f{1, 30'000});
}

TEST_CASE("a draw whose patches make too much, or do not suit the shader, is refused") {
    const auto error_with = [](const MeshData& mesh, const std::shared_ptr<const Program>& program,
                               uint32_t instances) {
        Canvas canvas({4, 4});
        canvas.draw(mesh, two_sided(), program, {}, instances);
        canvas.run();
    };
    const auto quads = leveled({Domain::quads});
    const MeshData finest = patch_with({64, 64, 64, 64, 64, 64});
    CHECK_ERROR(error_with(finest, quads, 1 << 24), R"("leveled" cuts its patches into over 2^31 primitives)");
    CHECK_ERROR(error_with(finest, quads, (1 << 24) + 1), "at most 2^24 patches");
    CHECK_ERROR(error_with(full_screen(), quads, 1), "takes patches of 4 vertices, but the draw's have 3");
    CHECK_ERROR(error_with(finest, passthrough(), 1), "has no tessellation stages, so it cannot draw patches");
}

}  // namespace
}  // namespace tessera::test
