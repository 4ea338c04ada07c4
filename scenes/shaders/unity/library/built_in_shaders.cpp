// Unity's own shaders, as far as people name them. Their files are in shaders/.
#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "scenes/shaders/unity/library/library.h"

namespace tessera::unity {
namespace {

struct BuiltInShader {
    std::string_view name, file;
};

/// Unity still takes the names that its legacy shaders had before they moved to "Legacy Shaders/".
constexpr BuiltInShader built_in_shaders[] = {{"Standard", "Standard"},
                                              {"Standard (Specular setup)", "StandardSpecular"},
                                              {"Diffuse", "Diffuse"},
                                              {"Diffuse Fast", "Diffuse"},
                                              {"VertexLit", "VertexLit"},
                                              {"Specular", "Specular"},
                                              {"Bumped Diffuse", "BumpedDiffuse"},
                                              {"Bumped Specular", "BumpedSpecular"},
                                              {"Reflective/VertexLit", "Reflective"},
                                              {"Reflective/Diffuse", "Reflective"},
                                              {"Reflective/Bumped Diffuse", "Reflective"},
                                              {"Transparent/VertexLit", "TransparentDiffuse"},
                                              {"Transparent/Diffuse", "TransparentDiffuse"},
                                              {"Transparent/Cutout/VertexLit", "CutoutDiffuse"},
                                              {"Transparent/Cutout/Diffuse", "CutoutDiffuse"},
                                              {"Mobile/Diffuse", "Diffuse"},
                                              {"Mobile/VertexLit", "VertexLit"},
                                              {"Mobile/Bumped Diffuse", "BumpedDiffuse"},
                                              {"Unlit/Color", "UnlitColor"},
                                              {"Unlit/Texture", "UnlitTexture"},
                                              {"Unlit/Transparent", "UnlitTransparent"},
                                              {"Unlit/Transparent Cutout", "UnlitCutout"},
                                              {"Sprites/Default", "Sprite"},
                                              {"Skybox/Cubemap", "SkyboxCubemap"},
                                              {"Skybox/6 Sided", "SkyboxFaces"},
                                              {"Skybox/Panoramic", "SkyboxPanoramic"},
                                              {"Hidden/Internal-DeferredShading", "DeferredShading"},
                                              {"Hidden/InternalErrorShader", "Error"},
                                              {"Hidden/Universal Render Pipeline/FallbackError", "Error"},
                                              {"Hidden/Core/FallbackError", "Error"},
                                              {"Universal Render Pipeline/Lit", "UniversalLit"},
                                              {"Universal Render Pipeline/Unlit", "UniversalUnlit"}};

}  // namespace

std::optional<std::string_view> library_shader(std::string_view name) {
    constexpr std::string_view legacy = "Legacy Shaders/";
    if (name.starts_with(legacy)) name.remove_prefix(legacy.size());
    const auto* found = std::ranges::find(built_in_shaders, name, &BuiltInShader::name);
    if (found == std::end(built_in_shaders)) return std::nullopt;
    return library_file(fmt::format("shaders/{}.shader", found->file));
}

}  // namespace tessera::unity
