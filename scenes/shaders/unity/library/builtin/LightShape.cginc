// The falloff and the cookie of the pass's own light. The file that includes this has declared _LightTexture0 and
// unity_WorldToLight, if the light's keyword calls for them.
#ifndef TESSERA_LIGHT_SHAPE_INCLUDED
#define TESSERA_LIGHT_SHAPE_INCLUDED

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

#endif
