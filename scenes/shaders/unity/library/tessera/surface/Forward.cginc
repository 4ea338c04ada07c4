// The ForwardBase and ForwardAdd passes of a surface shader. The generator's glue to the lighting model is
// tessera_Gather for its _GI function, tessera_Light for the model itself, and tessera_FinalColor.

half4 tessera_Fragment(TesseraVaryings placed, bool front : SV_IsFrontFace) : SV_Target {
    TesseraPixel pixel = tessera_RunSurface(placed, front);
    float3 position = pixel.at.position, normal = normalize((float3)pixel.output.Normal);
    half attenuation = tessera_PassLightShape(position) * tessera_PassShadow(position, normal);

    UnityGI gi = (UnityGI)0;
    gi.light.color = _LightColor0.rgb;
#ifdef USING_DIRECTIONAL_LIGHT
    gi.light.dir = _WorldSpaceLightPos0.xyz;
#else
    gi.light.dir = normalize(UnityWorldSpaceLightDir(position));
#endif

    half4 color = 0.0;
#if defined(UNITY_PASS_FORWARDADD)
    gi.light.color *= attenuation;
#elif defined(TESSERA_LIGHTING_TAKES_GI)
    tessera_Gather(pixel.output, tessera_Surroundings(pixel, gi.light, attenuation), gi);
#elif UNITY_SHOULD_SAMPLE_SH
    // A model that is given the light's direction alone knows nothing of ambient light.
    color.rgb = pixel.output.Albedo * ShadeSHPerPixel(normal, pixel.vertexLight, position);
#endif
    color += tessera_Light(pixel.output, pixel.at.toEye, gi, attenuation);
#ifdef UNITY_PASS_FORWARDBASE
    color.rgb += pixel.output.Emission.rgb;
#endif

    tessera_FinalColor(pixel.input, pixel.output, color);
#if defined(TESSERA_SURFACE_FOG) && defined(TESSERA_ADDS_LIGHT)
    UNITY_APPLY_FOG_COLOR(placed.tessera_positionAndFog.w, color, half4(0, 0, 0, 0));
#elif defined(TESSERA_SURFACE_FOG)
    UNITY_APPLY_FOG(placed.tessera_positionAndFog.w, color);
#endif
#ifndef TESSERA_KEEPS_ALPHA
    UNITY_OPAQUE_ALPHA(color.a);
#endif
    return color;
}
