// The macros by which a built-in pipeline shader stays portable. Every CGPROGRAM includes this.
#ifndef HLSL_SUPPORT_INCLUDED
#define HLSL_SUPPORT_INCLUDED

#include "Tessera/Platform.hlsl"

#ifndef UNITY_COMPILER_HLSL
#define UNITY_COMPILER_HLSL 1
#endif
#define UNITY_CAN_COMPILE_TESSELLATION 1
#define UNITY_HALF_PRECISION_FRAGMENT_SHADER_REGISTERS 0
#define SHADOWS_NATIVE 1
#define SHADOWS_CUBE_IN_DEPTH_TEX 1
#define UNITY_ATTEN_CHANNEL r
#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_PROJ_COORD(coordinates) coordinates

#define UNITY_domain domain
#define UNITY_partitioning partitioning
#define UNITY_outputtopology outputtopology
#define UNITY_patchconstantfunc patchconstantfunc
#define UNITY_outputcontrolpoints outputcontrolpoints

// A desktop GPU has one precision.
#define sampler2D_half sampler2D
#define sampler2D_float sampler2D
#define sampler3D_half sampler3D
#define sampler3D_float sampler3D
#define samplerCUBE_half samplerCUBE
#define samplerCUBE_float samplerCUBE
#define Texture2D_half Texture2D
#define Texture2D_float Texture2D
#define Texture2DArray_half Texture2DArray
#define Texture2DArray_float Texture2DArray
#define Texture3D_half Texture3D
#define Texture3D_float Texture3D
#define TextureCube_half TextureCube
#define TextureCube_float TextureCube
#define samplerRECT sampler2D
#define texRECT tex2D
#define texRECTlod tex2Dlod
#define texRECTbias tex2Dbias
#define texRECTproj tex2Dproj

// Depth textures.
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define UNITY_DECLARE_DEPTH_TEXTURE_MS(name) Texture2DMS<float> name
#define SAMPLE_RAW_DEPTH_TEXTURE(name, uv) (tex2D(name, uv))
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(name, uv) (tex2Dproj(name, uv))
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(name, uv) (tex2Dlod(name, uv))
#define SAMPLE_DEPTH_TEXTURE(name, uv) (tex2D(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, uv) (tex2Dproj(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(name, uv) (tex2Dlod(name, uv).r)
#define SAMPLE_DEPTH_CUBE_TEXTURE(name, direction) (texCUBE(name, direction).r)
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define UNITY_SAMPLE_1CHANNEL(name, uv) tex2D(name, uv).a

#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, uv) tex2D(name, uv)

#define UNITY_DECLARE_SHADOWMAP(name) Texture2D name; SamplerComparisonState sampler##name
#define UNITY_SAMPLE_SHADOW(name, at) name.SampleCmpLevelZero(sampler##name, (at).xy, (at).z)
#define UNITY_SAMPLE_SHADOW_PROJ(name, at) name.SampleCmpLevelZero(sampler##name, (at).xy / (at).w, (at).z / (at).w)

// A texture and its sampler as two objects, so that several textures can share one sampler.
#define UNITY_SEPARATE_TEXTURE_SAMPLER 1

#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_HALF(name) UNITY_DECLARE_TEX2D(name)
#define UNITY_DECLARE_TEX2D_FLOAT(name) UNITY_DECLARE_TEX2D(name)
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_DECLARE_TEX2D_NOSAMPLER_HALF(name) Texture2D name
#define UNITY_DECLARE_TEX2D_NOSAMPLER_FLOAT(name) Texture2D name
#define UNITY_SAMPLE_TEX2D(name, uv) name.Sample(sampler##name, uv)
#define UNITY_SAMPLE_TEX2D_LOD(name, uv, level) name.SampleLevel(sampler##name, uv, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, owner, uv) name.Sample(sampler##owner, uv)
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(name, owner, uv, level) name.SampleLevel(sampler##owner, uv, level)

#define UNITY_DECLARE_TEXCUBE(name) TextureCube name; SamplerState sampler##name
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(name) TextureCube name
#define UNITY_ARGS_TEXCUBE(name) TextureCube name, SamplerState sampler##name
#define UNITY_PASS_TEXCUBE(name) name, sampler##name
#define UNITY_PASS_TEXCUBE_SAMPLER(name, owner) name, sampler##owner
#define UNITY_SAMPLE_TEXCUBE(name, at) name.Sample(sampler##name, at)
#define UNITY_SAMPLE_TEXCUBE_LOD(name, at, level) name.SampleLevel(sampler##name, at, level)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER(name, owner, at) name.Sample(sampler##owner, at)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD(name, owner, at, level) name.SampleLevel(sampler##owner, at, level)

#define UNITY_DECLARE_TEX3D(name) Texture3D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX3D_HALF(name) UNITY_DECLARE_TEX3D(name)
#define UNITY_DECLARE_TEX3D_FLOAT(name) UNITY_DECLARE_TEX3D(name)
#define UNITY_DECLARE_TEX3D_NOSAMPLER(name) Texture3D name
#define UNITY_SAMPLE_TEX3D(name, at) name.Sample(sampler##name, at)
#define UNITY_SAMPLE_TEX3D_LOD(name, at, level) name.SampleLevel(sampler##name, at, level)
#define UNITY_SAMPLE_TEX3D_SAMPLER(name, owner, at) name.Sample(sampler##owner, at)
#define UNITY_SAMPLE_TEX3D_SAMPLER_LOD(name, owner, at, level) name.SampleLevel(sampler##owner, at, level)

#define UNITY_DECLARE_TEX2DARRAY(name) Texture2DArray name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2DARRAY_NOSAMPLER(name) Texture2DArray name
#define UNITY_ARGS_TEX2DARRAY(name) Texture2DArray name, SamplerState sampler##name
#define UNITY_PASS_TEX2DARRAY(name) name, sampler##name
#define UNITY_SAMPLE_TEX2DARRAY(name, at) name.Sample(sampler##name, at)
#define UNITY_SAMPLE_TEX2DARRAY_LOD(name, at, level) name.SampleLevel(sampler##name, at, level)
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER(name, owner, at) name.Sample(sampler##owner, at)
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER_LOD(name, owner, at, level) name.SampleLevel(sampler##owner, at, level)

#endif
