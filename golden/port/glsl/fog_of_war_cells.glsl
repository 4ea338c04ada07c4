flat VARYINGS float status;

#ifdef VERTEX
uniform mat4 view_projection;
// A cell is 17 floats, its matrix and its status. As a struct it would be padded to 20.
layout(std430) readonly buffer cells_buffer { float cells[]; };

void main() {
    int first = 17 * gl_InstanceID;
    mat4 matrix;
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = cells[first + i];
    project(view_projection * (matrix * vec4(in_position.xyz, 1)));
    status = cells[first + 16];
}
#endif

#ifdef FRAGMENT
out vec4 out_marks;
void main() { out_marks = vec4(1, status > 0.5, 0, 1); }
#endif
