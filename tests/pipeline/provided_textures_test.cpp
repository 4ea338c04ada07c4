// A texture of the frame's that a shader reads is either made for it, or said to be missing.
#include <tessera/pipeline/surface_shader.h>

#include "support/support.h"

namespace tessera::test {
namespace {

/// Shows a texture at the screen's middle, in all its passes.
struct Showing {
    static constexpr LightingModel model = LightingModel::unlit;
    Texture shown;

    static void declare(Properties<Showing>& properties) { properties.add("shown", &Showing::shown, ""); }
    Surface surface(const SurfacePoint& /*at*/) const { return {.albedo = shown.sample(Vec2(0.5f)).rgb()}; }
};

/// A wall that slides by at an eye depth of 4, and in a corner before it a pane whose shader reads the global `source`.
Scene reading(const std::string& source, int pane_queue, const std::vector<std::string>& overrides = {}) {
    Scene scene = scene_of(R"({"size": [8, 8], "pipeline": {"hdr": true},
        "camera": {"orthographic_size": 1, "near": 2, "far": 10},
        "objects": [{"mesh": "quad", "scale": 9, "position": {"keyframes": [[-1, [-30, 0, -4]], [0, [0, 0, -4]]]}},
                    {"mesh": "quad", "position": [-1, 1, -3]}]})",
                           overrides);
    Shader shader = surface_shader<Showing>("showing", "");
    for (ShaderPass& pass : shader.passes) {
        Program program = *pass.program;
        for (PropertyInfo& property : program.properties) {
            if (property.name == "shown") property.source = source;
        }
        pass.program = std::make_shared<const Program>(std::move(program));
    }
    shader.queue = pane_queue;
    const std::shared_ptr<Material> material = make_material(std::make_shared<const Shader>(std::move(shader)));
    material->state = [=](RenderState& state) { state.depth_write = pane_queue <= queue::last_opaque; };
    scene.objects[1].material = material;
    return scene;
}

Vec3f shown_in(const Scene& scene) { return render(scene, {.target = target::camera})(0, 0).rgb(); }

TEST_CASE("the depth, depth-normals and motion textures are drawn for a shader that reads them") {
    for (const int pane_queue : {queue::geometry, queue::transparent}) {
        CHECK(shown_in(reading("camera_depth_texture", pane_queue)).x == 0.25f);
        CHECK(shown_in(reading("camera_depth_normals_texture", pane_queue)) == Vec3f{0, 0, 1});
    }
    CHECK(shown_in(reading("camera_depth_texture", queue::transparent, {"/pipeline/path=deferred"})).x == 0.25f);
    CHECK(shown_in(reading("motion_vectors_texture", queue::transparent)).x == 0.25f);
}

TEST_CASE("they are also drawn for a command that names them, and not for nothing") {
    const char* const one_quad = R"({"size": [8, 8], "camera": {"orthographic_size": 1, "near": 2, "far": 10},
        "pipeline": {"hdr": true}, "objects": [{"mesh": "quad", "position": [0, 0, -4]}]})";
    CHECK(render(one_quad, {R"(/command_buffers=[{"event": "after_everything", "commands": [
        {"op": "blit", "source": "camera_depth_texture", "dest": "camera_target"}]}])"},
                 {.target = target::camera})
              .center()
              .x == 0.25f);
    CHECK_ERROR(render(one_quad, {}, {.target = "camera_depth_texture"}), "unknown target");
}

TEST_CASE("a scene's own global of such a name stays") {
    Scene scene = reading("camera_depth_texture", queue::transparent);
    scene.globals["camera_depth_texture"] = default_texture(PropertyType::texture, DefaultTexture::black);
    CHECK(shown_in(scene) == Vec3f());
}

TEST_CASE("a texture that cannot be there in time is an error that says who makes it") {
    CHECK_ERROR(render(reading("camera_depth_texture", queue::geometry, {"/pipeline/depth_texture=copied"})),
                "/objects/1", R"("showing" reads "camera_depth_texture")", "after its opaque objects");
    CHECK_ERROR(render(reading("motion_vectors_texture", queue::geometry)), "after the sky");
    CHECK_ERROR(render(reading("camera_depth_normals_texture", queue::transparent, {"/pipeline/path=deferred"})),
                R"(the deferred path has "gbuffer2")");
    CHECK_ERROR(render(reading("gbuffer0", queue::transparent)), "the deferred path draws it");
    CHECK_ERROR(render(reading("grab_texture", queue::transparent)), "asks for a grab");
    CHECK_ERROR(render(reading("grab_blur_texture", queue::transparent)), R"(the feature "frosted_glass")");
}

TEST_CASE("glass gets its blur without the feature, and only one with it") {
    const char* const pane = R"({"size": [16, 16], "camera": {"position": [0, 0, 2], "background": "#204080"},
        "objects": [{"mesh": "cube", "scale": 0.5, "material": {"shader": "unlit"}},
                    {"mesh": "quad", "position": [0, 0, 1], "material": {"shader": "glass"}}]})";
    const std::string feature = R"(/features=["frosted_glass"])";
    CHECK(render(pane).differences(render(pane, {feature})) == 0);
    CHECK(count_commands<command::Draw>(scene_of(pane)) == count_commands<command::Draw>(scene_of(pane, {feature})));
}

}  // namespace
}  // namespace tessera::test
