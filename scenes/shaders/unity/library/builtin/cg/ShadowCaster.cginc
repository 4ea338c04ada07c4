// Part of UnityCG.cginc: the pieces of a ShadowCaster pass. Every shadow map holds plain depth, a point light's too.

// Shrinks the caster along its normal, by more where the light grazes it.
float4 UnityClipSpaceShadowCasterPos(float4 vertex, float3 normal) {
    float4 position = mul(unity_ObjectToWorld, float4(vertex.xyz, 1.0));
    if (unity_LightShadowBias.z != 0.0) {
        float3 facing = UnityObjectToWorldNormal(normal);
        float sine = length(cross(facing, normalize(UnityWorldSpaceLightDir(position.xyz))));
        position.xyz -= facing * (sine * unity_LightShadowBias.z);
    }
    return mul(UNITY_MATRIX_VP, position);
}
float4 UnityClipSpaceShadowCasterPos(float3 vertex, float3 normal) {
    return UnityClipSpaceShadowCasterPos(float4(vertex, 1.0), normal);
}

// Pushes the caster away from the light. The bias's y says whether what lies before the near plane is flattened onto
// it.
float4 UnityApplyLinearShadowBias(float4 clipPosition) {
    if (clipPosition.w == 0.0) return clipPosition;
    float nearPlane = clipPosition.w * UNITY_NEAR_CLIP_VALUE;
#if UNITY_REVERSED_Z
    float pushed = clipPosition.z + clamp(unity_LightShadowBias.x / clipPosition.w, -1.0, 0.0);
    float flattened = min(pushed, nearPlane);
#else
    float pushed = clipPosition.z + saturate(unity_LightShadowBias.x / clipPosition.w);
    float flattened = max(pushed, nearPlane);
#endif
    return float4(clipPosition.xy, lerp(pushed, flattened, unity_LightShadowBias.y), clipPosition.w);
}

float4 UnityEncodeCubeShadowDepth(float depth) { return depth; }
float UnityDecodeCubeShadowDepth(float4 texel) { return texel.r; }

// These read a vertex that is called v.
#define V2F_SHADOW_CASTER_NOPOS
#define V2F_SHADOW_CASTER_NOPOS_IS_EMPTY
#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER_NOPOS(output, position) \
    position = UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(v.vertex, v.normal));
#define TRANSFER_SHADOW_CASTER_NOPOS_LEGACY(output, position) \
    position = UnityApplyLinearShadowBias(UnityObjectToClipPos(v.vertex.xyz));
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(output) TRANSFER_SHADOW_CASTER_NOPOS(output, output.pos)
#define TRANSFER_SHADOW_CASTER(output) TRANSFER_SHADOW_CASTER_NOPOS_LEGACY(output, output.pos)
#define SHADOW_CASTER_FRAGMENT(input) return 0;
