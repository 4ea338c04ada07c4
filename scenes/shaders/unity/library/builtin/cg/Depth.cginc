// Part of UnityCG.cginc: from a value of the depth buffer to a distance. Both hold for a perspective camera alone.

// 0 at the eye, and 1 at the far plane.
float Linear01Depth(float depth) { return 1.0 / (depth * _ZBufferParams.x + _ZBufferParams.y); }
float LinearEyeDepth(float depth) { return 1.0 / (depth * _ZBufferParams.z + _ZBufferParams.w); }

// The same distances of a vertex that is called v.
#define COMPUTE_EYEDEPTH(result) result = -UnityObjectToViewPos(v.vertex).z
#define COMPUTE_DEPTH_01 (-UnityObjectToViewPos(v.vertex).z * _ProjectionParams.w)
#define DECODE_EYEDEPTH(depth) LinearEyeDepth(depth)

// The depth buffer itself is the depth texture, so these have nothing to do.
#define UNITY_TRANSFER_DEPTH(result)
#define UNITY_OUTPUT_DEPTH(depth) return 0
