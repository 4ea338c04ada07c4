// The top level of a scene file.
#include <fmt/core.h>

#include <tessera/scenes/scene_file.h>

#include "core/file.h"
#include "core/float_environment.h"
#include "scenes/read_commands.h"
#include "scenes/read_values.h"
#include "scenes/read_world.h"

namespace tessera {
namespace {

void check_version(const Node& root) {
    const std::optional<Node> version = root.find("version");
    if (!version || version->integer(1) <= scene_format_version) return;
    version->fail(fmt::format("this scene is of version {}, but this Tessera reads only up to version {}",
                              version->integer(), scene_format_version));
}

void read_pipeline(const Node& node, PipelineSettings& settings) {
    node.read({choice_field("path", settings.path, {"forward", "deferred"}), boolean_field("hdr", settings.hdr),
               parsed_field("samples", settings.samples, read_samples),
               choice_field("color_space", settings.color_space, {"linear", "gamma"}),
               choice_field("depth_texture", settings.depth_texture, {"none", "drawn", "copied"}),
               boolean_field("depth_normals_texture", settings.depth_normals_texture),
               real_field("shadow_distance", settings.shadow_distance),
               integer_field("shadow_cascades", settings.shadow_cascades, 1, 4),
               integer_field("shadow_resolution", settings.shadow_resolution, 1),
               boolean_field("light_volumes", settings.light_volumes), known_key("light_shader")});
    at_place(node.place(), [&] { settings.validate(); });
}

Fog read_fog(const Node& node, ColorSpace space) {
    Fog fog{.mode = FogMode::linear};
    node.read({choice_field("mode", fog.mode, {"none", "linear", "exponential", "exponential_squared"}),
               {"color", [&](const Node& value) { fog.color = read_color(value, space).rgb(); }},
               real_field("start", fog.start),
               real_field("end", fog.end),
               real_field("density", fog.density)});
    if (fog.mode == FogMode::linear && !(fog.start < fog.end)) node.fail("linear fog must start before it ends");
    if (fog.density < 0) node.at("density").fail("the density must not be negative");
    return fog;
}

void read_targets(const Node& table, Scene& scene) {
    table.for_each_member([&](const std::string& name, const Node& entry) {
        TargetDesc& desc = scene.targets[name];
        entry.read(target_fields(desc));
        at_place(entry.place(), [&] { desc.image_desc(scene.size, Format::rgba8); });
    });
}

Scene read_scene(const Node& root, const std::filesystem::path& folder, const Registry& registry,
                 const LoadOptions& options) {
    check_version(root);
    Scene scene;
    // These two come first, since how everything else is read depends on them.
    if (const std::optional<Node> size = root.find("size")) scene.size = read_size(*size);
    if (const std::optional<Node> pipeline = root.find("pipeline")) read_pipeline(*pipeline, scene.pipeline);
    scene.size = options.size.value_or(scene.size);

    const ColorSpace space = scene.pipeline.color_space;
    Assets assets(root, folder, registry, {space, options.warn});
    WorldReader world(scene, assets);
    const auto read_globals = [&](const Node& table) {
        table.for_each_member(
            [&](const std::string& name, const Node& value) { scene.globals[name] = assets.untyped_value(value); });
    };
    const auto read_output = [&](const Node& name) {
        scene.output = name.text();
        if (scene.cameras.empty()) assets.require_name(name);
    };
    const auto read_light_shader = [&](const Node& pipeline) {
        if (const std::optional<Node> name = pipeline.find("light_shader"))
            scene.pipeline.light_shader = assets.light_shader(*name);
    };
    root.allow_one_of({"camera", "cameras"});
    root.read(
        {known_key("version"),
         known_key("$schema"),
         known_key("name"),
         known_key("size"),
         {"pipeline", read_light_shader},
         known_key("textures"),
         known_key("meshes"),
         known_key("materials"),
         known_key("buffers"),
         known_key("features"),
         known_key("command_buffers"),
         {"targets", [&](const Node& table) { read_targets(table, scene); }},
         {"globals", read_globals},
         {"ambient", [&](const Node& value) { scene.ambient = read_color(value, space).rgb(); }},
         {"fog", [&](const Node& value) { scene.fog = read_fog(value, space); }},
         {"sky", [&](const Node& value) { scene.sky = assets.sky(value); }},
         {"objects", [&](const Node& list) { world.read_objects(list); }},
         {"lights", [&](const Node& list) { list.for_each([&](const Node& light) { world.read_light(light); }); }},
         {"camera", [&](const Node& camera) { world.read_camera(camera); }},
         {"cameras", [&](const Node& list) { list.for_each([&](const Node& camera) { world.read_camera(camera); }); }},
         {"commands", [&](const Node& list) { read_commands(list, assets, scene.commands); }},
         {"output", read_output}});
    for (const Field& field : world.extension_fields(scene.cameras)) {
        if (const std::optional<Node> list = root.find(field.key)) field.read(*list);
    }
    if (scene.cameras.empty() && scene.output.empty())
        root.fail(R"(a scene needs a "camera", or "commands" and an "output")");
    assets.finish(scene);
    return scene;
}

/// A model by itself is a scene like any other, so that overrides work on it too.
std::string scene_around_model(const std::filesystem::path& path, bool uses_own_camera) {
    return fmt::format(R"({{
        "size": [960, 720],
        "pipeline": {{"samples": 4}},
        "camera": {{{}"background": "#41464f"}},
        "ambient": [0.3, 0.3, 0.32],
        "lights": [
            {{"type": "directional", "direction": [0.45, -0.7, -0.75], "color": [1, 0.97, 0.92], "intensity": 0.75}},
            {{"type": "directional", "direction": [-0.85, -0.15, -0.45], "color": [0.9, 0.95, 1], "intensity": 0.25}},
            {{"type": "directional", "direction": [-0.2, -0.5, 0.85], "intensity": 0.3}}],
        "objects": [{{"model": {}}}]}})",
                       uses_own_camera ? "" : R"("frame_from": [0, 12], "fov": 35, )",
                       Node::quoted(path.filename().string()));
}

}  // namespace

Scene parse_scene(std::string_view json, const std::filesystem::path& path, const Registry& registry,
                  const LoadOptions& options) {
    const DefaultFloatEnvironment environment;
    std::vector<std::string> overrides = options.overrides;
    if (!options.model_camera.empty()) overrides.push_back("/camera/from_model=" + options.model_camera);
    return at_place({path.string()}, [&] {
        return read_scene(Node::parse(json, path.string(), overrides), path.parent_path(), registry, options);
    });
}

Scene load_scene(const std::filesystem::path& path, const Registry& registry, const LoadOptions& options) {
    if (!is_model_file(path)) {
        if (extension_of(path) != ".json")
            throw Error({path.string()}, "the input's name must end in .json, .gltf, .glb or .obj");
        return parse_scene(read_file(path), path, registry, options);
    }
    std::error_code error;
    if (!std::filesystem::exists(path, error)) read_file(path);  // Words the error.
    return parse_scene(scene_around_model(path, !options.model_camera.empty()), path, registry, options);
}

}  // namespace tessera
