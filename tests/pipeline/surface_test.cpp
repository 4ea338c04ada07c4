// What a surface or a light shader may do for itself: move its vertices, and answer light from any side.
#include <tessera/pipeline/surface_shader.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

struct Plain {
    static constexpr LightingModel model = LightingModel::blinn_phong;
    static Surface surface(const SurfacePoint& at) { return {.normal = at.normal}; }
};

/// Stands at `shift + velocity x time`, in object space.
struct Sliding : Plain {
    Vec3f shift, velocity;
    float time = 0;

    static void declare(Properties<Sliding>& properties) {
        properties.add("shift", &Sliding::shift, "");
        properties.add("velocity", &Sliding::velocity, "");
        properties.add("time", &Sliding::time, "").automatic();
    }
    void vertex(Vertex& v) const { v.position += Vec4f{shift + velocity * time, 0}; }
};

/// Is as far to the right again as its object, and shows its vertex colour, which it makes green.
struct Doubling {
    static constexpr LightingModel model = LightingModel::unlit;
    ObjectInputs object;

    static void declare(Properties<Doubling>& properties) { properties.include(&Doubling::object); }
    Vertex vertex(Vertex v) const {
        v.position.x += object.object_to_world.column[3].x;
        v.color = green;
        return v;
    }
    static Surface surface(const SurfacePoint& at) { return {.albedo = at.color.rgb()}; }
};

Vec3 half_lambert(const Surface& surface, const Vec3f& color, const Incidence& light) {
    return surface.albedo * color * (dot(surface.normal, light.to_light) * 0.5f + 0.5f) * light.attenuation;
}

struct Wrapped : Plain {
    static Vec3 reflected(const Surface& surface, const Vec3f& color, const Incidence& light, const Viewing& /*view*/) {
        return half_lambert(surface, color, light);
    }
};

struct WrappedLight {
    static Vec3 reflected(const GBufferPoint& at, const Vec3f& color, const Incidence& light, const Viewing& /*view*/) {
        return half_lambert(at.surface, color, light);
    }
};

/// It leaves it to the pipeline to keep N.L from going negative.
struct MatteLight {
    static Vec3 reflected(const GBufferPoint& at, const Vec3f& color, const Incidence& light, const Viewing& /*view*/) {
        return at.surface.albedo * color * dot(at.surface.normal, light.to_light) * light.attenuation;
    }
};

struct ShowsMainLight : Plain {
    LightSources sources;

    static void declare(Properties<ShowsMainLight>& properties) { properties.include(&ShowsMainLight::sources); }
    Surface surface(const SurfacePoint& at) const {
        return {.albedo = {}, .normal = at.normal, .emission = sources.main_light().color};
    }
};

struct ShowsPlace {
    static constexpr LightingModel model = LightingModel::unlit;
    static Surface surface(const SurfacePoint& at) { return {.albedo = at.position + at.normal}; }
};

Pixels draw(const char* json, const std::vector<std::string>& overrides, const FrameOptions& options) {
    static const Registry extended = [] {
        Registry own;
        own.add(surface_shader<Plain>("plain", ""));
        own.add(surface_shader<Sliding>("sliding", ""));
        own.add(surface_shader<Doubling>("doubling", ""));
        own.add(surface_shader<Wrapped>("wrapped", ""));
        own.add(surface_shader<ShowsMainLight>("shows_main_light", ""));
        own.add(light_shader<WrappedLight>("wrapped_light", ""));
        own.add(light_shader<MatteLight>("matte_light", ""));
        own.add(surface_shader<ShowsPlace>("shows_place", ""));
        Shader coated = surface_shader<Plain>("coated", "");
        coated.passes.push_back(own.shader("doubling")->passes[0]);
        own.add(coated);
        return own;
    }();
    return render(parse_scene(json, "scene.json", extended, {.overrides = overrides}), options);
}

const FrameOptions camera_color{.target = target::camera};

/// The cube's mesh lies far out of every view. Only its shader, or a position, brings it over the floor.
const char* const cube_over_floor = R"({
    "size": [32, 32], "features": ["motion_vectors"],
    "pipeline": {"hdr": true, "depth_texture": "drawn", "shadow_resolution": 128, "shadow_cascades": 1, "shadow_distance": 12},
    "camera": {"position": [0, 4, 4], "look_at": [0, 0, 0]},
    "lights": [{"type": "directional", "direction": [1, -1, 0], "shadows": "hard"}],
    "objects": [{"mesh": "plane", "scale": 8}, {"mesh": "cube", "position": [0, -64, 0], "material": {"shader": "sliding"}}]})";

