// Part of Common.hlsl: declaring and reading textures, whose samplers are objects of their own.

#define SAMPLER(name) SamplerState name
#define SAMPLER_CMP(name) SamplerComparisonState name
#define TYPED_TEXTURE2D(type, name) Texture2D<type> name
#define TYPED_TEXTURE3D(type, name) Texture3D<type> name
#define RW_TEXTURE2D(type, name) RWTexture2D<type> name
#define RW_TEXTURE2D_ARRAY(type, name) RWTexture2DArray<type> name
#define RW_TEXTURE3D(type, name) RWTexture3D<type> name

// The material's tiling and offset, and a texture's size.
#define TRANSFORM_TEX(uv, name) ((uv.xy) * name##_ST.xy + name##_ST.zw)
#define GET_TEXELSIZE_NAME(name) (name##_TexelSize)

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_HALF(name) Texture2D name
#define TEXTURE2D_FLOAT(name) Texture2D name
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D(name, state, at) name.Sample(state, at)
#define SAMPLE_TEXTURE2D_LOD(name, state, at, level) name.SampleLevel(state, at, level)
#define SAMPLE_TEXTURE2D_BIAS(name, state, at, bias) name.SampleBias(state, at, bias)
#define SAMPLE_TEXTURE2D_GRAD(name, state, at, dx, dy) name.SampleGrad(state, at, dx, dy)

#define TEXTURE2D_ARRAY(name) Texture2DArray name
#define TEXTURE2D_ARRAY_HALF(name) Texture2DArray name
#define TEXTURE2D_ARRAY_FLOAT(name) Texture2DArray name
#define TEXTURE2D_ARRAY_PARAM(name, state) Texture2DArray name, SamplerState state
#define TEXTURE2D_ARRAY_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D_ARRAY(name, state, at, layer) name.Sample(state, float3(at, layer))
#define SAMPLE_TEXTURE2D_ARRAY_LOD(name, state, at, layer, level) name.SampleLevel(state, float3(at, layer), level)
#define SAMPLE_TEXTURE2D_ARRAY_BIAS(name, state, at, layer, bias) name.SampleBias(state, float3(at, layer), bias)
#define SAMPLE_TEXTURE2D_ARRAY_GRAD(name, state, at, layer, dx, dy) name.SampleGrad(state, float3(at, layer), dx, dy)

#define TEXTURE3D(name) Texture3D name
#define TEXTURE3D_HALF(name) Texture3D name
#define TEXTURE3D_FLOAT(name) Texture3D name
#define TEXTURE3D_PARAM(name, state) Texture3D name, SamplerState state
#define TEXTURE3D_ARGS(name, state) name, state
#define SAMPLE_TEXTURE3D(name, state, at) name.Sample(state, at)
#define SAMPLE_TEXTURE3D_LOD(name, state, at, level) name.SampleLevel(state, at, level)
#define SAMPLE_TEXTURE3D_BIAS(name, state, at, bias) name.SampleBias(state, at, bias)
#define SAMPLE_TEXTURE3D_GRAD(name, state, at, dx, dy) name.SampleGrad(state, at, dx, dy)

#define TEXTURECUBE(name) TextureCube name
#define TEXTURECUBE_HALF(name) TextureCube name
#define TEXTURECUBE_FLOAT(name) TextureCube name
#define TEXTURECUBE_PARAM(name, state) TextureCube name, SamplerState state
#define TEXTURECUBE_ARGS(name, state) name, state
#define SAMPLE_TEXTURECUBE(name, state, at) name.Sample(state, at)
#define SAMPLE_TEXTURECUBE_LOD(name, state, at, level) name.SampleLevel(state, at, level)
#define SAMPLE_TEXTURECUBE_BIAS(name, state, at, bias) name.SampleBias(state, at, bias)
#define SAMPLE_TEXTURECUBE_GRAD(name, state, at, dx, dy) name.SampleGrad(state, at, dx, dy)

