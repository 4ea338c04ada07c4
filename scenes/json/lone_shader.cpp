#include "scenes/json/lone_shader.h"

#include <nlohmann/json.hpp>

#include <tessera/scenes/source_shader.h>

#include "core/support/file.h"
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

void choose_path_for_shader(Scene& scene) {
    if (scene.objects.empty() || !scene.objects.front().material) return;
    const Shader& shader = *scene.objects.front().material->shader;
    if (shader.has_pass(tag::forward) || !shader.has_pass(tag::gbuffer)) return;
    scene.pipeline.path = RenderPath::deferred;
    scene.pipeline.samples = 1;
    scene.pipeline.hdr = true;
}

std::string override_for_shader(const std::string& assignment) {
    return assignment.starts_with('/') ? assignment : "/materials/main/properties/" + assignment;
}

}  // namespace tessera
