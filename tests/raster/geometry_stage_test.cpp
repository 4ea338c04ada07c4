// The geometry stage, and what else chooses a draw's primitives: topologies, restarts, distances and layers.
#include <tessera/core/threads.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

constexpr Vec2i table_size{6, 8};

/// Writes a table with a row for each primitive, which holds the ids of its vertices, counted from 1.
template <size_t Vertices>
struct Lister {
    struct Varyings {
        Flat<Int> id;
    };
    static constexpr GeometryOutput geometry_output{Topology::points, Vertices};

    static Int vertex(const Vertex& in) { return in.vertex_id + 1; }
    static void geometry(const GeometryInvocation& at, const std::array<Int, Vertices>& ids,
                         VertexEmitter<Varyings>& out) {
        for (int column = 0; const Int& id : ids) {
            const Vec2 uv = (to_float(Int2{column++, at.primitive_id}) + 0.5f) / Vec2f(table_size);
            out.emit({2 * uv.x - 1, 1 - 2 * uv.y, 0, 1}, {id});
        }
    }
    static Vec4 fragment(const Fragment&, const Varyings& in) { return Vec4(to_float(Int(in.id))); }
};

/// Such as "012 132", in hexadecimal.
template <size_t Vertices>
std::string listed(Topology topology, size_t count, std::vector<uint32_t> indices = {},
                   Conventions conventions = Conventions::direct3d) {
    Program program = *make_program<Lister<Vertices>>("lister");
    program.interface.conventions = conventions;
    Canvas canvas(table_size);
    canvas.draw({.positions = std::vector<Vec2f>(count), .indices = std::move(indices), .topology = topology},
                two_sided(), std::make_shared<const Program>(program));
    const Pixels table = canvas.run();
    std::string text;
    for (int row = 0; row < table.height && table(0, row).x > 0; ++row) {
        if (row > 0) text += ' ';
        for (int column = 0; column < int{Vertices}; ++column)
            text += "?0123456789abcdef"[static_cast<int>(table(column, row).x)];
    }
    return text;
}

TEST_CASE("a geometry stage gets the vertices of every topology in the order that its API prescribes") {
    using enum Topology;
    CHECK(listed<1>(points, 3) == "0 1 2");
    CHECK(listed<2>(lines, 5) == "01 23");
    CHECK(listed<2>(line_strip, 3) == "01 12");
    CHECK(listed<2>(line_loop, 3) == "01 12 20");
    CHECK(listed<3>(triangles, 7) == "012 345");
    CHECK(listed<3>(triangle_strip, 5) == "012 132 234");
    CHECK(listed<3>(triangle_strip, 5, {}, Conventions::opengl) == "012 213 234");
    CHECK(listed<3>(triangle_fan, 4) == "120 230");
    CHECK(listed<3>(triangle_fan, 4, {}, Conventions::opengl) == "012 023");
    CHECK(listed<4>(lines_adjacency, 9) == "0123 4567");
    CHECK(listed<4>(line_strip_adjacency, 5) == "0123 1234");
    CHECK(listed<6>(triangles_adjacency, 13) == "012345 6789ab");
    CHECK(listed<6>(triangle_strip_adjacency, 7) == "012543");
    CHECK(listed<6>(triangle_strip_adjacency, 10) == "012643 256840 426987");
    CHECK(listed<6>(triangle_strip_adjacency, 8, {}, Conventions::opengl) == "012643 402567");
}

TEST_CASE("a restart begins a new strip, fan, loop or list, and the primitives' ids count on") {
    constexpr uint32_t cut = restart_index;
    const std::vector<uint32_t> indices{cut, 0, 1, 2, 3, cut, 4, cut, cut, 5, 6, 7, cut};
    CHECK(listed<3>(Topology::triangle_strip, 8, indices) == "012 132 567");
    CHECK(listed<3>(Topology::triangle_fan, 8, indices) == "120 230 675");
    CHECK(listed<3>(Topology::triangles, 8, indices) == "012 567");
    CHECK(listed<2>(Topology::line_loop, 8, indices) == "01 12 23 30 56 67 75");
    CHECK(listed<4>(Topology::line_strip_adjacency, 8, indices) == "0123");
    CHECK(listed<1>(Topology::points, 8, {cut, cut}).empty());
}

MeshData random_vertices(Random& random, int count) {
    MeshData mesh;
    for (int i = 0; i < count; ++i) {
        mesh.positions.push_back(
            Vec3f{random.between(-1.2f, 1.2f), random.between(-1.2f, 1.2f), random.between(-0.1f, 1)});
        mesh.colors.push_back(random.color());
    }
    return mesh;
}

RenderState painting() {
    RenderState state{.depth_test = Compare::always};
    state.set_blend(Blend::over());
    return state;
}

