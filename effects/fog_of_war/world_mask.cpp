// A table with open addressing holds the cells, so that they may lie as far apart as they like.
#include <tessera/pipeline/shader_inputs.h>

#include "effects/fog_of_war/grid.h"
#include "effects/fog_of_war/masks.h"

namespace tessera {
namespace {

enum Sight { unseen, explored, in_sight };

/// Column, row and Sight. An empty slot is all zeros.
using Slot = Vec3i;

/// For uint32_t on the host, and Uint in the shader.
template <class T>
T first_slot(const T& column, const T& row) {
    const T mixed = column * 0x9e3779b1U + row * 0x85ebca77U;
    return (mixed ^ mixed >> 15) * 0x2c1b3c6dU >> 7;
}

struct WorldMask : FullScreenShader {
    Texture camera_depth_texture;
    StructuredBuffer<Slot> table;
    CellGrid grid;
    float height = 0;
    CameraInputs camera;

    static void declare(Properties<WorldMask>& properties) {
        properties.add("camera_depth_texture", &WorldMask::camera_depth_texture, "The opaque objects' depth");
        properties.add("table", &WorldMask::table, "The cells; its size is a power of two");
        properties.add("height", &WorldMask::height, "Of the ground");
        properties.include(&WorldMask::grid);
        properties.include(&WorldMask::camera);
    }

    Int sight_of(const Int2& cell) const {
        const Int first = as_int(first_slot(as_uint(cell.x), as_uint(cell.y)));
        const auto slot = [&](int probe) { return table.read((first + probe) & (table.size() - 1)); };
        const auto holds_another = [&](const Int3& found, int) {
            return found.z != int{unseen} && (found.x != cell.x || found.y != cell.y);
        };
        return loop(table.size(), slot(0), holds_another, [&](const Int3&, int probe) { return slot(probe + 1); }).z;
    }

    /// A point of a pixel's ray, by a share from 0 at the near plane to 1 at the far one.
    Vec3 on_ray(const Vec2& uv, float share) const {
        if (!camera.oblique()) return camera.world_position(uv, camera.reversed() ? 1 - share : share);
        // Not every ray meets both of two tilted planes.
        return transform_point(camera.camera_to_world, camera.view_position(uv, camera.near + share));
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        // A half-size mask's centres lie between the depth's texels, where rounding would choose among four.
        const Vec2 uv = (floor(at.screen_uv * Vec2f(camera_depth_texture.size()) + 0.25f) + 0.5f) *
                        camera_depth_texture.texel_size();
        const Float depth = camera_depth_texture.sample(uv).x;
        // Where nothing was drawn, the pixel belongs to where its ray meets the ground, as in screen mode.
        const Mask empty = depth == camera.far_depth();
        const Vec3 near = on_ray(uv, 0), beyond = select(empty, on_ray(uv, 0.9f), camera.world_position(uv, depth));
        const Float to_ground = (height - near.y) / (beyond.y - near.y);
        const Vec3 point = select(empty, mix(near, beyond, to_ground), beyond);

        const Int sight = select(empty && !(to_ground >= 0), Int(int{unseen}), sight_of(grid.cell_at(point.xz())));
        const Float seen = select(sight != int{unseen}, 1, 0);
        return {seen, select(sight == int{in_sight}, 1, 0), 0, seen};
    }
};

}  // namespace

void draw_world_mask(CommandBuffer& commands, const std::string& mask, const FogOfWarSettings& settings,
                     std::span<const FogOfWarSettings::Cell> cells) {
    // Mostly empty, so that a search ends soon.
    std::vector<Slot> table(std::bit_ceil(3 * cells.size() + 1));
    for (const FogOfWarSettings::Cell& cell : cells) {
        size_t slot = first_slot(static_cast<uint32_t>(cell.column), static_cast<uint32_t>(cell.row));
        while (table[slot % table.size()].z != unseen) ++slot;
        table[slot % table.size()] = {cell.column, cell.row, cell.status > 0.5f ? in_sight : explored};
    }
    const CellGrid grid = CellGrid::of(settings);
    commands.add(
        op::Blit{.dest = mask,
                 .material = material_of<WorldMask>("fog_of_war_world", {{"table", std::make_shared<Buffer>(table)},
                                                                         {"height", settings.height},
                                                                         {"spacing", grid.spacing},
                                                                         {"odd_row_shift", grid.odd_row_shift}})});
}

}  // namespace tessera
