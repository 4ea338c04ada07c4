// A triangle or a quad is cut into rings, one inside the other. The border's sides follow the outer levels, and the
// rings within follow the inner ones. Triangles then fill the band between each ring and the next.
#include "raster/geometry/tessellator.h"

#include <cassert>
#include <cmath>

namespace tessera {
namespace {

constexpr int domain_half = domain_one / 2;

int outer_level_count(Domain domain) { return domain == Domain::quads ? 4 : domain == Domain::triangles ? 3 : 2; }
int inner_level_count(Domain domain) { return outer_level_count(domain) - 2; }

/// NaN gives the least level.
int settled_level(float level, Spacing spacing) {
    const float least = spacing == Spacing::fractional_even ? 2 : 1;
    const float most = max_tessellation_level - (spacing == Spacing::fractional_odd ? 1 : 0);
    const float clamped = level > least ? std::min(level, most) : least;
    return static_cast<int>(std::nearbyint((spacing == Spacing::equal ? std::ceil(clamped) : clamped) * domain_one));
}

bool has_odd_segments(int level, Spacing spacing) {
    return spacing == Spacing::equal ? level / domain_one % 2 == 1 : spacing == Spacing::fractional_odd;
}

/// How many points lie before the middle of a side. It has a fraction while a pair of segments is growing.
int points_in_half(int level, Spacing spacing) {
    return (level + 1) / 2 + (has_odd_segments(level, spacing) ? domain_half : 0);
}

int segment_count(int level, Spacing spacing) {
    return 2 * ((points_in_half(level, spacing) + domain_one - 1) / domain_one) -
           (has_odd_segments(level, spacing) ? 1 : 0);
}

int rounded_product(int a, int b) { return static_cast<int>((int64_t{a} * b + domain_half) / domain_one); }

/// Half a side has up to 32 segments. This says how many others it must have before the one at `place` appears. They
/// appear as the marks of a ruler do: the middle one, then the quarters, then the eighths.
int rank_of_segment(unsigned place) {
    return place == 0 ? 0 : static_cast<int>((32 + place) >> (std::countr_zero(place) + 1));
}

}  // namespace

PatchLevels::PatchLevels(const Tessellation& mode, const float* levels)
    : domain(mode.domain), spacing(mode.spacing), winding(mode.winding), point_mode(mode.point_mode) {
    const std::span given_outer(levels, outer_level_count(domain)), given_inner(levels + 4, inner_level_count(domain));
    if (!std::ranges::all_of(given_outer, [](float level) { return level > 0; })) return;
    const auto settle = [&](float level) { return settled_level(level, spacing); };
    std::ranges::transform(given_outer, outer.begin(), settle);
    std::ranges::transform(given_inner, inner.begin(), settle);
    if (domain == Domain::isolines) outer[0] = settled_level(levels[0], Spacing::equal);

    // A border with further points needs a ring within it to be joined to, so an inner level of 1 counts as just over.
    const bool stays_whole = std::max(std::ranges::max(outer), std::ranges::max(inner)) == domain_one;
    const int over_one = spacing == Spacing::equal ? 2 * domain_one : domain_one + 1;
    for (int& level : std::span(inner).first(given_inner.size())) level = stays_whole ? 0 : std::max(level, over_one);
}

uint32_t PatchLevels::primitive_count() const {
    if (outer[0] == 0) return 0;
    if (domain == Domain::isolines)
        return outer[0] / domain_one * (segment_count(outer[1], spacing) + (point_mode ? 1 : 0));
    int on_border = 0, within = 0;
    for (const int level : std::span(outer).first(outer_level_count(domain)))
        on_border += segment_count(level, spacing);
    if (inner[0] != 0) {
        const int across = segment_count(inner[0], spacing);
        within = domain == Domain::quads ? (across - 1) * (segment_count(inner[1], spacing) - 1)
                                         : 3 * ((across - 1) * (across - 1) / 4) + 1 - across % 2;
    }
    // Euler's formula, for a polygon that is cut into triangles.
    return point_mode ? on_border + within : on_border + 2 * within - 2;
}

/// The points that a level puts on the way from 0 to 1. Between two whole levels each moves from its place in the one
/// to its place in the other, and one pair of segments grows from nothing.
class Tessellator::Partition {
public:
    Partition(int level, Spacing spacing) : segments(segment_count(level, spacing)) {
        const int half = points_in_half(level, spacing), growth = half % domain_one;
        const int fewer = growth == 0 ? segments : segments - 2;
        const int long_step = (domain_one + fewer / 2) / fewer, short_step = (domain_one + segments / 2) / segments;
        // The new segment lies among those that the level had at its last power of two.
        const auto pairs = static_cast<unsigned>(fewer / 2);
        const int growing = growth == 0  ? segments
                            : pairs == 0 ? 0
                                         : 2 * static_cast<int>(pairs - std::bit_floor(pairs)) + 1;
        for (int point = 0; 2 * point < segments; ++point) {
            const int before = (point > growing ? point - 1 : point) * long_step;
            places_[point] =
                before + static_cast<int>((int64_t{point * short_step - before} * growth + domain_half) >> 16);
            places_[segments - point] = domain_one - places_[point];
        }
        if (segments % 2 == 0) places_[segments / 2] = domain_half;
    }