TEST_CASE("strips with restarts, over several chunks and instances, draw as their triangles do") {
    Random random(5);
    MeshData strips = random_vertices(random, 50), list = strips;
    strips.topology = Topology::triangle_strip;
    for (int strip = 0; strip < 700; ++strip) {
        for (int i = 0, count = random.below(10); i < count; ++i) {
            strips.indices.push_back(random.below(50));
            const auto last = strips.indices.end() - 1;
            if (i >= 2) list.indices.insert(list.indices.end(), {last[-2], last[i % 2 - 1], last[-(i % 2)]});
        }
        strips.indices.push_back(restart_index);
    }
    Canvas restarted({8, 8}), spelled_out({8, 8});
    restarted.draw(strips, two_sided(summing), passthrough(), {}, 3);
    spelled_out.draw(list, two_sided(summing), passthrough(), {}, 3);
    CHECK(restarted.run().differences(spelled_out.run()) == 0);
}

TEST_CASE("without a geometry stage, adjacent vertices are passed over") {
    Random random(6);
    using enum Topology;
    for (const auto& [with, without, kept] :
         {std::tuple(triangles_adjacency, triangles, std::vector<uint32_t>{0, 2, 4, 6, 8, 10}),
          {triangle_strip_adjacency, triangle_strip, {0, 2, 4, 6, 8, 10}},
          {lines_adjacency, lines, {1, 2, 5, 6, 9, 10}},
          {line_strip_adjacency, line_strip, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}}) {
        MeshData mesh = random_vertices(random, 12);
        Canvas adjacent({32, 32}), plain({32, 32});
        mesh.topology = with;
        adjacent.draw(mesh, painting());
        mesh.topology = without;
        mesh.indices = kept;
        plain.draw(mesh, painting());
        CHECK(adjacent.run().differences(plain.run()) == 0);
    }
}

/// Each of three invocations emits some vertices around its point, and ends a strip after the fourth.
struct Scatter {
    struct Varyings {
        Vec4 color;
    };
    static constexpr GeometryOutput geometry_output{Topology::triangle_strip, 8, 3};
    static constexpr Vec2f offsets[] = {{0, 0},      {0.25f, 0},      {0, 0.25f},   {0.25f, 0.5f}, {-0.5f, 0},
                                        {0, -0.25f}, {-0.25f, 0.25f}, {0.5f, 0.5f}, {0, 1}};

    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {in.color}}; }
    static void geometry(const GeometryInvocation& at, const std::array<Projected<Varyings>, 1>& in,
                         VertexEmitter<Varyings>& out) {
        const Int count = (at.primitive_id + 5 * at.invocation) & 15;
        for (int i = 0; i < 9; ++i) {
            out.emit(in[0].position + Vec4{offsets[i].x, offsets[i].y, 0, 0} * to_float(at.invocation + 1),
                     in[0].varyings, count > i);
            if (i == 3) out.end_strip((at.primitive_id & 1) == 1);
        }
    }
    static Vec4 fragment(const Fragment&, const Varyings& in) { return in.color; }
};

TEST_CASE("emitted strips draw as a mesh of the same strips does: in order, and up to max_vertices") {
    Random random(8);
    MeshData points = random_vertices(random, 700), strips;
    points.topology = Topology::points;
    for (int run = 0; run < 3 * 700; ++run) {
        const int point = run / 3, invocation = run % 3;
        for (int i = 0; i < std::min((point + 5 * invocation) & 15, 8); ++i) {
            strips.indices.push_back(strips.positions.size());
            strips.positions.push_back(points.positions[point] +
                                       Vec4f{Scatter::offsets[i].x, Scatter::offsets[i].y, 0, 0} *
                                           static_cast<float>(invocation + 1));
            strips.colors.push_back(points.colors[point]);
            if (i == 3 && point % 2 == 1) strips.indices.push_back(restart_index);
        }
        strips.indices.push_back(restart_index);
    }
    for (const Topology topology : {Topology::triangle_strip, Topology::line_strip, Topology::points}) {
        Program program = *make_program<Scatter>("scatter");
        program.interface.geometry->output.topology = strips.topology = topology;
        Canvas emitted({48, 40}), stored({48, 40});
        emitted.draw(points, painting(), std::make_shared<const Program>(program));
        stored.draw(strips, painting());
        const Pixels expected = stored.run();
        for (const int threads : {1, 3})
            with_threads(threads, [&] { CHECK(emitted.run().differences(expected) == 0); });
        CHECK(emitted.statistics[0].counts.primitives == stored.statistics[0].counts.primitives);
    }
}

struct TooMany : Scatter {
    static constexpr GeometryOutput geometry_output{Topology::points, 1025};
};

TEST_CASE("a geometry stage that may emit too much, or takes other primitives, is refused") {
    const auto draw = [](Topology topology, uint32_t instances) {
        MeshData mesh = full_screen();
        mesh.topology = topology;
        Canvas canvas({4, 4});
        canvas.draw(mesh, two_sided(), make_program<Scatter>("scatter"), {}, instances);
        canvas.run();
    };
    CHECK_ERROR(draw(Topology::points, 40'000'000), R"("scatter" may emit over 2^31 primitives)");
    CHECK_ERROR(draw(Topology::line_strip, 1), "takes points, but the draw has lines");
    CHECK_ERROR(make_program<TooMany>("many"), "up to 1024 vertices in an invocation, not 1025");
}

