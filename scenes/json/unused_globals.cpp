#include "scenes/json/unused_globals.h"

#include <fmt/core.h>

#include "core/support/spelling.h"
#include "pipeline/frame/camera_extensions.h"
#include "pipeline/frame/camera_view.h"
#include "pipeline/frame/scene_globals.h"

namespace tessera {
namespace {

struct GivenGlobal {
    std::string name;
    Place place;
    /// A second name for a target or a buffer may be meant for a test, or for whoever renders the scene.
    bool may_be_a_result;
};

GivenGlobal given_global(const std::string& name, const Value& value, const Place& place) {
    return {name, place,
            std::holds_alternative<std::string>(value) || std::holds_alternative<std::shared_ptr<Buffer>>(value)};
}

/// The scene's own commands, and each buffer that a camera has, once.
std::vector<const CommandBuffer*> command_buffers_of(const Scene& scene) {
    std::vector<const CommandBuffer*> buffers{&scene.commands};
    std::set<const CommandBuffer*> seen{nullptr};
    for (const Camera& camera : scene.cameras) {
        for (const Camera::Extension& extension : camera.extensions) {
            if (seen.insert(extension.commands.get()).second) buffers.push_back(extension.commands.get());
        }
    }
    return buffers;
}

NameUse use_in_file(const Scene& scene) {
    NameUse use;
    for (const auto& material : {scene.sky, scene.environment, scene.pipeline.light_shader}) use.add(material.get());
    for (const Object& object : scene.objects) {
        use.add(object.material.get());
        use.add(object.properties);
    }
    for (const CommandBuffer* buffer : command_buffers_of(scene)) use.add(buffer);
    use.add(scene.globals);
    use.read.insert(scene.output);
    return use;
}

/// A feature's materials are its own, and show only when it is asked for its passes.
NameUse::Names read_by_features(const Scene& scene) {
    NameUse::Names read;
    const std::vector<Mat4f> world = world_matrices(scene.objects, 0);
    for (const Camera& camera : scene.cameras) {
        const CameraView view = at_place(camera.place, [&] { return view_of(camera, world, scene.size, 0, 60); });
        const CameraExtensions extensions(camera, view, scene.pipeline, 1);
        NameUse use;
        extensions.add_use_to(use);
        for (const Object& object : extensions.objects()) use.add(object.material.get());
        read.merge(use.read);
    }
    return read;
}

}  // namespace

void warn_of_unused_globals(const Node& root, const Scene& scene, const Assets& assets) {
    std::vector<GivenGlobal> globals;
    const PropertyValues replaced = scene_globals(scene, 0);
    for (const auto& [name, value] : scene.globals) {
        const Place place = root.at("globals").at(name).place();
        if (replaced.contains(name)) {
            assets.warn(place, fmt::format(R"(this is not used, since every frame sets "{}" itself)", name));
        } else {
            globals.push_back(given_global(name, value, place));
        }
    }
    for (const CommandBuffer* buffer : command_buffers_of(scene)) {
        for (const CommandBuffer::Entry& entry : buffer->entries) {
            if (const auto* set = std::get_if<op::SetGlobal>(&entry.operation))
                globals.push_back(given_global(set->name, set->value, entry.place));
        }
    }
    if (globals.empty()) return;

    NameUse::Names read = use_in_file(scene).read;
    const auto is_read = [&](const GivenGlobal& global) { return read.contains(global.name); };
    if (std::ranges::all_of(globals, is_read)) return;
    read.merge(read_by_features(scene));
    std::erase_if(globals, is_read);

    read.erase("");
    const std::vector<std::string> known(read.begin(), read.end());
    for (const GivenGlobal& global : globals) {
        const std::string nearest = nearest_name(global.name, known);
        if (nearest.empty() && global.may_be_a_result) continue;
        assets.warn(global.place,
                    fmt::format(R"(no shader or command in this scene reads the global "{}"{})", global.name,
                                nearest.empty() ? "" : fmt::format(R"(; did you mean "{}"?)", nearest)));
    }
}

}  // namespace tessera
