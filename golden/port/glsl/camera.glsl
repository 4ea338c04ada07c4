uniform mat4 view, projection, view_projection, camera_to_world;
uniform float camera_near, camera_far;

bool is_orthographic() { return projection[2].w == 0.0; }
bool is_oblique() { return projection[0].z != 0.0 || projection[1].z != 0.0; }
bool camera_mirrors() { return determinant(mat3(view)) * determinant(mat2(projection)) < 0.0; }

// The way that an orthographic camera's rays run, and how depth changes along them.
vec3 parallel_ray() { return vec3(inverse(mat2(projection)) * projection[2].xy, -1); }
float depth_along_ray() { return (projection * vec4(parallel_ray(), 0)).z; }

bool is_reversed() { return is_orthographic() ? depth_along_ray() < 0.0 : projection[3].z > 0.0; }
float far_depth() { return is_reversed() ? 0.0 : 1.0; }
bool is_nearer(float depth, float than) { return is_reversed() ? depth > than : depth < than; }

vec3 view_position(vec2 uv, float eye_depth) {
    vec2 device = vec2(2, -2) * (uv - 0.5), focal_length = vec2(projection[0].x, projection[1].y);
    vec2 across = is_orthographic() ? device - projection[3].xy + projection[2].xy * eye_depth : (device + projection[2].xy) * eye_depth;
    bool is_skewed = projection[0].y != 0.0 || projection[1].x != 0.0;
    return vec3(is_skewed ? inverse(mat2(projection)) * across : across / focal_length, -eye_depth);
}

vec3 view_ray(vec2 uv) { return is_orthographic() ? parallel_ray() : view_position(uv, 1.0); }

const float infinite_far = 1e12;

// The distance along the view axis, from the value of the depth buffer at uv.
float eye_depth(vec2 uv, float depth) {
    float tilt = is_oblique() ? dot(view_position(uv, is_orthographic() ? 0.0 : 1.0).xy, vec2(projection[0].z, projection[1].z)) : 0.0;
    if (is_orthographic()) return (depth - projection[3].z - tilt) / depth_along_ray();
    float gap = depth + projection[2].z - tilt;
    return gap * projection[3].z > 0.0 ? min(projection[3].z / gap, infinite_far) : infinite_far;
}

vec3 world_position(vec2 uv, float depth) { return (camera_to_world * vec4(view_position(uv, eye_depth(uv, depth)), 1)).xyz; }

vec3 towards_eye(vec3 world) { return normalize(is_orthographic() ? mat3(camera_to_world) * -parallel_ray() : camera_to_world[3].xyz - world); }

vec2 to_screen_uv(vec4 clip) { return vec2(0.5, -0.5) * clip.xy / clip.w + 0.5; }

#ifdef FRAGMENT
float own_eye_depth() { return is_orthographic() ? eye_depth(screen_uv(), gl_FragCoord.z) : 1.0 / gl_FragCoord.w; }
#endif
