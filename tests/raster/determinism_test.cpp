// A pixel is a function of the commands alone.
#include <cfenv>
#include <cmath>

#include <tessera/core/threads.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

MeshData random_mesh(Random& random) {
    constexpr Topology topologies[] = {Topology::triangles,      Topology::triangles, Topology::triangles,
                                       Topology::triangle_strip, Topology::lines,     Topology::points};
    MeshData mesh{.topology = topologies[random.below(6)]};
    const float reach = std::exp2(random.between(-6, 0.5f));
    const int vertices =
        mesh.topology == Topology::triangle_strip ? 20 : 3 * static_cast<int>(1 + 25 / reach * random.between(0, 1));
    Vec2f center;
    for (int i = 0; i < vertices; ++i) {
        if (i % 3 == 0) center = random.color().xy() * 2.0f - 1.0f;
        mesh.positions.push_back(
            Vec4f{center + (random.color().xy() - 0.5f) * 2.0f * reach, random.between(-0.1f, 1.1f), 1} *
            random.between(0.5f, 2));
        mesh.colors.push_back(random.color());
        mesh.uvs.push_back(random.color().xy() * 3.0f);
    }
    return mesh;
}

RenderState random_state(Random& random) {
    const auto sometimes = [&] { return random.below(5) == 0; };
    RenderState state = two_sided(sometimes() ? Blend::over() : Blend());
    if (sometimes()) state.cull = Cull::back;
    if (sometimes()) state.depth_test = static_cast<Compare>(random.below(8));
    if (sometimes()) state.targets[0].write_mask = static_cast<uint8_t>(random.below(16));
    if (sometimes())
        state.stencil_front = {.ref = 1,
                               .compare = static_cast<Compare>(random.below(8)),
                               .pass = StencilOp::increment_wrap,
                               .depth_fail = StencilOp::invert};
    state.depth_write = !sometimes();
    state.alpha_to_coverage = sometimes();
    return state;
}

Canvas random_frame(int seed) {
    Random random(seed);
    constexpr Format formats[] = {Format::rgba8_srgb, Format::rgba16f, Format::rgba32f, Format::rg8};
    Canvas canvas({150 + seed, 139}, formats[seed % 4], seed % 3 == 0 ? 4 : 1);
    const auto image = make_image({.format = formats[seed % 3], .width = 32, .height = 24, .levels = 6},
                                  [&](int, int, int) { return random.color(); });
    for (int draw = 0; draw < 14; ++draw) {
        const TextureBinding texture{
            image, {.magnify = static_cast<Filter>(random.below(2)), .anisotropy = random.below(3) == 0 ? 4 : 1}};
        canvas.draw(random_mesh(random), random_state(random), passthrough(),
                    {{"main_tex", texture}, {"alpha_cutoff", random.below(4) == 0 ? 0.25 : 0}});
    }
    return canvas;
}

TEST_CASE("the shading path, the threads and the tile size change no bit") {
    for (int seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        Canvas canvas = random_frame(seed);
        std::optional<Pixels> color, depth;
        with_threads(1, [&] { color = canvas.run({.visibility_first = false}); });
        depth.emplace(*canvas.depth);
        const uint64_t fragments = canvas.statistics[0].counts.fragments;
        REQUIRE(fragments > 1000);

        for (const auto& setting : {std::pair{1, 64}, {2, 32}, {7, 128}, {3, 256}}) {
            with_threads(setting.first,
                         [&] { CHECK(canvas.run({.tile_size = setting.second}).differences(*color) == 0); });
            CHECK(Pixels(*canvas.depth).differences(*depth) == 0);
            CHECK(canvas.statistics[0].counts.fragments == fragments);
        }
    }
}

