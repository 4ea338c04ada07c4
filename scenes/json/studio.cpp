#include "scenes/json/studio.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/support/file.h"
#include "scenes/json/json_node.h"

namespace tessera {

std::string studio_around(const std::filesystem::path& model, bool uses_own_camera) {
    // The materials of an OBJ file take no light from the environment.
    return fmt::format(R"({{
        "size": [960, 720],
        "pipeline": {{"samples": 4}},
        "camera": {{{}"background": "#41464f"}},
        "ambient": {},
        "environment": {{"type": "gradient", "exponent": 0.35,
                         "zenith": [0.3, 0.31, 0.34], "horizon": [0.8, 0.8, 0.8], "ground": [0.02, 0.02, 0.02]}},
        "lights": [
            {{"name": "studio", "type": "directional", "direction": [0.45, -0.7, -0.75],
              "color": [1, 0.97, 0.92], "intensity": 0.75}},
            {{"name": "studio", "type": "directional", "direction": [-0.85, -0.15, -0.45],
              "color": [0.9, 0.95, 1], "intensity": 0.25}},
            {{"name": "studio", "type": "directional", "direction": [-0.2, -0.5, 0.85], "intensity": 0.3}}],
        "objects": [{{"model": {}}}]}})",
                       uses_own_camera ? "" : R"("frame_from": [0, 12], "fov": 35, )",
                       extension_of(model) == ".obj" ? "[0.3, 0.3, 0.32]" : "[0, 0, 0]",
                       Node::quoted(model.filename().string()));
}

void yield_to_own_lights(Scene& scene) {
    if (std::ranges::none_of(scene.lights, [](const Light& light) { return light.parent.has_value(); })) return;
    std::erase_if(scene.lights, [](const Light& light) { return !light.parent && light.name == "studio"; });
}

}  // namespace tessera
