// Lit surfaces, against a ray cast of the formulas in double.
#include <cmath>
#include <numbers>

#include "gltf_material.h"
#include "support/canvas.h"

namespace tessera::test {
namespace {

/// The camera looks straight down from 4 above the floor, with -z at the top of the image.
const char* const lit_floor = R"({
    "size": [96, 64],
    "camera": {"position": [0, 4, 0], "look_at": [0, 0, 0], "fov": 90},
    "ambient": [0.04, 0.04, 0.04],
    "materials": {"floor": {"shader": "blinn_phong", "properties": {"diffuse": [0.8, 0.4, 0.2], "specular": [0.3, 0.3, 0.5], "gloss": 20}}},
    "objects": [{"mesh": "plane", "scale": 40, "material": "floor"}]})";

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

Arrival from_spot(Vec3d light, Vec3d direction, Vec3d point) {
    Arrival arrival = from_point(light, 12, point);
    const double off_axis = std::acos(-dot(arrival.to_light, normalize(direction)));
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
     Vec3d(3),
     [](Vec3d p) {
         return from_spot({1, 3, 0}, {-1, -2, 0.5}, p);
     }},
    // The camera is inside this one's volume, as it is in the second point light's.
    {R"({"type": "spot", "position": [0.3, 5, 0], "direction": [0, -1, 0.1], "angle": 70, "range": 12, "intensity": 3})",
     Vec3d(3),
     [](Vec3d p) {
         return from_spot({0.3, 5, 0}, {0, -1, 0.1}, p);
     }},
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

struct PathCase {
    std::string pipeline;
    double tolerance;
};

const PathCase paths[] = {{R"(/pipeline={"path": "forward"})", 1},
                          {R"(/pipeline={"path": "deferred", "hdr": true})", 2},
                          {R"(/pipeline={"path": "deferred"})", 3}};

TEST_CASE("blinn_phong matches its formula under each kind of light, on each path") {
    for (const PathCase& path : paths) {
        for (const LightCase& light : light_cases) {
            CAPTURE(path.pipeline);
            CAPTURE(light.json);
            const Pixels image = render(lit_floor, {"/lights/0=" + light.json, path.pipeline});
            CHECK(worst_error(image, light, albedo * 0.04, blinn_phong) <= path.tolerance);
        }
    }
}

/// Its alpha is (u + 2 v) / 3, plus 1 for each cube face before its own. Floats are not clamped.
TextureBinding ramp(ImageKind kind) {
    constexpr int size = 256;
    return {
        make_image({Format::rgba32f, size, size, kind, kind == ImageKind::cube ? 6 : 1}, [](int x, int y, int face) {
            return Vec4f{0, 0, 0, static_cast<float>(face + (x + 2 * y + 1.5) / size / 3)};
        })};
}

TEST_CASE("a cookie's alpha multiplies the light: repeated, projected or as a cube") {
    for (const char* path : {"forward", "deferred"}) {
        // `expected` gives nothing at a seam.
        const auto check = [&](const std::string& light, const std::function<std::optional<double>(Vec3d)>& expected) {
            CAPTURE(light);
            Scene scene = scene_of(lit_floor, {"/lights/0=" + light, "/ambient=[0,0,0]", "/pipeline/hdr=true",
                                               std::string("/pipeline/path=") + path});
            scene.lights[0].cookie = {default_texture(
                scene.lights[0].type == LightType::point ? PropertyType::texture_cube : PropertyType::texture,
                DefaultTexture::white)};
            const Pixels plain = render(scene, {.target = target::camera});
            scene.lights[0].cookie = ramp(scene.lights[0].cookie.image->desc().kind);
            const Pixels image = render(scene, {.target = target::camera});
            CHECK(image.count(
                      [&](int x, int y) { return image(x, y).x > 0.01 && expected(floor_point(image, x, y)); }) > 500);
            CHECK(image.worst([&](int x, int y) {
                const std::optional<double> alpha = expected(floor_point(image, x, y));
                return alpha ? (image(x, y).x - plain(x, y).x * *alpha) / std::max(plain(x, y).x, 0.01f) : 0;
            }) < 0.01);
        };
        const auto ramp_at = [](double u, double v, int face = 0) {
            return std::max(std::abs(u - 0.5), std::abs(v - 0.5)) > 0.49 ? std::nullopt
                                                                         : std::optional(face + (u + 2 * v) / 3);
        };
        // Looking straight down, a light has -z at the top of its cookie, as the camera has.
        check(R"({"type": "directional", "cookie_size": 5})",
              [&](Vec3d p) { return ramp_at(std::fmod(p.x / 5 + 2.5, 1), std::fmod(p.z / 5 + 2.5, 1)); });
        check(R"({"type": "spot", "position": [0, 3, 0], "angle": 90, "range": 30})", [&](Vec3d p) {
            return std::max(std::abs(p.x), std::abs(p.z)) > 3.01 ? 0.0 : ramp_at(p.x / 6 + 0.5, p.z / 6 + 0.5);
        });
        check(R"({"type": "point", "position": [0, 3, 0], "range": 30})", [&](Vec3d p) {
            return p.x > 3 && p.x > std::abs(p.z) ? ramp_at(0.5 - p.z / p.x / 2, 0.5 + 1.5 / p.x)
                                                  : ramp_at(0.5 + p.x / 6, 0.5 - p.z / 6, 3);
        });
    }
}

