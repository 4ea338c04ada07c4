// Unity's .shader and .compute files, for materials.
#pragma once

#include <filesystem>

#include <tessera/pipeline/feature.h>

namespace tessera {

struct UnityShader {
    /// Is read, unless there is `text`. Errors name it either way, and includes are looked for beside it.
    std::filesystem::path file{};
    std::optional<std::string> text{};
    std::string name{};  ///< By default the one that it gives itself.
    /// As a material enables them. Each counts only in a pass whose `multi_compile` or `shader_feature` lists it.
    std::vector<std::string> keywords{};
    /// Whether `[Toggle]` and `[KeywordEnum]` properties enable theirs, as they do in Unity's inspector.
    bool properties_set_keywords = true;
    std::map<std::string, std::string, std::less<>> defines{};
    std::vector<std::filesystem::path> include_paths{};
    Conventions conventions = Conventions::unity;  ///< Or `unity_opengl`.
    /// For a uniform, the frame's value or global that fills it.
    std::map<std::string, std::string, std::less<>> bind{};
    ColorSpace color_space = ColorSpace::linear;  ///< The pipeline's.
    WarningHandler warn{};
};

/// Compiles each pass for its usual keywords. A frame compiles the other variants that it needs, so it may throw too.
/// A .compute file has a pass for each kernel, whose name is its tag.
TESSERA_API std::shared_ptr<const Shader> compile_unity_shader(const UnityShader& source);

/// Whether the name ends in .shader or .compute.
TESSERA_API bool is_unity_shader_file(const std::filesystem::path& path);

}  // namespace tessera
