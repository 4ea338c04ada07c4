// What differs between the two platforms, and the compiler hints. Every render pipeline's includes begin with this.
#ifndef TESSERA_PLATFORM_INCLUDED
#define TESSERA_PLATFORM_INCLUDED

#if defined(SHADER_API_GLCORE)
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define UNITY_RAW_FAR_CLIP_VALUE (1.0)
#else
#ifndef UNITY_UV_STARTS_AT_TOP
#define UNITY_UV_STARTS_AT_TOP 1
#endif
#ifndef UNITY_REVERSED_Z
#define UNITY_REVERSED_Z 1
#endif
#define UNITY_NEAR_CLIP_VALUE (1.0)
#define UNITY_RAW_FAR_CLIP_VALUE (0.0)
#endif

#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_UNROLL [unroll]
#define UNITY_UNROLLX(count) [unroll(count)]
#define UNITY_LOOP [loop]
#define UNITY_FASTOPT [fastopt]

#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };

// Clip z as a distance: 0 at the near plane, and the far distance at the far plane. Fog is measured by it.
#if UNITY_REVERSED_Z
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(clipZ) max((1.0 - (clipZ) / _ProjectionParams.y) * _ProjectionParams.z, 0.0)
#else
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(clipZ) \
    max(((clipZ) + _ProjectionParams.y) / (_ProjectionParams.y + _ProjectionParams.z) * _ProjectionParams.z, 0.0)
#endif

#endif
