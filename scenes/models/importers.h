#pragma once

#include <tessera/scenes/model.h>

#include "core/support/memory_budget.h"

namespace tessera {

struct Import {
    const Registry& registry;
    const ModelOptions& options;
    MemoryBudget& budget;
};

/// `load_model`, on a budget that it shares.
Model import_model(const std::filesystem::path& path, const Import& context);
Model import_gltf(const std::filesystem::path& path, const Import& context);
Model import_obj(const std::filesystem::path& path, const Import& context);

std::shared_ptr<const Mesh> make_mesh(MeshData data, MemoryBudget& budget);

/// All of a model's triangles as one mesh, where its hierarchy puts them.
MeshData merged_mesh(const Model& model);

/// A blended material is drawn after the opaque objects, and writes no depth.
void set_surface_state(Material& material, bool blended, bool double_sided);

/// Tells of each line of a library's warnings, once.
void pass_on_warnings(const std::string& lines, const std::filesystem::path& path, const WarningHandler& warn);

}  // namespace tessera
