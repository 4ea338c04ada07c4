#include "raster/device/bindings.h"

#include <cstring>
#include <utility>

#include "raster/device/validation.h"

namespace tessera {

const BoundConstants& Bindings::for_draw(Handle<Constants> constants, const Attachment& depth) {
    const auto [known, is_new] = of_draws_.try_emplace(constants.index);
    BoundConstants& bound = known->second;
    if (is_new) bound = {bind(constants, false), bind(constants, true)};
    if (std::exchange(bound.depth, depth) != depth)
        bound.samples_depth = depth.image && samples_from(list_, constants, depth);
    return bound;
}

std::span<const std::byte> Bindings::bind(Handle<Constants> constants, bool derivatives) {
    const std::span<const std::byte> bytes = list_.bytes_of(constants);
    auto* bound = static_cast<std::byte*>(memory_.allocate(bytes.size(), alignof(void*)));
    std::memcpy(bound, bytes.data(), bytes.size());
    for (const PropertyInfo& property : list_.program_of(constants).properties) {
        if (!is_resource(property.type)) continue;
        const void* view = view_of(constants, property, derivatives);
        std::memcpy(bound + property.offset, &view, sizeof view);
    }
    return {bound, bytes.size()};
}

const void* Bindings::view_of(Handle<Constants> constants, const PropertyInfo& property, bool derivatives) {
    if (is_image(property.type)) {
        const Handle<TextureBinding> texture = list_.texture_of(constants, property);
        const ImageView& view =
            images_.try_emplace({texture.index, property.type, derivatives}, list_[texture], property.type, derivatives)
                .first->second;
        return &view;
    }
    const Handle<Buffer> buffer = list_.buffer_of(constants, property);
    const std::span<std::byte> bytes = buffer ? list_[buffer].bytes() : std::span<std::byte>();
    return &buffers_.try_emplace(buffer.index, BufferView{bytes.data(), bytes.size()}).first->second;
}

}  // namespace tessera