TEST_CASE("a spot's cookie does not shine backwards, and cookies have a limit and a kind") {
    const std::string upwards =
        R"(/lights/0={"type": "spot", "position": [0, 1, 0], "direction": [0, 1, 0], "angle": 100, "cookie": "white"})";
    CHECK(render(lit_floor, {upwards}).differences(render(lit_floor)) == 0);

    Scene scene = scene_of(lit_floor);
    scene.lights.assign(20, {.cookie = ramp(ImageKind::flat)});
    CHECK_NOTHROW(render(scene));
    for (Light& light : scene.lights) light.cookie = ramp(ImageKind::flat);
    CHECK_ERROR(render(scene), "at most 8 different flat cookies");
    CHECK_ERROR(scene_of(lit_floor, {R"(/lights/0={"type": "point", "cookie": {"generate": "disc"}})"}),
                "/lights/0/cookie", "cube");
}

TEST_CASE("pbr matches the glTF specification's BRDF") {
    const auto local = [](const Vec3d& d) { return Vec3d{d.z, d.x, d.y}; };
    for (const double metallic : {0.0, 0.5, 1.0}) {
        const GltfMaterial model{.base_color = albedo, .metallic = metallic, .roughness = 0.5};
        for (const LightCase& light : light_cases) {
            const Pixels image = render(
                lit_floor,
                {"/lights/0=" + light.json, "/ambient=[0,0,0]",
                 R"(/materials/floor={"shader": "pbr", "properties": {"base_color": [0.8, 0.4, 0.2], "roughness": 0.5}})",
                 "/materials/floor/properties/metallic=" + std::to_string(metallic)});
            CHECK(worst_error(image, light, {}, [&](Vec3d to_light, Vec3d to_eye) {
                      return model.reflected(local(to_light), local(to_eye)) * std::numbers::pi;
                  }) <= 1);
        }
    }
}

TEST_CASE("half metal is half of a whole dielectric and half of a whole metal") {
    // White, rough and head-on, the dielectric gives 0.96 + 0.04 / 4, and the metal 1 / 4.
    for (const char* path : {"/pipeline/path=forward", "/pipeline/path=deferred"}) {
        const Pixels image = render(
            lit_floor,
            {"/size=[3,3]", "/pipeline/hdr=true", path, "/ambient=[0,0,0]", R"(/lights/0={"type": "directional"})",
             R"(/materials/floor={"shader": "pbr", "properties": {"metallic": 0.5}})"},
            {.target = target::camera});
        CHECK(std::abs(image.center().x - 0.61) < 0.005);
    }
}

/// As Khronos's specification of the curve writes it.
Vec3d khronos_neutral(const Vec3d& color) {
    constexpr double f90 = 0.04, ks = 0.8 - f90, kd = 0.15;
    const double x = std::min({color.x, color.y, color.z}), f = x <= 2 * f90 ? x - x * x / (4 * f90) : f90;
    const double p = std::max({color.x, color.y, color.z}) - f;
    if (p <= ks) return color - f;
    const double pn = 1 - (1 - ks) * (1 - ks) / (p + 1 - 2 * ks), g = 1 / (kd * (p - pn) + 1);
    return (color - f) * (pn / p * g) + pn * (1 - g);
}

TEST_CASE("the PBR Neutral curve follows its formula") {
    Scene scene = scene_of(R"({"size": [2, 2], "pipeline": {"hdr": true}, "camera": {},
                               "features": [{"type": "tone_mapping", "curve": "pbr_neutral"}]})");
    for (const Vec3d& color :
         {Vec3d{0.54, 0.24, 0.14}, Vec3d{0.03, 0.2, 0.6}, Vec3d{0.9, 0.5, 0.1}, Vec3d{0, 1, 6}, Vec3d(40)}) {
        scene.cameras[0].background = {Vec3f(color), 1};
        const Vec3d expected = each_component(srgb_encode, khronos_neutral(color));
        CHECK(distance(render(scene).center(), {expected, 1}) < 0.6 / 255);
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
