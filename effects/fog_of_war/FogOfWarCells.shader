// Marks the seen cells in the fog of war's mask, for URP. Clear the mask to 0, and draw a hexagon of radius 1, with a
// corner on +z, once for each cell: DrawMeshInstancedIndirect does that. Draw after the camera's matrices are set, as
// at BeforeRenderingOpaques, or the mask shows the last frame's view.
Shader "Tessera/Fog of War Cells" {
    Properties {
        _Radius ("To a hexagon's corner", Float) = 1
        _Height ("The y of the ground", Float) = 0
    }
    SubShader {
        Tags { "RenderPipeline" = "UniversalPipeline" }
        Pass {
            ZTest Always
            ZWrite Off
            Cull Off

            HLSLPROGRAM
            #pragma target 4.5
            #pragma vertex Place
            #pragma fragment Mark
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

            struct Cell {
                int column, row;
                int inSight;  // 0 if it is only explored.
            };

            StructuredBuffer<Cell> _Cells;

            CBUFFER_START(UnityPerMaterial)
            float _Radius, _Height;
            CBUFFER_END

            struct Varyings {
                float4 positionCS : SV_POSITION;
                nointerpolation float inSight : TEXCOORD0;
            };

            Varyings Place(float3 corner : POSITION, uint instance : SV_InstanceID) {
                Cell cell = _Cells[instance];
                // `& 1` is the row mod 2 for negative rows too, which `% 2` is not.
                float2 center = float2(sqrt(3.0) * (cell.column + 0.5 * (cell.row & 1)), 1.5 * cell.row);
                // Neighbours round their shared corners apart, and would leave pinholes if they did not overlap a
                // little.
                float2 ground = (center + corner.xz * 1.002) * _Radius;

                Varyings placed;
                placed.positionCS = TransformWorldToHClip(float3(ground.x, _Height, ground.y));
                placed.inSight = cell.inSight != 0;
                return placed;
            }

            // Red is seen, and green in sight.
            half4 Mark(Varyings pixel) : SV_Target { return half4(1, pixel.inSight, 0, 1); }
            ENDHLSL
        }
    }
}
