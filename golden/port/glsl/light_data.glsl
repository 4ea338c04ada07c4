// The layout is that of pipeline/light_data.h.
const int directional = 0, point = 1, spot = 2;
const int no_shadows = 0, hard_shadows = 1, soft_shadows = 2;
const int relative_falloff = 0, inverse_square = 1;

struct Light {
    vec3 position;
    int type;
    vec3 direction;
    float inverse_range_squared;
    vec3 color;
    float cookie_scale;
    vec3 right;
    int cookie;
    vec3 up;
    int shadows;
    int first_shadow_view, shadow_view_count;
    float shadow_strength, shadow_bias, shadow_normal_bias;
    int falloff;
    float cone_scale, cone_offset;
};

#define light_count (lights_bytes / 112)
layout(std140) uniform lights_buffer { Light lights[max(lights_capacity / 112, 1)]; };

// `value == kind`, which the compiler can settle if the draw's lights have none of that kind, or no other.
bool is_kind(int kinds, int value, int kind) { return kinds == 1 << kind || ((kinds >> kind & 1) != 0 && value == kind); }
bool is(Light light, int type) { return is_kind(light_types, light.type, type); }
