#pragma once

#include <deque>

#include "pipeline/lowering/lowering.h"

namespace tessera {

/// What a camera's features and command buffers add to one frame.
class CameraExtensions final : public FeatureContext {
public:
    /// Asks each of the camera's features for its passes.
    CameraExtensions(const Camera& camera, const CameraView& view, const PipelineSettings& settings,
                     int history_length);

    const CameraView& view() const override { return view_; }
    /// With what the features have asked for.
    const PipelineSettings& settings() const override { return settings_; }
    CommandBuffer& add_commands(Event event, std::string name) override;
    CommandBuffer& add_commands(ImageEffect step, std::string name) override;
    void add_object(Object object) override;
    void require_depth_texture() override;
    void require_depth_normals_texture() override;
    void require_motion_vectors() override { settings_.motion_vectors = true; }
    void set_jitter(Vec2f pixels) override { jitter_ = pixels; }
    int history_length() const override { return history_length_; }

    Vec2f jitter() const { return jitter_; }
    const std::deque<Object>& objects() const { return objects_; }
    /// Runs the buffers of an event, or of a step of the image effects, in the order in which they were attached.
    void fire(std::variant<Event, ImageEffect> moment, Lowering& lowering) const;

private:
    struct Attached {
        std::variant<Event, ImageEffect> moment;
        const CommandBuffer* commands;
        Place place;
    };

    void check(Event event, const std::string& buffer_name) const;

    CameraView view_;
    PipelineSettings settings_;
    int history_length_;
    Vec2f jitter_;
    Place place_;  ///< Of the extension that is being added.
    std::vector<Attached> attached_;
    std::deque<CommandBuffer> feature_commands_;
    std::deque<Object> objects_;
};

}  // namespace tessera
