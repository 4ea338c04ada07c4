#include "scenes/json/lone_shader.h"

#include <nlohmann/json.hpp>

#include <tessera/pipeline/standard_shaders.h>
#include <tessera/scenes/source_shader.h>

#include "core/support/file.h"
#include "pipeline/unity/unity_pass.h"
#include "pipeline/unity/variables.h"
#include "scenes/json/assets.h"

namespace tessera {
namespace {

using Json = nlohmann::json;

/// The files of each channel, by its number or its sampler's name. They are found from the working folder.
std::map<std::string, std::vector<std::string>> files_by_channel(const std::vector<std::string>& assignments) {
    std::map<std::string, std::vector<std::string>> files;
    for (const std::string& assignment : assignments) {
        const size_t equals = assignment.find('=');
        if (equals == 0 || equals == std::string::npos || equals + 1 == assignment.size())
            throw Error({{}, "--channel " + assignment}, "it must have the form 0=FILE, or SAMPLER=FILE");
        files[assignment.substr(0, equals)].push_back(std::filesystem::absolute(assignment.substr(equals + 1)));
    }
    return files;
}

/// A channel's number means glslViewer's sampler if the shader mentions that, and otherwise Shadertoy's.
std::string sampler_of(const std::string& channel, const std::string& text) {
    if (channel.find_first_not_of("0123456789") != std::string::npos) return channel;
    const bool is_for_viewer = text.find("u_tex" + channel) != std::string::npos;
    return (is_for_viewer && text.find("iChannel" + channel) == std::string::npos ? "u_tex" : "iChannel") + channel;
}

std::string scene_around_unity_file(const std::filesystem::path& file, const LoadOptions& options) {
    if (!options.channels.empty())
        throw Error({file.string()}, R"(channels are for GLSL; set a texture with --set 'NAME={"file": "PATH"}')");
    Json scene = Json::parse(R"({
        "size": [960, 540], "conventions": "unity",
        "pipeline": {"samples": 4, "shadow_distance": 12, "shadow_cascades": 1},
        "camera": {"position": [0, 1.9, -3.8], "look_at": [0, 0.35, 0], "fov": 35, "far": 100, "background": "#41464f"},
        "ambient": [0.12, 0.13, 0.16],
        "lights": [{"type": "directional", "rotation": [50, -30, 0], "color": "#fff4d6", "shadows": "soft"}],
        "materials": {"main": {"properties": {}}},
        "objects": [{"name": "sphere", "mesh": "sphere", "material": "main", "position": [-0.8, 0.5, 0]},
                    {"name": "cube", "mesh": "cube", "material": "main", "position": [0.8, 0.45, 0], "rotation": [0, 35, 0], "scale": 0.9},
                    {"name": "floor", "mesh": "plane", "material": "main", "scale": 0.4}]})");
    Json& material = scene["materials"]["main"];
    (is_material_file(file) ? material : material["shader"])["file"] = file.filename().string();
    return scene.dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool reads_source_like(const ShaderPass& pass, std::string_view start) {
    return std::ranges::any_of(pass.program->properties,
                               [&](const PropertyInfo& it) { return it.source.starts_with(start); });
}

enum class LoneUse : uint8_t { surface, sky, image_effect };

/// ShaderLab does not say what a shader is for, but skies and image effects have a state of their own by custom.
LoneUse lone_use_of(const Material& material) {
    const ShaderPass& first = material.shader->passes.front();
    std::vector<unity::StateSetting> fixed;
    std::ranges::copy_if(first.unity->state, std::back_inserter(fixed),
                         [](const auto& it) { return it.property.empty(); });
    const RenderState state = unity::resolve(fixed, {});
    if (state.depth_write || state.cull != Cull::none) return LoneUse::surface;
    if (material.effective_queue() == queue::background) return LoneUse::sky;
    const bool filters = material.effective_queue() == queue::geometry && state.depth_test == Compare::always &&
                         std::ranges::any_of(first.program->properties, unity::takes_blit_source, &PropertyInfo::name);
    return filters ? LoneUse::image_effect : LoneUse::surface;
}

}  // namespace

std::string scene_around_shader(const std::filesystem::path& shader, const LoadOptions& options) {
    const std::string text = read_file(shader);
    if (extension_of(shader) == ".shader" || is_material_file(shader)) return scene_around_unity_file(shader, options);
    if (is_unity_shader_file(shader) || !shader_in_file(shader).fragment)
        throw Error({shader.string()}, "only a fragment shader can be rendered by itself; this one needs a scene");
    Json scene = Json::parse(R"({
        "size": [960, 540],
        "pipeline": {"color_space": "gamma"},
        "targets": {"image": {"format": "rgba8"}},
        "materials": {"main": {"properties": {}, "state": {"alpha_to_one": true}}},
        "commands": [{"op": "set_render_target", "colors": ["image"]}, {"op": "clear", "color": [0, 0, 0, 1]},
                     {"op": "blit", "dest": "image", "material": "main"}],
        "output": "image"})");
    Json& material = scene["materials"]["main"];
    material["shader"]["fragment"] = shader.filename().string();

