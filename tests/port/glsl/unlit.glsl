uniform mat4 object_to_world, view, view_projection;

VARYINGS Varyings {
    vec4 color;
    vec2 uv;
    float eye_depth;
} v;

#ifdef VERTEX
uniform bool second_uv;

layout(std430) readonly buffer instance_transforms_buffer { mat4 instance_transforms[]; };

void main() {
    vec4 local = vec4(in_position.xyz, 1);
    vec4 world = object_to_world * (has_instance_transforms ? instance_transforms[gl_InstanceID] * local : local);
    project(view_projection * world);
    v.color = in_color;
    v.uv = second_uv ? in_second_uv : in_uv.xy;
    v.eye_depth = -(view * world).z;
}
#endif

#ifdef FRAGMENT
#include "fog.glsl"

uniform vec4 color;
uniform sampler2D main_tex;
uniform vec4 main_tex_st;
uniform float alpha_cutoff;
uniform bool writes_alpha;

out vec4 out_color;

void main() {
    vec4 base = SAMPLE(main_tex, v.uv) * color * v.color;
    if (discards && base.a < alpha_cutoff) discard;
    out_color = vec4(apply_fog(base.rgb, v.eye_depth), writes_alpha ? base.a : 1.0);
}
#endif