#define TEXTURECUBE_ARRAY(name) TextureCubeArray name
#define TEXTURECUBE_ARRAY_HALF(name) TextureCubeArray name
#define TEXTURECUBE_ARRAY_FLOAT(name) TextureCubeArray name
#define TEXTURECUBE_ARRAY_PARAM(name, state) TextureCubeArray name, SamplerState state
#define TEXTURECUBE_ARRAY_ARGS(name, state) name, state
#define SAMPLE_TEXTURECUBE_ARRAY(name, state, at, layer) name.Sample(state, float4(at, layer))
#define SAMPLE_TEXTURECUBE_ARRAY_LOD(name, state, at, layer, level) name.SampleLevel(state, float4(at, layer), level)
#define SAMPLE_TEXTURECUBE_ARRAY_BIAS(name, state, at, layer, bias) name.SampleBias(state, float4(at, layer), bias)
#define SAMPLE_TEXTURECUBE_ARRAY_GRAD(name, state, at, layer, dx, dy) name.SampleGrad(state, float4(at, layer), dx, dy)

#define LOAD_TEXTURE2D(name, texel) name.Load(int3(texel, 0))
#define LOAD_TEXTURE2D_LOD(name, texel, level) name.Load(int3(texel, level))
#define LOAD_TEXTURE2D_MSAA(name, texel, index) name.Load(texel, index)
#define LOAD_TEXTURE2D_ARRAY(name, texel, layer) name.Load(int4(texel, layer, 0))
#define LOAD_TEXTURE2D_ARRAY_LOD(name, texel, layer, level) name.Load(int4(texel, layer, level))
#define LOAD_TEXTURE3D(name, texel) name.Load(int4(texel, 0))
#define LOAD_TEXTURE3D_LOD(name, texel, level) name.Load(int4(texel, level))

#define GATHER_TEXTURE2D(name, state, at) name.Gather(state, at)
#define GATHER_RED_TEXTURE2D(name, state, at) name.GatherRed(state, at)
#define GATHER_GREEN_TEXTURE2D(name, state, at) name.GatherGreen(state, at)
#define GATHER_BLUE_TEXTURE2D(name, state, at) name.GatherBlue(state, at)
#define GATHER_ALPHA_TEXTURE2D(name, state, at) name.GatherAlpha(state, at)
#define CALCULATE_TEXTURE2D_LOD(name, state, at) name.CalculateLevelOfDetail(state, at)

#define SAMPLE_DEPTH_TEXTURE(name, state, at) name.Sample(state, at).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, state, at, level) name.SampleLevel(state, at, level).r
#define TEXTURE2D_SHADOW(name) Texture2D name
#define TEXTURE2D_SHADOW_PARAM(name, state) Texture2D name, SamplerComparisonState state
#define TEXTURE2D_SHADOW_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D_SHADOW(name, state, at) name.SampleCmpLevelZero(state, (at).xy, (at).z)

// A texture with a layer for each eye. There is one eye, so it is flat.
#define TEXTURE2D_X TEXTURE2D
#define TEXTURE2D_X_HALF TEXTURE2D
#define TEXTURE2D_X_FLOAT TEXTURE2D
#define TEXTURE2D_X_UINT(name) Texture2D<uint> name
#define TEXTURE2D_X_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_X_ARGS TEXTURE2D_ARGS
#define RW_TEXTURE2D_X RW_TEXTURE2D
#define COORD_TEXTURE2D_X(texel) texel
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define LOAD_TEXTURE2D_X LOAD_TEXTURE2D
#define LOAD_TEXTURE2D_X_LOD LOAD_TEXTURE2D_LOD
#define GATHER_TEXTURE2D_X GATHER_TEXTURE2D
#define GATHER_RED_TEXTURE2D_X GATHER_RED_TEXTURE2D
#define GATHER_GREEN_TEXTURE2D_X GATHER_GREEN_TEXTURE2D
#define GATHER_BLUE_TEXTURE2D_X GATHER_BLUE_TEXTURE2D