TEST_CASE("a surface that moves its vertices gives every pass what a moved object does") {
    const std::string slide = R"({"keyframes": [[0, [-2, 65, 0]], [2, [2, 65, 0]]]})";
    const std::string by_shader[] = {R"(/objects/1/material/properties={"shift": [-2, 65, 0], "velocity": [2, 0, 0]})",
                                     R"(/objects/1/material/properties={"shift": )" + slide + "}"};
    const std::pair<const char*, const char*> views[] = {
        {"/pipeline/path=forward", "camera_target"},
        {"/pipeline/path=deferred", "camera_target"},
        {R"(/lights/0={"type": "point", "position": [-2, 4, 0], "range": 20, "shadows": "hard"})", "camera_target"},
        {"/pipeline/path=forward", "camera_depth_texture"},
        {"/pipeline/depth_normals_texture=true", "camera_depth_normals_texture"},
        {"/pipeline/path=deferred", "gbuffer2"},
        {"/pipeline/path=forward", "motion_vectors_texture"}};
    for (const auto& view : views) {
        INFO(std::string(view.first), " ", std::string(view.second));
        const FrameOptions options{.time = 1, .fps = 4, .target = view.second};
        const Pixels moved = draw(cube_over_floor,
                                  {view.first, "/objects/1/material/shader=plain",
                                   R"(/objects/1/position={"keyframes": [[0, [-2, 1, 0]], [2, [2, 1, 0]]]})"},
                                  options);
        const auto differing = [&](const Pixels& other) {
            return moved.count([&](int x, int y) { return distance(moved(x, y), other(x, y)) > 1e-3; });
        };
        CHECK(differing(draw(cube_over_floor, {view.first}, options)) > 20);
        for (const std::string& properties : by_shader)
            CHECK(differing(draw(cube_over_floor, {view.first, properties}, options)) == 0);
    }
}

TEST_CASE("a vertex function may return its vertex, and ask where each object stands") {
    const Pixels image = draw(R"({"size": [16, 16], "camera": {"position": [0, 0, 2], "orthographic_size": 4},
        "materials": {"both": {"shader": "doubling"}},
        "objects": [{"mesh": "quad", "position": [-1, 0, 0], "material": "both"},
                    {"mesh": "quad", "position": [1.5, 0, 0], "material": "both"}]})",
                              {}, {});
    CHECK(image.count(green) == 8);
    CHECK(image(3, 8) == green);
    CHECK(image(14, 8) == green);
}

/// The quad faces the camera, and the light comes from behind it: N.L is -0.6.
const char* const backlit = R"({
    "size": [4, 4], "pipeline": {"hdr": true}, "camera": {"position": [0, 0, 1], "orthographic_size": 0.4},
    "lights": [{"type": "directional", "direction": [0.8, 0, 0.6]}], "ambient": [0.25, 0.25, 0.25],
    "objects": [{"mesh": "quad", "material": {"shader": "plain"}}]})";

TEST_CASE("a lighting function and a light shader are asked where a surface faces away") {
    const auto light_with = [](const std::vector<std::string>& overrides) {
        return draw(backlit, overrides, camera_color).center().x - 0.25;
    };
    const std::string deferred = "/pipeline/path=deferred", wrapped = "/objects/0/material/shader=wrapped";
    CHECK(light_with({}) == 0);
    CHECK(light_with({deferred}) == 0);
    CHECK(light_with({deferred, "/pipeline/light_shader=matte_light"}) == 0);
    CHECK(std::abs(light_with({wrapped}) - 0.2) < 2e-3);
    CHECK(std::abs(light_with({wrapped, deferred}) - 0.2) < 2e-3);
    CHECK(std::abs(light_with({deferred, "/pipeline/light_shader=wrapped_light"}) - 0.2) < 2e-3);

    // At a distance of 1, a range of 5 leaves 1 / (1 + 25 / 25) of the light.
    const std::string lamp = R"(/lights/0={"type": "point", "position": [-0.7, -0.1, -0.6], "range": 5})";
    CHECK(std::abs(light_with({lamp, wrapped}) - 0.1) < 2e-3);
    CHECK(std::abs(light_with({lamp, deferred, "/pipeline/light_shader=wrapped_light"}) - 0.1) < 2e-3);
}

TEST_CASE("an unlit surface is told its position and normal") {
    const Vec4f shown = draw(backlit, {"/objects/0/material/shader=shows_place"}, camera_color)(3, 0);
    CHECK(distance(shown, {0.3f, 0.3f, 1, 1}) < 1e-3);
}

TEST_CASE("a forward pass that is added to a surface is drawn on both paths") {
    for (const char* path : {"/pipeline/path=forward", "/pipeline/path=deferred"})
        CHECK(draw(backlit, {path, "/objects/0/material/shader=coated"}, camera_color).center() == green);
}

TEST_CASE("the main light is the brightest directional one, and black if there is none") {
    const auto shown = [](const std::string& lights) {
        return draw(backlit, {"/objects/0/material/shader=shows_main_light", "/lights=" + lights}, camera_color)
            .center();
    };
    CHECK(shown("[]") == black);
    CHECK(shown(R"([{"type": "point", "position": [0, 0, 1]}])") == black);
    CHECK(shown(R"([{"type": "point", "intensity": 9}, {"type": "directional", "color": [0, 0, 1], "shadows": "hard"},
                    {"type": "directional", "color": [0, 1, 0]}, {"type": "directional", "color": [1, 0, 0]}])") ==
          green);
}

}  // namespace
}  // namespace tessera::test
