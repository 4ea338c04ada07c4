#include "pipeline/frame/camera_frame.h"

#include <fmt/core.h>

#include "core/parallel/parallel.h"
#include "pipeline/frame/camera_view.h"
#include "pipeline/frame/deferred.h"
#include "pipeline/frame/motion_vectors.h"
#include "pipeline/frame/portions.h"
#include "pipeline/frame/shadows.h"
#include "pipeline/lowering/frame_values.h"
#include "pipeline/shaders/stage_shaders.h"
#include "pipeline/unity/unity_draws.h"

namespace tessera {
namespace {

void check(const Object& object) {
    const auto fail = [&](const char* cause) {
        throw Error(object.place, fmt::format(R"(the object "{}" {})", object.name, cause));
    };
    const auto has_shader = [](const std::shared_ptr<const Material>& it) { return it && it->shader; };
    if (object.all_materials().empty() || !std::ranges::all_of(object.all_materials(), has_shader))
        fail("has no material");
    if (object.procedural && object.mesh) fail("has both a mesh and procedural geometry");
    if (object.particles && (object.instances || object.bounds))
        fail("has particles, which take neither instances nor bounds");
    if (object.layer < 0 || object.layer >= layer_count) fail("is in no layer from 0 to 31");
}

}  // namespace

CameraFrame::CameraFrame(const FrameContext& frame, const Camera& camera, Vec2i size, CameraHistory& history)
    : frame_(frame),
      camera_(camera),
      history_(history),
      resources_(frame.resources),
      lowering_(frame.lowering),
      extensions_(camera, view_of(camera, frame.scene.left_handed, frame.world, size, frame.time, frame.fps),
                  frame.scene.pipeline, history.length),
      drawn_view_(jittered(extensions_.view(), extensions_.jitter())) {}

template <class Body>
void CameraFrame::stage(Event before, Body body) {
    const auto index = static_cast<size_t>(before);
    extensions_.fire(before, lowering_);
    lowering_.run(op::BeginSample{event_names()[index].substr(std::string_view("before_").size())});
    body();
    lowering_.run(op::EndSample{});
    extensions_.fire(static_cast<Event>(index + 1), lowering_);
}

void CameraFrame::record(const CameraStack* stack) {
    if (stack != nullptr) extensions_.leave_out_filters_of(*stack);
    place_objects();
    provide_textures();
    set_camera_globals();
    clear();

    extensions_.settings().path == RenderPath::forward ? draw_forward_opaque() : draw_deferred_opaque();
    stage(Event::before_skybox, [&] { draw_sky(); });
    stage(Event::before_motion_vectors, [&] {
        if (extensions_.settings().motion_vectors) draw_motion_vectors(frame_, camera_, extensions_.view());
        bind_camera();
    });
    stage(Event::before_image_effects_opaque, [] {});
    stage(Event::before_forward_alpha, [&] { lowering_.run(op::DrawObjects{.first_queue = queue::last_opaque + 1}); });
    run_image_effects();
    lowering_.objects = {};
}

void CameraFrame::record_filters_of(const CameraStack& stack) {
    extensions_.keep_only_filters_of(stack);
    set_camera_globals();
    bind_camera();
    run_image_effects();
}

void CameraFrame::record_again(const KeptFrame& kept) {
    resources_.create(target::camera, {.format = kept.color.image->format()}, Lifetime::camera);
    resources_.contents.promise_to_fill(target::camera);
    resources_.contents.copy_whole(kept.color.image, "kept frame", resources_.names.target_image(target::camera),
                                   target::camera);
    resources_.set_global(target::camera_depth, kept.depth);
    resources_.set_global(motion_vectors_texture, kept.motion);
    set_camera_globals();
    extensions_.fire(ImageEffect::temporal_anti_aliasing, lowering_);
    hand_on_history();
}

void CameraFrame::provide_textures() {
    NameUse use;
    use.add(frame_.scene.sky.get());
    use.add(frame_.scene.pipeline.light_shader.get());
    const Material* last = nullptr;
    for (const PlacedObject* placed : lowering_.objects.all) {
        if ((camera_.layers >> placed->layer & 1) == 0) continue;
        if (placed->material != last) use.add(last = placed->material);
        if (placed->needs_own_draw) use.add(placed->object->properties);
    }
    if (history_.kept == nullptr || !history_.kept->is_keeping())
        return extensions_.provide_for(std::move(use), resources_.names);
    extensions_.provide_for(use, resources_.names);
    may_be_kept_ = extensions_.only_taa_needs_history(std::move(use));
}

void CameraFrame::draw_forward_opaque() {
    stage(Event::before_depth_texture, [&] { draw_depth_texture(); });
    stage(Event::before_depth_normals_texture, [&] { draw_depth_normals_texture(); });
    stage(Event::before_shadows, [&] { draw_shadow_maps(); });
    stage(Event::before_forward_opaque, [&] {
        lowering_.run(op::DrawObjects{.last_queue = queue::last_opaque});
        copy_depth_texture();
    });
}

void CameraFrame::draw_deferred_opaque() {
    stage(Event::before_shadows, [&] { draw_shadow_maps(); });
    DeferredStages deferred(frame_, drawn_view_);
    std::vector<const PlacedObject*> forward_objects;
    deferred.begin_gbuffer();
    stage(Event::before_gbuffer, [&] { forward_objects = deferred.fill_gbuffer(); });
    deferred.begin_lighting();
    stage(Event::before_lighting, [&] { deferred.draw_lights(); });
    bind_camera();
    stage(Event::before_final_pass, [&] { deferred.draw_final_pass(); });
    stage(Event::before_forward_opaque,
          [&] { lowering_.draw_objects(forward_objects, {.last_queue = queue::last_opaque}); });
}

void CameraFrame::draw_shadow_maps() {
    resources_.reversed_z = false;
    draw_shadows(frame_, extensions_.view(), camera_.layers);
    resources_.reversed_z = extensions_.settings().reversed_z;
    set_camera_matrices();
    bind_camera();
}

void CameraFrame::place_objects() {
    const std::vector<Object>& objects = frame_.scene.objects;
    const auto& added = extensions_.objects();
    const auto object_at = [&](size_t i) -> auto& {
        return i < objects.size() ? objects[i] : added[i - objects.size()];
    };

    const size_t count = objects.size() + added.size();
    placed_.resize((count + objects_per_task - 1) / objects_per_task);
    parallel_ranges(count, objects_per_task, [&](size_t first, size_t end) {
        std::vector<PlacedObject>& group = placed_[first / objects_per_task];
        group.reserve(end - first);
        for (size_t i = first; i < end; ++i) place_object(object_at(i), std::min(i, objects.size()), group);
    });
    lowering_.set_objects(objects, placed_);
    lowering_.objects.visible = visible_objects(lowering_.objects.all, drawn_view_, camera_.layers);
}

void CameraFrame::place_object(const Object& object, size_t index, std::vector<PlacedObject>& placed) const {
    if (!object.has_geometry()) return;
    if (frame_.hidden.contains(object.parent) || !(object.visible.at(frame_.time) > 0)) return;
    check(object);
    const Mat4f to_world = index < frame_.world.size()
                               ? frame_.world[index]
                               : parent_matrix(object.parent, frame_.world) * object.local_matrix(frame_.time);
    at_place(object.place, [&] {
        if (object.mesh || object.procedural)
            add_portions(frame_.deformed.place(object, index, to_world, frame_.world, frame_.time), frame_.budget,
                         placed);
        if (!object.particles) return;
        frame_.budget.charge(object.particles->mesh_bytes());
        const Mat4f& pose = extensions_.view().camera_to_world;
        MeshData quads = object.particles->mesh_at(frame_.time, to_world, pose);
        if (quads.positions.empty()) return;
        // They are built on the camera's axes, so a mirrored camera has mirrored them.
        add_portions({{.mirrors = is_mirroring(pose)}, object, index, std::make_shared<const Mesh>(std::move(quads))},
                     frame_.budget, placed);
    });
}

void CameraFrame::set_camera_matrices() {
    lowering_.run(op::SetViewProjection{drawn_view_.view, drawn_view_.projection, drawn_view_.mirrors});
}

void CameraFrame::set_camera_globals() {
    const CameraView& view = extensions_.view();
    set_camera_matrices();
    resources_.set_global("unjittered_view_projection", resources_.as_drawn(view.projection) * view.view);
    resources_.set_global("camera_hdr", extensions_.settings().hdr);
    if (history_.length > 0)
        resources_.set_global(history_texture, TextureBinding{history_.color, Sampler::bilinear(Wrap::clamp)});
    // Until this camera's shadow maps are drawn, the lights have none.
    resources_.set_global("lights", std::make_shared<Buffer>(frame_.lights.data));
    resources_.camera = drawn_view_;
    resources_.camera->far = std::min(view.far, infinite_far);
    resources_.set_global("camera_near", view.near);
    resources_.set_global("camera_far", std::min(view.far, infinite_far));
}

void CameraFrame::bind_camera() { resources_.bound.bind({{target::camera}, target::camera_depth}); }

/// It clears at once. Putting that off until the first draw gains nothing with multisampling, and little without.
void CameraFrame::clear() {
    bind_camera();
    op::Clear clear;
    if (camera_.clear != CameraClear::nothing) clear.depth = 1.0f;
    if (clear.depth || extensions_.settings().path == RenderPath::deferred) clear.stencil = 0;
    const Vec4f& background = camera_.background;
    if (camera_.clear == CameraClear::all) clear.color = Vec4f{background.rgb() * background.w, background.w};
    lowering_.run(clear);
}

void CameraFrame::draw_depth_texture() {
    if (extensions_.settings().depth_texture != DepthTexture::drawn) return;
    const Format format = extensions_.settings().depth_format;
    resources_.create(depth_texture, data_target(format == Format::d32f_s8 ? Format::d32f : format), Lifetime::camera);
    resources_.bound.bind({.depth = depth_texture});
    lowering_.run(op::Clear{.depth = 1.0f});
    lowering_.run(op::DrawObjects{.tag = tag::shadow_caster, .last_queue = queue::last_opaque});
    bind_camera();
}

void CameraFrame::copy_depth_texture() {
    if (extensions_.settings().depth_texture != DepthTexture::copied) return;
    resources_.create(depth_texture, data_target(resources_.names.image(target::camera_depth).format()),
                      Lifetime::camera);
    lowering_.run(op::Blit{target::camera_depth, depth_texture});
    bind_camera();
}

void CameraFrame::draw_depth_normals_texture() {
    if (!extensions_.settings().depth_normals_texture) return;
    const char* const depth = "depth_normals_depth";
    resources_.create(depth_normals_texture, data_target(Format::rgba32f), Lifetime::camera);
    resources_.create(depth, data_target(Format::d32f), Lifetime::temporary);
    resources_.bound.bind({{depth_normals_texture}, depth});
    lowering_.run(op::Clear{.color = Vec4f{0, 0, 1, 1}, .depth = 1.0f});

    std::vector<const PlacedObject*> derived;
    std::ranges::copy_if(lowering_.objects.visible, std::back_inserter(derived), [](const PlacedObject* placed) {
        return derives_pass(*placed->material, tag::depth_normals);
    });
    if (!derived.empty()) {
        resources_.bound.bind({.depth = depth});
        lowering_.draw_each(derived, {.tag = tag::shadow_caster});
        lowering_.run(op::Blit{depth, depth_normals_texture, make_material(normals_from_depth_shader())});
        resources_.bound.bind({{depth_normals_texture}, depth});
    }
    lowering_.run(op::DrawObjects{.tag = tag::depth_normals, .last_queue = queue::last_opaque});
    resources_.release(depth);
    bind_camera();
}

void CameraFrame::draw_sky() {
    if (frame_.scene.sky && camera_.clear == CameraClear::all) lowering_.draw_full_screen(frame_.scene.sky);
}

void CameraFrame::run_image_effects() {
    extensions_.fire(Event::before_image_effects, lowering_);
    keep_opaque();
    if (may_be_kept_) history_.kept->keep(frame_.time, resources_);
    extensions_.fire(ImageEffect::temporal_anti_aliasing, lowering_);
    hand_on_history();
    if (frame_.frames_to_come > 0 && &camera_ == &frame_.scene.cameras.back()) return;  // Nothing would see the rest.
    extensions_.fire(ImageEffect::motion_blur, lowering_);
    extensions_.fire(Event::after_motion_blur, lowering_);
    keep_opaque();
    extensions_.fire(ImageEffect::tone_mapping, lowering_);
    extensions_.fire(ImageEffect::anti_aliasing, lowering_);
    extensions_.fire(Event::after_image_effects, lowering_);
    extensions_.fire(Event::after_everything, lowering_);
    keep_opaque();
}

/// Unity's screen ignores alpha, so its shaders leave anything there. Here the colour would be divided by it.
void CameraFrame::keep_opaque() {
    if (!std::exchange(resources_.has_stray_alpha, false) || camera_.background.w < 1) return;
    bind_camera();
    lowering_.draw_full_screen(unity::opaque_alpha_material());
}

void CameraFrame::hand_on_history() {
    const int frames_until_read = frame_.carries_on ? std::max(frame_.frames_to_come, 1) : frame_.frames_to_come;
    if (frames_until_read == 0 || frames_until_read > history_.wanted) return;
    const Image& color = resources_.names.image(target::camera);
    if (!history_.color) {
        const ImageDesc desc{color.format(), color.width(), color.height()};
        frame_.budget.charge(desc.bytes());
        history_.color = std::make_shared<Image>(desc);
    }
    resources_.contents.copy_out(target::camera, history_.color, history_texture);
    history_.length = std::min(history_.length + 1, history_.wanted);
}

}  // namespace tessera
