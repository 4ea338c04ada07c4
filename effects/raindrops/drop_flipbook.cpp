#include "effects/raindrops/drop_flipbook.h"

#include <algorithm>
#include <bit>

#include <tessera/core/host_math.h>
#include <tessera/core/intrinsics.h>
#include <tessera/pipeline/procedural.h>

namespace tessera {
namespace {

/// In frame widths, from the middle of the frame's top edge.
struct Bead {
    Vec2f center;
    float radius;
    float tail;  ///< How much it is drawn out upwards.
};

/// The drop itself, and the beads that it has left on its way.
std::vector<Bead> beads_at(float life) {
    const auto path = [](float way) {
        return Vec2f{0.07f * static_cast<float>(host::sin_degrees(way * 400.0)), 0.55f + way * 2.0f};
    };
    const float way = host::smoothstep(0.35f, 1.05f, life);
    const float running = host::smoothstep(0.3f, 0.55f, life) * (1 - host::smoothstep(0.8f, 1.1f, life));
    const float landed = 0.55f + 0.45f * host::smoothstep(0, 0.06f, life);
    std::vector<Bead> beads{{path(way), 0.38f * landed * (1 - 0.3f * way), 0.6f * running}};
    constexpr int trail = 6;
    for (int i = 0; i < trail; ++i) {
        const float place = (static_cast<float>(i) + 0.6f * random_number(1, i)) / trail - 0.05f;
        const float radius = (0.06f + 0.08f * random_number(2, i)) * host::smoothstep(0.1f, 0.22f, way - place);
        if (radius > 0) beads.push_back({path(place), radius, 0.3f});
    }
    return beads;
}

/// Dirt on the glass holds a drop's rim here and there. So the rim changes as the drop ages and runs.
Vec2 bent(const Vec2& point, float life, float wobble) {
    const Vec2 waves{sin(point.y * 7 + life * 23) + 0.5f * sin(point.x * 11 + point.y * 5 - life * 31),
                     sin(point.x * 8 - life * 17) + 0.5f * sin(point.y * 12 - point.x * 4 + life * 37)};
    return point + waves * (0.05f * wobble);
}

/// `texel` is the width of one, in frame widths.
Vec4 normal_and_water(const std::vector<Bead>& beads, const Vec2& point, float texel, float life) {
    // The nearest bead's normal goes on past its edge, so that filtering does not flatten the rim.
    Float least_gap = 1;
    Vec2 from_nearest;
    for (const Bead& bead : beads) {
        Vec2 offset = (point - bead.center) / bead.radius;
        offset.y = select(offset.y < 0, offset.y / (1 + bead.tail), offset.y);
        const Float gap = (length(offset) - 1) * bead.radius;
        from_nearest = select(gap < least_gap, offset, from_nearest);
        least_gap = min(gap, least_gap);
    }
    const Vec2 lean = from_nearest / max(length(from_nearest), 1.0f) * 0.98f;
    const Float water =
        (1 - smoothstep(-1.5f * texel, 0.5f * texel, least_gap)) * (1 - host::smoothstep(0.8f, 1, life));
    return {Vec3{lean.x, -lean.y, sqrt(1 - dot(lean, lean))} * 0.5f + 0.5f, water};
}

}  // namespace

void DropFlipbook::declare(Properties<DropFlipbook>& properties) {
    properties.add("columns", &DropFlipbook::columns, "Frames across").range(1, 16);
    properties.add("rows", &DropFlipbook::rows, "Frames down").range(1, 16);
    properties.add("frame_width", &DropFlipbook::frame_width, "In texels; a frame is three times as high")
        .range(8, 256);
    properties.add("wobble", &DropFlipbook::wobble, "How far from round the drop is").range(0, 1);
}

Image DropFlipbook::generate() const {
    const auto life_of = [&](int frame) {
        return (static_cast<float>(frame) + 0.5f) / static_cast<float>(columns * rows);
    };
    std::vector<std::vector<Bead>> frames(static_cast<size_t>(columns) * rows);
    for (size_t frame = 0; frame < frames.size(); ++frame) frames[frame] = beads_at(life_of(static_cast<int>(frame)));

    return wide_paint_texture({columns * frame_width, rows * frame_width * tallness}, [&](const Vec2& uv) {
        const Vec2 place = uv * Vec2f(Vec2i{columns, rows}), tile = floor(place);
        const Vec2 point = (place - tile - Vec2f{0.5f, 0}) * Vec2f{1, tallness};
        const Int own_frame = to_int(tile.y) * columns + to_int(tile.x);
        const auto [first, last] = std::ranges::minmax(std::bit_cast<std::array<int, lane_count>>(own_frame));
        Vec4 color;
        // Lanes beyond the texture's edge may count past its last frame.
        for (int frame = first; frame <= std::min(last, columns * rows - 1); ++frame) {
            const auto in_frame = [&] {
                const float life = life_of(frame);
                return normal_and_water(frames[frame], wobble > 0 ? bent(point, life, wobble) : point,
                                        1.0f / static_cast<float>(frame_width), life);
            };
            color = when(own_frame == frame, in_frame, color);
        }
        return color;
    });
}

}  // namespace tessera
