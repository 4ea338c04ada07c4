#include "pipeline/frame/camera_extensions.h"

#include <fmt/core.h>

namespace tessera {

CameraExtensions::CameraExtensions(const Camera& camera, const CameraView& view, const PipelineSettings& settings,
                                   int history_length)
    : view_(view), settings_(settings), history_length_(history_length) {
    for (const Camera::Extension& extension : camera.extensions) {
        place_ = extension.place;
        at_place(place_, [&] {
            if (extension.feature) extension.feature->add_passes(*this);
            if (!extension.commands) return;
            check(extension.event, extension.commands->name);
            attached_.push_back({extension.event, extension.commands.get(), place_});
        });
    }
}

void CameraExtensions::check(Event event, const std::string& buffer_name) const {
    const bool deferred = settings_.path == RenderPath::deferred;
    const bool lacking = deferred ? event <= Event::after_depth_normals_texture
                                  : event >= Event::before_gbuffer && event <= Event::after_final_pass;
    if (!lacking) return;
    throw Error(fmt::format(R"(the command buffer "{}" is at the event "{}", which the {} path does not have)",
                            buffer_name, event_names()[static_cast<size_t>(event)], deferred ? "deferred" : "forward"));
}

CommandBuffer& CameraExtensions::add_commands(Event event, std::string name) {
    check(event, name);
    attached_.push_back({event, &feature_commands_.emplace_back(CommandBuffer{std::move(name)}), place_});
    return feature_commands_.back();
}

CommandBuffer& CameraExtensions::add_commands(ImageEffect step, std::string name) {
    attached_.push_back({step, &feature_commands_.emplace_back(CommandBuffer{std::move(name)}), place_});
    return feature_commands_.back();
}

void CameraExtensions::add_object(Object object) {
    if (object.place.empty()) object.place = place_;
    objects_.push_back(std::move(object));
}

void CameraExtensions::require_depth_texture() {
    if (settings_.depth_texture == DepthTexture::none) settings_.depth_texture = DepthTexture::drawn;
}

void CameraExtensions::require_depth_normals_texture() {
    settings_.depth_normals_texture = true;
    settings_.validate();
}

void CameraExtensions::fire(std::variant<Event, ImageEffect> moment, Lowering& lowering) const {
    // An event shows in the frame even if nothing is attached, so that the debugger can stop there.
    const Event* event = std::get_if<Event>(&moment);
    if (event == nullptr && std::ranges::count(attached_, moment, &Attached::moment) == 0) return;
    lowering.run(op::BeginSample{event != nullptr ? event_names()[static_cast<size_t>(*event)] : "image_effects"});
    for (const Attached& attached : attached_) {
        if (attached.moment != moment) continue;
        lowering.set_place(attached.place);
        lowering.run(*attached.commands);
        lowering.set_place({});
    }
    lowering.run(op::EndSample{});
}

}  // namespace tessera
