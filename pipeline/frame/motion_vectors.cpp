// First every pixel gets the motion of a point that stands still. Then the opaque objects that moved are drawn over
// that.
#include "pipeline/frame/motion_vectors.h"

#include "pipeline/frame/camera_view.h"
#include "pipeline/lowering/frame_values.h"
#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

std::shared_ptr<Buffer> positions_of(const Mesh& mesh, MemoryBudget& budget) {
    budget.charge(mesh.vertex_count() * sizeof(Vec4f));
    std::vector<Vec4f> positions(mesh.vertex_count());
    for (size_t i = 0; i < positions.size(); ++i) positions[i] = mesh.data().positions[i];
    return std::make_shared<Buffer>(positions);
}

/// An object whose shader has no pass for this, and how it has moved as a whole.
struct Mover {
    const PlacedObject* placed;
    Mat4f to_earlier_place;
};

/// Each marks its own pixels in a stencil buffer. There the depth tells which point is seen, and so where that was.
void draw_derived_motion(const FrameContext& frame, std::span<const Mover> movers, const Mat4f& previous_to_clip) {
    const char* const marks = "motion_vectors_marks";
    TargetDesc desc = data_target(Format::d32f_s8);
    desc.samples = frame.scene.pipeline.samples;
    frame.resources.create(marks, desc, Lifetime::temporary);
    frame.resources.bound.bind({{motion_vectors_texture}, marks});
    frame.lowering.run(op::Clear{.depth = 1.0f, .stencil = 0});
    frame.lowering.run(op::DrawObjects{.tag = tag::shadow_caster, .last_queue = queue::last_opaque});

    const auto mark = [](RenderState& state) {
        state.depth_test = Compare::equal;
        state.stencil_front = state.stencil_back = {.ref = 1, .pass = StencilOp::replace};
    };
    const std::shared_ptr<Material> where_marked = make_material(camera_motion_shader());
    where_marked->state = [](RenderState& state) {
        state.depth_test = Compare::always;
        state.depth_write = false;
        state.stencil_front = state.stencil_back = {.ref = 1, .compare = Compare::equal, .pass = StencilOp::zero};
    };
    for (const Mover& mover : movers) {
        frame.lowering.draw_each({&mover.placed, 1}, {.tag = tag::shadow_caster}, mark);
        frame.lowering.draw_full_screen(where_marked, {},
                                        {{"previous_view_projection", previous_to_clip * mover.to_earlier_place}});
    }
    frame.resources.release(marks);
}

}  // namespace

void draw_motion_vectors(const FrameContext& frame, const Camera& camera, const CameraView& view) {
    const double earlier = frame.time - 1 / frame.fps;
    const std::vector<Mat4f> world = world_matrices(frame.scene.objects, earlier);
    const CameraView before = view_of(camera, frame.scene.left_handed, world, view.size, earlier, frame.fps);
    const Mat4f previous_to_clip = frame.resources.as_drawn(before.projection) * before.view;
    frame.resources.set_global("previous_view_projection", previous_to_clip);

    TargetDesc desc = data_target(Format::rg16f);
    desc.samples = frame.scene.pipeline.samples;
    frame.resources.create(motion_vectors_texture, desc, Lifetime::camera);
    frame.resources.contents.promise_to_fill(motion_vectors_texture);
    frame.resources.bound.bind({{motion_vectors_texture}});
    frame.lowering.draw_full_screen(make_material(camera_motion_shader()));

    frame.resources.bound.bind({{motion_vectors_texture}, target::camera_depth});
    std::map<const Mesh*, std::shared_ptr<Buffer>> previous_positions;
    std::vector<Mover> movers;
    for (const PlacedObject* placed : frame.lowering.objects.visible) {
        const Object& object = *placed->object;
        const Material& material = *placed->material;
        const bool is_derived = derives_pass(material, tag::motion_vectors);
        if (object.particles || material.effective_queue() > queue::last_opaque ||
            !(is_derived || material.shader->has_pass(tag::motion_vectors))) {
            continue;
        }
        const Mat4f to_world = parent_matrix(object.parent, world) * object.local_matrix(earlier);
        const std::shared_ptr<Buffer> previous_instances =
            object.instances ? frame.resources.buffers.remembered(object.instances->buffer) : nullptr;
        const bool is_rigid = !object.deformation && !material.shader->moves_vertices && !previous_instances;
        if ((is_rigid || is_derived) && std::ranges::equal(to_world.column, placed->to_world.column)) continue;
        const PlacedObject previous = frame.deformed.place(object, placed->index, to_world, world, earlier);
        if (is_derived) {
            movers.push_back({placed, previous.to_world * inverse(placed->to_world)});
            continue;
        }
        PropertyValues values{{"previous_object_to_world", previous.to_world},
                              {"previous_normal_to_world", previous.normal_to_world}};
        if (previous_instances) values["previous_instance_transforms"] = previous_instances;
        if (object.deformation && previous.mesh != nullptr) {
            std::shared_ptr<Buffer>& positions = previous_positions[previous.mesh];
            if (!positions) positions = positions_of(*previous.mesh, frame.budget);
            values["previous_positions"] = positions;
        }
        frame.lowering.draw_object(*placed, tag::motion_vectors, values);
    }
    if (!movers.empty()) draw_derived_motion(frame, movers, previous_to_clip);
}

}  // namespace tessera
