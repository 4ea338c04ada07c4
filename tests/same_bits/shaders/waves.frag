#version 330
// Derivatives, textures, divergent flow and the functions that libraries round differently.
in vec2 place;
in vec3 facing;
flat in int corner;
out vec4 color;

uniform sampler2D picture;
uniform float weights[4];

void main() {
    vec3 n = normalize(facing);
    vec4 texel = texture(picture, place + 0.1 * n.xy);
    float slope = length(dFdx(n)) + fwidth(texel.r);
    if (texel.g < 0.3) discard;
    for (int i = 0; i < int(texel.r * 9.0); ++i)
        texel.b += weights[(i + corner) & 3] * textureLod(picture, place * exp2(0.3 * i), 0.4 * i).g;
    switch (corner % 3) {
        case 0: texel.r = pow(texel.r, 2.2) + atan(n.y, n.x); break;
        case 1: texel.g = log(1.0 + texel.g) * cos(40.0 * place.x); break;
        default: texel.rg += textureGrad(picture, place.yx, dFdy(place), dFdx(place)).rg * inversesqrt(1.0 + slope);
    }
    color = vec4(texel.rgb + slope, 1);
}
