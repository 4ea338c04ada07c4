// The depth and depth-normals textures, and what is computed from depth.
#include <cmath>

#include <tessera/pipeline/shader_inputs.h>

#include "support/support.h"

namespace tessera::test {
namespace {

/// A floor one unit below a level camera.
const char* const floor_scene = R"({
    "size": [48, 32], "pipeline": {"depth_texture": "drawn"},
    "camera": {"position": [0, 1, 0], "fov": 90, "near": 0.5, "far": 40},
    "objects": [{"mesh": "plane", "scale": 200, "material": {"shader": "unlit"}}]})";

/// Of the floor, in the image's lower rows.
double floor_distance(const Pixels& image, int y) { return 1 / (2 * image.uv(0, y).y - 1); }

TEST_CASE("the drawn and the copied depth texture are equal, where all opaque objects cast") {
    const std::vector<std::string> things{
        R"(/objects/1={"mesh": "torus", "position": [0.5, 1, -2], "rotation": [40, 0, 20], "scale": [-2, 2, 2], "material": {"shader": "pbr"}})",
        R"(/objects/2={"mesh": "quad", "position": [-0.6, 1, -1], "rotation": [0, 150, 0], "material": {"shader": "blinn_phong", "state": {"cull": "none"},
            "properties": {"alpha_cutoff": 0.5, "main_tex": {"generate": {"type": "checker", "cells": 3, "other_color": [0, 0, 0, 0]}}}}})",
        R"(/objects/3={"mesh": "cube", "position": [0, 1, -1.5], "material": {"shader": "unlit", "queue": 3000}})"};
    const auto depth = [&](const std::string& how, std::vector<std::string> changes = {}) {
        changes.insert(changes.begin(), things.begin(), things.end());
        changes.push_back("/pipeline/depth_texture=" + how);
        return render(floor_scene, changes, {.target = "camera_depth_texture"});
    };
    CHECK(depth("drawn").differences(depth("copied")) == 0);
    CHECK(depth("drawn").differences(render(floor_scene, {}, {.target = "camera_depth_texture"})) > 200);

    const std::string no_caster =
        R"(/objects/3/material={"shader": "glass", "queue": 2000, "properties": {"grab_blur_texture": "gray"}})";
    CHECK(depth("drawn", {no_caster}).differences(depth("drawn")) == 0);
    CHECK(depth("copied", {no_caster}).differences(depth("drawn")) > 0);
    CHECK_ERROR(depth("none"), "camera_depth_texture");
}

TEST_CASE("under MSAA the copy takes sample 0") {
    const Pixels depth = render(floor_scene, {"/pipeline/depth_texture=copied", "/pipeline/samples=4"},
                                {.target = "camera_depth_texture"});
    const double distance = 1 / (2 * (24 + 2.0 / 16) / 32 - 1);
    CHECK(depth(5, 24).x == doctest::Approx(40 / 39.5 * (1 - 0.5 / distance)).epsilon(1e-4));
}

struct Rebuild : FullScreenShader {
    Texture camera_depth_texture;
    CameraInputs camera;

    static void declare(Properties<Rebuild>& properties) {
        properties.add("camera_depth_texture", &Rebuild::camera_depth_texture, "");
        properties.include(&Rebuild::camera);
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Float depth = camera_depth_texture.sample(at.screen_uv).x;
        return {camera.world_position(at.screen_uv, depth), camera.eye_depth(depth)};
    }
};

TEST_CASE("positions rebuilt from depth are where rays meet the floor, for both kinds of camera") {
    const Vec3d eye{1, 6, 3}, forward = normalize(Vec3d{-2, -6, -4}), right = normalize(cross(forward, Vec3d{0, 1, 0})),
                              up = cross(right, forward);
    for (const bool orthographic : {false, true}) {
        for (const std::string how : {"drawn", "copied"}) {
            Scene scene = scene_of(floor_scene, {"/camera/position=[1, 6, 3]", "/camera/look_at=[-1, 0, -1]",
                                                 "/camera/fov=60", "/pipeline/depth_texture=" + how});
            if (orthographic) scene.cameras[0].orthographic_size = 3;
            const auto commands = std::make_shared<CommandBuffer>();
            commands->add(op::GetTemporary{"positions", {.format = Format::rgba32f}});
            commands->add(op::Blit{.dest = "positions", .material = material_of<Rebuild>("rebuild")});
            scene.cameras[0].add_command_buffer(Event::after_forward_opaque, commands);
            const Pixels rebuilt = render(scene, {.target = "positions"});
            CHECK(rebuilt.worst([&](int x, int y) {
                const Vec3d across = right * ((2 * rebuilt.uv(x, y).x - 1) * 1.5) + up * (1 - 2 * rebuilt.uv(x, y).y);
                const Vec3d origin = orthographic ? eye + across * 3.0 : eye,
                            ray = orthographic ? forward : forward + across / std::sqrt(3.0);
                const double depth = -origin.y / ray.y;
                return distance(rebuilt(x, y), Vector<double, 4>{origin + ray * depth, depth});
            }) < 0.01);
        }
    }
}

TEST_CASE("the depth-normals texture holds the view-space normal, and depth over far") {
    const Pixels texture = render(floor_scene, {"/pipeline/depth_normals_texture=true", "/camera/rotation=[0, 70, 0]"},
                                  {.target = "camera_depth_normals_texture"});
    CHECK(distance(texture(9, 24), {0, 1, 0, static_cast<float>(floor_distance(texture, 24) / 40)}) < 1e-4);
    CHECK(texture(9, 3) == Vec4f{0, 0, 1, 1});
    const Pixels from_above =
        render(floor_scene, {"/pipeline/depth_normals_texture=true", "/camera/rotation=[-30, 0, 0]"},
               {.target = "camera_depth_normals_texture"});
    CHECK(distance({from_above(9, 24).xyz(), 0}, {0, std::sqrt(0.75f), 0.5f, 0}) < 1e-6);
}

TEST_CASE("fog follows its three formulas of eye depth") {
    const std::pair<std::string, double (*)(double)> modes[] = {
        {"linear", [](double d) { return std::clamp((9 - d) / (9 - 2), 0.0, 1.0); }},
        {"exponential", [](double d) { return std::exp(-0.2 * d); }},
        {"exponential_squared", [](double d) { return std::exp(-0.04 * d * d); }}};
    for (const auto& mode : modes) {
        const std::vector<std::string> fog{R"(/fog={"start": 2, "end": 9, "density": 0.2, "color": [0, 0, 1]})",
                                           "/fog/mode=" + mode.first, "/pipeline/hdr=true"};
        const Pixels image = render(floor_scene, fog, {.target = target::camera});
        CHECK(image.worst([&](int x, int y) {
            return y < 17 ? 0 : image(x, y).x - mode.second(floor_distance(image, y));
        }) < 2e-3);
        CHECK(image(0, 17).z == 1);

        std::vector<std::string> from_above = fog;
        from_above.emplace_back(R"(/camera={"position": [0, 4, 0], "look_at": [0, 0, 0], "orthographic_size": 3})");
        CHECK(render(floor_scene, from_above, {.target = target::camera})(3, 3).x ==
              doctest::Approx(mode.second(4)).epsilon(1e-3));
    }
}

}  // namespace
}  // namespace tessera::test
