// Where cells lie. Hexagons are pointy-topped, with odd rows shifted right. Squares are two radii across.
#pragma once

#include <numbers>

#include <tessera/core/wide_math.h>
#include <tessera/effects/fog_of_war/fog_of_war.h>

namespace tessera {
inline namespace TESSERA_ISA {

struct CellGrid {
    Vec2f spacing{1, 1};  ///< From a cell to the next, along x and z.
    float odd_row_shift = 0;

    static CellGrid of(const FogOfWarSettings& settings) {
        if (settings.shape == FogOfWarSettings::Shape::square) return {Vec2f(2 * settings.radius), 0};
        return {Vec2f{std::numbers::sqrt3_v<float>, 1.5f} * settings.radius, 0.5f};
    }

    static void declare(Properties<CellGrid>& properties) {
        properties.add("spacing", &CellGrid::spacing, "Between cells, along x and z");
        properties.add("odd_row_shift", &CellGrid::odd_row_shift, "In cells");
    }

    /// `& 1` is the row mod 2 for negative rows too, which `% 2` is not.
    Vec2f center(Vec2i cell) const {
        return (Vec2f(cell) + Vec2f{odd_row_shift * static_cast<float>(cell.y & 1), 0}) * spacing;
    }

    /// A point belongs to the cell with the nearest centre, which lies in one of the two rows around it.
    Int2 cell_at(const Vec2& point) const {
        const Vec2 place = point / spacing;
        struct Candidate {
            Int2 cell;
            Float distance;
        };
        const auto nearest_in = [&](const Int& row) {
            const Float across = place.x - odd_row_shift * to_float(row & 1), column = round(across);
            const Vec2 offset = Vec2{across - column, place.y - to_float(row)} * spacing;
            return Candidate{{to_int(column), row}, dot(offset, offset)};
        };
        const Int row = to_int(floor(place.y));
        const Candidate first = nearest_in(row), second = nearest_in(row + 1);
        return select(first.distance <= second.distance, first.cell, second.cell);
    }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
