// The stages of the Standard shader's forward and deferred passes, which its variants borrow.
#ifndef UNITY_STANDARD_CORE_INCLUDED
#define UNITY_STANDARD_CORE_INCLUDED

#include "UnityStandardInput.cginc"
#include "AutoLight.cginc"

// Or MetallicSetup.
#ifndef UNITY_SETUP_BRDF_INPUT
#define UNITY_SETUP_BRDF_INPUT SpecularSetup
#endif

// All three passes hand on the same here.
struct VertexOutputForwardBase {
    float4 pos : SV_POSITION;
    float4 tex : TEXCOORD0;
    float4 eyeVec : TEXCOORD1;                          // From the eye; w is for the fog.
    float4 tangentToWorldAndPackedData[3] : TEXCOORD2;  // The three axes; their w make the position.
    half4 ambientOrLightmapUV : TEXCOORD5;              // The vertex lights.
    UNITY_VERTEX_INPUT_INSTANCE_ID
};
#define VertexOutputForwardAdd VertexOutputForwardBase
#define VertexOutputDeferred VertexOutputForwardBase

struct FragmentCommonData {
    half3 diffColor, specColor;
    half oneMinusReflectivity, smoothness;
    float3 normalWorld, eyeVec;
    half alpha;
    float3 posWorld;
};

FragmentCommonData SpecularSetup(float4 uv) {
    FragmentCommonData surface = (FragmentCommonData)0;
    half4 finish = SpecularGloss(uv.xy);
    surface.diffColor = EnergyConservationBetweenDiffuseAndSpecular(Albedo(uv), finish.rgb,
                                                                    surface.oneMinusReflectivity);
    surface.specColor = finish.rgb;
    surface.smoothness = finish.a;
    return surface;
}

FragmentCommonData MetallicSetup(float4 uv) {
    FragmentCommonData surface = (FragmentCommonData)0;
    half2 finish = MetallicGloss(uv.xy);
    surface.diffColor = DiffuseAndSpecularFromMetallic(Albedo(uv), finish.x, surface.specColor,
                                                       surface.oneMinusReflectivity);
    surface.smoothness = finish.y;
    return surface;
}

float3x3 tessera_AxesOf(float4 axes[3]) { return float3x3(axes[0].xyz, axes[1].xyz, axes[2].xyz); }

float3 PerPixelWorldNormal(float4 uv, float4 axes[3]) {
#ifdef _NORMALMAP
    return normalize(mul(NormalInTangentSpace(uv), tessera_AxesOf(axes)));
#else
    return normalize(axes[2].xyz);
#endif
}

// It shifts the uv by the height map, and with _ALPHATEST_ON it discards.
FragmentCommonData FragmentSetup(inout float4 uv, float3 fromEye, half3 tangentViewDirection, float4 axes[3],
                                 float3 position) {
    uv = Parallax(uv, tangentViewDirection);
#ifdef _ALPHATEST_ON
    clip(Alpha(uv.xy) - _Cutoff);
#endif
    FragmentCommonData surface = UNITY_SETUP_BRDF_INPUT(uv);
    surface.diffColor = PreMultiplyAlpha(surface.diffColor, Alpha(uv.xy), surface.oneMinusReflectivity, surface.alpha);
    surface.normalWorld = PerPixelWorldNormal(uv, axes);
    surface.eyeVec = normalize(fromEye);
    surface.posWorld = position;
    return surface;
}

FragmentCommonData tessera_SetUp(inout VertexOutputForwardBase pixel) {
    float4 axes[3] = pixel.tangentToWorldAndPackedData;
    return FragmentSetup(pixel.tex, pixel.eyeVec.xyz, mul(tessera_AxesOf(axes), -pixel.eyeVec.xyz), axes,
                         float3(axes[0].w, axes[1].w, axes[2].w));
}
#define FRAGMENT_SETUP(surface) FragmentCommonData surface = tessera_SetUp(i);
#define FRAGMENT_SETUP_FWDADD(surface) FRAGMENT_SETUP(surface)

UnityLight AdditiveLight(half3 toLight, half attenuation) {
    UnityLight light = {_LightColor0.rgb * attenuation, Unity_SafeNormalize(toLight), 0.0};
    return light;
}
UnityLight MainLight() { return AdditiveLight(_WorldSpaceLightPos0.xyz, 1.0); }
UnityLight DummyLight() {
    UnityLight light;
    ResetUnityLight(light);
    return light;
}
UnityIndirect ZeroIndirect() { return (UnityIndirect)0; }

UnityGI FragmentGI(FragmentCommonData surface, half occlusion, half4 vertexLight, half attenuation, UnityLight light,
                   bool reflects = true) {
    UnityGIInput around = (UnityGIInput)0;
    around.light = light;
    around.atten = attenuation;
    around.worldPos = surface.posWorld;
    around.worldViewDir = -surface.eyeVec;
    around.ambient = vertexLight.rgb;
    around.probeHDR[0] = unity_SpecCube0_HDR;
    return UnityGlobalIllumination(around, occlusion, surface.smoothness, surface.normalWorld, reflects);
}

