// Part of UnityCG.cginc: moving points and directions between object, world, view, clip and screen space.

float4 UnityWorldToClipPos(float3 position) { return mul(UNITY_MATRIX_VP, float4(position, 1.0)); }
float4 UnityViewToClipPos(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1.0)); }
float3 UnityWorldToViewPos(float3 position) { return mul(UNITY_MATRIX_V, float4(position, 1.0)).xyz; }
float3 UnityObjectToViewPos(float3 position) {
    return UnityWorldToViewPos(mul(unity_ObjectToWorld, float4(position, 1.0)).xyz);
}
float3 UnityObjectToViewPos(float4 position) { return UnityObjectToViewPos(position.xyz); }

// These three give unit vectors. A normal takes the inverse transpose, to stay square to a stretched surface.
float3 UnityObjectToWorldDir(float3 direction) { return normalize(mul((float3x3)unity_ObjectToWorld, direction)); }
float3 UnityWorldToObjectDir(float3 direction) { return normalize(mul((float3x3)unity_WorldToObject, direction)); }
float3 UnityObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)unity_WorldToObject)); }

// From a point to the light or the camera, not normalised. The light's w is 0 if it is directional.
float3 UnityWorldSpaceLightDir(float3 worldPosition) {
    return _WorldSpaceLightPos0.xyz - worldPosition * _WorldSpaceLightPos0.w;
}
float3 UnityWorldSpaceViewDir(float3 worldPosition) { return _WorldSpaceCameraPos - worldPosition; }

float3 WorldSpaceLightDir(float4 vertex) { return UnityWorldSpaceLightDir(mul(unity_ObjectToWorld, vertex).xyz); }
float3 WorldSpaceViewDir(float4 vertex) { return UnityWorldSpaceViewDir(mul(unity_ObjectToWorld, vertex).xyz); }
float3 ObjSpaceLightDir(float4 vertex) {
    return mul(unity_WorldToObject, _WorldSpaceLightPos0).xyz - vertex.xyz * _WorldSpaceLightPos0.w;
}
float3 ObjSpaceViewDir(float4 vertex) {
    return mul(unity_WorldToObject, float4(_WorldSpaceCameraPos, 1.0)).xyz - vertex.xyz;
}

// Declares `binormal`, and `rotation` from object to tangent space, for a vertex that is called v.
#define TANGENT_SPACE_ROTATION \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = float3x3(v.tangent.xyz, binormal, v.normal)
#define SCALED_NORMAL v.normal
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))

float2 TransformViewToProjection(float2 direction) { return mul((float2x2)UNITY_MATRIX_P, direction); }
float3 TransformViewToProjection(float3 direction) { return mul((float3x3)UNITY_MATRIX_P, direction); }

// The material's tiling and offset. As in Unity the first argument is not bracketed, and shaders depend on that.
#define TRANSFORM_TEX(uv, name) (uv.xy * name##_ST.xy + name##_ST.zw)
#define TRANSFORM_UV(unit) v.texcoord.xy
float2 MultiplyUV(float4x4 transform, float2 uv) { return mul(transform, float4(uv, 0.0, 0.0)).xy; }

// Screen positions keep z and w, and are divided by w for each pixel: tex2Dproj does that.
float4 tessera_ScreenPosition(float4 clipPosition, float up) {
    return float4((clipPosition.xy * float2(1.0, up) + clipPosition.w) * 0.5, clipPosition.zw);
}
float4 ComputeScreenPos(float4 clipPosition) { return tessera_ScreenPosition(clipPosition, _ProjectionParams.x); }
float4 ComputeNonStereoScreenPos(float4 clipPosition) { return ComputeScreenPos(clipPosition); }
float4 ComputeGrabScreenPos(float4 clipPosition) {
#if UNITY_UV_STARTS_AT_TOP
    return tessera_ScreenPosition(clipPosition, -1.0);
#else
    return tessera_ScreenPosition(clipPosition, 1.0);
#endif
}

// Moves a vertex to the nearest corner of a pixel.
float4 UnityPixelSnap(float4 clipPosition) {
    float2 halfScreen = 0.5 * _ScreenParams.xy;
    float2 corner = round(clipPosition.xy / clipPosition.w * halfScreen);
    return float4(corner / halfScreen * clipPosition.w, clipPosition.zw);
}

// How far a height map shifts the uv. The bias of 0.42 tames the shift at grazing angles.
float2 ParallaxOffset(half sampledHeight, half amplitude, half3 tangentViewDirection) {
    float3 toEye = normalize(tangentViewDirection);
    return (sampledHeight - 0.5) * amplitude * toEye.xy / (toEye.z + 0.42);
}
