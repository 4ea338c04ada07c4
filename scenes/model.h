#pragma once

#include <filesystem>

#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/scene.h>

namespace tessera {

struct Model;

struct ModelAnimation {
    struct Channel {
        Keyframes keys;
        /// Hands keys to what the channel moves: a node, a material, a light or a camera.
        std::function<void(Model&, const Keyframes&)> attach;
    };

    std::string name{};
    std::vector<Channel> channels{};
    double duration = 0;  ///< In seconds, from 0 to the last key of any channel.
};

/// What a model file holds, at rest. Parents and joints are indices into its own objects.
struct Model {
    std::vector<Object> objects{};
    std::vector<Camera> cameras{};
    std::vector<Light> lights{};
    std::vector<ModelAnimation> animations{};
    std::shared_ptr<const Material> environment{};  ///< A sky of its own, to be lit by.

    /// Floats cannot hold a small shape that lies far off, as on a map grid. Such a model hangs below one more object,
    /// which stands at a place near it.
    struct FarOrigin {
        size_t object;
        Vector<double, 3> place;
    };
    std::optional<FarOrigin> far_origin{};
};

struct ModelOptions {
    ColorSpace color_space = ColorSpace::linear;
    WarningHandler warn = [](const std::string&) {};
    uint64_t max_memory = default_max_memory;  ///< In bytes, for its textures and meshes.
    /// One of a glTF file's scenes, and one of its sets of materials, by name or else by number from 0.
    std::string scene{}, variant{};
};

/// Whether the name ends in .gltf, .glb or .obj.
TESSERA_API bool is_model_file(const std::filesystem::path& path);

/// Throws an Error that names the file, and the part of it that is wrong.
TESSERA_API Model load_model(const std::filesystem::path& path, const Registry& registry,
                             const ModelOptions& options = {});

/// Gives its objects the keyframes of one of its animations. Without `loop` the last pose stays.
TESSERA_API void play_animation(Model& model, size_t animation, bool loop = false);

/// Appends a model's objects and lights to a scene's, below `parent`. Returns its cameras, placed among the scene's
/// objects.
TESSERA_API std::vector<Camera> add_model(Scene& scene, const Model& model, std::optional<size_t> parent = {});

}  // namespace tessera