half4 OutputForward(half4 color, half alpha) {
#if defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
    return half4(color.rgb, alpha);
#else
    return half4(color.rgb, 1.0);
#endif
}

VertexOutputForwardBase vertForwardBase(VertexInput v) {
    UNITY_SETUP_INSTANCE_ID(v);
    VertexOutputForwardBase placed = (VertexOutputForwardBase)0;
    UNITY_TRANSFER_INSTANCE_ID(v, placed);
    float3 position = mul(unity_ObjectToWorld, v.vertex).xyz, normal = UnityObjectToWorldNormal(v.normal);
    float3x3 axes = CreateTangentToWorldPerVertex(normal, UnityObjectToWorldDir(v.tangent.xyz), v.tangent.w);
    for (int axis = 0; axis < 3; ++axis) placed.tangentToWorldAndPackedData[axis] = float4(axes[axis], position[axis]);
    placed.pos = UnityObjectToClipPos(v.vertex);
    placed.tex = TexCoords(v);
    placed.eyeVec = float4(position - _WorldSpaceCameraPos, placed.pos.z);
#ifdef VERTEXLIGHT_ON
    placed.ambientOrLightmapUV.rgb = tessera_VertexLights(position, normal);
#endif
    return placed;
}
VertexOutputForwardAdd vertForwardAdd(VertexInput v) { return vertForwardBase(v); }
VertexOutputDeferred vertDeferred(VertexInput v) { return vertForwardBase(v); }

// The pixel under one light and, in a pass that has it, the light from all around.
half4 tessera_ShadeStandard(FragmentCommonData surface, VertexOutputForwardBase pixel, UnityLight light) {
#ifdef UNITY_PASS_FORWARDADD
    UnityIndirect around = ZeroIndirect();
    half3 emission = 0.0;
#else
    UnityIndirect around = FragmentGI(surface, Occlusion(pixel.tex.xy), pixel.ambientOrLightmapUV, 1.0, light).indirect;
    half3 emission = Emission(pixel.tex.xy);
#endif
    return half4(emission, 0.0) + UNITY_BRDF_PBS(surface.diffColor, surface.specColor, surface.oneMinusReflectivity,
                                                 surface.smoothness, surface.normalWorld, -surface.eyeVec, light,
                                                     around);
}

half4 fragForwardBase(VertexOutputForwardBase pixel) : SV_Target {
    UNITY_SETUP_INSTANCE_ID(pixel);
    FragmentCommonData surface = tessera_SetUp(pixel);
    half attenuation = tessera_PassLightShape(surface.posWorld) *
        tessera_PassShadow(surface.posWorld, surface.normalWorld);
    half4 color = tessera_ShadeStandard(surface, pixel,
                                        AdditiveLight(UnityWorldSpaceLightDir(surface.posWorld), attenuation));
    UNITY_APPLY_FOG(pixel.eyeVec.w, color);
    return OutputForward(color, surface.alpha);
}
half4 fragForwardBaseInternal(VertexOutputForwardBase pixel) { return fragForwardBase(pixel); }
half4 fragForwardAdd(VertexOutputForwardAdd pixel) : SV_Target { return fragForwardBase(pixel); }
half4 fragForwardAddInternal(VertexOutputForwardAdd pixel) { return fragForwardBase(pixel); }

void fragDeferred(VertexOutputDeferred pixel, out half4 albedo : SV_Target0, out half4 finish : SV_Target1,
                  out half4 normal : SV_Target2, out half4 glow : SV_Target3) {
    UNITY_SETUP_INSTANCE_ID(pixel);
    FragmentCommonData surface = tessera_SetUp(pixel);
    UnityStandardData stored = {surface.diffColor, Occlusion(pixel.tex.xy), surface.specColor, surface.smoothness,
                                surface.normalWorld};
    UnityStandardDataToGbuffer(stored, albedo, finish, normal);
    glow = tessera_ShadeStandard(surface, pixel, DummyLight());
#ifndef UNITY_HDR_ON
    glow.rgb = exp2(-glow.rgb);
#endif
}

// The names that UnityStandardCoreForward.cginc gives.
VertexOutputForwardBase vertBase(VertexInput v) { return vertForwardBase(v); }
VertexOutputForwardAdd vertAdd(VertexInput v) { return vertForwardBase(v); }
half4 fragBase(VertexOutputForwardBase pixel) : SV_Target { return fragForwardBase(pixel); }
half4 fragAdd(VertexOutputForwardAdd pixel) : SV_Target { return fragForwardBase(pixel); }

#endif
