#include <algorithm>

#include <fmt/core.h>

#include <tessera/pipeline/image_effects.h>
#include <tessera/pipeline/registry.h>

#include "core/support/spelling.h"
#include "pipeline/generators/built_in.h"
#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

template <class T>
void insert(Registry::ByName<T>& table, const char* kind, std::string name, T&& entry) {
    if (table.contains(name)) throw Error(fmt::format(R"(there is already a {} "{}")", kind, name));
    table.emplace(std::move(name), std::forward<T>(entry));
}

template <class T>
const T& find(const Registry::ByName<T>& table, const char* kind, std::string_view name) {
    const auto found = table.find(name);
    if (found != table.end()) return found->second;
    throw Error({}, unknown_name(kind, name, keys_of(table)), Remedy::load_shaders);
}

}  // namespace

Registry::Registry() {
    for (const auto make :
         {unlit_shader, blinn_phong_shader, mtl_shader, pbr_shader, pbr_layered_shader, pbr_glass_shader,
          deferred_light_shader, toon_light_shader, passthrough_shader, passthrough_cube_shader, copy_shader,
          separable_blur_shader, straight_alpha_shader, show_depth_shader, show_normals_shader, gradient_sky_shader,
          cube_sky_shader, panorama_sky_shader, procedural_sky_shader}) {
        add(make());
    }
    add_feature<ToneMapping>("tone_mapping", "Scales the camera's colour, and squeezes it into 0..1");
    add_feature<MotionVectors>("motion_vectors", "Fills the global motion_vectors_texture");
    add_feature<MotionBlur>("motion_blur", "Smears what moves, along its motion vectors");
    add_feature<Fxaa>("fxaa", "Anti-aliasing that smooths the steps in the finished image");
    add_feature<Taa>("taa", "Anti-aliasing that averages the last frames, each drawn with another jitter");
    add_built_in_meshes(*this);
    add_built_in_textures(*this);
}

void Registry::add(std::shared_ptr<const Shader> shader) {
    const auto lacks_program = [](const ShaderPass& pass) { return !pass.program; };
    if (!shader || shader->passes.empty() || std::ranges::any_of(shader->passes, lacks_program)) {
        throw Error("a shader needs at least one pass, and each pass a program");
    }
    insert(shaders_, "shader", shader->name, std::move(shader));
}
void Registry::add(FeatureFactory feature) { insert(features_, "feature", feature.name, std::move(feature)); }
void Registry::add(MeshFactory mesh) { insert(meshes_, "mesh generator", mesh.name, std::move(mesh)); }
void Registry::add(TextureFactory texture) { insert(textures_, "texture generator", texture.name, std::move(texture)); }

const std::shared_ptr<const Shader>& Registry::shader(std::string_view name) const {
    return find(shaders_, "shader", name);
}
const FeatureFactory& Registry::feature(std::string_view name) const { return find(features_, "feature", name); }
const MeshFactory& Registry::mesh(std::string_view name) const { return find(meshes_, "mesh generator", name); }
const TextureFactory& Registry::texture(std::string_view name) const {
    return find(textures_, "texture generator", name);
}

}  // namespace tessera
