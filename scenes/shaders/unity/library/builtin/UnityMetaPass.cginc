// A Meta pass tells a lightmapper of a surface. The frame never draws one, but shaders name these in shared code.
#ifndef UNITY_META_PASS_INCLUDED
#define UNITY_META_PASS_INCLUDED

struct UnityMetaInput {
    half3 Albedo;
    half3 Emission;
    half3 SpecularColor;
};

#endif
