// Stands before every shader. Each file holds both stages, and is compiled once with VERTEX and once with FRAGMENT.

#ifdef VERTEX
#define VARYINGS out

layout(location = 0) in vec4 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec4 in_color;
layout(location = 4) in vec3 in_uv;
layout(location = 5) in vec2 in_second_uv;

// Negating y puts the image's top in row 0, as in Tessera.
void project(vec4 clip) { gl_Position = vec4(clip.x, -clip.y, clip.zw); }
#endif

#ifdef FRAGMENT
#define VARYINGS in

uniform ivec2 target_size;

vec2 screen_uv() { return gl_FragCoord.xy / vec2(target_size); }

// A texture's NAME_st holds its tiling and offset.
#define SAMPLE(name, uv) (name##_is_white ? vec4(1) : texture(name, (uv) * name##_st.xy + name##_st.zw))
#endif
