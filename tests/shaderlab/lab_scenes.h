// Small scenes around ShaderLab text.
#pragma once

#include <fmt/core.h>

#include "source_shaders/source_scenes.h"

namespace tessera::test {

/// Each of Unity's platforms, in a frame whose depth runs each way. No picture may depend on either.
struct Platform {
    const char* conventions;
    bool reversed_z;
};
inline constexpr Platform platforms[] = {
    {"unity", false}, {"unity", true}, {"unity_opengl", false}, {"unity_opengl", true}};

/// A pass that places a mesh. `body` is its fragment function's, which sees `at.clip`, `at.uv`, `at.world`, `at.normal`
/// and `at.screen`.
inline std::string pass_with(const std::string& body, const std::string& declarations = "",
                             const std::string& state = "") {
    return "Pass { " + state + R"(
        CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #include "UnityCG.cginc"
        )" +
           declarations + R"(
        struct Placed { float4 clip : SV_POSITION; float2 uv : TEXCOORD0; float3 world : TEXCOORD1;
                        float3 normal : TEXCOORD2; float4 screen : TEXCOORD3; };
        Placed vert(appdata_base v) {
            Placed o;
            o.clip = UnityObjectToClipPos(v.vertex);
            o.uv = v.texcoord.xy;
            o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
            o.normal = UnityObjectToWorldNormal(v.normal);
            o.screen = ComputeScreenPos(o.clip);
            return o;
        }
        float4 frag(Placed at) : SV_Target { )" +
           body + "}\nENDCG }\n";
}

inline std::string shader_with(const std::string& subshader, const std::string& properties = "",
                               const std::string& after = "") {
    return "Shader \"Test\" { Properties { " + properties + " }\nSubShader { " + subshader + " }\n" + after + "}";
}

/// Its material `m` has the shader `lab`, which is the file test.shader.
struct Lab : Project {
    Platform platform = platforms[0];

    void on_each_platform(const std::function<void()>& check) {
        for (const Platform& each : platforms) {
            platform = each;
            INFO(std::string(each.conventions), std::string(each.reversed_z ? ", reversed" : ""));
            check();
        }
        platform = platforms[0];
    }

    bool is_direct3d() const { return platform.conventions == std::string_view("unity"); }

    /// `keys` are the scene's other keys.
    Pixels show(const std::string& keys, const std::vector<std::string>& overrides = {},
                const FrameOptions& options = {}) {
        std::vector<std::string> all{fmt::format("/pipeline/reversed_z={}", platform.reversed_z),
                                     fmt::format("/shaders/lab/conventions={}", platform.conventions)};
        all.insert(all.end(), overrides.begin(), overrides.end());
        return draw(R"({"pipeline": {"shadow_resolution": 64, "shadow_cascades": 1, "shadow_distance": 8},
            "shaders": {"lab": {"file": "test.shader"}}, "materials": {"m": {"shader": "lab", "properties": {}}}, )" +
                        keys + "}",
                    all, options);
    }

    /// What the shader makes of a blit to a float target of 4x2.
    Pixels blit(const std::string& shader, const std::vector<std::string>& overrides = {},
                const FrameOptions& options = {}) {
        write("test.shader", shader);
        return show(R"("size": [4, 2], "targets": {"out": {"format": "rgba32f"}}, "output": "out",
            "commands": [{"op": "blit", "dest": "out", "material": "m"}])",
                    overrides, options);
    }

    /// The camera's HDR colour, of a quad that fills it from 2 units away.
    Pixels on_quad(const std::string& shader, std::vector<std::string> overrides = {}, FrameOptions options = {}) {
        write("test.shader", shader);
        overrides.insert(overrides.begin(), "/pipeline/hdr=true");
        if (options.target.empty()) options.target = "camera_target";
        return show(R"("size": [8, 8], "camera": {"position": [0, 0, 2], "fov": 90, "near": 0.5, "far": 10},
            "objects": [{"name": "quad", "mesh": "quad", "scale": 4, "material": "m"}])",
                    overrides, options);
    }
};

/// How many pixels differ by more than so many steps of 255.
inline int steps_apart(const Pixels& a, const Pixels& b, double steps) {
    return a.count([&](int x, int y) { return !(distance(a(x, y), b(x, y)) * 255 <= steps + 0.01); });
}

}  // namespace tessera::test