/// A vertex's colour holds two clip distances, a cull distance and its layer.
struct Steered {
    struct Varyings {
        ClipDistance first, second;
        CullDistance cull;
        TargetLayer layer;
    };
    static Projected<Varyings> vertex(const Vertex& in) {
        return {in.position, {in.color.x, in.color.y, in.color.z, to_int(in.color.w)}};
    }
    static Vec4 fragment(const Fragment&, const Varyings&) { return Vec4(1); }
};

TEST_CASE("clip distances cut where they are 0, with perspective, and leave no crack between triangles") {
    // On the screen the distances are x + y / 2 + 0.3 and 0.55 - y.
    Random random(9);
    MeshData fan{.topology = Topology::triangle_fan};
    for (const Vec2f at : {Vec2f{0.1f, 0.2f}, {-1, -1}, {0.3f, -1}, {1, -1}, {1, 1}, {-0.4f, 1}, {-1, 1}, {-1, -1}}) {
        const float w = at == Vec2f{-1, -1} ? 2 : random.between(0.5f, 4);
        fan.positions.push_back(Vec4f{at.x, at.y, 0.5f, 1} * w);
        fan.colors.push_back(Vec4f{at.x + at.y / 2 + 0.3f, 0.55f - at.y, 1, 0} * w);
    }
    for (const uint8_t chosen : {3, 2, 0}) {
        RenderState state = two_sided(summing);
        state.clip_distances = chosen;
        Canvas canvas({64, 64}), depth_only({64, 64});
        canvas.draw(fan, state, make_program<Steered>("steered"));
        state.targets[0].write_mask = 0;
        depth_only.draw(fan, state, make_program<Steered>("steered"));
        depth_only.run();
        const Pixels image = canvas.run();
        CHECK(image.count([&](int column, int row) {
            const double x = 2 * image.uv(column, row).x - 1, y = 1 - 2 * image.uv(column, row).y;
            const bool is_kept = ((chosen & 1) == 0 || x + y / 2 + 0.3 > 0) && ((chosen & 2) == 0 || y < 0.55);
            return image(column, row).x != (is_kept ? 1 : 0);
        }) == 0);
        CHECK(Pixels(*canvas.depth).differences(Pixels(*depth_only.depth)) == 0);
    }
}

TEST_CASE("a cull distance drops only a primitive that is wholly behind it, and NaN in a clip distance drops one too") {
    const auto covered = [](Topology topology, const std::vector<Vec4f>& distances) {
        Canvas canvas({8, 8});
        canvas.draw({.positions = std::vector<Vec2f>{{-1, 0.1f}, {1, 0.1f}, {0.1f, 0.6f}},
                     .colors = distances,
                     .topology = topology},
                    two_sided(), make_program<Steered>("steered"));
        return canvas.run().count(Vec4f(1));
    };
    const Vec4f kept{1, INFINITY, 0, 0}, behind{1, 1, -1, 0};
    const int whole = covered(Topology::triangles, {kept, kept, kept});
    CHECK(whole > 0);
    CHECK(covered(Topology::triangles, {behind, behind, kept}) == whole);
    CHECK(covered(Topology::triangles, {behind, behind, behind}) == 0);
    CHECK(covered(Topology::triangles, {kept, kept, {NAN, 1, 1, 0}}) == 0);
    CHECK(covered(Topology::lines, {behind, kept, kept}) == 8);
    CHECK(covered(Topology::lines, {{-3, 1, 1, 0}, {1, 1, 1, 0}, kept}) == 2);
    CHECK(covered(Topology::points, {behind, {-1, 1, 1, 0}, kept}) == 1);
}

TEST_CASE(
    "each primitive goes to the layer that it chooses, or else to the first, and a clear fills all that are bound") {
    const auto color = make_image({Format::rgba32f, 200, 70, ImageKind::array, 5});
    const auto depth = make_image({Format::d32f, 200, 70, ImageKind::array, 3});
    Canvas canvas({1, 1});
    const auto bind = [&](int layers) {
        canvas.list.record(command::SetTargets{
            {{{canvas.list.add(color, "stack"), {0, 1}}}}, {canvas.list.add(depth, "depths")}, layers});
    };
    bind(3);
    canvas.list.record(command::Clear{Vec4f(10), 1.0f});
    for (const auto& [layer, z] : {std::pair(2.0f, 0.5f), {0, 0.75f}, {2, 0.25f}, {2, 0.6f}, {3, 0.7f}, {-1, 0.6f}})
        canvas.draw(full_screen(z, {1, 1, 1, layer}), two_sided(summing), make_program<Steered>("steered"));
    canvas.run();
    for (int layer = 0; const float expected : {0.0f, 13.0f, 10.0f, 12.0f, 0.0f})
        CHECK(Pixels(*color, {0, layer++}).count(Vec4f(expected)) == 200 * 70);
    for (int layer = 0; const float expected : {0.6f, 1.0f, 0.25f})
        CHECK(Pixels(*depth, {0, layer++}).center().x == expected);

    bind(4);
    CHECK_ERROR(canvas.run(), R"("depths" has 3 layers, so 4 cannot be bound from layer 0 on)");
}

}  // namespace
}  // namespace tessera::test
