// A fragment shader's inputs, evaluated from each primitive and each pixel's position. Nothing is stepped, so no
// value depends on the tile or on the other lanes. Helper lanes extrapolate their own quad's primitive.
#pragma once

#include <cstddef>

#include <tessera/raster/shader.h>

#include "core/lanes.h"
#include "raster/batch.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// A shader's Varyings struct, seen as numbers in fours.
using VaryingGroups = std::array<Vec4, max_varyings / 4>;

/// The weights of corners 1 and 2. Corner 0 has the rest.
struct Barycentrics {
    Float of_1, of_2;

    /// In this form a constant stays exact.
    TESSERA_INLINE Float mix(const Float& a, const Float& rise_to_1, const Float& rise_to_2) const {
        return a + of_1 * rise_to_1 + of_2 * rise_to_2;
    }
};

/// Gives each lane the four numbers that `of_quad` computes for its quad.
template <bool IsBlock, class OfQuad>
TESSERA_INLINE Vec4 spread(OfQuad of_quad) {
    native::Four numbers[IsBlock ? 1 : Batch::quads];
    unroll<IsBlock ? 1 : Batch::quads>([&](int quad) { numbers[quad] = of_quad(quad); });
    if constexpr (IsBlock) {
        asm("" : "+m"(numbers));  // Loads broadcast for free, where shuffles would queue for one port.
        return broadcast_four(numbers);
    } else {
        return gather_four_per_quad([&](int quad) { return &numbers[quad]; });
    }
}

/// `IsBlock` repeats the batch's own flag, so that the numbers of a single primitive are simply broadcast.
template <bool IsBlock>
TESSERA_INLINE void interpolate(const Batch& batch, const ProgramCode& code, Vec2f texel_size, Fragment& fragment,
                                VaryingGroups& varyings) {
    const auto quad_of = [](int lane) { return IsBlock ? 0 : lane % block_width / 2; };
    const Int2 pixel{from_lanes<int32_t>([&](int lane) { return batch.x[quad_of(lane)]; }) +
                         (IsBlock ? lane_column() : lane_column() & 1),
                     from_lanes<int32_t>([&](int lane) { return batch.y[quad_of(lane)]; }) + lane_row()};
    const auto primitive_of = [&](int quad) -> auto& { return *batch.primitives[IsBlock ? 0 : quad]; };
    const float* corners[3][Batch::quads];
    unroll<Batch::quads>(
        [&](int quad) { unroll<3>([&](int c) { corners[c][quad] = primitive_of(quad).corners[c]; }); });
    const auto four_numbers = [](auto address_of) {
        return IsBlock ? broadcast_four(address_of(0)) : gather_four_per_quad(address_of);
    };
    const auto at_corner = [&](int c, int offset) {
        return four_numbers([&](int quad) { return corners[c][quad] + offset; });
    };
    const Vec4 origin = at_corner(0, 0);
    const Vec4 gradients = four_numbers([&](int quad) { return &primitive_of(quad).weight_gradients; });
    const Vec4 facts = four_numbers([&](int quad) { return &primitive_of(quad).id; });

    const Float x = to_float((pixel.x << subpixel_bits) + (half_pixel - reinterpret<Int>(origin.x)));
    const Float y = to_float((pixel.y << subpixel_bits) + (half_pixel - reinterpret<Int>(origin.y)));
    const Barycentrics linear{gradients.x * x + gradients.y * y, gradients.z * x + gradients.w * y};

    const Float inverse_w1 = at_corner(1, 0).w, inverse_w2 = at_corner(2, 0).w;
    Float w = 1;
    Barycentrics perspective = linear;
    // Without perspective the division gives exactly 1, and all that follows would wait for it.
    const auto has_unit_w = [&](int c) {
        return corners[c][0][offsetof(ScreenVertex, inverse_w) / sizeof(float)] == 1;
    };
    if (!IsBlock || !has_unit_w(0) || !has_unit_w(1) || !has_unit_w(2)) {
        w = 1 / linear.mix(origin.w, inverse_w1 - origin.w, inverse_w2 - origin.w);
        perspective = {linear.of_1 * inverse_w1 * w, linear.of_2 * inverse_w2 * w};
    }

    fragment.position = to_float(pixel) + 0.5f;
    fragment.screen_uv = fragment.position * texel_size;
    fragment.depth = origin.z + linear.of_1 * facts.z + linear.of_2 * facts.w;
    fragment.clip_w = w;
    fragment.front_facing = reinterpret<Mask>(facts.y);
    fragment.primitive_id = reinterpret<Int>(facts.x);
    fragment.discarded = false;

    const uint32_t flat = code.flat_varyings, screen_linear = code.screen_linear_varyings;
    const int count = code.varying_count;
    for (int first = 0; first < count; first += 4) {
        const int offset = ScreenVertex::floats + first;
        const auto rise_to = [&](int c) {
            return [&, c](int quad) {
                return read<native::Four>(corners[c][quad] + offset) - read<native::Four>(corners[0][quad] + offset);
            };
        };
        const Vec4 a = at_corner(0, offset), b = spread<IsBlock>(rise_to(1)), c = spread<IsBlock>(rise_to(2));
        Vec4& group = varyings[first / 4];
        unroll<4>([&](int i) { group[i] = perspective.mix(a[i], b[i], c[i]); });
        if (((flat | screen_linear) >> first & 0xf) == 0) [[likely]]
            continue;
        unroll<4>([&](int i) {
            if ((flat >> (first + i) & 1) != 0) group[i] = a[i];
            if ((screen_linear >> (first + i) & 1) != 0) group[i] = linear.mix(a[i], b[i], c[i]);
        });
    }
}

}  // namespace TESSERA_ISA
}  // namespace tessera
