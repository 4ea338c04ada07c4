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

}  // namespace

void draw_motion_vectors(const FrameContext& frame, const Camera& camera, const CameraView& view) {
    const double earlier = frame.time - 1 / frame.fps;
    const std::vector<Mat4f> world = world_matrices(frame.scene.objects, earlier);
    const CameraView before = view_of(camera, world, view.size, earlier, frame.fps);
    frame.resources.set_global("previous_view_projection", before.projection * before.view);

    TargetDesc desc = data_target(Format::rg16f);
    desc.samples = frame.scene.pipeline.samples;
    frame.resources.create(motion_vectors_texture, desc, Lifetime::camera);
    frame.resources.contents.promise_to_fill(motion_vectors_texture);
    frame.resources.bound.bind({{motion_vectors_texture}});
    frame.lowering.draw_full_screen(make_material(camera_motion_shader()));

    frame.resources.bound.bind({{motion_vectors_texture}, target::camera_depth});
    std::map<const Mesh*, std::shared_ptr<Buffer>> previous_positions;
    for (const PlacedObject* placed : frame.lowering.objects.visible) {
        const Object& object = *placed->object;
        if (object.particles || object.material->effective_queue() > queue::last_opaque ||
            !object.material->shader->has_pass(tag::motion_vectors)) {
            continue;
        }
        const Mat4f to_world = parent_matrix(object.parent, world) * object.local_matrix(earlier);
        const bool is_rigid = !object.deformation && !object.material->shader->moves_vertices;
        if (is_rigid && std::ranges::equal(to_world.column, placed->to_world.column)) continue;
        const PlacedObject previous = frame.deformed.place(object, placed->index, to_world, world, earlier);
        PropertyValues values{{"previous_object_to_world", previous.to_world},
                              {"previous_normal_to_world", previous.normal_to_world}};
        if (object.deformation) {
            std::shared_ptr<Buffer>& positions = previous_positions[previous.mesh];
            if (!positions) positions = positions_of(*previous.mesh, frame.budget);
            values["previous_positions"] = positions;
        }
        frame.lowering.draw_object(*placed, tag::motion_vectors, values);
    }
}

}  // namespace tessera
