// Three kernels: the sum of the hairs in each block, the mean hair around each block, and the comb itself.
layout(local_size_x = 8, local_size_y = 8) in;
const int block_size = 8;
uniform writeonly image2D result;
uniform sampler2D fur_vectors_texture;
uniform float max_length;

ivec2 own_pixel() { return ivec2(gl_GlobalInvocationID.xy); }

// OpenGL stores to no sRGB image, so the kernel encodes.
void store(vec4 value) { imageStore(result, own_pixel(), result_is_srgb ? vec4(linear_to_srgb(saturate(value.rgb)), value.a) : value); }

// In pixels, from the tip to the root.
vec2 hair_at(ivec2 pixel) {
    vec2 whole = fetch(fur_vectors_texture, pixel).xy * vec2(textureSize(fur_vectors_texture, 0));
    return whole * min(1.0, max_length / max(length(whole), 1e-6));
}

#if defined(PASS_sum_blocks)
void main() {
    vec3 sum = vec3(0);
    for (int i = 0; i < block_size * block_size; ++i) {
        vec2 hair = hair_at(own_pixel() * block_size + ivec2(i % block_size, i / block_size));
        sum += vec3(hair, hair != vec2(0));
    }
    store(vec4(sum, 0));
}

#elif defined(PASS_spread_blocks)
uniform sampler2D fur_blocks;

void main() {
    vec3 sum = vec3(0);
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            float farness = 1 + x * x + y * y;
            sum += fetch(fur_blocks, own_pixel() + ivec2(x, y)).xyz / (farness * farness);
        }
    }
    store(vec4(sum.xy / max(sum.z, 1e-12), 0, 0));
}

#else
#include "camera.glsl"
uniform sampler2D main_tex, fur_depth, camera_depth, fur_nearby;
uniform float depth_tolerance;

struct Root {
    vec2 hair;  // Zero where there is no fur, or something has covered it since.
    float distance;
};

Root root_at(vec2 place) {
    ivec2 pixel = ivec2(floor(place));
    float depth = fetch(camera_depth, pixel).r;
    return Root(is_nearer(depth, fetch(fur_depth, pixel).r) ? vec2(0) : hair_at(pixel), eye_depth((vec2(pixel) + 0.5) * texel_size(camera_depth), depth));
}

vec4 color_at(vec2 place) { return fetch(main_tex, ivec2(floor(place))); }

// How far apart in depth two points may be, and still belong to the same coat.
float slack(Root root) {
    float pixel_size = 2.0 * (is_orthographic() ? 1.0 : root.distance) / length(vec2(projection[0].y, projection[1].y)) * texel_size(main_tex).y;
    return (length(root.hair) + 1.0) * pixel_size * depth_tolerance;
}

vec4 combed(vec2 start, Root own) {
    vec4 sum = color_at(start);
    float count = 1.0, tolerance = slack(own);
    for (int i = 1; i < samples; ++i) {
        vec2 place = start + own.hair * (float(i) / samples);
        Root root = root_at(place);
        if (root.hair == vec2(0) || abs(root.distance - own.distance) > tolerance) continue;
        sum += color_at(place);
        count += 1.0;
    }
    return sum / count;
}

bool fur_in_front(vec2 place, Root own) {
    Root root = root_at(place);
    return root.hair != vec2(0) && root.distance + slack(root) < own.distance;
}

// Lays over a pixel the hairs that stand out from fur in front of it.
vec4 overhung(vec2 center, Root own, vec2 nearby, vec4 color) {
    int step = 1;
    while (step <= 6 && !fur_in_front(center + nearby * (step / 6.0), own)) ++step;
    if (step > 6) return color;

    float edge = step / 6.0, gap = 1.0 / 6.0;
    for (int i = 0; i < 3; ++i) {
        gap /= 2.0;
        if (fur_in_front(center + nearby * (edge - gap), own)) edge -= gap;
    }
    vec2 outline = center + nearby * edge;
    Root root = root_at(outline);
    float noise = speckle(outline * 0.6);
    float reach = saturate(dot(root.hair, nearby) / dot(nearby, nearby)) * mix(0.15, 1.0, noise * noise);
    float clear = saturate(edge / max(reach, 1e-6));
    return clear < 1.0 ? mix(combed(outline, root), color, clear * clear) : color;
}

void main() {
    vec2 center = vec2(own_pixel()) + 0.5;
    vec2 nearby = textureLod(fur_nearby, center / block_size * texel_size(fur_nearby), 0).xy;
    vec4 color = color_at(center);
    if (dot(nearby, nearby) > 0.0) {
        Root own = root_at(center);
        color = overhung(center, own, nearby, own.hair == vec2(0) ? color : combed(center, own));
    }
    store(color);
}
#endif