    int operator[](int point) const { return places_[point]; }

    const int segments;

private:
    std::array<int, max_tessellation_level + 1> places_;
};

/// One side of a ring, counter-clockwise, with both its corners.
struct Tessellator::Side {
    int segments = 0;
    std::array<uint16_t, max_tessellation_level + 1> points;

    uint16_t operator[](int index) const {
        assert(index >= 0 && index <= segments);
        return points[index];
    }
};

void Tessellator::cut(const PatchLevels& levels) {
    if (levels == levels_) return;
    levels_ = levels;
    points_.clear();
    primitives_.clear();
    if (levels.outer[0] == 0) return;
    switch (levels.domain) {
        case Domain::triangles: cut_triangle(); break;
        case Domain::quads: cut_quad(); break;
        case Domain::isolines: cut_isolines(); break;
    }
    if (levels.point_mode) {
        primitives_.clear();
        const auto count = static_cast<uint16_t>(points_.size());
        for (uint16_t point = 0; point < count; ++point) primitives_.push_back({point, point, point});
    }
    assert(primitives_.size() == levels.primitive_count());
}

/// The sides lie at u = 0, v = 0, and then at w = 0, or at u = 1 and v = 1.
void Tessellator::add_border(std::span<Side> sides) {
    constexpr Vec2i triangle[] = {{0, 1}, {0, 0}, {1, 0}}, quad[] = {{0, 1}, {0, 0}, {1, 0}, {1, 1}};
    const Vec2i* corners = sides.size() == 3 ? triangle : quad;
    for (size_t index = 0; index < sides.size(); ++index) {
        const Partition partition(levels_.outer[index], levels_.spacing);
        const Vec2i from = corners[index], to = corners[(index + 1) % sides.size()];
        Side& side = sides[index];
        side.segments = partition.segments;
        for (int point = 0; point < side.segments; ++point) {
            const Vec2i place = from * domain_one + (to - from) * partition[point];
            side.points[point] = add_point(place.x, place.y);
        }
        side.points[side.segments] = index + 1 < sides.size() ? static_cast<uint16_t>(points_.size()) : 0;
    }
}

void Tessellator::cut_triangle() {
    std::array<Side, 3> outside, inside;
    add_border(outside);
    if (levels_.inner[0] == 0) return add_triangle(0, 1, 2);

    const Partition partition(levels_.inner[0], levels_.spacing);
    constexpr int third = domain_one / 3, two_thirds = domain_one - third - 1;
    for (int ring = 1; 2 * ring <= partition.segments; ++ring) {
        const int segments = partition.segments - 2 * ring, last = ring + segments;
        const auto first = static_cast<uint16_t>(points_.size());
        // A ring's corners lie where the perpendiculars from the border's points meet. `inset` is its least coordinate.
        const int inset = rounded_product(partition[ring], two_thirds), slide = (inset + 1) / 2;
        for (int i = 0; i < segments; ++i) add_point(inset, partition[last - i] - slide);
        for (int i = 0; i < segments; ++i) add_point(partition[ring + i] - slide, inset);
        for (int i = 0; i < segments; ++i)
            add_point(partition[last - i] - slide, domain_one - (partition[last - i] - slide) - inset);
        if (segments == 0) add_point(third, third);

        for (int index = 0; index < 3; ++index) {
            inside[index].segments = segments;
            for (int i = 0; i <= segments; ++i) inside[index].points[i] = first + index * segments + i;
            if (index == 2) inside[index].points[segments] = first;
            ring == 1 ? join_border(outside[index], inside[index]) : join_rings(outside[index], inside[index]);
        }
        outside = inside;
        if (segments == 1) add_triangle(first, first + 1, first + 2);
    }
}

void Tessellator::cut_quad() {
    std::array<Side, 4> outside;
    add_border(outside);
    if (levels_.inner[0] == 0) {
        add_triangle(1, 2, 0);
        return add_triangle(2, 3, 0);
    }

    // Within the border the points are a grid.
    const Partition along_u(levels_.inner[0], levels_.spacing), along_v(levels_.inner[1], levels_.spacing);
    const int columns = along_u.segments, rows = along_v.segments, first = static_cast<int>(points_.size());
    for (int row = 1; row < rows; ++row) {
        for (int column = 1; column < columns; ++column) add_point(along_u[column], along_v[row]);
    }
    const auto side_of_grid = [&](Vec2i from, Vec2i step, int segments) {
        Side side;
        side.segments = segments;
        for (int i = 0; i <= segments; ++i, from += step)
            side.points[i] = first + (from.y - 1) * (columns - 1) + from.x - 1;
        return side;
    };

    const int rings = std::min(columns, rows) / 2;
    for (int ring = 1; ring <= rings; ++ring) {
        const int right = columns - ring, top = rows - ring;
        const std::array inside{
            side_of_grid({ring, top}, {0, -1}, top - ring), side_of_grid({ring, ring}, {1, 0}, right - ring),
            side_of_grid({right, ring}, {0, 1}, top - ring), side_of_grid({right, top}, {-1, 0}, right - ring)};
        for (int index = 0; index < 4; ++index)
            ring == 1 ? join_border(outside[index], inside[index]) : join_rings(outside[index], inside[index]);
        outside = inside;
    }

    // The last ring has either shrunk to a line, or holds one row or column of squares.
    if (std::min(columns, rows) % 2 == 0) return;
    const bool is_row = columns > rows;
    const Side& near = outside[is_row ? 1 : 0];
    const Side far = is_row ? side_of_grid({rings, rings + 1}, {1, 0}, near.segments)
                            : side_of_grid({rings + 1, rows - rings}, {0, -1}, near.segments);
    for (int i = 0; i < near.segments; ++i) add_square(near, i, far, i, !is_row && 2 * i + 1 == near.segments);
}

void Tessellator::cut_isolines() {
    const Partition along_v(levels_.outer[0], Spacing::equal), along_u(levels_.outer[1], levels_.spacing);
    for (int line = 0; line < along_v.segments; ++line) {
        uint16_t start = add_point(0, along_v[line]);
        for (int point = 1; point <= along_u.segments; ++point) {
            const uint16_t end = add_point(along_u[point], along_v[line]);
            primitives_.push_back({start, end, end});
            start = end;
        }
    }
}

/// Walks along two sides with any numbers of segments, and makes a triangle of each segment with the other side's
/// current point. Going by the segments' ranks, a changing level adds triangles and leaves the others as they are.
void Tessellator::join_border(const Side& outside, const Side& inside) {
    int out = 0, in = 0;
    const auto step_outside = [&] {
        add_triangle(outside[out], outside[out + 1], inside[in]);
        ++out;
    };
    const auto step_inside = [&] {
        add_triangle(inside[in], outside[out], inside[in + 1]);
        ++in;
    };
    // The inside lacks the first segment and the last, which have rank 0. Ranks that neither side has are left out.
    const int outer_ranks = outside.segments / 2, inner_ranks = inside.segments / 2 + 1;
    const unsigned stride = 32 / std::bit_ceil(static_cast<unsigned>(std::max(outer_ranks, inner_ranks)));
    for (unsigned place = 0; place < 32; place += stride) {
        if (place > 0 && rank_of_segment(place) < inner_ranks) step_inside();
        if (rank_of_segment(place) < outer_ranks) step_outside();
    }
    if (inside.segments % 2 == 1) step_inside();
    if (outside.segments % 2 == 1) {
        add_triangle(inside[in], outside[out], outside[out + 1]);
        ++out;
    }
    for (unsigned place = 32; place > 0;) {
        place -= stride;
        if (rank_of_segment(place) < outer_ranks) step_outside();
        if (place > 0 && rank_of_segment(place) < inner_ranks) step_inside();
    }
    assert(out == outside.segments && in == inside.segments);
}

/// Each segment of the inside faces one of the outside, which has one more at each end.
void Tessellator::join_rings(const Side& outside, const Side& inside) {
    assert(outside.segments == inside.segments + 2);
    add_triangle(outside[0], outside[1], inside[0]);
    for (int i = 0; i < inside.segments; ++i) add_square(outside, i + 1, inside, i, 2 * i < inside.segments);
    add_triangle(outside[outside.segments - 1], outside[outside.segments], inside[inside.segments]);
}

/// Between a segment of each side. Its diagonal `rises` if it goes from the outside's start to the inside's end.
void Tessellator::add_square(const Side& outside, int along_outside, const Side& inside, int along_inside, bool rises) {
    const uint16_t out_start = outside[along_outside], out_end = outside[along_outside + 1];
    const uint16_t in_start = inside[along_inside], in_end = inside[along_inside + 1];
    if (rises) {
        add_triangle(out_start, in_end, in_start);
        add_triangle(out_start, out_end, in_end);
    } else {
        add_triangle(in_start, out_start, out_end);
        add_triangle(in_start, out_end, in_end);
    }
}

/// The corners are given counter-clockwise.
void Tessellator::add_triangle(uint16_t a, uint16_t b, uint16_t c) {
    primitives_.push_back(levels_.winding == FrontFace::ccw ? std::array{a, b, c} : std::array{a, c, b});
}

uint16_t Tessellator::add_point(int u, int v) {
    points_.emplace_back(u, v);
    return static_cast<uint16_t>(points_.size() - 1);
}

}  // namespace tessera
