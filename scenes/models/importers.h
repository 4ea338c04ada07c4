#pragma once

#include <tessera/scenes/model.h>

#include "core/support/memory_budget.h"
#include "scenes/models/texture_files.h"

namespace tessera {

struct Import {
    const Registry& registry;
    const ModelOptions& options;
    MemoryBudget& budget;
    TextureFiles& textures;
};

/// `load_model`, with a budget and textures that it shares.
Model import_model(const std::filesystem::path& path, const Import& context);
Model import_gltf(const std::filesystem::path& path, const Import& context);
Model import_obj(const std::filesystem::path& path, const Import& context);

std::shared_ptr<const Mesh> make_mesh(MeshData data, MemoryBudget& budget);

/// All of a model's triangles as one mesh, where its hierarchy puts them.
std::shared_ptr<const Mesh> merged_mesh(const Model& model, MemoryBudget& budget, const WarningHandler& warn);

/// What an object takes besides what its copies share: its mesh, its material and its keyframes.
uint64_t own_bytes(const Object& object);

/// A blended material is drawn after the opaque objects, and writes no depth.
void set_surface_state(Material& material, bool blended, bool double_sided);

}  // namespace tessera
