// Tessellation, the geometry stage, restarts, distances and layers: whatever the levels and the topology are, neither
// the threads nor the tile size change a bit.
#include <tessera/core/threads.h>
#include <tessera/raster/shader.h>

#include "fuzz/choices.h"
#include "support/stored_bytes.h"

namespace {

using namespace tessera;

/// Its uvs decide all that the stages do: levels, distances, layers and the number of vertices.
struct Amplifier {
    struct Point {
        Vec4 position;
        Vec2 uv;
    };
    struct Varyings {
        ClipDistance across, along;
        CullDistance cull;
        TargetLayer layer;
    };
    using Points = std::array<Point, 3>;
    static constexpr Tessellation tessellation{};
    static constexpr GeometryOutput geometry_output{};

    static Point vertex(const Vertex& in) { return {in.position, in.uv}; }
    static Patch<Points> tess_control(const PatchInvocation&, const Points& in) {
        const Vec2 a = in[0].uv * 2.0f + 3.0f, b = in[1].uv * 2.0f + 3.0f, c = in[2].uv * 3.0f;
        return {{a.x, a.y, b.x, b.y}, {c.x, c.y}, in};
    }
    static Point tess_evaluation(const DomainPoint& at, const Patch<Points>& patch) {
        const auto& [a, b, c] = patch.data;
        return {a.position * at.uvw.x + b.position * at.uvw.y + c.position * at.uvw.z,
                a.uv * at.uvw.x + b.uv * at.uvw.y};
    }
    static void geometry(const GeometryInvocation& at, const Points& in, VertexEmitter<Varyings>& out) {
        for (int i = 0; i < 5; ++i) {
            const auto& [position, uv] = in[i % 3];
            out.emit(position, {uv.x + 1, uv.y + 1, uv.x, to_int(uv.y) + at.invocation}, i < 3 || uv.x > 0);
            out.end_strip(uv.y > 1);
        }
    }
    static Vec4 fragment(const Fragment& at, const Varyings& in) {
        return {in.across, in.along, to_float(at.primitive_id), 0.5f};
    }
};

/// The functor's stages under any modes. A stage that is given fewer than three vertices reads past them, so the
/// tessellator makes triangles, or else the evaluation stage is the last.
std::shared_ptr<const Program> chosen_program(fuzz::Choices& choose, Topology topology) {
    static const std::shared_ptr<const Program> functor = make_program<Amplifier>("amplifier");
    Program program = *functor;
    ProgramInterface& interface = program.interface;
    interface.tessellation->patch_size = 0;
    Tessellation& mode = interface.tessellation->mode;
    mode = {choose.up_to(Domain::isolines), choose.up_to(Spacing::fractional_odd), choose.up_to(FrontFace::cw),
            choose.rarely()};
    constexpr Topology outputs[] = {Topology::triangle_strip, Topology::line_strip, Topology::points};
    interface.geometry->output = {outputs[choose.between(0, 2)],
                                  choose.rarely() ? choose.between(0, max_emitted_vertices) : 4, choose.between(1, 3)};
    if (topology <= Topology::triangle_fan && choose.flag()) {
        interface.tessellation.reset();
    } else if (mode.point_mode || mode.domain == Domain::isolines) {
        interface.geometry.reset();
        interface.varying_count = 2;
        interface.layer_varying = -1;
        interface.cull_distances.reset();
    }
    return std::make_shared<const Program>(program);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    fuzz::Choices choose(data, size);
    const auto color = std::make_shared<Image>(
        ImageDesc{Format::rgba8, choose.between(1, 70), choose.between(1, 40), ImageKind::array, 3});
    CommandList list;
    list.record(command::SetTargets{.colors = {{{list.add(color)}}}, .layers = choose.between(1, 3)});
    list.record(command::Clear{Vec4f()});
    for (int draw = 0; draw < 2 && choose.left(); ++draw) {
        MeshData chosen = choose.mesh(12);
        chosen.topology = choose.up_to(patches_of(5));
        for (uint32_t& index : chosen.indices) index = choose.rarely() ? restart_index : index;
        const auto mesh = std::make_shared<const Mesh>(std::move(chosen));
        RenderState state = choose.state();
        state.clip_distances = static_cast<uint8_t>(choose.between(0, 3));
        list.record(command::Draw{list.add(chosen_program(choose, mesh->data().topology)),
                                  list.add(state),
                                  list.add(mesh),
                                  mesh->data().topology,
                                  {mesh->element_count(), static_cast<uint32_t>(choose.between(1, 2))}});
    }
    try {
        validate(list);
    } catch (const Error&) {
        return 0;
    }
    const auto drawn_with = [&](int threads, const DeviceOptions& options) {
        with_threads(threads, [&] { Device(options).run(list); });
        return test::bytes_of(*color);
    };
    if (drawn_with(1, {.tile_size = 32}) != drawn_with(2, {.tile_size = 128, .visibility_first = false})) std::abort();
    return 0;
}
