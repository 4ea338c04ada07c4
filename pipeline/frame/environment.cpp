// Image-based lighting's preparation: the sky is drawn into a cube, and that is filtered for each roughness.
#include "pipeline/frame/environment.h"

#include <algorithm>

#include <tessera/pipeline/light_data.h>

#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

constexpr int cube_size = 64;
const char *const sharp_cube = "environment_sky", *const filtered_cube = "environment_map";

/// The pose of a camera that sees a cube's face as it is stored. A face is seen from outside, so this mirrors.
Mat4f pose_towards(int face) {
    constexpr Vec3f outwards[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const Vec3f up = face / 2 == 1 ? Vec3f{0, 0, -outwards[face].y} : Vec3f{0, 1, 0};
    return {{{cross(up, outwards[face]), 0}, {up, 0}, {-outwards[face], 0}, {0, 0, 0, 1}}};
}

void draw_faces(const FrameContext& frame, const char* cube, int level,
                const std::shared_ptr<const Material>& material) {
    for (int face = 0; face < 6; ++face) {
        frame.lowering.run(op::SetViewProjection{transpose(pose_towards(face)), perspective(90, 1, 1, 2)});
        frame.resources.bound.bind({{{cube, {level, face}}}});
        frame.lowering.draw_full_screen(material);
    }
}

bool reflects_environment(const Object& object) {
    const auto reads_it = [](const ShaderPass& pass) {
        return std::ranges::count(pass.program->properties, filtered_cube, &PropertyInfo::source) > 0 ||
               std::ranges::count(pass.program->properties, "environment_harmonics", &PropertyInfo::source) > 0;
    };
    return std::ranges::any_of(object.all_materials(), [&](const std::shared_ptr<const Material>& material) {
        return material && material->shader && std::ranges::any_of(material->shader->passes, reads_it);
    });
}

}  // namespace

void draw_environment(const FrameContext& frame) {
    if (!frame.scene.environment || std::ranges::none_of(frame.scene.objects, reflects_environment)) return;
    frame.lowering.run(op::BeginSample{"environment"});
    const auto create = [&](const char* name, Lifetime lifetime, const Sampler& sampler) {
        frame.resources.create(name,
                               {.format = Format::rgba16f,
                                .size = Vec2i(cube_size),
                                .kind = ImageKind::cube,
                                .mipmaps = true,
                                .sampler = sampler},
                               lifetime);
        frame.resources.contents.promise_to_fill(name);
    };
    create(sharp_cube, Lifetime::temporary, Sampler::bilinear(Wrap::clamp));
    draw_faces(frame, sharp_cube, 0, frame.scene.environment);
    frame.lowering.run(op::GenerateMips{sharp_cube});

    create(filtered_cube, Lifetime::frame, Sampler::trilinear(Wrap::clamp));
    const auto filter = environment_filter_shader();
    for (int level = 0; level <= roughest_environment_level; ++level) {
        draw_faces(frame, filtered_cube, level,
                   make_material(filter, {{"roughness", double{1} * level / roughest_environment_level},
                                          {"samples", level == 0 ? 1 : 8 << level}}));
    }

    const auto harmonics = std::make_shared<Buffer>(std::vector<Vec4f>(harmonic_count));
    frame.lowering.run(op::DispatchCompute{make_material(environment_harmonics_shader(), {{"result", harmonics}})});
    frame.resources.set_global("environment_harmonics", harmonics);
    frame.resources.release(sharp_cube);
    frame.resources.bound.bind({});
    frame.lowering.run(op::EndSample{});
}

}  // namespace tessera
