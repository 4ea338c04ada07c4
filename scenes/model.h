#pragma once

#include <filesystem>

#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/scene.h>

namespace tessera {

struct ModelAnimation {
    enum class Path : uint8_t { position, rotation, scale, morph_weight };

    struct Channel {
        size_t object;
        Path path;
        Keyframes keys;
        size_t morph_target = 0;
    };

    std::string name{};
    std::vector<Channel> channels{};
    double duration = 0;  ///< In seconds, from 0 to the last key of any channel.
};

/// What a model file holds, at rest. Parents, joints and channels have indices into its own objects.
struct Model {
    std::vector<Object> objects{};
    std::vector<Camera> cameras{};
    std::vector<Light> lights{};
    std::vector<ModelAnimation> animations{};
};

struct ModelOptions {
    ColorSpace color_space = ColorSpace::linear;
    WarningHandler warn = [](const std::string&) {};
    uint64_t max_memory = default_max_memory;  ///< In bytes, for its textures and meshes.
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