    const auto channels = files_by_channel(options.channels);
    const auto is_cube = [&](const std::string& key) { return channels.contains(key) && channels.at(key).size() > 1; };
    for (const std::string number : {"0", "1", "2", "3"})
        material["shader"]["channels"].push_back(is_cube(number) || is_cube("iChannel" + number) ? "cube" : "flat");
    for (const auto& [channel, files] : channels) {
        if (files.size() != 1 && files.size() != 6)
            throw Error({{}, "--channel " + channel}, "a channel takes one file, or six for the faces of a cube");
        material["properties"][sampler_of(channel, text)] = files.size() == 6          ? Json{{"faces", files}}
                                                            : is_shader_file(files[0]) ? Json("buffer_" + channel)
                                                                                       : Json{{"file", files[0]}};
    }
    // A channel that is given a shader is one of Shadertoy's buffers. They are drawn in order, with the same channels.
    for (auto channel = channels.rbegin(); channel != channels.rend(); ++channel) {
        if (channel->second.size() != 1 || !is_shader_file(channel->second[0])) continue;
        const std::string name = "buffer_" + channel->first;
        Json own{{"shader", material["shader"]}, {"properties", material["properties"]}};
        own["shader"]["fragment"] = channel->second[0];
        scene["materials"][name] = own;
        scene["targets"][name] = {{"format", "rgba32f"}, {"persistent", true}};
        scene["commands"].insert(scene["commands"].begin(), Json{{"op", "blit"}, {"dest", name}, {"material", name}});
    }
    return scene.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void suit_scene_to_shader(Scene& scene) {
    if (scene.objects.empty() || !scene.objects.front().material) return;
    const std::shared_ptr<const Material> material = scene.objects.front().material;
    const Shader& shader = *material->shader;
    if (!shader.passes.front().unity) return;

    const LoneUse use = lone_use_of(*material);
    const std::span drawn = std::span(shader.passes).first(use == LoneUse::image_effect ? 1 : shader.passes.size());
    const auto reads_gbuffer = [](const ShaderPass& pass) { return reads_source_like(pass, "gbuffer"); };
    if ((shader.has_pass(tag::gbuffer) && !shader.has_pass(tag::forward)) ||
        std::ranges::any_of(drawn, reads_gbuffer)) {
        scene.pipeline.path = RenderPath::deferred;
        scene.pipeline.samples = 1;
        scene.pipeline.hdr = true;
    }
    if (use == LoneUse::surface) return;

    constexpr Vec4f paints[] = {{0.7f, 0.1f, 0.05f, 1}, {0.05f, 0.2f, 0.7f, 1}, {0.5f, 0.5f, 0.5f, 1}};
    for (size_t index = 0; index < scene.objects.size(); ++index) {
        scene.objects[index].material =
            make_material(blinn_phong_shader(), {{"diffuse", paints[index % std::size(paints)]}});
    }
    if (use == LoneUse::sky) {
        scene.sky = material;
        return;
    }
    const auto commands = std::make_shared<CommandBuffer>();
    commands->add(op::GetTemporary{"source"});
    commands->add(op::Blit{target::camera, "source"});
    commands->add(op::Blit{"source", target::camera, material, 0});
    for (Camera& camera : scene.cameras) camera.add_command_buffer(Event::before_image_effects, commands);
}

std::string override_for_shader(const std::string& assignment) {
    return assignment.starts_with('/') ? assignment : "/materials/main/properties/" + assignment;
}

}  // namespace tessera
