// A lit, speckled surface, which FurComb.compute combs into hair. Its last pass writes where on the screen each hair
// points: after the opaque objects, draw the passes of that LightMode into a cleared RG half target, with the camera's
// depth buffer.
Shader "Tessera/Fur" {
    Properties {
        _MainTex ("Albedo", 2D) = "white" {}
        _Color ("Multiplies the albedo", Color) = (1, 1, 1, 1)
        _Highlight ("The sheen's colour", Color) = (0, 0, 0, 1)
        _Gloss ("The sheen's exponent", Range(8, 50)) = 12
        _Density ("The noise's tiling; a tile is 32 specks across", Float) = 8
        _Darkness ("How dark the darkest speck is", Range(0, 1)) = 0.7
        // Import it as a plain texture without sRGB: as a normal map it would lose its blue.
        [Normal] _FlowMap ("Lean in red and green, length in blue", 2D) = "bump" {}
        _Length ("Of a hair, in the world", Float) = 0.1
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }

        CGPROGRAM
        #pragma target 4.0
        #pragma surface Describe Sheen vertex:Count fullforwardshadows
        #include "Speckle.cginc"

        sampler2D _MainTex, _FlowMap;
        float4 _Color, _Highlight;
        float _Gloss, _Density, _Darkness;

        struct Input {
            float2 uv_MainTex;
            float2 uv_FlowMap;
            float2 specks;
        };

        // Rows of specks count down from the top of the uv square.
        void Count(inout appdata_full v, out Input passed) {
            UNITY_INITIALIZE_OUTPUT(Input, passed);
            passed.specks = float2(v.texcoord.x, 1 - v.texcoord.y) * _Density * 32;
        }

        // Fine specks become strands, and coarser ones tufts. What is finer than a pixel fades to its mean.
        float Noise(float2 place) {
            float specksInPixel = min(length(ddx(place)), length(ddy(place)));
            float strands = lerp(smoothstep(0.2, 0.8, Speckle(place)), 0.5, smoothstep(1, 3, specksInPixel));
            return 0.75 * strands + 0.25 * Speckle(place * 0.3);
        }

        void Describe(Input at, inout SurfaceOutput surface) {
            float hairy = saturate(tex2D(_FlowMap, at.uv_FlowMap).b * 8);
            float shade = 1 - _Darkness * hairy * Noise(at.specks);
            surface.Albedo = tex2D(_MainTex, at.uv_MainTex).rgb * _Color.rgb * shade;
            surface.Gloss = shade;
        }

        half4 LightingSheen(SurfaceOutput surface, half3 toLight, half3 toEye, half attenuation) {
            float3 normal = normalize(surface.Normal);
            float facing = dot(normal, toLight);
            float sheen = surface.Gloss * pow(saturate(dot(normal, normalize(toLight + toEye))), _Gloss);
            float3 reflected = facing > 0 ? surface.Albedo * facing + _Highlight.rgb * sheen : 0;
            return half4(reflected * _LightColor0.rgb * attenuation, 1);
        }
        ENDCG

        Pass {
            Name "FurVectors"
            Tags { "LightMode" = "FurVectors" }
            // At equal depth it leaves out what hides the fur.
            ZTest Equal
            ZWrite Off

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Point
            #include "UnityCG.cginc"

            sampler2D _FlowMap;
            float4 _FlowMap_ST;
            float _Length;

            struct Varyings {
                float4 position : SV_POSITION;
                float2 uv : TEXCOORD0;
                float3 root : TEXCOORD1;
                float3 tangent : TEXCOORD2;
                float3 bitangent : TEXCOORD3;
                float3 normal : TEXCOORD4;
            };

            Varyings Place(appdata_tan v) {
                Varyings placed;
                placed.position = UnityObjectToClipPos(v.vertex);
                placed.uv = TRANSFORM_TEX(v.texcoord, _FlowMap);
                placed.root = mul(unity_ObjectToWorld, v.vertex).xyz;
                placed.normal = UnityObjectToWorldNormal(v.normal);
                placed.tangent = UnityObjectToWorldDir(v.tangent.xyz);
                placed.bitangent = cross(placed.normal, placed.tangent) * v.tangent.w * unity_WorldTransformParams.w;
                return placed;
            }

            // The divide is made for each pixel, since a uv on the screen cannot be interpolated.
            float2 ScreenUV(float3 viewPosition) {
                float4 screen = ComputeScreenPos(UnityViewToClipPos(viewPosition));
                return screen.xy / screen.w;
            }

            // From the hair's tip to its root.
            float4 Point(Varyings pixel) : SV_Target {
                float3 flow = tex2D(_FlowMap, pixel.uv).rgb;
                float2 lean = flow.rg * 2 - 1;
                float3 direction = normalize(lean.x * pixel.tangent + lean.y * pixel.bitangent +
                                             sqrt(saturate(1 - dot(lean, lean))) * normalize(pixel.normal));
                float3 root = UnityWorldToViewPos(pixel.root);
                float3 hair = mul((float3x3)UNITY_MATRIX_V, direction) * (_Length * flow.b);

                // A hair is cut at the near plane. Behind the camera its tip would project to the wrong side.
                float room = -root.z - _ProjectionParams.y;
                if (hair.z > room) hair *= saturate(room / hair.z);
                return float4(ScreenUV(root) - ScreenUV(root + hair), 0, 1);
            }
            ENDCG
        }
    }
    Fallback "Legacy Shaders/VertexLit"
}
