uniform mat4 view, projection, view_projection, camera_to_world;
uniform float camera_near, camera_far;

bool is_orthographic() { return projection[2].w == 0.0; }

// The distance along the view axis, from a value of the depth buffer.
float eye_depth(float depth) {
    return is_orthographic() ? (projection[3].z - depth) / projection[2].z : projection[3].z / (depth + projection[2].z);
}

vec3 view_position(vec2 uv, float eye_depth) {
    vec2 device = vec2(2, -2) * (uv - 0.5), focal_length = vec2(projection[0].x, projection[1].y);
    vec2 across = is_orthographic() ? device - projection[3].xy : (device + projection[2].xy) * eye_depth;
    return vec3(across / focal_length, -eye_depth);
}

vec3 world_position(vec2 uv, float depth) { return (camera_to_world * vec4(view_position(uv, eye_depth(depth)), 1)).xyz; }

vec3 towards_eye(vec3 world) { return is_orthographic() ? camera_to_world[2].xyz : normalize(camera_to_world[3].xyz - world); }

vec2 to_screen_uv(vec4 clip) { return vec2(0.5, -0.5) * clip.xy / clip.w + 0.5; }

#ifdef FRAGMENT
float own_eye_depth() { return is_orthographic() ? eye_depth(gl_FragCoord.z) : 1.0 / gl_FragCoord.w; }
#endif
