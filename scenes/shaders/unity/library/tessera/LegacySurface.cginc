// The surface function of all the legacy shaders in shaders/. Each turns on the parts that it has.

sampler2D _MainTex, _BumpMap;
samplerCUBE _Cube;
fixed4 _Color, _ReflectColor;
half _Shininess;

struct Input {
    float2 uv_MainTex;
#ifdef WITH_BUMPS
    float2 uv_BumpMap;
#endif
    float3 worldRefl;
};

void Describe(Input at, inout SurfaceOutput surface) {
    fixed4 texel = tex2D(_MainTex, at.uv_MainTex);
    surface.Albedo = texel.rgb * _Color.rgb;
    surface.Alpha = texel.a * _Color.a;
#ifdef WITH_HIGHLIGHT
    surface.Gloss = texel.a;
    surface.Specular = _Shininess;
#endif
#ifdef WITH_BUMPS
    surface.Normal = UnpackNormal(tex2D(_BumpMap, at.uv_BumpMap));
#endif
#ifdef WITH_REFLECTION
    surface.Emission = texCUBE(_Cube, at.worldRefl).rgb * _ReflectColor.rgb * texel.a;
#endif
}
