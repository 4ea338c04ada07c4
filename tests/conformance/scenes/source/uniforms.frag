#version 430
struct Layer { float amount; sampler2D map; vec3 tint; };
struct Lamp { vec3 color; bool is_on; float falloff[2]; };

uniform Layer base, layers[2];
uniform Lamp lamps[2];
uniform bvec2 flips;
uniform uint steps;
uniform float fade[3], point, distance_scale = 2.0;
uniform sampler2D tiled;
uniform Band { vec3 color; float height; } bands[2];

flat in int parity;
in float weights[3];
in Surface { vec2 uv; vec4 color; } surface;
out vec3 result;

vec3 layer_color(Layer layer, vec2 uv) { return texture(layer.map, uv).rgb * layer.tint * layer.amount; }
float read(sampler2D map, vec2 uv) { return textureGrad(map, uv, dFdx(uv), dFdy(uv)).r; }
vec3 lamp_color(Lamp lamp, float d) { return lamp.is_on ? lamp.color * (lamp.falloff[0] + lamp.falloff[1] * d) : vec3(0); }

void main() {
    vec2 uv = mix(surface.uv, 1.0 - surface.uv, flips);
    result = layer_color(base, uv) * weights[0] + read(tiled, uv) * weights[1] * surface.color.rgb;
    for (int i = 0; i < 2; ++i) {
        result += texture(layers[i].map, uv).rgb * layers[i].tint * layers[i].amount;
        result += lamp_color(lamps[i], length(uv - point) * distance_scale) * fade[2];
        if (gl_FragCoord.y < bands[i].height) result += bands[i].color;
    }
    result.b += float(uint(parity) % steps) * 0.1;
}
