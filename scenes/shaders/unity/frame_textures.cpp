#include "scenes/shaders/unity/frame_textures.h"

#include <tessera/scenes/unity_shader.h>

#include "pipeline/frame/frame_context.h"
#include "pipeline/lowering/frame_values.h"

namespace tessera::unity {
namespace {

constexpr std::string_view object_passes = R"(Shader "Hidden/Tessera/Objects" {
    HLSLINCLUDE
    #pragma vertex place
    float4x4 unity_ObjectToWorld, unity_WorldToObject, unity_MatrixV, unity_MatrixVP;
    float4x4 _PreviousM, _PreviousVP, _NonJitteredVP;
    float4 _ProjectionParams, _MainTex_ST, _Color;
    sampler2D _MainTex;
    float _Cutoff;

    struct Placed {
        float4 clip : SV_Position;
        float4 normal_and_depth : TEXCOORD0;
        float2 uv : TEXCOORD1;
        float4 now : TEXCOORD2;
        float4 before : TEXCOORD3;
    };

    Placed place(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
        float4 world = mul(unity_ObjectToWorld, float4(position, 1));
        Placed placed;
        placed.clip = mul(unity_MatrixVP, world);
        placed.normal_and_depth.xyz = mul((float3x3)unity_MatrixV, mul(normal, (float3x3)unity_WorldToObject));
        placed.normal_and_depth.w = -mul(unity_MatrixV, world).z * _ProjectionParams.w;
        placed.uv = uv * _MainTex_ST.xy + _MainTex_ST.zw;
        placed.now = mul(_NonJitteredVP, world);
        placed.before = mul(_PreviousVP, mul(_PreviousM, float4(position, 1)));
        return placed;
    }

    float4 opaque(Placed at) : SV_Target {
        float3 normal = at.normal_and_depth.xyz;
        return float4(normal * rsqrt(max(dot(normal, normal), 1e-36)), at.normal_and_depth.w);
    }

    float4 cutout(Placed at) : SV_Target {
        clip(tex2D(_MainTex, at.uv).a * _Color.a - _Cutoff);
        return opaque(at);
    }

    float4 motion(Placed at) : SV_Target {
        float2 moved = at.now.xy / at.now.w - at.before.xy / max(at.before.w, at.now.w * 1e-3);
        return float4(moved * 0.5 * float2(1, _ProjectionParams.x), 0, 1);
    }
    ENDHLSL
    SubShader {
        Pass { Name "Opaque" Tags { "LightMode" = "depth_normals" } HLSLPROGRAM
            #pragma fragment opaque
        ENDHLSL }
        Pass { Name "TransparentCutout" Tags { "LightMode" = "depth_normals" } HLSLPROGRAM
            #pragma fragment cutout
        ENDHLSL }
        Pass { Name "Motion" Tags { "LightMode" = "MotionVectors" } ZWrite Off HLSLPROGRAM
            #pragma fragment motion
        ENDHLSL }
    }
})";

