// The scene around a model that is rendered by itself. It is one like any other, so that overrides work on it too.
#pragma once

#include <filesystem>

#include <tessera/pipeline/scene.h>

namespace tessera {

/// The scene's JSON.
std::string studio_around(const std::filesystem::path& model, bool uses_own_camera);

/// Takes the studio's lights out of a scene whose model has brought its own.
void yield_to_own_lights(Scene& scene);

}  // namespace tessera
