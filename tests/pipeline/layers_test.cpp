// pbr_layered and pbr_glass, against a scalar model of glTF's material extensions.
#include "facets.h"

namespace tessera::test {
namespace {

struct LayerCase {
    std::string name;
    GltfMaterial model;
};

const LayerCase layer_cases[] = {
    {"no layer", {.metallic = 0.5}},
    {"ior", {.ior = 2.4}},
    {"specular", {.specular = 0.6, .specular_color = {30, 4, 0.5}}},
    {"specular-glossiness", {.ior = 0, .specular_color = {0.1, 0.3, 0.6}}},
    {"clearcoat", {.metallic = 0.3, .roughness = 0.8, .clearcoat = 0.8, .clearcoat_roughness = 0.3}},
    {"sheen", {.base_color = {0.1, 0, 0.3}, .sheen_color = {0.9, 0.5, 0.2}, .sheen_roughness = 0.5}},
    {"iridescence", {.base_color = {0.1, 0.1, 0.1}, .iridescence = 1, .iridescence_ior = 1.8}},
    {"iridescent metal", {.metallic = 1, .iridescence = 0.7, .iridescence_thickness = 250}},
    {"anisotropy", {.metallic = 1, .roughness = 0.3, .anisotropy = 0.6, .anisotropy_degrees = 30}},
    {"diffuse transmission",
     {.metallic = 0.2, .diffuse_transmission = 0.4, .diffuse_transmission_color = {0.2, 0.9, 0.5}}},
    {"all at once",
     {.metallic = 0.4,
      .ior = 1.7,
      .specular = 0.8,
      .clearcoat = 0.5,
      .clearcoat_roughness = 0.4,
      .sheen_color = {0.2, 0.3, 0.4},
      .sheen_roughness = 0.5,
      .iridescence = 0.5,
      .anisotropy = 0.4,
      .diffuse_transmission = 0.3}}};

void check_under_lights(const GltfMaterial& model, const std::string& shader) {
    Renderer renderer;
    Scene scene = facet_scene();
    scene.objects[0].material = material_like(model, shader);
    for (const Vec3d& towards : {Vec3d{1, 2, 3}, Vec3d{-3, 1, -1}, Vec3d{1, -1, -4}}) {
        scene.lights = {{.direction = Vec3f(-towards)}};
        const FacetColors expected = on_facets([&](const Facet& facet) {
            return model.reflected(facet.to_local(normalize(towards)), facet.to_eye()) * std::numbers::pi;
        });
        for (const RenderPath path : {RenderPath::forward, RenderPath::deferred}) {
            scene.pipeline.path = path;
            CAPTURE(towards);
            CHECK(relative_error(light_seen(renderer, scene), expected, 0.1) < 0.01);
        }
    }
}

TEST_CASE("each layer matches its specification under a light from the front, the side or behind, on both paths") {
    for (const LayerCase& layer : layer_cases) {
        CAPTURE(layer.name);
        check_under_lights(layer.model, "pbr_layered");
    }
}

TEST_CASE("a thin wall passes a light on by the specification's BTDF, and metal passes none") {
    check_under_lights({.transmission = 1}, "pbr_glass");
    check_under_lights({.metallic = 0.5, .roughness = 0.7, .diffuse_transmission = 0.5, .transmission = 0.6},
                       "pbr_glass");
    check_under_lights({.metallic = 1, .transmission = 1}, "pbr_glass");
}

TEST_CASE("under a uniform sky each layer gives the integral of its specification") {
    Renderer renderer;
    Scene scene = facet_scene(
        {R"(/environment={"type": "gradient", "zenith": [1, 1, 1], "horizon": [1, 1, 1], "ground": [1, 1, 1]})"});
    for (const LayerCase& layer : layer_cases) {
        CAPTURE(layer.name);
        scene.objects[0].material = material_like(layer.model, "pbr_layered");
        const FacetColors expected = integrated(layer.model, [](const Vec3d&) { return Vec3d(1); });
        CHECK(relative_error(light_seen(renderer, scene), expected) < 0.03);
    }
}

TEST_CASE("a clear coat dims the emission by what it reflects") {
    const GltfMaterial model{.clearcoat = 0.9};
    const auto material = material_like(model, "pbr_layered");
    material->properties["emission"] = Vec3f(2);
    Scene scene = facet_scene();
    scene.objects[0].material = material;
    const FacetColors expected =
        on_facets([&](const Facet& at) { return Vec3d(2 - 2 * model.coat_weight(at.to_eye())); });
    CHECK(relative_error(render(scene, {.target = target::camera}), expected) < 0.002);
}

/// A pane that reflects nothing, and leans by 45 degrees, before a grey wall that goes from 0 at x = -2 to 1 at x = 2.
const char* const pane_before_ramp = R"({
    "size": [33, 33], "pipeline": {"hdr": true}, "camera": {"position": [0, 0, 9], "orthographic_size": 2}, "lights": [],
    "objects": [
        {"mesh": "quad", "rotation": [0, 45, 0], "scale": 2, "material": {"shader": "pbr_glass", "properties": {
            "metallic": 0, "roughness": 0, "specular": 0, "transmission": 1}}},
        {"mesh": {"positions": [[-2, -9, -3], [2, 0, -3], [-2, 9, -3]], "colors": [[0, 0, 0], [1, 1, 1], [0, 0, 0]]},
         "material": {"shader": "unlit"}}]})";