TEST_CASE("small triangles give the same bits by quads as by blocks") {
    for (int seed = 0; seed < 32; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        MeshData mesh;
        // The last are small only for being cut by the scissor, and have the longest edges that this path takes.
        const bool cut = seed >= 24;
        const float reach = cut ? 0.99f : 0.01f * static_cast<float>(1 + seed);
        const Rect scissor = cut ? Rect{seed + 20, 47, 15, 14} : Rect{seed, 3, 101, 120};
        for (int triangle = 0; triangle < 3000; ++triangle) {
            const Vec2f center = random.color().xy() * 2.1f - 1.05f;
            for (int corner = 0; corner < 3; ++corner) {
                // Half pixels put many edges right through pixel centres.
                const Vec2f exact = center + (random.color().xy() - 0.5f) * reach;
                const Vec2f place = seed % 2 == 0 ? exact : Vec2f(Vec2i(exact * 128.0f)) / 128.0f;
                mesh.positions.push_back(Vec3f{place, random.between(0, 1)});
                mesh.colors.push_back(random.color());
            }
        }
        RenderState state = two_sided(seed % 3 == 0 ? Blend::over() : Blend());
        state.depth_test = seed % 4 == 1 ? Compare::less : Compare::less_equal;
        state.depth_write = seed % 5 < 3;
        if (seed % 5 == 4) state.depth_test = Compare::always;
        const auto draw = [&] {
            Canvas canvas({128, 128});
            canvas.list.record(command::SetScissor{scissor});
            canvas.draw(mesh, state, passthrough(), {{"alpha_cutoff", seed % 7 == 2 ? 0.4 : 0}});
            const Pixels color = canvas.run();
            return std::tuple{color, Pixels(*canvas.depth), canvas.statistics[0].counts.fragments};
        };
        const auto by_quads = draw();
        state.stencil_front.pass = StencilOp::invert;  // Only blocks have a stencil test.
        const auto by_blocks = draw();
        CHECK(std::get<0>(by_quads).differences(std::get<0>(by_blocks)) == 0);
        CHECK(std::get<1>(by_quads).differences(std::get<1>(by_blocks)) == 0);
        CHECK(std::get<2>(by_quads) == std::get<2>(by_blocks));
        CHECK(std::get<2>(by_quads) > 20);
    }
}

/// Shows all its inputs, and takes a derivative only below a row.
struct PartlyDerived {
    float first_row = 0;

    static void declare(Properties<PartlyDerived>& properties) {
        properties.add("first_row", &PartlyDerived::first_row, "");
    }

    struct Varyings {
        Vec4 color;
        ScreenLinear<Float> u;
        Flat<Float> v;
    };
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {in.color, in.uv.x, in.uv.y}}; }
    Vec4 fragment(const Fragment& at, const Varyings& in) const {
        const Float slope = when(
            at.position.y > first_row, [&] { return ddx(in.color.x) + ddy(in.u); }, Float(0));
        return in.color + Vec4{slope + at.depth, in.u * at.clip_w, in.v + at.screen_uv.x,
                               to_float(at.primitive_id) * select(at.front_facing, 1, -1)};
    }
};

TEST_CASE("tiny triangles give the same bits by pixels as by quads, wherever the shader starts on derivatives") {
    Random random(1);
    MeshData mesh;
    const Vec2i size{139, 77};
    for (int i = 0; i < 30'000; ++i) {
        const Vec2f center = (Vec2f(Vec2i{i % 200, i / 200}) + random.color().xy()) / Vec2f{100, 75} - 1.0f;
        for (int corner = 0; corner < 3; ++corner) {
            const Vec2f place = center + (random.color().xy() - 0.5f) * 7.0f / Vec2f(size);
            mesh.positions.push_back(Vec4f{place.x, -place.y, random.between(0, 1), 1} * random.between(0.5f, 2));
            mesh.colors.push_back(random.color());
            mesh.uvs.push_back(random.color().xy());
        }
    }
    const auto program = make_program<PartlyDerived>("partly_derived");
    std::optional<uint64_t> shaded;
    for (const float first_row : {-1.0f, 30.0f, 1000.0f}) {
        CAPTURE(first_row);
        Canvas canvas(size);
        canvas.draw(mesh, two_sided(), program, {{"first_row", first_row}});
        const Pixels by_quads = canvas.run({.visibility_first = false});
        CHECK(canvas.run().differences(by_quads) == 0);
        if (!shaded) shaded = canvas.statistics[0].counts.shaded;
        CHECK(canvas.statistics[0].counts.shaded == *shaded);
    }
}

