#include "golden/inspector/passes.h"

#include <algorithm>

#include <fmt/format.h>

#include <tessera/raster/device.h>

#include "core/support/overloaded.h"
#include "raster/device/validation.h"
#include "raster/transfer/transfer.h"

namespace tessera {
namespace {

using Attachments = std::vector<Attachment>;

Attachments bound_in(const command::SetTargets& targets) {
    Attachments bound;
    for (int layer = 0; layer < targets.layers; ++layer) {
        for (const Attachment& color : targets.colors) bound.push_back(layer_of(color, layer));
        bound.push_back(layer_of(targets.depth, layer));
    }
    std::erase_if(bound, [](const Attachment& attachment) { return !attachment.image; });
    return bound;
}

Attachments outputs_of(const CommandList& list, Handle<Constants> constants) {
    Attachments outputs;
    for (const PropertyInfo& property : list.program_of(constants).properties) {
        if (!is_image(property.type) || !is_written(property.type) || !list.texture_of(constants, property)) continue;
        const TextureBinding& output = list[list.texture_of(constants, property)];
        if (list.find(*output.image)) outputs.push_back({list.find(*output.image), output.first});
    }
    return outputs;
}

std::vector<Handle<Buffer>> output_buffers_of(const CommandList& list, Handle<Constants> constants) {
    std::vector<Handle<Buffer>> outputs;
    for (const PropertyInfo& property : list.program_of(constants).properties) {
        if (is_image(property.type) || !is_written(property.type)) continue;
        if (const Handle<Buffer> output = list.buffer_of(constants, property)) outputs.push_back(output);
    }
    return outputs;
}

Attachments mips_of(const CommandList& list, Handle<Image> image) {
    Attachments mips;
    for (int level = 1; level < list[image].desc().levels; ++level) {
        for (int layer = 0; layer < list[image].level(level).layers; ++layer) mips.push_back({image, {level, layer}});
    }
    return mips;
}

}  // namespace

std::string_view op_of(const Command& command) {
    constexpr std::string_view ops[] = {
        "set_render_target", "set_viewport",  "set_scissor", "clear",        "draw",      "dispatch", "copy",
        "resolve",           "generate_mips", "copy_buffer", "begin_sample", "end_sample"};
    static_assert(std::size(ops) == std::variant_size_v<Command>);
    return ops[command.index()];
}

std::vector<FrameStep> steps_of(const CommandList& list) {
    std::vector<FrameStep> steps;
    FrameStep next{};
    std::vector<std::string_view> samples;
    size_t passes = 0;
    bool drawing = false;
    const auto add = [&](Attachments written, bool draws, std::vector<Handle<Buffer>> buffers = {}) {
        next.written = std::move(written);
        next.written_buffers = std::move(buffers);
        if (next.writes() && !(drawing && draws)) next.pass = passes++;
        drawing = draws;
        next.samples = fmt::format("{}", fmt::join(samples, " / "));
        steps.push_back(next);
    };
    const auto set_targets = [&](const command::SetTargets& set) {
        drawing = drawing && set == next.targets;
        next.targets = set;
        const Attachment any = bound_in(set).at(0);
        const Plane plane = list[any.image].plane(any.part);
        next.viewport = next.scissor = {0, 0, plane.width, plane.height};
    };
    const Overloaded visitor{set_targets,
                             [&](const command::SetViewport& set) { next.viewport = set.rect; },
                             [&](const command::SetScissor& set) { next.scissor = set.rect; },
                             [&](const command::Clear&) { add(bound_in(next.targets), true); },
                             [&](const command::Draw&) { add(bound_in(next.targets), true); },
                             [&](const command::Dispatch& dispatch) {
                                 add(outputs_of(list, dispatch.constants), false,
                                     output_buffers_of(list, dispatch.constants));
                             },
                             [&](const command::Copy& copy) { add({copy.destination}, false); },
                             [&](const command::Resolve& resolve) { add({resolve.destination}, false); },
                             [&](const command::GenerateMips& generate) { add(mips_of(list, generate.image), false); },
                             [&](const command::CopyBuffer&) { add({}, false); },
                             [&](const command::BeginSample& begin) {
                                 samples.emplace_back(list[begin.name]);
                                 drawing = false;
                             },
                             [&](const command::EndSample&) {
                                 samples.pop_back();
                                 drawing = false;
                             }};
    validate(list);
    for (; next.command < list.commands().size(); ++next.command) std::visit(visitor, list.commands()[next.command]);
    return steps;
}

std::vector<FramePass> passes_of(const CommandList& list) {
    std::vector<FramePass> passes;
    for (const FrameStep& step : steps_of(list)) {
        if (!step.writes()) continue;
        if (step.pass == passes.size()) {
            FramePass pass{.first = step.command, .written = step.written, .written_buffers = step.written_buffers};
            if (!passes.empty()) {
                const bool shares_number = passes.back().written.empty();
                pass.number = passes.back().number + (shares_number ? 0 : 1);
                pass.turn = shares_number ? passes.back().turn + 1 : 1;
            }
            passes.push_back(std::move(pass));
        }
        passes.back().last = step.command;
        passes.back().name = step.samples.empty() ? op_of(list.commands()[step.command]) : step.samples;
    }
    return passes;
}

std::string name_of_part(const CommandList& list, const Attachment& attachment, size_t command) {
    const ImageDesc& desc = list[attachment.image].desc();
    return list.name_of(attachment.image, command) +
           (desc.levels > 1 ? fmt::format(" level {}", attachment.part.level) : "") +
           (desc.layers > 1 ? fmt::format(" layer {}", attachment.part.layer) : "");
}

std::string name_of_buffer(const CommandList& list, Handle<Buffer> buffer) {
    return list.name_of(buffer).empty() ? "buffer" : list.name_of(buffer);
}

Image snapshot(const Image& target, Subresource part) {
    const Plane plane = target.plane(part);
    Image copy({.format = target.format(), .width = plane.width, .height = plane.height});
    target.desc().samples > 1 ? resolve_image(target, copy, {})
                              : copy_image(target, part, {0, 0, plane.width, plane.height}, copy, {}, {0, 0});
    copy.set_meaning(target.meaning());
    return copy;
}

Image stencil_of(const Image& depth) {
    Image grey({.format = Format::rgba8, .width = depth.width(), .height = depth.height()});
    const Plane from = depth.stencil_plane(), to = grey.plane();
    for (int y = 0; y < from.height; ++y) {
        for (int x = 0; x < from.width; ++x) *std::fill_n(to.at(x, y), 3, *from.at(x, y)) = std::byte{255};
    }
    grey.set_meaning({Content::stencil});
    return grey;
}

}  // namespace tessera