Pixels through_pane(const std::vector<std::string>& properties, std::vector<std::string> overrides = {}) {
    for (const std::string& property : properties) overrides.push_back("/objects/0/material/properties/" + property);
    return render(pane_before_ramp, overrides, {.target = target::camera});
}

TEST_CASE("a volume shifts what lies behind by Snell's law, and dispersion does so for each colour") {
    const auto ramp_after = [](double depth, double ior) {
        const double incidence = std::numbers::pi / 4;
        return static_cast<float>(0.5 - depth * std::sin(incidence - std::asin(std::sin(incidence) / ior)) / 4);
    };
    for (const char* path : {"/pipeline/path=forward", "/pipeline/path=deferred"}) {
        CHECK(distance(through_pane({}, {path}).center(), {Vec3f(0.5f), 1}) < 1e-3);
        // The object's scale doubles its thickness.
        CHECK(distance(through_pane({"thickness=1"}, {path}).center(), {Vec3f(ramp_after(2, 1.5)), 1}) < 1e-3);
        // An Abbe number of 2 puts blue and red (1.8 - 1) / 2 apart.
        CHECK(distance(through_pane({"thickness=1", "ior=1.8", "dispersion=10"}, {path}).center(),
                       {ramp_after(2, 1.6), ramp_after(2, 1.8), ramp_after(2, 2), 1}) < 1e-3);
    }
}

TEST_CASE("what passes is tinted by the base colour, dimmed by Beer's law, and lacks what is reflected") {
    const auto passed = [](const std::vector<std::string>& properties) {
        const Vec4f seen = through_pane(properties, {"/objects/0/rotation=[0,0,0]"}).center();
        return Vec4f{seen.rgb() * 2.0f, seen.w};
    };
    CHECK(distance(passed({"base_color=[0.8,0.4,0.2]", "transmission=0.5"}), {0.4f, 0.2f, 0.1f, 1}) < 2e-3);
    CHECK(distance(passed({"thickness=3", "attenuation_distance=2", "attenuation_color=[1,0.5,0]"}),
                   {1, 0.125f, 0, 1}) < 2e-3);
    CHECK(distance(passed({"attenuation_distance=2", "attenuation_color=[1,0.5,0]"}), white) < 2e-3);
    CHECK(distance(passed({"specular=1", "ior=3"}), {Vec3f(0.75f), 1}) < 2e-3);
}

TEST_CASE("rougher glass blurs an edge more, unless its index of refraction is the air's") {
    const auto blur = [](const std::vector<std::string>& properties) {
        const Pixels image =
            through_pane(properties, {"/size=[64,64]", "/objects/0/scale=9",
                                      R"(/objects/1/mesh={"positions": [[0, -9, -3], [9, 0, -3], [0, 9, -3]]})"});
        double on_dark_side = 0, lost_on_light_side = 0;
        for (int x = 0; x < 32; ++x) {
            on_dark_side += image(x, 32).x;
            lost_on_light_side += 1 - image(32 + x, 32).x;
        }
        CHECK(std::abs(on_dark_side - lost_on_light_side) < 0.03);
        return on_dark_side;
    };
    CHECK(blur({}) < 1e-3);
    CHECK(blur({"roughness=1", "ior=1"}) < 1e-3);
    const double half_rough = blur({"roughness=0.6"});
    CHECK(half_rough > 0.2);
    CHECK(blur({"roughness=1"}) > 2 * half_rough);
}

TEST_CASE("before a transparent background, glass is as clear as the light that it passes") {
    const auto alpha = [](const std::vector<std::string>& properties, const char* wall = "/objects/1/layer=1") {
        return through_pane(properties,
                            {"/objects/0/rotation=[0,0,0]", "/camera/background=[0,0,0,0]", "/camera/layers=[0]", wall})
            .center()
            .w;
    };
    CHECK(alpha({}) < 1e-3);
    CHECK(std::abs(alpha({"specular=1"}) - 0.04) < 2e-3);
    CHECK(std::abs(alpha({"transmission=0.25"}) - 0.75) < 2e-3);
    CHECK(alpha({}, "/objects/1/layer=0") == 1);
}

}  // namespace
}  // namespace tessera::test
