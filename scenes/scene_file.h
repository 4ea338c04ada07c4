#pragma once

#include <filesystem>

#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/scene.h>

namespace tessera {

/// The newest version of the scene format that can be read.
inline constexpr int scene_format_version = 1;

/// How to show an input. The first two are for any, and the rest only for a model by itself.
struct Presentation {
    /// A panorama that lights it. Around a model it is also seen, and replaces the usual lights.
    std::filesystem::path environment{};
    bool transparent = false;  ///< Leaves out the background and the sky.

    std::optional<Vec2f> view{};  ///< Yaw and pitch, as in `frame_from`.
    std::string tone_mapping{};   ///< The name of a curve.
    /// Each by name, or else by number from 0.
    std::string variant{}, scene{}, animation{};
    double turntable = 0;  ///< If above 0, the model turns once in this many seconds.
};

struct LoadOptions {
    /// Replaces the scene's size.
    std::optional<Vec2i> size{};
    /// Each is "/json/pointer=VALUE", and changes the document before it is read. Missing keys are added.
    std::vector<std::string> overrides{};
    /// The number or the name of a model's own camera, which then replaces the scene's pose and lens.
    std::string model_camera{};
    WarningHandler warn = [](const std::string&) {};
    /// In bytes, for the scene's textures, meshes, particles, buffers and targets together.
    uint64_t max_memory = default_max_memory;
    /// Textures for a shader by itself. Each is "0=FILE" or "SAMPLER=FILE", and six for one channel make a cube.
    std::vector<std::string> channels{};
    Presentation presentation{};
    /// Whether a file that an override names is sought in the working folder first, and only then beside the scene.
    bool overrides_are_typed = false;
};

/// Loads a .json scene, a .gltf, .glb or .obj model, which it frames and lights, or a fragment shader, which fills the
/// image. For that, an override may also be "UNIFORM=VALUE".
/// Throws an Error with the file, the JSON pointer and the cause.
TESSERA_API Scene load_scene(const std::filesystem::path& path, const Registry& registry,
                             const LoadOptions& options = {});

/// The same for a scene's text. Errors name `path`, and the files that it uses are found beside that.
TESSERA_API Scene parse_scene(std::string_view json, const std::filesystem::path& path, const Registry& registry,
                              const LoadOptions& options = {});

/// A JSON Schema (draft 7) of scene files, with all that the registry holds.
TESSERA_API std::string scene_schema(const Registry& registry);

}  // namespace tessera
