#include "raster/device/bindings.h"

#include <cstring>

#include "raster/device/validation.h"

namespace tessera {

const BoundConstants& Bindings::for_draw(Handle<Constants> constants, const command::SetTargets& targets) {
    const auto [known, is_new] = of_draws_.try_emplace(constants.index);
    BoundConstants& bound = known->second;
    if (is_new) {
        const ProgramInterface& interface = list_.program_of(constants).interface;
        bound = {bind(constants, false), bind(constants, true),
                 interface.vertex_writes_memory || interface.fragment_writes_memory};
    }
    if (bound.depth != targets.depth || bound.layers != targets.layers) {
        bound.depth = targets.depth;
        bound.layers = targets.layers;
        bound.samples_depth = targets.depth.image && samples_from(list_, constants, targets.depth, targets.layers);
    }
    return bound;
}

BoundStage Bindings::bind(Handle<Constants> constants, bool derivatives) {
    const Program& program = list_.program_of(constants);
    const std::vector<ResourceSlot>& slots = program.interface.resources;
    std::pmr::polymorphic_allocator<> allocator(&memory_);
    const void** views = allocator.allocate_object<const void*>(slots.size());
    for (size_t i = 0; i < slots.size(); ++i) views[i] = view_of(constants, slots[i], derivatives);

    const std::span<const std::byte> uniforms = list_.bytes_of(constants);
    if (!program.interface.has_views_in_uniforms || slots.empty()) return {uniforms, views};
    auto* copy = static_cast<std::byte*>(allocator.allocate_bytes(uniforms.size()));
    std::ranges::copy(uniforms, copy);
    for (size_t i = 0; i < slots.size(); ++i)
        std::memcpy(copy + program.properties[slots[i].property].offset, &views[i], sizeof views[i]);
    return {{copy, uniforms.size()}, views};
}

const void* Bindings::view_of(Handle<Constants> constants, const ResourceSlot& slot, bool derivatives) {
    const std::vector<PropertyInfo>& properties = list_.program_of(constants).properties;
    const PropertyInfo& property = properties[slot.property];
    if (is_image(property.type)) {
        const Handle<TextureBinding> texture = list_.texture_of(constants, property);
        const Handle<Sampler> own =
            slot.sampler ? list_.sampler_of(constants, properties[*slot.sampler]) : Handle<Sampler>{};
        const Sampler& sampler = own ? list_[own] : list_[texture].sampler;
        const ImageView& view = images_
                                    .try_emplace({texture.index, own.index, property.type, derivatives}, list_[texture],
                                                 sampler, property.type, derivatives)
                                    .first->second;
        return &view;
    }
    const Handle<Buffer> buffer = list_.buffer_of(constants, property);
    const std::span<std::byte> bytes = buffer ? list_[buffer].bytes() : std::span<std::byte>();
    return &buffers_.try_emplace(buffer.index, BufferView{bytes.data(), bytes.size()}).first->second;
}

}  // namespace tessera
