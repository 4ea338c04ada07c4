#include "motion.glsl"
#include "object.glsl"

VARYINGS vec4 before, now;

#ifdef VERTEX
uniform mat4 previous_object_to_world;
layout(std430) readonly buffer previous_positions_buffer { vec4 previous_positions[]; };
layout(std430) readonly buffer previous_instance_transforms_buffer { mat4 previous_instance_transforms[]; };

void main() {
    project(view_projection * placed_position());
    vec3 local = previous_positions_bytes > 0 ? previous_positions[gl_VertexID].xyz : in_position.xyz;
    if (previous_instance_transforms_bytes > 0) local = (previous_instance_transforms[gl_InstanceID] * vec4(local, 1)).xyz;
    before = previous_view_projection * (previous_object_to_world * vec4(local, 1));
    now = unjittered_view_projection * placed_position();
}
#endif

#ifdef FRAGMENT
out vec4 out_motion;
void main() { out_motion = motion_between(before, now); }
#endif
