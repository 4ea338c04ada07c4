// One triangle over the whole target.
#ifdef VERTEX
void main() { project(vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1)); }
#endif