constexpr std::string_view conversions = R"(Shader "Hidden/Tessera/Textures" {
    HLSLINCLUDE
    #pragma vertex cover
    float4x4 unity_MatrixVP, unity_WorldToCamera, unity_CameraToWorld;
    float4 _ZBufferParams, _ProjectionParams, unity_OrthoParams;
    sampler2D _MainTex, _CameraDepthTexture;

    float4 cover(float4 position : POSITION, inout float2 uv : TEXCOORD0) : SV_Position {
        return mul(unity_MatrixVP, position);
    }

    // The normal in view space, projected stereographically, and the depth over the far distance in two bytes.
    float4 encoded(float3 normal, float depth) {
        if (depth >= 1) return float4(0.5, 0.5, 1, 1);
        float steps = depth * 255;
        return float4(normal.xy / (normal.z + 1) / 1.7777 * 0.5 + 0.5, floor(steps) / 255, frac(steps));
    }

    float4 forward_depth_normals(float2 uv : TEXCOORD0) : SV_Target {
        float4 stored = tex2D(_MainTex, uv);
        return encoded(stored.xyz, stored.w);
    }

    float4 forward_normals(float2 uv : TEXCOORD0) : SV_Target {
        float4 stored = tex2D(_MainTex, uv);
        return stored.w >= 1 ? 0 : float4(mul((float3x3)unity_CameraToWorld, stored.xyz * float3(1, 1, -1)), 0);
    }

    float4 deferred_normals(float2 uv : TEXCOORD0) : SV_Target {
        return tex2D(_CameraDepthTexture, uv).x == 0 ? 0 : float4(normalize(tex2D(_MainTex, uv).xyz * 2 - 1), 0);
    }

    float4 deferred_depth_normals(float2 uv : TEXCOORD0) : SV_Target {
        float stored = tex2D(_CameraDepthTexture, uv).x;
        float depth = unity_OrthoParams.w == 0 ? 1 / (_ZBufferParams.x * stored + _ZBufferParams.y)
                                               : lerp(1, _ProjectionParams.y * _ProjectionParams.w, stored);
        return encoded(mul((float3x3)unity_WorldToCamera, deferred_normals(uv).xyz) * float3(1, 1, -1), depth);
    }

    float4 motion(float2 uv : TEXCOORD0) : SV_Target { return tex2D(_MainTex, uv) * float4(1, -1, 1, 1); }
    ENDHLSL
    SubShader {
        Pass { HLSLPROGRAM
            #pragma fragment CONVERSION
        ENDHLSL }
    }
})";

constexpr const char *opaque_name = "_CameraOpaqueTexture", *depth_normals_name = "_CameraDepthNormalsTexture",
                     *normals_name = "_CameraNormalsTexture", *motion_name = "_CameraMotionVectorsTexture";

/// A material that runs one of the functions above. It is compiled once.
std::shared_ptr<const Material> conversion(const std::string& function) {
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const Material>> materials;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const Material>& material = materials[function];
    if (material) return material;
    std::string text(conversions);
    constexpr std::string_view blank = "CONVERSION";
    text.replace(text.find(blank), blank.size(), function);
    return material = make_material(compile_unity_shader({"Hidden/Tessera/Textures", text}));
}

class FrameTexture final : public Feature {
public:
    explicit FrameTexture(std::string name) : name_(std::move(name)) {}

    void add_passes(FeatureContext& frame) const override {
        const auto add = [&](Event event, const TargetDesc& desc, const char* source,
                             std::shared_ptr<const Material> material) {
            CommandBuffer& commands = frame.add_commands(event, name_);
            commands.add(op::GetTemporary{name_, desc});
            commands.add(op::Blit{source, name_, std::move(material)});
        };
        if (name_ == opaque_name) return add(Event::after_skybox, {}, target::camera, nullptr);
        if (name_ == motion_name) {
            frame.require_motion_vectors();
            return add(Event::after_motion_vectors, data_target(Format::rg16f), motion_vectors_texture,
                       conversion("motion"));
        }
        const std::string contents = name_ == normals_name ? "normals" : "depth_normals";
        const TargetDesc desc = data_target(name_ == normals_name ? Format::rgba16f : Format::rgba8);
        if (frame.settings().path == RenderPath::deferred)
            return add(Event::after_gbuffer, desc, "gbuffer2", conversion("deferred_" + contents));
        frame.require_depth_normals_texture();
        add(Event::after_depth_normals_texture, desc, depth_normals_texture, conversion("forward_" + contents));
    }

private:
    std::string name_;
};

constexpr const char* provided_names[] = {opaque_name, depth_normals_name, normals_name, motion_name};

}  // namespace

std::vector<Shader::Provider> frame_texture_providers() {
    std::vector<Shader::Provider> providers;
    for (const char* name : provided_names) providers.push_back({name, std::make_shared<const FrameTexture>(name)});
    return providers;
}

bool is_provided_texture(std::string_view name) { return std::ranges::count(provided_names, name) > 0; }

std::string_view hidden_object_passes() { return object_passes; }

}  // namespace tessera::unity
