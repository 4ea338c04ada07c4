// The pass of all the unlit shaders in shaders/. UNLIT_COLOR is the colour that each has at a uv.

#include "UnityCG.cginc"

sampler2D _MainTex;
float4 _MainTex_ST, _Color;
float _Cutoff;

struct Varyings {
    float4 pos : SV_POSITION;
    float2 uv : TEXCOORD0;
    UNITY_FOG_COORDS(1)
};

Varyings Place(appdata_img corner) {
    Varyings placed;
    placed.pos = UnityObjectToClipPos(corner.vertex);
    placed.uv = TRANSFORM_TEX(corner.texcoord, _MainTex);
    UNITY_TRANSFER_FOG(placed, placed.pos);
    return placed;
}

float4 Shade(Varyings pixel) : SV_Target {
    float4 color = UNLIT_COLOR(pixel.uv);
#ifdef WITH_HOLES
    clip(color.a - _Cutoff);
#endif
    UNITY_APPLY_FOG(pixel.fogCoord, color);
    return color;
}
