// What the shaders for blits share.

#ifdef VERTEX
void main() { project(in_position); }
#endif

#ifdef FRAGMENT
uniform sampler2D main_tex;

out vec4 out_color;
#endif
