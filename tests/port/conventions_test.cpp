// The built-in shaders' GLSL under reversed Z, oblique projections and mirrors, and with instances.
#include <tessera/golden/compare.h>

#include "golden/port/runner.h"
#include "support/support.h"

namespace tessera::test {
namespace {

const char* const everything = R"({
    "size": [128, 72], "pipeline": {"shadow_distance": 14, "shadow_cascades": 1, "shadow_resolution": 256},
    "camera": {"position": [0, 2, 5], "look_at": [0, 0.5, 0], "far": 60},
    "ambient": [0.2, 0.2, 0.2], "sky": "gradient", "environment": false, "fog": {"start": 4, "end": 16},
    "lights": [{"type": "directional", "direction": [0.6, -1, -0.4], "shadows": "hard"},
               {"type": "point", "position": [-2, 1, 1.5], "color": [3, 0.5, 0], "range": 4}],
    "objects": [
        {"mesh": "plane", "position": [0, -0.1, 0], "scale": 12},
        {"mesh": "cube", "position": {"keyframes": [[-1, [-9, 0.5, 0]], [1, [9, 0.5, 0]]]},
         "instances": {"transforms": [{"position": [-2, 0, 0]}, {"position": [2.5, 0.5, 0], "rotation": [30, 30, 0]}]}},
        {"mesh": "sphere", "position": [0, 1, 0], "scale": 1.8,
         "material": {"shader": "fur", "properties": {"length": 0.4, "density": 0.3}}},
        {"mesh": {"positions": [[-3, 0.1, -2], [3, 0.1, -2], [0, 4, -3]]}},
        {"mesh": "quad", "position": [1, 1, 2], "material": {"shader": "glass", "properties": {"bump_map": {"generate": "noise_bumps"}}}}],
    "features": ["fur", "motion_blur", {"type": "taa", "frames": 2},
                 {"type": "fog_of_war", "mode": "world", "color": [0, 0, 0, 0.5], "viewers": [{"sight_radius": 3}]}]})";

void check_port(const Scene& scene, const FrameOptions& options, const CompareOptions& limits) {
    const Frame frame = Renderer().record(scene, options);
    port::Runner peer(frame.commands);
    peer.run();
    Device().run(frame.commands);
    const Comparison result = compare_images(peer.read_back(*frame.image), *frame.image, limits);
    CHECK_MESSAGE(result.matches, result.summary());
}

TEST_CASE("the port follows each convention of depth") {
    const port::Context context(port::Context::Driver::software);
    const std::string reversed = "/pipeline/reversed_z=true";
    const std::vector<std::string> cases[] = {
        {reversed, "/camera/far=infinite"},
        {reversed, "/pipeline/path=deferred", R"(/camera/mirror={"normal": [0.1, 1, 0.1]})"},
        {R"(/camera/clip_plane={"point": [0, 0, 3], "normal": [0.3, 0.2, 1]})",
         "/camera/projection=[0.2, 0.02, 0, 0, 0, 0.35, 0, 0, 0.01, 0.03, -0.02, 0, 0, 0.1, 0, 1]"}};
    for (const std::vector<std::string>& changes : cases) {
        CAPTURE(changes.back());
        check_port(scene_of(everything, changes), {}, {.tolerance = 6, .max_pixels = 90});
    }
}

TEST_CASE("the port works out normals from depth, and carries persistent state on") {
    const port::Context context(port::Context::Driver::software);
    Scene scene = scene_of(everything, {"/features=[]", "/pipeline/reversed_z=true", R"(/command_buffers=[
        {"event": "after_everything", "commands": [{"op": "blit", "source": "camera_depth_normals_texture",
                                                    "dest": "camera_target", "material": {"shader": "show_normals"}}]}])"});
    Shader without_normals = *scene.objects[1].material->shader;
    std::erase_if(without_normals.passes, [](const ShaderPass& pass) { return pass.tag == tag::depth_normals; });
    without_normals.derives_missing_passes = true;
    scene.objects[1].material = make_material(std::make_shared<const Shader>(without_normals));
    check_port(scene, {}, {.tolerance = 6, .max_pixels = 40});

    check_port(scene_of(everything, {"/features=[]", R"(/targets={"trail": {"persistent": true}})", "/output=trail",
                                     "/camera/target=trail", "/camera/clear=depth"}),
               {.time = 0.1}, {.tolerance = 6, .max_pixels = 90});
}

}  // namespace
}  // namespace tessera::test
