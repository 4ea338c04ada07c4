// A motion vector is where a point is on the screen now, minus where it was a frame ago, in uv and without jitter.
#include <tessera/pipeline/shader_inputs.h>
#include <tessera/pipeline/standard_shaders.h>

#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

struct CameraMotion : FullScreenShader {
    Texture camera_depth;
    CameraInputs camera;
    MotionInputs motion;

    static void declare(Properties<CameraMotion>& properties) {
        properties.add("camera_depth", &CameraMotion::camera_depth, "The depth buffer").automatic();
        properties.include(&CameraMotion::camera);
        properties.include(&CameraMotion::motion);
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Float depth = camera_depth.sample(at).x;
        // The sky is infinitely far away, so it is a direction, which only turning moves.
        const Vec4 sky{transform_direction(camera.camera_to_world, camera.view_position(at.screen_uv, 1)), 0};
        const Vec4 point = select(depth != camera.far_depth() || camera.orthographic(),
                                  Vec4{camera.world_position(at.screen_uv, depth), 1}, sky);
        return motion_between(motion.previous_view_projection * point, motion.view_projection * point);
    }
};

struct ObjectMotion {
    Mat4f previous_object_to_world;
    StructuredBuffer<Vec4f> previous_positions;
    StructuredBuffer<Mat4f> previous_instance_transforms;
    CameraInputs camera;
    ObjectInputs object;
    MotionInputs motion;

    static void declare(Properties<ObjectMotion>& properties) {
        properties.add("previous_object_to_world", &ObjectMotion::previous_object_to_world, "A frame earlier")
            .automatic();
        properties.add("previous_positions", &ObjectMotion::previous_positions, "Those of a deformed mesh").automatic();
        properties.add("previous_instance_transforms", &ObjectMotion::previous_instance_transforms, "Each instance's")
            .automatic();
        properties.include(&ObjectMotion::camera);
        properties.include(&ObjectMotion::object);
        properties.include(&ObjectMotion::motion);
    }

    struct Varyings {
        Vec4 previous, now;
    };

    Projected<Varyings> vertex(const Vertex& in) const {
        const Vec3 world = object.to_world(in).position;
        const Vec4 posed = previous_positions.size() > 0 ? previous_positions.read(in.vertex_id) : in.position;
        const Vec3 before = instance_position(previous_instance_transforms, in, posed.xyz());
        return {camera.to_clip(world),
                {motion.previous_view_projection * Vec4{transform_point(previous_object_to_world, before), 1},
                 motion.view_projection * Vec4{world, 1}}};
    }

    static Vec4 fragment(const Fragment& /*at*/, const Varyings& in) { return motion_between(in.previous, in.now); }
};

}  // namespace

std::shared_ptr<const Shader> camera_motion_shader() {
    return make_shader(make_program<CameraMotion>("camera_motion"), "");
}

ShaderPass motion_vectors_pass(std::shared_ptr<const Program> program) {
    // Drawing at equal depth leaves out whatever the object's own shader discarded.
    return {.program = std::move(program),
            .tag = tag::motion_vectors,
            .state = {.depth_test = Compare::equal, .depth_write = false},
            .auxiliary = true};
}

ShaderPass motion_vectors_pass() { return motion_vectors_pass(make_program<ObjectMotion>("object_motion")); }

}  // namespace tessera
