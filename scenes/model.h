#pragma once

#include <filesystem>

#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/scene.h>

namespace tessera {

/// What a model file holds. Parents are indices into its own objects.
struct Model {
    std::vector<Object> objects{};
    std::vector<Camera> cameras{};
};

struct ModelOptions {
    ColorSpace color_space = ColorSpace::linear;
    WarningHandler warn = [](const std::string&) {};
};

/// Whether the name ends in .gltf, .glb or .obj.
TESSERA_API bool is_model_file(const std::filesystem::path& path);

/// Throws an Error that names the file, and the part of it that is wrong.
TESSERA_API Model load_model(const std::filesystem::path& path, const Registry& registry,
                             const ModelOptions& options = {});

/// Appends a model's objects to a scene's, below `parent`. Returns its cameras, placed among the scene's objects.
TESSERA_API std::vector<Camera> add_model(Scene& scene, const Model& model, std::optional<size_t> parent = {});

}  // namespace tessera
