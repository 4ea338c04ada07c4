#include "full_screen.glsl"

#ifdef FRAGMENT
#include "camera.glsl"
uniform sampler2D camera_depth_texture;
uniform vec2 spacing;
uniform float odd_row_shift, height;

// A hash table with open addressing. Sight is 0 for an empty slot, 1 for explored and 2 for in sight.
struct Slot {
    int column, row, sight;
};
layout(std430) readonly buffer table_buffer { Slot table[]; };
#define slot_count uint(table_bytes / 12)

// The nearest centre lies in one of the two rows around the point.
ivec2 cell_at(vec2 point) {
    ivec2 nearest;
    float least = 1e30;
    for (int i = 0; i < 2; ++i) {
        int row = int(floor(point.y / spacing.y)) + i;
        float shift = odd_row_shift * (row & 1), column = roundEven(point.x / spacing.x - shift);
        float away = distance(point, vec2(column + shift, row) * spacing);
        if (away < least) nearest = ivec2(column, row);
        least = min(least, away);
    }
    return nearest;
}

int sight_of(ivec2 cell) {
    uint mixed = uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x85ebca77u;
    uint place = (mixed ^ mixed >> 15) * 0x2c1b3c6du >> 7;
    Slot slot = table[place % slot_count];
    while (slot.sight != 0 && ivec2(slot.column, slot.row) != cell) slot = table[++place % slot_count];
    return slot.sight;
}

// A point of a pixel's ray, by a share from 0 at the near plane to 1 at the far one.
vec3 on_ray(vec2 uv, float share) {
    if (!is_oblique()) return world_position(uv, is_reversed() ? 1.0 - share : share);
    return (camera_to_world * vec4(view_position(uv, camera_near + share), 1)).xyz;
}

void main() {
    // A half-size mask's centres lie between the depth's texels, where rounding would choose among four.
    vec2 uv = (floor(screen_uv() * textureSize(camera_depth_texture, 0) + 0.25) + 0.5) * texel_size(camera_depth_texture);
    float depth = texture(camera_depth_texture, uv).r;

    // Where nothing was drawn, the pixel belongs to where its ray meets the ground.
    vec3 near = on_ray(uv, 0.0), seen = depth == far_depth() ? on_ray(uv, 0.9) : world_position(uv, depth);
    float along = depth == far_depth() ? (height - near.y) / (seen.y - near.y) : 1.0;
    int sight = sight_of(cell_at(mix(near, seen, along).xz)) * int(along >= 0.0);
    out_color = vec4(sight > 0, sight == 2, 0, sight > 0);
}
#endif
