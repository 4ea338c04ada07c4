// Part of Common.hlsl: constants and small functions of numbers.

#define PI 3.14159265358979323846
#define TWO_PI 6.28318530717958647693
#define FOUR_PI 12.5663706143591729538
#define HALF_PI 1.57079632679489661923
#define INV_PI 0.31830988618379067154
#define INV_TWO_PI 0.15915494309189533577
#define INV_FOUR_PI 0.07957747154594766788
#define INV_HALF_PI 0.63661977236758134308
#define INV_SQRT2 0.70710678118654752440
#define LOG2_E 1.44269504088896340736

#define FLT_INF asfloat(0x7F800000)
#define FLT_EPS 5.960464478e-8
#define FLT_MIN 1.175494351e-38
#define FLT_MAX 3.402823466e+38
#define HALF_EPS 4.8828125e-4
#define HALF_MIN 6.103515625e-5
#define HALF_MIN_SQRT 0.0078125
#define HALF_MAX 65504.0
#define REAL_EPS FLT_EPS
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#define UINT_MAX 0xFFFFFFFFu
#define INT_MAX 0x7FFFFFFF

#define TESSERA_FOR_ANY_NUMBER(type) \
    type Min3(type a, type b, type c) { return min(a, min(b, c)); } \
    type Max3(type a, type b, type c) { return max(a, max(b, c)); } \
    type Sq(type x) { return x * x; } \
    void Swap(inout type a, inout type b) { type held = a; a = b; b = held; }
#define TESSERA_FOR_FLOATS(type) \
    TESSERA_FOR_ANY_NUMBER(type) \
    type PositivePow(type base, type exponent) { return pow(abs(base), exponent); } \
    type SafePositivePow(type base, type exponent) { return pow(max(abs(base), FLT_EPS), exponent); }
TESSERA_FOR_FLOATS(float)
TESSERA_FOR_FLOATS(float2)
TESSERA_FOR_FLOATS(float3)
TESSERA_FOR_FLOATS(float4)
TESSERA_FOR_ANY_NUMBER(int)

float DegToRad(float angle) { return radians(angle); }
float RadToDeg(float angle) { return degrees(angle); }
float Pow4(float x) { return Sq(Sq(x)); }
float Length2(float3 v) { return dot(v, v); }
float FastSign(float x) { return x < 0.0 ? -1.0 : 1.0; }
float CopySign(float size, float signed_) { return abs(size) * FastSign(signed_); }
float SafeDiv(float above, float below) { return above == below ? 1.0 : above / below; }
float SafeSqrt(float x) { return sqrt(max(x, 0.0)); }
float SinFromCos(float cosine) { return sqrt(saturate(1.0 - cosine * cosine)); }
float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), FLT_MIN)); }
float3 Orthonormalize(float3 tangent, float3 normal) { return normalize(tangent - normal * dot(tangent, normal)); }

// Unity's are approximations of these.
float FastACos(float x) { return acos(x); }
float FastASin(float x) { return asin(x); }
float FastATan(float x) { return atan(x); }
float FastAtan2(float y, float x) { return atan2(y, x); }

bool IsNaN(float x) { return (asuint(x) & 0x7FFFFFFF) > 0x7F800000; }
bool IsInf(float x) { return (asuint(x) & 0x7FFFFFFF) == 0x7F800000; }
bool IsFinite(float x) { return (asuint(x) & 0x7FFFFFFF) < 0x7F800000; }
bool AnyIsNaN(float4 v) { return IsNaN(v.x) || IsNaN(v.y) || IsNaN(v.z) || IsNaN(v.w); }
bool AnyIsNaN(float3 v) { return AnyIsNaN(v.xyzz); }
bool IsPower2(uint x) { return (x & (x - 1)) == 0; }
bool HasFlag(uint bits, uint flag) { return (bits & flag) != 0; }
uint BitFieldExtract(uint bits, uint first, uint count) { return bits >> first & ((1u << count) - 1u); }

float Remap01(float x, float inverseLength, float startOverLength) {
    return saturate(x * inverseLength - startOverLength);
}
float Remap10(float x, float inverseLength, float endOverLength) { return saturate(endOverLength - x * inverseLength); }
float RangeRemap(float low, float high, float x) { return saturate((x - low) / (high - low)); }
float Smoothstep01(float x) { return x * x * (3.0 - 2.0 * x); }
float Smootherstep01(float x) { return x * x * x * (10.0 + x * (6.0 * x - 15.0)); }
float Smootherstep(float low, float high, float x) { return Smootherstep01(RangeRemap(low, high, x)); }
float3 NLerp(float3 a, float3 b, float t) { return normalize(lerp(a, b, t)); }

static const float3x3 k_identity3x3 = {1, 0, 0, 0, 1, 0, 0, 0, 1};
static const float4x4 k_identity4x4 = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
