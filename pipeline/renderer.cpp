// A whole frame: the scene's own commands, then each camera into its destination, then the final image.
#include <cmath>

#include <fmt/core.h>

#include <tessera/pipeline/renderer.h>

#include "core/parallel/float_environment.h"
#include "core/support/spelling.h"
#include "pipeline/frame/camera_frame.h"
#include "pipeline/frame/camera_view.h"
#include "pipeline/frame/environment.h"
#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

const char* const final_image = "final_image";

Format ldr_format(const PipelineSettings& settings) {
    return settings.color_space == ColorSpace::linear ? Format::rgba8_srgb : Format::rgba8;
}

Format color_format(const PipelineSettings& settings) { return settings.hdr ? Format::rgba16f : ldr_format(settings); }

/// The premultiplied colour and the depth that the cameras of one destination draw into, one after another.
struct Canvas {
    std::string color, depth;

    explicit Canvas(const std::string& destination)
        : color("canvas color" + (destination.empty() ? "" : " of " + destination)),
          depth("canvas depth" + (destination.empty() ? "" : " of " + destination)) {}
    Canvas(const char* color_name, const char* depth_name) : color(color_name), depth(depth_name) {}

    void create(const FrameContext& frame, Vec2i size, Lifetime lifetime) const {
        const PipelineSettings& settings = frame.scene.pipeline;
        frame.resources.create(color, {.format = color_format(settings), .size = size, .samples = settings.samples},
                               lifetime);
        frame.resources.create(depth,
                               {.format = Format::d32f_s8,
                                .size = size,
                                .samples = settings.samples,
                                .sampler = Sampler::point(Wrap::clamp)},
                               lifetime);
    }

    void copy_to(const FrameContext& frame, const Canvas& other, const Rect& from, Vec2i to) const {
        frame.lowering.run(op::CopyTexture{color, other.color, from, to});
        frame.lowering.run(op::CopyTexture{depth, other.depth, from, to});
    }

    /// Resolves it, and turns it to straight alpha.
    void present(const FrameContext& frame, const std::string& destination) const {
        frame.lowering.run(op::BeginSample{"present"});
        frame.resources.contents.to_write(destination, true);
        frame.lowering.run(op::Blit{color, destination, make_material(straight_alpha_shader())});
        frame.lowering.run(op::EndSample{});
    }
};

void set_scene_globals(const FrameContext& frame) {
    FrameResources& resources = frame.resources;
    const Fog& fog = frame.scene.fog;
    resources.set_global("time", frame.time);
    resources.set_global("ambient", frame.scene.ambient);
    resources.set_global("lights", std::make_shared<Buffer>(frame.lights.data));
    for (const auto& [name, cookie] : frame.lights.cookies) resources.set_global(name, cookie);
    resources.set_global("fog_mode", static_cast<int>(fog.mode));
    resources.set_global("fog_color", fog.color);
    resources.set_global("fog_start", fog.start);
    resources.set_global("fog_end", fog.end);
    resources.set_global("fog_density", fog.density);
}

void record_camera(const FrameContext& frame, const Camera& camera, CameraHistory& history) {
    FrameResources& resources = frame.resources;
    Vec2i size = frame.scene.size;
    if (!camera.target.empty())
        size = {resources.names.target_image(camera.target)->width(), resources.names.image(camera.target).height()};
    const Rect viewport = viewport_of(camera, size);
    const bool fills_canvas = viewport == Rect{0, 0, size.x, size.y};

    const Canvas canvas(camera.target), own(target::camera, target::camera_depth);
    if (!resources.names.is_target(canvas.color)) {
        at_place({camera.place.file, camera.place.empty() ? "" : "/size"},
                 [&] { canvas.create(frame, size, Lifetime::frame); });
        if (!fills_canvas || camera.clear != CameraClear::all) {
            resources.bound.bind({{canvas.color}, canvas.depth});
            frame.lowering.run(op::Clear{Vec4f{0, 0, 0, 1}, 1.0f, 0});
        }
    }

    // A camera with a smaller viewport gets targets of that size, so that no effect needs to know of viewports.
    const Vec2i own_size{viewport.width, viewport.height};
    resources.begin_camera(own_size, color_format(frame.scene.pipeline));
    if (fills_canvas) {
        resources.alias(own.color, canvas.color);
        resources.alias(own.depth, canvas.depth);
    } else {
        own.create(frame, own_size, Lifetime::camera);
        if (camera.clear != CameraClear::all) canvas.copy_to(frame, own, viewport, {0, 0});
    }
    CameraFrame(frame, camera, own_size, history).record();
    if (!fills_canvas) own.copy_to(frame, canvas, {0, 0, viewport.width, viewport.height}, {viewport.x, viewport.y});
    if (!camera.target.empty()) {
        canvas.present(frame, camera.target);
        if (resources.names.image(camera.target).desc().levels > 1) frame.lowering.run(op::GenerateMips{camera.target});
    }
    resources.end_camera();
}

