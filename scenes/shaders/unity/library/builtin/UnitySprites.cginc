// The stages of a sprite's shader, SpriteVert and SpriteFrag.
#ifndef UNITY_SPRITES_INCLUDED
#define UNITY_SPRITES_INCLUDED

#include "UnityCG.cginc"

sampler2D _MainTex;
sampler2D _AlphaTex;
fixed4 _Color;
fixed4 _RendererColor = fixed4(1, 1, 1, 1);
fixed2 _Flip = fixed2(1, 1);
float _EnableExternalAlpha;

struct appdata_t {
    float4 vertex : POSITION;
    float4 color : COLOR;
    float2 texcoord : TEXCOORD0;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct v2f {
    float4 vertex : SV_POSITION;
    fixed4 color : COLOR;
    float2 texcoord : TEXCOORD0;
};

float4 UnityFlipSprite(float3 position, fixed2 flip) { return float4(position * float3(flip, 1.0), 1.0); }

v2f SpriteVert(appdata_t corner) {
    UNITY_SETUP_INSTANCE_ID(corner);
    v2f placed = {UnityObjectToClipPos(UnityFlipSprite(corner.vertex.xyz, _Flip)), corner.color * _Color *
                  _RendererColor, corner.texcoord};
#ifdef PIXELSNAP_ON
    placed.vertex = UnityPixelSnap(placed.vertex);
#endif
    return placed;
}

fixed4 SampleSpriteTexture(float2 uv) {
    fixed4 texel = tex2D(_MainTex, uv);
#ifdef ETC1_EXTERNAL_ALPHA
    texel.a = lerp(texel.a, tex2D(_AlphaTex, uv).r, _EnableExternalAlpha);
#endif
    return texel;
}

// Premultiplied.
fixed4 SpriteFrag(v2f pixel) : SV_Target {
    fixed4 color = SampleSpriteTexture(pixel.texcoord) * pixel.color;
    return fixed4(color.rgb * color.a, color.a);
}

#endif
