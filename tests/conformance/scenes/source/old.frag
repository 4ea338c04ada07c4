uniform sampler2D map;
varying vec3 normal;

void main() {
    if (gl_TexCoord[0].y > 0.8) discard;
    float light = gl_FrontFacing ? normalize(normal).y * 0.4 + 0.6 : 0.2;
    gl_FragColor = vec4(texture2D(map, gl_TexCoord[0].st).rgb * gl_Color.rgb * light, 1.0);
}
