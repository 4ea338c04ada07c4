// A whole frame: the scene's own commands, then each camera into its destination, then the final image.
#include <cmath>

#include <fmt/core.h>

#include <tessera/pipeline/renderer.h>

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
    if (target.format() != Format::rgba8 && target.format() != Format::rgba8_srgb) return;
    const bool is_picture = name == final_image || std::ranges::count(scene.cameras, name, &Camera::target) > 0 ||
                            (name == scene.output && target.format() == Format::rgba8_srgb);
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

/// Records the frame that is wanted, after the earlier ones that its cameras' features ask for. Each has an age: by how
/// many frames it is earlier.
class FrameRecorder {
public:
    FrameRecorder(const Scene& scene, const FrameOptions& options, ImagePool& pool)
        : scene_(scene), options_(options), pool_(pool), histories_(scene.cameras.size()) {
        if (!std::isfinite(options.time)) throw Error("the time must be finite");
        if (!(options.fps > 0) || std::isinf(options.fps)) throw Error("the fps must be above 0");
        scene.pipeline.validate();
        ImageDesc{.width = scene.size.x, .height = scene.size.y}.validate();
        for (size_t i = 0; i < histories_.size(); ++i) {
            for (const Camera::Extension& extension : scene.cameras[i].extensions) {
                if (extension.feature)
                    histories_[i].wanted = std::max(histories_[i].wanted, extension.feature->earlier_frames());
            }
            oldest_ = std::max(oldest_, histories_[i].wanted);
        }
        pool_.begin_frame();
    }

    int oldest() const { return oldest_; }

    /// One command list for these ages. They must be asked for from the oldest down to 0. The memory limit holds for
    /// each list with all that it keeps alive.
    Frame record(int first_age, int last_age) {
        const DefaultFloatEnvironment environment;
        MemoryBudget budget(scene_.max_memory);
        pool_.charge_to(budget);
        for (const CameraHistory& history : histories_) {
            if (history.color) budget.charge(history.color->desc().bytes());
        }
        Frame frame;
        for (int age = first_age; age >= last_age; --age) record_one(age, budget, frame);
        return frame;
    }

private:
    void record_one(int age, MemoryBudget& budget, Frame& frame) {
        const double time = options_.time - age / options_.fps;
        const std::string output = age == 0 ? output_name(scene_, options_) : "";
        pool_.give_back_all();
        FrameResources resources(scene_, pool_, budget, frame.commands, output);
        Lowering lowering(resources, frame.commands, {time, time - 1 / options_.fps, options_.fps});
        DeformedMeshes deformed(budget);
        const std::vector<Mat4f> world = world_matrices(scene_.objects, time);
        const PlacedLights lights = place_lights(scene_.lights, world, time);
        const FrameContext context{scene_, time,      options_.fps, age,      world,
                                   lights, resources, lowering,     deformed, budget};

        if (age > 0) lowering.run(op::BeginSample{fmt::format("frame -{}", age)});
        set_scene_globals(context);
        lowering.run_commands(scene_.commands);
        record_cameras(context, histories_);
        if (age > 0) lowering.run(op::EndSample{});
        if (age == 0) take_output(scene_, resources, output, frame);
    }

    const Scene& scene_;
    const FrameOptions& options_;
    ImagePool& pool_;
    std::vector<CameraHistory> histories_;
    int oldest_ = 0;
};

}  // namespace

struct Renderer::State {
    explicit State(DeviceOptions options) : device(with_progress_over_all_lists(std::move(options))) {}

    DeviceOptions with_progress_over_all_lists(DeviceOptions options) {
        if (options.progress) {
            options.progress = [this, tell = std::move(options.progress)](double share) {
                tell((lists_done + share) / list_count);
            };
        }
        return options;
    }

    int lists_done = 0, list_count = 1;
    Device device;
    ImagePool pool;
};

Renderer::Renderer(DeviceOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;

Frame Renderer::record(const Scene& scene, const FrameOptions& options) {
    FrameRecorder recorder(scene, options, state_->pool);
    return recorder.record(recorder.oldest(), 0);
}

Rendering Renderer::render(const Scene& scene, const FrameOptions& options) {
    // Each earlier frame is drawn and dropped before the next is recorded, so their meshes never pile up.
    FrameRecorder recorder(scene, options, state_->pool);
    state_->list_count = recorder.oldest() + 1;
    Rendering rendering;
    for (int age = recorder.oldest(); age >= 0; --age) {
        const Frame frame = recorder.record(age, age);
        state_->lists_done = recorder.oldest() - age;
        std::ranges::move(state_->device.run(frame.commands), std::back_inserter(rendering.statistics));
        rendering.image = frame.image;
        rendering.buffer = frame.buffer;
    }
    return rendering;
}

}  // namespace tessera
