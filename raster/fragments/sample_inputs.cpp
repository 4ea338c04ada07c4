#include "raster/fragments/sample_inputs.h"

#include "raster/coverage/triangle_setup.h"

namespace tessera {
inline namespace TESSERA_ISA {
namespace {

/// The same batch as four quads, so that one way of interpolating serves all.
Batch as_quads(Batch batch) {
    assert(batch.packing != Packing::pixels);
    for (int quad = 1; batch.is_block() && quad < Batch::quads; ++quad) {
        batch.primitives[quad] = batch.primitives[0];
        batch.x[quad] = batch.x[0] + 2 * quad;
        batch.y[quad] = batch.y[0];
    }
    batch.packing = Packing::quads;
    return batch;
}

Mask is_in_triangle(const std::array<Int2, 3>& corners, const Int2& position) {
    const Int2 u = corners[1] - corners[0], v = corners[2] - corners[0];
    const Mask counter_clockwise = (Double(u.x) * Double(v.y) - Double(v.x) * Double(u.y)).rounded() < 0;
    Mask inside = true;
    for (int index = 0; index < 3; ++index) {
        const Edge edge = Edge::between(corners[index], corners[(index + 1) % 3], counter_clockwise);
        const Int2 offset = position - edge.from;
        const Float side = (Double(edge.a) * Double(offset.x) + Double(edge.b) * Double(offset.y)).rounded();
        inside = inside && (side > 0 || (side == 0 && edge.is_top_or_left()));
    }
    return inside;
}

/// A bit for each sample that a lane's primitive covers. The batch's own coverage will not do: it lacks the samples
/// that failed an early test or are hidden, and so depends on how the device went about its work.
Int covered_samples(const Batch& batch, const PreparedDraw& draw) {
    const Int2 pixel{from_quads(batch.x) + (lane_column() & 1), from_quads(batch.y) + lane_row()};
    std::array<Int2, 3> corners;
    for (int c = 0; c < 3; ++c) {
        const Vec4 vertex =
            four_numbers<Packing::quads>(batch, [&](const PrimitiveSetup& of) { return of.corners[c]; });
        corners[c] = {reinterpret<Int>(vertex.x), reinterpret<Int>(vertex.y)};
    }
    std::array<int, Batch::quads> radii{};
    for (int quad = 0; draw.drawn_corners == 1 && quad < Batch::quads; ++quad)
        radii[quad] = point_radius(draw, batch.primitives[quad]->corners[0]);

    Int covered = 0;
    for (int sample = 0; sample < draw.samples; ++sample) {
        const Int2 position = pixel * one_pixel + Int2(sample_position(draw.samples, sample));
        const Mask inside = draw.drawn_corners == 3   ? is_in_triangle(corners, position)
                            : draw.drawn_corners == 1 ? is_in_point(position - corners[0], from_quads(radii))
                                                      : Mask(true);
        covered = covered | select(inside, Int(1 << sample), 0);
    }
    return covered & draw.state->sample_mask;
}

/// As in Direct3D: the centre of a pixel that has all its samples or none, and otherwise the first that it has.
Int2 centroid_of(const Int& covered, int samples) {
    Int2 place{half_pixel, half_pixel};
    for (int sample = samples - 1; sample >= 0; --sample) {
        const Mask chosen = (covered & (1 << sample)) != 0 && covered != (1 << samples) - 1;
        place = select(chosen, Int2(sample_position(samples, sample)), place);
    }
    return place;
}

[[gnu::flatten, gnu::noinline]] void interpolate_at(BatchRegisters& registers, const PreparedDraw& draw,
                                                    const Int2& place) {
    locate_fragments<Packing::quads>({&registers, 1}, layout_of(draw), place);
    if (draw.varying_count > 0) interpolate_varyings<Packing::quads>({&registers, 1}, draw.interface());
}

Vec2 from_center(const Int2& place) { return to_float(place - half_pixel) / one_pixel; }

}  // namespace

void interpolate_for_samples(BatchRegisters& registers, const PreparedDraw& draw, int sample) {
    const ProgramInterface& shader = draw.interface();
    const bool each = draw.shades_each_sample;
    const Batch given = std::exchange(registers.batch, as_quads(registers.batch));
    const Int covered = covered_samples(registers.batch, draw);
    const Int2 center{half_pixel, half_pixel};
    const Int2 moved = each ? Int2(sample_position(draw.samples, sample)) : centroid_of(covered, draw.samples);

    // Each varying is taken either at the centre or at that one other place.
    std::bitset<max_varyings> is_moved = shader.centroid_varyings | shader.sample_varyings;
    if (each && draw.state->sample_shading && !shader.interpolates_itself) is_moved.set();
    // The fragment itself lies at the sample, or else at the centre. That place comes last, and leaves its values.
    const std::bitset<max_varyings> from_first = each ? ~is_moved : is_moved;
    if (from_first.any()) interpolate_at(registers, draw, each ? center : moved);
    Float first[max_varyings];
    for (int i = 0; i < draw.varying_count; ++i) first[i] = registers.varyings[i / 4][i % 4];
    interpolate_at(registers, draw, each ? moved : center);
    for (int i = 0; i < draw.varying_count; ++i) {
        if (from_first[i]) registers.varyings[i / 4][i % 4] = first[i];
    }

    Fragment& fragment = registers.fragment;
    fragment.centroid = from_center(moved);
    fragment.sample_id = each ? sample : 0;
    fragment.sample_mask = each ? covered & (1 << sample) : covered;
    if (each) {
        fragment.position = fragment.position + fragment.centroid;
        fragment.screen_uv = fragment.position * layout_of(draw).texel_size;
    }
    registers.batch = given;
}

}  // namespace TESSERA_ISA
}  // namespace tessera
