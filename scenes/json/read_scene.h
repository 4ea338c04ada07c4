#pragma once

#include <tessera/scenes/scene_file.h>

#include "scenes/json/test_settings.h"

namespace tessera {

/// All that a scene file says.
struct SceneFile {
    Scene scene{};
    TestSettings test{};
};

SceneFile read_scene(const Node& root, const std::filesystem::path& folder, const Registry& registry,
                     const LoadOptions& options);
SceneFile load_scene_file(const std::filesystem::path& path, const Registry& registry, const LoadOptions& options);

}  // namespace tessera
