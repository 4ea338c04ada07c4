// Part of UnityCG.cginc: fog. It needs `#pragma multi_compile_fog`, and the deferred path adds its own afterwards.

#include "Tessera/Fog.hlsl"

// Each declares `unityFogFactor`, which is 1 in clear air.
#define UNITY_CALC_FOG_FACTOR_RAW(distance) float unityFogFactor = tessera_FogVisibility(distance)
#define UNITY_CALC_FOG_FACTOR(z) UNITY_CALC_FOG_FACTOR_RAW(UNITY_Z_0_FAR_FROM_CLIPSPACE(z))
#define UNITY_FOG_LERP_COLOR(color, fogColor, factor) color.rgb = lerp((fogColor).rgb, (color).rgb, saturate(factor))
#define UNITY_FOG_COORDS_PACKED(index, type) type fogCoord : TEXCOORD##index;

#if defined(TESSERA_FOG) && !defined(UNITY_PASS_DEFERRED)
#define UNITY_FOG_COORDS(index) UNITY_FOG_COORDS_PACKED(index, float1)
#define UNITY_TRANSFER_FOG(output, clipPosition) output.fogCoord.x = (clipPosition).z
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fogColor) \
    UNITY_CALC_FOG_FACTOR((coordinate).x); \
    UNITY_FOG_LERP_COLOR(color, fogColor, unityFogFactor)
#else
#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(output, clipPosition)
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fogColor)
#endif

// A further light fades to black, since the base pass has already added the fog's colour.
#ifdef UNITY_PASS_FORWARDADD
#define UNITY_APPLY_FOG(coordinate, color) UNITY_APPLY_FOG_COLOR(coordinate, color, fixed4(0, 0, 0, 0))
#else
#define UNITY_APPLY_FOG(coordinate, color) UNITY_APPLY_FOG_COLOR(coordinate, color, unity_FogColor)
#endif
