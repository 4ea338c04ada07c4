// Lit surfaces, against a ray cast of the formulas in double.
#include <cmath>
#include <numbers>

#include "support/support.h"

namespace tessera::test {
namespace {

/// The camera looks straight down from 4 above the floor, with -z at the top of the image.
const char* const floor_scene = R"({
    "size": [96, 64],
    "camera": {"position": [0, 4, 0], "look_at": [0, 0, 0], "fov": 90},
    "ambient": [0.04, 0.04, 0.04],
    "materials": {"floor": {"shader": "blinn_phong", "properties": {"diffuse": [0.8, 0.4, 0.2], "specular": [0.3, 0.3, 0.5], "gloss": 20}}},
    "objects": [{"mesh": "plane", "scale": 40, "material": "floor"}]})";

const Vec3d up{0, 1, 0};

Vec3d floor_point(const Pixels& image, int x, int y) {
    return {(image.uv(x, y).x * 2 - 1) * 6, 0, (image.uv(x, y).y * 2 - 1) * 4};
}

struct Arrival {
    Vec3d to_light;
    double attenuation;
};

Arrival from_point(Vec3d light, double range, Vec3d point) {
    const double q = dot(light - point, light - point) / (range * range);
    return {normalize(light - point), std::clamp((1 - q) / 0.36, 0.0, 1.0) / (1 + 25 * q)};
}

Arrival from_spot(Vec3d point) {
    Arrival arrival = from_point({1, 3, 0}, 12, point);
    const double off_axis = std::acos(-dot(arrival.to_light, normalize(Vec3d{-1, -2, 0.5})));
    const double t = std::clamp((std::tan(off_axis) / std::tan(35 * std::numbers::pi / 180) - 0.58) / 0.42, 0.0, 1.0);
    arrival.attenuation *= off_axis < std::numbers::pi / 2 ? 1 - t * t * (3 - 2 * t) : 0;
    return arrival;
}

struct LightCase {
    std::string json;
    Vec3d color;
    Arrival (*arrival)(Vec3d point);
};

const LightCase light_cases[] = {
    {R"({"type": "directional", "direction": [-1, -2, -1], "color": [1, 0.5, 1], "intensity": 0.8})",
     {0.8, 0.4, 0.8},
     [](Vec3d) {
         return Arrival{normalize(Vec3d{1, 2, 1}), 1};
     }},
    {R"({"type": "point", "position": [1, 1, -1], "range": 3.5, "intensity": 2})", Vec3d(2),
     [](Vec3d p) {
         return from_point({1, 1, -1}, 3.5, p);
     }},
    {R"({"type": "point", "position": [-1, 2.5, 0], "range": 9, "intensity": 2})", Vec3d(2),
     [](Vec3d p) {
         return from_point({-1, 2.5, 0}, 9, p);
     }},
    {R"({"type": "spot", "position": [1, 3, 0], "direction": [-1, -2, 0.5], "angle": 70, "range": 12, "intensity": 3})",
     Vec3d(3), from_spot},
};

/// In steps of 255. `reflect(to_light, to_eye)` is what the floor sends on.
double worst_error(const Pixels& image, const LightCase& light, Vec3d glow,
                   const std::function<Vec3d(Vec3d, Vec3d)>& reflect) {
    return image.worst([&](int x, int y) {
        const Vec3d point = floor_point(image, x, y);
        const Arrival arrival = light.arrival(point);
        const Vec3d color =
            glow + reflect(arrival.to_light, normalize(Vec3d{0, 4, 0} - point)) * light.color * arrival.attenuation;
        const Vec3d bytes = each_component([](double c) { return std::round(srgb_encode(c) * 255); }, color);
        return std::round(distance(image(x, y) * 255.0f, {bytes, 255}));
    });
}

const Vec3d albedo{0.8, 0.4, 0.2};

Vec3d blinn_phong(Vec3d to_light, Vec3d to_eye) {
    return albedo * to_light.y + Vec3d{0.3, 0.3, 0.5} * std::pow(normalize(to_light + to_eye).y, 20);
}

