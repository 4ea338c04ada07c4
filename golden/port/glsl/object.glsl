// Places a vertex: first by its instance's matrix, if there are any, and then by the object's.
#ifdef VERTEX
uniform mat4 object_to_world, normal_to_world;
layout(std430) readonly buffer instance_transforms_buffer { mat4 instance_transforms[]; };

mat4 instance_matrix() { return instance_transforms[gl_InstanceID]; }

vec4 placed_position() {
    vec4 local = vec4(in_position.xyz, 1);
    if (instance_transforms_bytes > 0) local = instance_matrix() * local;
    return vec4((object_to_world * local).xyz, 1);
}

vec3 placed_normal() {
    vec3 local = in_normal;
    if (instance_transforms_bytes > 0) local = transpose(inverse(mat3(instance_matrix()))) * local;
    return normalize_or_zero(mat3(normal_to_world) * local);
}

vec4 placed_tangent() {
    mat3 axes = mat3(object_to_world);
    if (instance_transforms_bytes > 0) axes *= mat3(instance_matrix());
    return vec4(normalize_or_zero(axes * in_tangent.xyz), determinant(axes) < 0.0 ? -in_tangent.w : in_tangent.w);
}
#endif
