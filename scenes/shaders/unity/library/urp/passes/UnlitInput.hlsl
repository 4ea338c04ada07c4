// The properties of URP's Unlit shader.
#ifndef UNIVERSAL_UNLIT_INPUT_INCLUDED
#define UNIVERSAL_UNLIT_INPUT_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/SurfaceInput.hlsl"

float4 _BaseMap_ST;
half4 _BaseColor;
half _Cutoff, _Surface;

#endif
