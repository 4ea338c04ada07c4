#include "pipeline/lowering/bound_targets.h"

#include <fmt/core.h>

#include "raster/device/validation.h"

namespace tessera {

void BoundTargets::bind(Binding binding) {
    if (binding.colors.size() > max_color_targets)
        throw Error(fmt::format("at most {} colour targets can be bound", max_color_targets));
    for (TargetRef& color : binding.colors) color = names_.canonical(color);
    binding_ = std::move(binding);
    names_.set_active(binding_.colors.empty() ? std::nullopt : std::optional(binding_.colors.front()));
    invalidate();
    ++version_;
}

void BoundTargets::validate() const {
    const auto attach = [&](const TargetRef& ref) {
        return Attachment{list_.add(names_.target_image(ref.name), ref.name), ref.part};
    };
    command::SetTargets targets{.layers = binding_.layers};
    std::ranges::transform(binding_.colors, targets.colors.begin(), attach);
    if (binding_.depth) targets.depth = attach(*binding_.depth);
    validate_targets(list_, targets);
}

void BoundTargets::set_viewport(const Rect& rect) {
    binding_.viewport = rect;
    invalidate();
    record();
}

void BoundTargets::set_scissor(const Rect& rect) {
    binding_.scissor = rect;
    invalidate();
    record();
}

void BoundTargets::prepare_for(const command::Clear& clear) {
    record(clear);
    note_written(clear.color.has_value(), clear.depth || clear.stencil);
}

void BoundTargets::prepare_for(const RenderState& draw) {
    record();
    note_written(true, draw.depth_write || draw.stencil_front.writes() || draw.stencil_back.writes());
}

void BoundTargets::record(const command::Clear& overwritten) {
    if (recorded_at_ == contents_.zeroed_count()) return;
    if (binding_.colors.empty() && !binding_.depth) throw Error("no render target is set");
    const bool whole = !binding_.scissor;
    command::SetTargets targets{.layers = binding_.layers};
    for (size_t i = 0; i < binding_.colors.size(); ++i)
        targets.colors[i] = contents_.to_bind(binding_.colors[i], whole && overwritten.color);
    if (binding_.depth) {
        const bool with_stencil = overwritten.stencil || !has_stencil(names_.image(binding_.depth->name).format());
        targets.depth = contents_.to_bind(*binding_.depth, whole && overwritten.depth && with_stencil);
    }
    list_.record(targets);
    if (binding_.viewport) list_.record(command::SetViewport{*binding_.viewport});
    if (binding_.scissor) list_.record(command::SetScissor{*binding_.scissor});
    recorded_at_ = contents_.zeroed_count();
}

void BoundTargets::note_written(bool colors, bool depth) {
    if (!contents_.has_resolved_copies()) return;
    if (depth && binding_.depth) contents_.note_changed(names_.image(binding_.depth->name));
    if (!colors) return;
    for (const TargetRef& color : binding_.colors) contents_.note_changed(names_.image(color.name));
}

}  // namespace tessera
