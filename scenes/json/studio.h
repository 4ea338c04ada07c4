// The scene around a model that is rendered by itself. It is one like any other, so that overrides work on it too.
#pragma once

#include "scenes/json/read_scene.h"

namespace tessera {

/// The scene's JSON.
std::string studio_around(const std::filesystem::path& model, const LoadOptions& options);

/// Suits the studio's light to the model, now that it is known what that brings and needs.
void light_studio(SceneFile& studio, const std::filesystem::path& model, const LoadOptions& options);

/// A sky of a panorama's file, as JSON.
std::string panorama_of(const std::filesystem::path& file);

}  // namespace tessera
