// The shadow, the falloff and the cookie of the pass's own light. What includes this has declared _LightTexture0 and
// unity_WorldToLight, if the light's keyword calls for them.
#ifndef TESSERA_PASS_LIGHT_INCLUDED
#define TESSERA_PASS_LIGHT_INCLUDED

#include "Tessera/Lights.hlsl"

// The normal may be 0.
float tessera_PassShadow(float3 position, float3 normal) {
#if defined(SHADOWS_SCREEN) || defined(SHADOWS_DEPTH) || defined(SHADOWS_CUBE)
    return tessera_Shadow(tessera_PassLight(), position, normal);
#else
    return 1.0;
#endif
}

float tessera_PassLightShape(float3 position) {
    float passed = 1.0;
#if defined(POINT) || defined(POINT_COOKIE) || defined(SPOT)
    passed = tessera_Falloff(tessera_PassLight(), position);
#endif
#if defined(DIRECTIONAL_COOKIE) || defined(POINT_COOKIE) || defined(SPOT)
    float4 inLight = mul(unity_WorldToLight, float4(position, 1.0));
#endif

    // Mip 0, since in a light's pass neighbouring pixels may lie far apart.
#if defined(DIRECTIONAL_COOKIE)
    passed *= tex2Dlod(_LightTexture0, float4(inLight.xy, 0.0, 0.0)).a;
#elif defined(POINT_COOKIE)
    passed *= texCUBElod(_LightTexture0, float4(inLight.xyz, 0.0)).a;
#elif defined(SPOT)
    TesseraLight spot = tessera_PassLight();
    if (spot.cookie < 0) return passed * tessera_Cone(spot, position);
    float3 own = mul(float3x3(spot.right, spot.up, spot.direction), position - spot.position);
    float2 across = own.xy * spot.cookieScale / own.z;
    bool within = own.z > 0.0 && all(abs(across) < 1.0);
    passed *= within ? tex2Dlod(_LightTexture0, float4(across * 0.5 + 0.5, 0.0, 0.0)).a : 0.0;
#endif
    return passed;
}

// The point lights that a base pass adds at its vertices, if the shader has no pass for further lights.
#define tessera_VertexLights(position, normal) \
    Shade4PointLights(unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_LightColor[0].rgb, \
                      unity_LightColor[1].rgb, unity_LightColor[2].rgb, unity_LightColor[3].rgb, unity_4LightAtten0, \
                      position, normal)

#endif