TEST_CASE("blinn_phong matches its formula under each kind of light") {
    for (const LightCase& light : light_cases) {
        CAPTURE(light.json);
        CHECK(worst_error(render(floor_scene, {"/lights/0=" + light.json}), light, albedo * 0.04, blinn_phong) <= 1);
    }
}

/// The glTF specification's own form: a mix of a dielectric and a metal.
Vec3d gltf_brdf(Vec3d to_light, Vec3d to_eye, double metallic, double roughness) {
    const Vec3d half = normalize(to_light + to_eye);
    const double a2 = std::pow(roughness, 4), schlick = std::pow(1 - dot(to_eye, half), 5);
    const double distribution = a2 / (std::numbers::pi * std::pow(half.y * half.y * (a2 - 1) + 1, 2));
    const auto masking = [&](double cosine) { return 1 / (cosine + std::sqrt(a2 + (1 - a2) * cosine * cosine)); };
    const double specular = distribution * masking(to_light.y) * masking(to_eye.y), fresnel = 0.04 + 0.96 * schlick;
    const Vec3d dielectric = albedo / std::numbers::pi * (1 - fresnel) + specular * fresnel,
                metal = (albedo + (1.0 - albedo) * schlick) * specular;
    return (dielectric * (1 - metallic) + metal * metallic) * std::numbers::pi * to_light.y;
}

TEST_CASE("pbr matches the glTF specification's BRDF") {
    for (const int metallic : {0, 1}) {
        for (const LightCase& light : light_cases) {
            const Pixels image = render(
                floor_scene,
                {"/lights/0=" + light.json, "/ambient=[0,0,0]",
                 R"(/materials/floor={"shader": "pbr", "properties": {"base_color": [0.8, 0.4, 0.2], "roughness": 0.5}})",
                 "/materials/floor/properties/metallic=" + std::to_string(metallic)});
            CHECK(worst_error(image, light, {}, [&](Vec3d to_light, Vec3d to_eye) {
                      return gltf_brdf(to_light, to_eye, metallic, 0.5);
                  }) <= 1);
        }
    }
}

TEST_CASE("a normal map's green is up, with given or derived tangents, mirrored or from behind") {
    // The map leans the normal right and up, to (0.48, 0.6, 0.64).
    Scene scene = scene_of(R"({
        "size": [8, 8], "pipeline": {"hdr": true}, "camera": {"position": [0, 0, 1], "orthographic_size": 0.4},
        "lights": [{"type": "directional", "direction": [0, 0, -1], "color": [0, 0, 1]},
                   {"type": "directional", "direction": [-1, 0, 0], "color": [1, 0, 0]},
                   {"type": "directional", "direction": [1, 0, 0], "color": [-1, 0, 0]},
                   {"type": "directional", "direction": [0, -1, 0], "color": [0, 1, 0]},
                   {"type": "directional", "direction": [0, 1, 0], "color": [0, -1, 0]}]})");
    const auto map = std::make_shared<Image>(ImageDesc{Format::rgba32f});
    const Vec4f texel{0.74f, 0.8f, 0.82f, 1};
    map->write_row(0, {&texel, 1});
    const auto material = make_material(registry().shader("blinn_phong"), {{"bump_map", map}});
    material->state = [](RenderState& state) { state.cull = Cull::none; };

    for (int missing = 0; missing < 3; ++missing) {
        MeshData quad = registry().mesh("quad")();
        if (missing > 0) quad.tangents = {};
        if (missing > 1) quad.normals = {};
        const auto normal_seen = [&](Vec3f scale) {
            scene.objects = {{.mesh = std::make_shared<const Mesh>(quad), .material = material, .scale = scale}};
            return render(scene, {.target = target::camera}).center();
        };
        CAPTURE(missing);
        CHECK(distance(normal_seen({1, 1, 1}), {0.48f, 0.6f, 0.64f, 1}) < 1e-3);
        CHECK(distance(normal_seen({-1, 1, 1}), {-0.48f, 0.6f, 0.64f, 1}) < 1e-3);
        CHECK(distance(normal_seen({-1, 1, -1}), {0.48f, -0.6f, 0.64f, 1}) < 1e-3);
    }
}

}  // namespace
}  // namespace tessera::test
