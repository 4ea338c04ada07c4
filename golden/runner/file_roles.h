// What a file in a folder of tests is for. Models come with JSON of their own, and shaders with files to include.
#pragma once

#include <filesystem>

namespace tessera {

/// Whether it is a shader or a Unity material that can be drawn by itself.
bool is_lone_shader(const std::filesystem::path& file);

/// `like_a_scene` has keys of a scene, but none that draws something.
enum class JsonRole : uint8_t { scene, like_a_scene, empty, broken, other };

/// A scene with mistakes in it is still a scene.
JsonRole role_of_json(const std::filesystem::path& file);

}  // namespace tessera
