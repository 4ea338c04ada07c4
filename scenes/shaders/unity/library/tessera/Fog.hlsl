// The three curves of fog, for all render pipelines.
#ifndef TESSERA_FOG_INCLUDED
#define TESSERA_FOG_INCLUDED

#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
#define TESSERA_FOG 1
#endif

// How much of a surface's own colour is left at a distance, before clamping. unity_FogParams holds
// density / sqrt(ln 2), density / ln 2, -1 / (end - start) and end / (end - start).
float tessera_FogVisibility(float distance) {
#if defined(FOG_LINEAR)
    return distance * unity_FogParams.z + unity_FogParams.w;
#elif defined(FOG_EXP)
    return exp2(-distance * unity_FogParams.y);
#elif defined(FOG_EXP2)
    float thickness = distance * unity_FogParams.x;
    return exp2(-thickness * thickness);
#else
    return 1.0;
#endif
}

#endif
