// The compiler folds the initialisers, so they must not depend on the host either.
float3 axis = normalize(float3(sin(1), pow(1.7, 2.3), atan2(1, 3)));
static const float2x2 turn = {1 / 3.0, 0.7 % 0.3, -16777217, 1e-39 * 3};
Texture2D picture;
SamplerState linear_mirror;

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    half4 texel = picture.SampleBias(linear_mirror, 3 * uv + frac(mul(turn, uv)) / 9, 0.3);
    return lerp(texel, lit(dot(axis, texel.rgb), fmod(7 * uv.x, 0.9), 5.5), smoothstep(0.2, 0.9, uv.y));
}
