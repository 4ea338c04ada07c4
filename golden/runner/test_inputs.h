// Which scenes, models and shaders there are to test. The runner calls each of them a scene.
#pragma once

#include <map>

#include <tessera/golden/test_run.h>

namespace tessera {

/// A model or a shader by itself is an asset.
struct TestInput {
    enum class Kind : uint8_t { scene, model, shader };

    std::filesystem::path file;
    Kind kind = Kind::scene;
    bool is_from_folder = false;
    std::filesystem::path settings_file{};  ///< The tessera.json of an asset that has one.

    bool is_asset() const { return kind != Kind::scene; }
    /// Such a one keeps its extension in its name, since Fox.glb and Fox.gltf often lie side by side.
    bool is_asset_from_folder() const { return is_asset() && is_from_folder; }
};

/// By their names, such as "a/b" and "a/Fox.glb".
using SceneFiles = std::map<std::string, TestInput>;

struct FoundInputs {
    SceneFiles scenes;
    std::vector<std::filesystem::path> parts;  ///< The assets that are taken for parts of the scenes.
};

/// Throws if an input does not exist, two would have one name, or there are options for assets but no asset.
FoundInputs find_inputs(const TestOptions& options);

}  // namespace tessera
