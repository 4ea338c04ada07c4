// What the glTF and the OBJ importer share.
#include "scenes/models/importers.h"

namespace tessera {

std::shared_ptr<const Mesh> make_mesh(MeshData data, MemoryBudget& budget) {
    budget.charge(data.bytes());
    return std::make_shared<const Mesh>(std::move(data));
}

uint64_t own_bytes(const Object& object) {
    return sizeof object + object.name.size() + object.skin.size() * sizeof(Joint) +
           object.morph_weights.size() * sizeof(Animated<float>);
}

void set_surface_state(Material& material, bool blended, bool double_sided) {
    if (blended) material.queue = queue::transparent;
    material.state = [=](RenderState& state) {
        if (double_sided) state.cull = Cull::none;
        if (blended) state.set_blend(Blend::over());
        state.depth_write = !blended;
    };
}

}  // namespace tessera
