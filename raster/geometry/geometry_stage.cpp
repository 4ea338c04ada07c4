// The lanes of a batch emit their vertices side by side, and those are projected and stored as they come. Only the
// primitives must keep the order of the invocations, so each lane collects its own until the batch has finished.
#include "raster/geometry/geometry_stage.h"

#include <tessera/raster/primitive_stages.h>

#include "raster/geometry/vertex_writers.h"

namespace tessera {
namespace {

class StripBuilder final : public VertexSink {
public:
    StripBuilder(const PreparedDraw& draw, ScreenVertices destination, std::span<GeometryStage::Emitted> lanes)
        : draw_(draw), destination_(destination), writer_(draw, destination), lanes_(lanes) {}

    Vec4* outputs() { return writer_.outputs(); }

    void begin_batch(LaneBits live) {
        has_room_ = draw_.interface().geometry->output.max_vertices > 0 ? live : 0;
        for (GeometryStage::Emitted& lane : lanes_) {
            lane.vertex_count = 0;
            lane.in_strip = 0;
            lane.primitives.clear();
        }
    }

    [[gnu::flatten]] void emit(LaneBits lanes) override {
        lanes &= has_room_;
        if (lanes == 0) return;
        const auto start = static_cast<uint32_t>(destination_.clip_positions.size());
        std::array<uint8_t, lane_count> places;
        places.fill(lane_count - 1);
        uint8_t count = 0;
        for_each_lane(lanes, [&](int lane) {
            places[lane] = count;
            add_vertex(lane, start + count++);
        });
        writer_.append(count, [&](size_t lane) { return places[lane]; });
    }

    void end_strip(LaneBits lanes) override {
        for_each_lane(lanes, [&](int lane) { lanes_[lane].in_strip = 0; });
    }

private:
    void add_vertex(int lane, uint32_t vertex) {
        auto& [vertex_count, in_strip, latest, primitives] = lanes_[lane];
        if (++vertex_count == draw_.interface().geometry->output.max_vertices) has_room_ &= ~(1U << lane);
        latest = {latest[1], latest[2], vertex};
        if (++in_strip < static_cast<uint32_t>(draw_.corners)) return;
        if (draw_.corners < 3) return primitives.push_back({latest[3 - draw_.corners], vertex, vertex});
        // Every other triangle of a strip is turned over, but keeps the corner that its flat varyings come from.
        const uint32_t turn = (in_strip - 3) % 2;
        const auto [a, b, c] =
            corner_elements(Topology::triangle_strip, turn, 4, draw_.interface().flat_from_last_vertex);
        primitives.push_back({latest[a - turn], latest[b - turn], latest[c - turn]});
    }

    const PreparedDraw& draw_;
    ScreenVertices destination_;
    ScreenWriter writer_;
    std::span<GeometryStage::Emitted> lanes_;
    LaneBits has_room_ = 0;
};

}  // namespace

PrimitiveList GeometryStage::run(const PreparedDraw& draw, StageMemory& memory, const PrimitiveList& given,
                                 const VertexRecords& vertices, uint32_t first, uint32_t count,
                                 ScreenVertices destination) {
    const size_t numbers = vertices.numbers, vertex_count = draw.interface().geometry->input_vertices;
    assert(vertex_count <= given.stride && lanes_.size() == lane_count);
    auto* const inputs = inputs_.zeroed<Float>(vertex_count * numbers);
    StageCall shader(*draw.program, draw.program->geometry, draw.vertex_bindings, draw.launch(), memory);
    StripBuilder strips(draw, destination, lanes_);
    primitives_.clear();

    const uint32_t invocations = draw.invocations(), end = first + count;
    for (; first < end; first += lane_count) {
        std::array<uint32_t, lane_count> primitive, invocation;
        for (uint32_t lane = 0; lane < lane_count; ++lane) {
            primitive[lane] = std::min(first + lane, end - 1) / invocations;
            invocation[lane] = std::min(first + lane, end - 1) % invocations;
        }
        for (size_t vertex = 0; vertex < vertex_count; ++vertex) {
            load_records(vertices.numbers, inputs + vertex * numbers, [&](int lane) {
                return vertices[given.vertices[size_t{primitive[lane]} * given.stride + vertex]];
            });
        }
        GeometryInvocation at{as_int(from_lanes<uint32_t>([&](int lane) { return given.ids[primitive[lane]]; })),
                              as_int(load_lanes(invocation.data())), &strips};
        strips.begin_batch(first_lanes(end - first));
        shader.run(first_lanes(end - first), &at, inputs, strips.outputs());

        for (int lane = 0; lane < lane_count; ++lane) {
            for (const std::array<uint32_t, 3>& corners : lanes_[lane].primitives.all())
                primitives_.add(corners, given.ids[primitive[lane]]);
        }
    }
    return primitives_.padded();
}

}  // namespace tessera