TEST_CASE("the host's rounding mode changes no bit, and is left as it was") {
    Canvas canvas = random_frame(2);
    const Pixels usual = canvas.run();
    std::fesetround(FE_UPWARD);
    const Pixels upward = canvas.run();
    const int mode = std::fegetround();
    std::fesetround(FE_TONEAREST);
    CHECK(mode == FE_UPWARD);
    CHECK(upward.differences(usual) == 0);
}

TEST_CASE("finding visibility first shades each pixel once") {
    Canvas canvas({70, 50});
    for (const float depth : {0.9f, 0.6f, 0.3f, 0.8f}) canvas.draw(full_screen(depth, Vec4f(depth)));
    CHECK(canvas.run().count(Vec4f(0.3f)) == 3500);
    CHECK(canvas.statistics[0].counts.fragments == 3 * 3500);
    CHECK(canvas.statistics[0].counts.shaded == 3500);
    canvas.run({.visibility_first = false});
    CHECK(canvas.statistics[0].counts.shaded == 3 * 3500);
}

struct Numbered {
    struct Varyings {
        Flat<Int> instance;
    };
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {in.instance_id}}; }
    static Vec4 fragment(const Fragment& /*at*/, const Varyings& in) { return {to_float(in.instance), 1, 0, 0}; }
};

TEST_CASE("order holds across chunks and waves") {
    constexpr uint32_t instances = 700'000;
    RenderState state = two_sided({{BlendFactor::one, BlendFactor::constant_color}, {}});
    state.blend_constant = {0, 1, 0, 0};  // Red keeps the last instance, and green counts them.
    // Where the near plane cuts off a corner, the pieces take more than a wave has room for.
    for (const float last_z : {0.5f, -0.1f}) {
        Canvas canvas({4, 4});
        canvas.draw({.positions = std::vector<Vec3f>{{-1, 1, 0.5f}, {-1, 0.3f, 0.5f}, {-0.3f, 1, last_z}}}, state,
                    make_program<Numbered>("numbered"), {}, instances);
        CHECK(canvas.run()(0, 0) == Vec4f{instances - 1, instances, 0, 0});
    }
}

/// Puts each instance in a cell of its own, and some cells off the target, and shows which primitive a pixel is of.
struct Celled {
    struct Varyings {
        Vec2 uv;
        Flat<Int> instance;
    };
    static Projected<Varyings> vertex(const Vertex& in) {
        const Vec2 cell = to_float(Int2{in.instance_id & 31, in.instance_id >> 5});
        return {{(cell + in.position.xy()) * 0.07f - 1.03f, in.position.z, 1}, {in.uv, in.instance_id}};
    }
    static Vec4 fragment(const Fragment& at, const Varyings& in) {
        return {in.uv, to_float(in.instance), to_float(at.primitive_id)};
    }
};

TEST_CASE("many instances of a small mesh give the same bits as a draw for each") {
    constexpr uint32_t instances = 700, first_instance = 3;
    const auto program = make_program<Celled>("celled");
    for (const int vertices : {3, 7, 8, 17, 24}) {
        CAPTURE(vertices);
        Random random(vertices);
        MeshData data;
        for (int i = 0; i < vertices; ++i) {
            data.positions.push_back(random.color().xyz() * 1.2f);
            data.uvs.push_back(random.color().xy());
        }
        // No chunk holds a whole number of these instances.
        for (int i = 0; i < 3 * 13; ++i) data.indices.push_back(random.below(vertices));
        const auto mesh = std::make_shared<const Mesh>(std::move(data));
        const auto in_draws_of = [&](uint32_t count) {
            Canvas canvas({256, 256});
            CommandList& list = canvas.list;
            command::Draw draw{list.add(program, {}), list.add(RenderState()), list.add(mesh)};
            for (uint32_t done = 0; done < instances; done += count) {
                draw.range = {mesh->element_count(), count, 0, 0, first_instance + done};
                list.record(draw);
            }
            Pixels color = canvas.run();
            REQUIRE(canvas.statistics[0].counts.fragments > instances / 2);
            return color;
        };
        CHECK(in_draws_of(instances).differences(in_draws_of(1)) == 0);
    }
}

}  // namespace
}  // namespace tessera::test
