// The scene around a fragment shader that is rendered by itself. Overrides work on it as on any other.
#pragma once

#include <tessera/scenes/scene_file.h>

namespace tessera {

/// The scene's JSON. Throws if the file holds another stage.
std::string scene_around_shader(const std::filesystem::path& shader, const LoadOptions& options);

/// An override that is no JSON pointer, such as "speed=2", is meant for the shader's properties.
std::string override_for_shader(const std::string& assignment);

/// Shows a Unity sky or image effect as one, and takes the deferred path for a shader that needs it.
void suit_scene_to_shader(Scene& scene);

}  // namespace tessera
