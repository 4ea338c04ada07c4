// Shaders from GLSL, HLSL and SPIR-V files, for materials.
#pragma once

#include <tessera/pipeline/material.h>
#include <tessera/scenes/glsl.h>

namespace tessera {

enum class ShaderLanguage : uint8_t { glsl, spirv, hlsl };

struct StageSource {
    /// Is read, unless there is `text`. Errors name it either way, and includes are looked for beside it.
    std::filesystem::path file{};
    std::optional<std::string> text{};
    std::string entry{};                       ///< By default `main`, or a SPIR-V module's only one for the stage.
    std::optional<ShaderLanguage> language{};  ///< By default `.spv` is SPIR-V, `.hlsl` is HLSL, and all else GLSL.
};

/// A compute stage, a vertex stage with any of those after it, or a fragment stage that covers its target.
struct SourceShader {
    std::string name{};  ///< By default that of its last stage's file.
    std::optional<StageSource> vertex{}, tess_control{}, tess_evaluation{}, geometry{}, fragment{}, compute{};
    std::map<std::string, std::string, std::less<>> defines{};
    std::vector<std::filesystem::path> include_paths{};
    /// By default OpenGL's if its first stage is GLSL, Direct3D's if that is HLSL, and Vulkan's if it is SPIR-V.
    std::optional<Conventions> conventions{};
    /// These three are as in SpirvSource.
    std::map<std::string, std::string, std::less<>> inputs{}, bind{};
    std::map<std::string, double, std::less<>> specialization{};
    ChannelKinds channels{};  ///< For a Shadertoy shader.
    /// Gives zeros to a lone fragment stage's inputs that no screen provides, so that its uniforms can be listed.
    bool zeroes_other_inputs = false;
    bool reversed_z = false;  ///< The pipeline's. Under Unity's conventions a shader's depth does not follow it.
};

/// Compiles it. Throws an Error with the file and line of the first mistake.
/// If the frame's matrices place its vertices, it also casts shadows and is drawn into the depth texture.
TESSERA_API std::shared_ptr<const Shader> compile_shader(const SourceShader& source);

/// Whether the name ends as a shader's does, in any language.
TESSERA_API bool is_shader_file(const std::filesystem::path& path);

/// The shader of one file: a vertex stage for `.vert` and `.vs`, a compute stage for `.comp`, and else a fragment
/// stage.
TESSERA_API SourceShader shader_in_file(const std::filesystem::path& path);

}  // namespace tessera
