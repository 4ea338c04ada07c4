// What Shader Graph's nodes ask of the scene.
#ifndef UNITY_GRAPHFUNCTIONS_LW_INCLUDED
#define UNITY_GRAPHFUNCTIONS_LW_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

#ifdef REQUIRE_DEPTH_TEXTURE
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl"
#define SHADERGRAPH_SAMPLE_SCENE_DEPTH(uv) SampleSceneDepth(uv)
#else
#define SHADERGRAPH_SAMPLE_SCENE_DEPTH(uv) 0.0
#endif

#ifdef REQUIRE_OPAQUE_TEXTURE
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareOpaqueTexture.hlsl"
#define SHADERGRAPH_SAMPLE_SCENE_COLOR(uv) SampleSceneColor(uv)
#else
#define SHADERGRAPH_SAMPLE_SCENE_COLOR(uv) float3(0, 0, 0)
#endif

#define SHADERGRAPH_BAKED_GI(positionWS, normalWS, staticUV, dynamicUV, scaled) SampleSH(normalWS)
#define SHADERGRAPH_REFLECTION_PROBE(toEye, normal, level) \
    GlossyEnvironmentReflection(reflect(-(toEye), normal), (level) / UNITY_SPECCUBE_LOD_STEPS, 1.0)
#define SHADERGRAPH_AMBIENT_SKY unity_AmbientSky
#define SHADERGRAPH_AMBIENT_EQUATOR unity_AmbientEquator
#define SHADERGRAPH_AMBIENT_GROUND unity_AmbientGround
#define SHADERGRAPH_OBJECT_POSITION UNITY_MATRIX_M._m03_m13_m23

#endif
