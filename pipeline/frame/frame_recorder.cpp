// A whole frame: the scene's own commands, then each camera into its destination, then the final image.
#include "pipeline/frame/frame_recorder.h"

#include <cassert>
#include <cmath>

#include <fmt/core.h>

#include "core/parallel/float_environment.h"
#include "core/support/spelling.h"
#include "pipeline/frame/cameras.h"
#include "pipeline/frame/scene_globals.h"

namespace tessera {
namespace {

void set_scene_globals(const FrameContext& frame) {
    FrameResources& resources = frame.resources;
    for (const auto& [name, value] : scene_globals(frame.scene, frame.time)) resources.set_global(name, value);
    resources.set_global("lights", std::make_shared<Buffer>(frame.lights.data));
    for (const auto& [name, cookie] : frame.lights.cookies) resources.set_global(name, cookie);
}

std::string output_name(const Scene& scene, const FrameOptions& options) {
    if (!options.target.empty()) return options.target;
    if (!scene.output.empty()) return scene.output;
    if (std::ranges::any_of(scene.cameras, [](const Camera& camera) { return camera.target.empty(); }))
        return final_image;
    throw Error(R"(the scene needs a camera that draws to the image, or an "output" that names a target)");
}

/// Of 8-bit targets, only one that is made to be looked at holds a picture with straight alpha.
void say_what_it_holds(Image& target, const std::string& name, const Scene& scene) {
    if (!is_srgb(with_srgb(target.format()))) return;
    const bool is_picture = name == final_image || std::ranges::count(scene.cameras, name, &Camera::target) > 0 ||
                            (name == scene.output && is_srgb(target.format()));
    target.set_meaning({is_picture ? Content::picture : Content::values});
}

void take_output(const Scene& scene, FrameResources& resources, const std::string& name, Frame& frame) {
    frame.image = resources.output.image();
    if (frame.image) {
        // A global texture is the scene's, which other threads may be reading.
        const std::optional<Value> global = resources.names.global(name);
        if (!global || !std::holds_alternative<TextureBinding>(*global)) say_what_it_holds(*frame.image, name, scene);
        return;
    }
    const std::shared_ptr<Buffer> buffer = resources.names.buffer(name);
    if (!buffer) throw Error(unknown_name("target", name, resources.names.every_name()));
    frame.buffer = resources.buffers.to_read(buffer);
}

bool is_anything_persistent(const Scene& scene) {
    return !scene.persistent_buffers.empty() ||
           std::ranges::any_of(scene.targets, [](const auto& target) { return target.second.persistent; });
}

uint64_t persistent_bytes(const Scene& scene) {
    uint64_t bytes = 0;
    for (const auto& [name, desc] : scene.targets)
        bytes += desc.persistent ? desc.image_desc(scene.size, Format::rgba8).bytes() : 0;
    for (const std::shared_ptr<Buffer>& buffer : scene.persistent_buffers) {
        if (!buffer) throw Error("a persistent buffer is missing");
        bytes += buffer->bytes().size();
    }
    return bytes;
}

}  // namespace

FrameRecorder::FrameRecorder(const Scene& scene, const FrameOptions& options, ImagePool& pool)
    : scene_(scene),
      options_(options),
      pool_(pool),
      has_persistent_state_(is_anything_persistent(scene)),
      histories_(scene.cameras.size()) {
    const DefaultFloatEnvironment float_environment;
    if (!std::isfinite(options.time)) throw Error("the time must be finite");
    if (!(options.fps > 0) || std::isinf(options.fps)) throw Error("the fps must be above 0");
    scene.pipeline.validate();
    ImageDesc{.width = scene.size.x, .height = scene.size.y}.validate();
    for (size_t i = 0; i < histories_.size(); ++i) {
        for (const Camera::Extension& extension : scene.cameras[i].extensions) {
            if (extension.feature)
                histories_[i].wanted = std::max(histories_[i].wanted, extension.feature->earlier_frames());
        }
        history_frames_ = std::max(history_frames_, histories_[i].wanted);
    }
    if (has_persistent_state_) {
        const double number = std::round(options.time * options.fps);
        if (!(std::abs(number) <= 1e9)) throw Error("the time is too far from 0 for a scene with persistent state");
        wanted_ = static_cast<int>(number);
    }
    next_ = std::min(wanted_, 0) - history_frames_;
    pool_.begin_frame();
}

void FrameRecorder::resume_from(std::shared_ptr<const CarriedState> state) {
    if (!state || state->frame <= std::max(next_, 0) || state->frame > wanted_) return;
    next_ = state->frame;
    source_ = std::move(state);
}

std::shared_ptr<const CarriedState> FrameRecorder::snapshot() {
    if (!source_) source_ = std::make_shared<const CarriedState>(CarriedState{next_, kept_, histories_});
    return source_;
}

void FrameRecorder::share_frames_with(KeptFrames& kept) {
    if (has_persistent_state_ ||
        std::ranges::count(histories_, 0, &CameraHistory::wanted) != std::ssize(histories_) - 1)
        return;
    std::ranges::max_element(histories_, {}, &CameraHistory::wanted)->kept = &kept;
    std::vector<double> history;
    for (int frame = next_; frame < wanted_; ++frame) history.push_back(time_of(frame));
    kept.begin_image(time_of(wanted_), history);
}

double FrameRecorder::time_of(int frame) const {
    const double fps = options_.fps;
    if (has_persistent_state_) return frame / fps;
    // A frame in a history must be at the very time that it had as an image, however the caller's sum was rounded. So
    // a time that is all but a whole number of ticks is taken as that.
    constexpr double ticks_per_frame = 1000;
    const double ticks = options_.time * fps * ticks_per_frame, whole = std::round(ticks);
    if (history_frames_ == 0 || !(std::abs(ticks - whole) < 1e-6)) return options_.time + frame / fps;
    return (whole + frame * ticks_per_frame) / (fps * ticks_per_frame);
}

void FrameRecorder::check_frames_left(int most) const {
    if (wanted_ - std::max(next_, 0) <= most) return;
    throw Error(fmt::format("the scene has persistent state, so frame {} needs all before it; the limit is {} frames",
                            wanted_, most));
}

Frame FrameRecorder::record(int count) {
    assert(count <= frames_left());
    const DefaultFloatEnvironment float_environment;
    MemoryBudget budget(scene_.max_memory);
    pool_.charge_to(budget);
    for (const CameraHistory& history : source_ ? source_->histories : histories_) {
        if (history.color) budget.charge(history.color->desc().bytes());
    }
    // A frame keeps the state that it started from, beside the one that it leaves.
    if (has_persistent_state_) budget.charge(2 * persistent_bytes(scene_));
    if (has_persistent_state_ && (source_ || (kept_.images.empty() && kept_.buffers.empty()))) make_kept_resources();
    Frame frame;
    for (int i = 0; i < count; ++i) record_next(budget, frame);
    for (const CameraHistory& history : histories_) {
        if (history.kept != nullptr && frames_left() == 0) history.kept->set_room(budget.left());
    }
    return frame;
}

void FrameRecorder::make_kept_resources() {
    kept_ = {};
    for (const auto& [name, desc] : scene_.targets) {
        if (desc.persistent) kept_.images[name] = std::make_shared<Image>(desc.image_desc(scene_.size, Format::rgba8));
    }
    for (const std::shared_ptr<Buffer>& buffer : scene_.persistent_buffers)
        kept_.buffers.push_back(std::make_shared<Buffer>(buffer->bytes().size()));
}

void FrameRecorder::record_next(MemoryBudget& budget, Frame& frame) {
    // Most simulations run in the scene's own commands. Then an earlier frame's picture is of no use to anyone.
    const bool may_skip_cameras =
        next_ < wanted_ && history_frames_ == 0 && !scene_.cameras.empty() && !cameras_write_state_;
    if (may_skip_cameras) {
        MemoryBudget trial_budget(scene_.max_memory);
        Frame trial;
        const std::shared_ptr<const PreparedEnvironment> prepared = environment.last;
        cameras_write_state_ = record_next(Extent::trial, trial_budget, trial);
        environment.last = prepared;  // The trial's list never runs.
    }
    record_next(may_skip_cameras && !cameras_write_state_ ? Extent::without_cameras : Extent::whole, budget, frame);
    source_.reset();
    ++next_;
}

bool FrameRecorder::record_next(Extent extent, MemoryBudget& budget, Frame& frame) {
    const int age = wanted_ - next_;
    const double fps = options_.fps, time = time_of(next_);
    const std::string output = age == 0 ? output_name(scene_, options_) : "";
    pool_.give_back_all();
    FrameResources resources(scene_, kept_, pool_, budget, frame.commands, output);
    Lowering lowering(resources, frame.commands, {time, time - 1 / fps, fps});
    DeformedMeshes deformed(budget);
    const std::vector<Mat4f> world = world_matrices(scene_.objects, time);
    const HiddenObjects hidden(scene_.objects, time);
    const PlacedLights lights = place_lights(scene_, world, hidden, time);
    const FrameContext context{.scene = scene_,
                               .time = time,
                               .fps = fps,
                               .frames_to_come = std::max(std::min(wanted_, 0) - next_, 0),
                               .is_wanted = age == 0,
                               .carries_on = has_persistent_state_,
                               .world = world,
                               .hidden = hidden,
                               .lights = lights,
                               .resources = resources,
                               .lowering = lowering,
                               .deformed = deformed,
                               .environment = environment,
                               .budget = budget};

    if (age > 0) lowering.run(op::BeginSample{fmt::format("frame -{}", age)});
    if (has_persistent_state_ && extent != Extent::trial) begin_state(resources, frame.commands);
    if (resources.reversed_z) lowering.run(op::SetViewProjection{});
    set_scene_globals(context);
    const auto keeper = std::ranges::find_if(histories_, &CameraHistory::kept);
    const KeptFrame* kept = keeper != histories_.end() && age > 0 ? keeper->kept->find(time) : nullptr;
    if (kept == nullptr) lowering.run_commands(scene_.commands);
    const uint64_t writes = resources.persistent_writes();
    if (kept != nullptr) {
        record_kept_frame(context, scene_.cameras[keeper - histories_.begin()], *keeper, *kept);
    } else if (extent != Extent::without_cameras) {
        record_cameras(context, histories_);
    }
    if (age > 0) lowering.run(op::EndSample{});
    if (age == 0) take_output(scene_, resources, output, frame);
    return resources.persistent_writes() != writes;
}

void FrameRecorder::begin_state(FrameResources& resources, CommandList& list) {
    list.record(command::BeginSample{list.add_name("persistent state")});
    if (next_ <= 0) {
        resources.reset_persistent();
    } else if (source_) {
        resources.restore_persistent(source_->resources);
    }
    if (source_) {
        histories_ = source_->histories;
        for (CameraHistory& history : histories_) {
            if (!history.color) continue;
            const std::shared_ptr<Image> before = history.color;
            history.color = std::make_shared<Image>(before->desc());
            resources.contents.copy_whole(before, std::string(history_texture) + " before", history.color,
                                          history_texture);
        }
    }
    // Motion vectors need to know where instances were, before this frame moves them.
    for (const Object& object : scene_.objects) {
        if (next_ > 0 && object.instances) resources.buffers.remember_if_persistent(object.instances->buffer);
    }
    list.record(command::EndSample{});
}

}  // namespace tessera