void record_cameras(const FrameContext& frame, std::span<CameraHistory> histories) {
    const Scene& scene = frame.scene;
    if (!scene.cameras.empty()) draw_environment(frame);
    for (size_t index = 0; index < scene.cameras.size(); ++index) {
        const Camera& camera = scene.cameras[index];
        const bool named = scene.cameras.size() > 1;
        if (named)
            frame.lowering.run(op::BeginSample{camera.name.empty() ? fmt::format("camera {}", index) : camera.name});
        at_place(camera.place, [&] { record_camera(frame, camera, histories[index]); });
        if (named) frame.lowering.run(op::EndSample{});
    }
    const Canvas screen("");
    if (frame.frames_to_come > 0 || !frame.resources.names.is_target(screen.color)) return;
    frame.resources.create(final_image, {.format = ldr_format(scene.pipeline)}, Lifetime::frame);
    screen.present(frame, final_image);
}

std::string output_name(const Scene& scene, const FrameOptions& options) {
    if (!options.target.empty()) return options.target;
    if (!scene.output.empty()) return scene.output;
    if (std::ranges::any_of(scene.cameras, [](const Camera& camera) { return camera.target.empty(); }))
        return final_image;
    throw Error(R"(the scene needs a camera that draws to the image, or an "output" that names a target)");
}

void take_output(FrameResources& resources, const std::string& name, Frame& frame) {
    frame.image = resources.output.image();
    if (frame.image) return;
    const std::shared_ptr<Buffer> buffer = resources.names.buffer(name);
    if (!buffer) throw Error(unknown_name("target", name, resources.names.every_name()));
    frame.buffer = resources.buffers.to_read(buffer);
}

std::vector<CameraHistory> empty_histories(const Scene& scene) {
    std::vector<CameraHistory> histories(scene.cameras.size());
    for (size_t i = 0; i < histories.size(); ++i) {
        for (const Camera::Extension& extension : scene.cameras[i].extensions) {
            if (extension.feature)
                histories[i].wanted = std::max(histories[i].wanted, extension.feature->earlier_frames());
        }
    }
    return histories;
}

}  // namespace

struct Renderer::State {
    Device device;
    ImagePool pool{};
};

Renderer::Renderer(DeviceOptions options) : state_(new State{Device(std::move(options))}) {}
Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;

Frame Renderer::record(const Scene& scene, const FrameOptions& options) {
    const DefaultFloatEnvironment environment;
    if (!std::isfinite(options.time)) throw Error("the time must be finite");
    if (!(options.fps > 0) || std::isinf(options.fps)) throw Error("the fps must be above 0");
    scene.pipeline.validate();
    ImageDesc{.width = scene.size.x, .height = scene.size.y}.validate();

    std::vector<CameraHistory> histories = empty_histories(scene);
    const int earlier_frames = histories.empty() ? 0 : std::ranges::max(histories, {}, &CameraHistory::wanted).wanted;
    Frame frame;
    state_->pool.begin_frame(scene.max_memory);
    for (int age = earlier_frames; age >= 0; --age) {
        const double time = options.time - age / options.fps;
        state_->pool.give_back_all();
        FrameResources resources(scene, state_->pool, frame.commands, age == 0 ? output_name(scene, options) : "");
        Lowering lowering(resources, frame.commands, time);
        FrameContext context{scene, time,      options.fps, age, world_matrices(scene.objects, time),
                             {},    resources, lowering};
        context.lights = place_lights(scene.lights, context.world, time);

        if (age > 0) lowering.run(op::BeginSample{fmt::format("frame -{}", age)});
        set_scene_globals(context);
        lowering.run_commands(scene.commands);
        record_cameras(context, histories);
        if (age > 0) lowering.run(op::EndSample{});
        if (age == 0) take_output(resources, output_name(scene, options), frame);
    }
    return frame;
}

Rendering Renderer::render(const Scene& scene, const FrameOptions& options) {
    const Frame frame = record(scene, options);
    return {frame.image, state_->device.run(frame.commands), frame.buffer};
}

}  // namespace tessera
