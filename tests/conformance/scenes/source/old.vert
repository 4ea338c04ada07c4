// GLSL 1.10, with the state of OpenGL's fixed functions.
varying vec3 normal;

void main() {
    gl_Position = ftransform();
    gl_TexCoord[0] = gl_MultiTexCoord0;
    gl_TexCoord[2] = gl_Vertex;
    gl_FrontColor = vec4(gl_Normal * 0.5 + 0.5, 1.0);
    normal = gl_NormalMatrix * gl_Normal;
}
