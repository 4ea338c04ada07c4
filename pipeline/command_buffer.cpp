#include <tessera/pipeline/command_buffer.h>

#include "pipeline/operation_names.h"

namespace tessera {

ImageDesc TargetDesc::image_desc(Vec2i default_size, Format default_format) const {
    if (downscale < 1) throw Error("the downscale must be at least 1");
    const Vec2i full_size = size.value_or(default_size);
    ImageDesc{.width = full_size.x, .height = full_size.y}.validate();
    ImageDesc desc{.format = format.value_or(default_format),
                   .width = std::max(1, full_size.x / downscale),
                   .height = std::max(1, full_size.y / downscale),
                   .kind = kind,
                   .layers = kind == ImageKind::cube ? 6 : layers,
                   .samples = samples};
    if (mipmaps) desc.levels = desc.full_mip_count();
    desc.validate();
    return desc;
}

std::string_view name_of_operation(const Operation& operation) {
    const auto* draw = std::get_if<op::DrawMesh>(&operation);
    if (draw != nullptr && draw->indirect) return indirect_draw_name;
    if (draw != nullptr && (draw->instance_transforms || draw->instance_count != 1)) return instanced_draw_name;
    return std::visit(
        []<class Op>(const Op&) {
            static_assert(!operation_name<Op>().empty());
            return operation_name<Op>();
        },
        operation);
}

}  // namespace tessera
