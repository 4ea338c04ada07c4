// The surface function of the two Standard shaders in shaders/.

sampler2D _MainTex, _MetallicGlossMap, _SpecGlossMap, _BumpMap, _ParallaxMap, _OcclusionMap, _EmissionMap;
sampler2D _DetailMask, _DetailAlbedoMap, _DetailNormalMap;
half4 _Color, _EmissionColor;
half _Cutoff, _Glossiness, _GlossMapScale, _Metallic, _BumpScale, _Parallax, _OcclusionStrength, _DetailNormalMapScale;

struct Input {
    float2 uv_MainTex;
#ifdef _DETAIL_MULX2
    float2 uv_DetailAlbedoMap;
#endif
    float3 viewDir;
};

#ifdef SPECULAR_SETUP
void Describe(Input at, inout SurfaceOutputStandardSpecular surface) {
#else
void Describe(Input at, inout SurfaceOutputStandard surface) {
#endif
    float2 uv = at.uv_MainTex;
#ifdef _PARALLAXMAP
    // Writing the normal is what puts viewDir in tangent space.
    surface.Normal = half3(0, 0, 1);
    uv += ParallaxOffset1Step(tex2D(_ParallaxMap, uv).g, _Parallax, at.viewDir);
#endif
    half4 texel = tex2D(_MainTex, uv);
    surface.Albedo = texel.rgb * _Color.rgb;

#if defined(_SPECGLOSSMAP)
    half4 finish = tex2D(_SpecGlossMap, uv) * half4(1, 1, 1, _GlossMapScale);
#elif defined(_METALLICGLOSSMAP)
    half4 finish = tex2D(_MetallicGlossMap, uv) * half4(1, 1, 1, _GlossMapScale);
#elif defined(SPECULAR_SETUP)
    half4 finish = half4(_SpecColor.rgb, _Glossiness);
#else
    half4 finish = half4(_Metallic.xxx, _Glossiness);
#endif
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    finish.a = texel.a * _GlossMapScale;
    texel.a = 1.0;
#endif
#ifdef SPECULAR_SETUP
    surface.Specular = finish.rgb;
#else
    surface.Metallic = finish.r;
#endif
    surface.Smoothness = finish.a;

    surface.Alpha = 1.0;
#if defined(_ALPHATEST_ON)
    clip(texel.a * _Color.a - _Cutoff);
#elif defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
    surface.Alpha = texel.a * _Color.a;
#endif
#if defined(_ALPHABLEND_ON) && defined(UNITY_PASS_FORWARDADD)
    // Further lights are added whole, so they must fade here.
    _LightColor0.rgb *= surface.Alpha;
#endif

    surface.Occlusion = LerpOneTo(tex2D(_OcclusionMap, uv).g, _OcclusionStrength);
#ifdef _EMISSION
    surface.Emission = tex2D(_EmissionMap, uv).rgb * _EmissionColor.rgb;
#endif
#ifdef _NORMALMAP
    surface.Normal = UnpackScaleNormal(tex2D(_BumpMap, uv), _BumpScale);
#endif

#ifdef _DETAIL_MULX2
    half detail = tex2D(_DetailMask, uv).a;
    surface.Albedo *= LerpWhiteTo(tex2D(_DetailAlbedoMap, at.uv_DetailAlbedoMap).rgb * unity_ColorSpaceDouble.rgb, detail);
#ifdef _NORMALMAP
    half3 fine = UnpackScaleNormal(tex2D(_DetailNormalMap, at.uv_DetailAlbedoMap), _DetailNormalMapScale);
    surface.Normal = lerp(surface.Normal, BlendNormals(surface.Normal, fine), detail);
#endif
#endif
}
