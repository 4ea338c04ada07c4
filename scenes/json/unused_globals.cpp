#include "scenes/json/unused_globals.h"

#include <fmt/core.h>

#include "core/support/spelling.h"
#include "pipeline/frame/scene_globals.h"
#include "scenes/json/scene_use.h"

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
    read.merge(use_by_features(scene).read);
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
