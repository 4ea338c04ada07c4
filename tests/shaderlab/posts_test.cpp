// The shaders of the blog posts from which the five effects come, unedited, beside the built-in effects. Where a post
// has a mistake, a test shows it, and that mending it gives the built-in picture.
#include "shaderlab/lab_scenes.h"
#include "support/skipping.h"

namespace tessera::test {
namespace {

struct Posts : Lab {
    /// Copies them beside the scene.
    bool are_there() const {
        const std::filesystem::path folder = source_path("../shared/unity-posts");
        if (!std::filesystem::exists(folder)) {
            note_skipped("there is no ../shared/unity-posts");
            return false;
        }
        for (const auto& file : std::filesystem::directory_iterator(folder))
            write(file.path().filename(), contents_of(file));
        write("test.shader", shader_with("GrabPass {}"));
        return true;
    }

    void mend(const std::string& file, const std::string& wrong, const std::string& right) const {
        std::string text = contents_of(*this / file);
        REQUIRE(text.find(wrong) != std::string::npos);
        write(file, text.replace(text.find(wrong), wrong.size(), right));
    }

    /// The start of a material: the caller closes it.
    std::string material(const std::string& file) const {
        return fmt::format(R"({{"shader": {{"file": "{}", "conventions": "{}"}})", file, platform.conventions);
    }
};

const std::string yard =
    R"("size": [64, 48], "camera": {"position": [0.5, 1.4, 3], "look_at": [0, 0.6, 0], "fov": 50, "near": 1, "far": 20},
    "sky": {"type": "gradient", "zenith": "#2d62b8", "horizon": "#d5e0ea"},
    "ambient": [0.2, 0.2, 0.2], "lights": [{"type": "directional", "direction": [-0.5, -0.8, -0.6]}],
    "textures": {"bumps": {"generate": {"type": "noise_bumps", "size": 32, "cells": 4, "height": 0.1}},
                 "checks": {"generate": {"type": "checker", "size": 32, "cells": 8, "color": [0.8, 0.8, 0.8], "other_color": [0.4, 0.4, 0.4]}}},
    "objects": [{"mesh": "plane", "scale": 6, "material": {"shader": "blinn_phong", "properties": {"main_tex": "checks"}}},
                {"mesh": "cube", "position": [-0.4, 0.5, -1], "rotation": [0, 30, 0]}])";

std::string pane(const std::string& material, int index = 2, double z = 0.8) {
    return fmt::format(R"(/objects/{}={{"mesh": "quad", "position": [0, 0.9, {}], "scale": 1.5, "material": {}}})",
                       index, z, material);
}

TEST_CASE("the posts' frosted glass is the built-in one") {
    Posts posts;
    if (!posts.are_there()) return;
    std::string camera = "/camera/far=20";
    const auto theirs = [&](int bump_amount) {
        std::string blurs;
        for (const auto& [offsets, from, to] :
             {std::tuple{"2, 0", "a", "b"}, {"0, 2", "b", "a"}, {"4, 0", "a", "b"}, {"0, 4", "b", "a"}}) {
            blurs += fmt::format(R"({{"op": "set_global", "name": "offsets", "value": [{}], "unit": "pixels"}},
                {{"op": "blit", "source": "{}", "dest": "{}", "material": {}}}}},)",
                                 offsets, from, to, posts.material("SeparableBlur.shader"));
        }
        return posts.show(
            yard, {camera,
                   pane(posts.material("Glass.shader") +
                        fmt::format(R"(, "properties": {{"_BumpMap": "bumps", "_BumpAmt": {}}}}})", bump_amount)),
                   R"(/command_buffers=[{"event": "after_skybox", "commands": [
                {"op": "get_temporary", "name": "copy"}, {"op": "blit", "source": "current_active", "dest": "copy"},
                {"op": "get_temporary", "name": "a", "downscale": 2}, {"op": "get_temporary", "name": "b", "downscale": 2},
                {"op": "blit", "source": "copy", "dest": "a"},)" +
                       blurs + R"({"op": "set_global", "name": "_GrabBlurTexture", "value": "a"}]}])"});
    };
    const auto ours = [&](int bump_amount) {
        return posts.show(
            yard, {camera, pane(fmt::format(
                               R"({{"shader": "glass", "properties": {{"bump_map": "bumps", "bump_amount": {}}}}})",
                               bump_amount))});
    };
    posts.on_each_platform([&] { CHECK(steps_apart(theirs(0), ours(0), 1) == 0); });
    CHECK(posts.warnings.empty());
    // Bumps scale with clip z over w, which each platform counts in its own way. This pane is at a depth of 3/4.
    camera = R"(/camera={"position": [0, 0.9, 3.8], "fov": 50, "near": 1, "far": 9})";
    posts.on_each_platform([&] { CHECK(steps_apart(theirs(posts.is_direct3d() ? 60 : 30), ours(20), 1) == 0); });
    CHECK(steps_apart(ours(20), ours(0), 4) > 50);
}

TEST_CASE("the post's raindrops distort as the built-in ones, but miss the sky and erase each other") {
    Posts posts;
    if (!posts.are_there()) return;
    const auto drops = [&](const char* map, const char* more) {
        return posts.material("Raindrops.shader") +
               fmt::format(R"(, "properties": {{"_Distortion": "{}", "_Strength": 30}}{}}})", map, more);
    };
    const char* const late = R"(, "queue": "transparent")";
    const Pixels ours =
        posts.show(yard, {pane(R"({"shader": "distortion", "properties": {"bump_map": "bumps", "strength": 30}})")});
    const Pixels dry = posts.show(yard);
    CHECK(steps_apart(ours, dry, 4) > 200);
    // It interpolates its place on the screen from snapped vertices, which shows at the sharpest edges.
    posts.on_each_platform([&] {
        const Pixels theirs = posts.show(yard, {pane(drops("bumps", late))});
        CHECK(steps_apart(theirs, ours, 1) <= 2);
        CHECK(steps_apart(theirs, ours, 2) == 0);
    });

    CHECK(ours(32, 10).z > 0.5f);
    CHECK(posts.show(yard, {pane(drops("bumps", ""))})(32, 10) == black);
    CHECK(steps_apart(posts.show(yard, {pane(drops("bumps", late)), pane(drops("bump", late), 3, 1)}), dry, 1) == 0);
}

TEST_CASE("the posts' fog of war draws the built-in mask, but reads one texel of it everywhere") {
    Posts posts;
    if (!posts.are_there()) return;
    const std::string feature =
        R"(/features=[{"type": "fog_of_war", "shape": "square", "radius": 0.5, "cells": [[0, 0, 1], [1, -1, 0]]}])";
    const auto commands = [&] {
        return R"(/command_buffers=[{"event": "before_forward_opaque", "commands": [
            {"op": "get_temporary", "name": "mask", "format": "rgba8"}, {"op": "set_render_target", "colors": ["mask"]},
            {"op": "draw_mesh_instanced_indirect", "mesh": "plane", "arguments": {"ints": [6, 2, 0, 0, 0]},
             "material": )" +
               posts.material("DrawViewer.shader") + R"(, "properties": {"_Properties": {"floats": [
                [1.002, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.002, 0, 0, 0, 0, 1, 1],
                [1.002, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.002, 0, 1, 0, -1, 1, 0]]}}}}]},
          {"event": "before_image_effects", "commands": [
            {"op": "get_temporary", "name": "copy"}, {"op": "blit", "source": "camera_target", "dest": "copy"},
            {"op": "blit", "source": "copy", "dest": "camera_target", "material": )" +
               posts.material("FogBlit.shader") + R"(, "properties": {"DigRT": "mask"}}}]}])";
    };
    const Pixels mask = posts.show(yard, {feature}, {.target = "fog_of_war_mask"}), ours = posts.show(yard, {feature});
    CHECK(mask.count(red) > 20);
    posts.on_each_platform([&] { CHECK(posts.show(yard, {commands()}, {.target = "mask"}).differences(mask) == 0); });
    REQUIRE(posts.warnings.size() == 1);
    CHECK(posts.warnings[0].find("DrawViewer.shader: line 17: On is no comparison") != std::string::npos);

    CHECK(posts.show(yard, {commands()}).count(black) == 64 * 48);
    posts.mend("FogBlit.shader", "return output;", "output.uv = input.uv; return output;");
    posts.on_each_platform([&] { CHECK(steps_apart(posts.show(yard, {commands()}), ours, 1) == 0); });
}

const std::string deferred_path[] = {"/pipeline/path=deferred", "/pipeline/hdr=true"};

TEST_CASE("the post's G-buffer is the built-in one, but for its albedo, which also glows") {
    Posts posts;
    if (!posts.are_there()) return;
    const auto with = [&](const std::string& material, const char* target) {
        // The post adds no ambient light.
        return posts.show(yard,
                          {deferred_path[0], deferred_path[1], "/ambient=[0,0,0]", "/objects/1/material=" + material},
                          {.target = target});
    };
    const auto ours = [](const char* emission) {
        return fmt::format(
            R"({{"shader": "blinn_phong", "properties": {{"diffuse": [0.4, 0.2, 0.1], "specular": [1, 1, 1], "emission": {}}}}})",
            emission);
    };
    posts.on_each_platform([&] {
        const std::string theirs =
            posts.material("GBuffer.shader") + R"(, "properties": {"_Diffuse": [0.4, 0.2, 0.1]}})";
        for (const char* target : {"gbuffer0", "gbuffer1", "gbuffer3", ""})
            CHECK(steps_apart(with(theirs, target), with(ours("[0.4, 0.2, 0.1]"), target), 1) == 0);
        CHECK(steps_apart(with(theirs, ""), with(ours("[0, 0, 0]"), ""), 10) > 100);
    });
}

TEST_CASE("the post's light pass is the built-in one for a directional light, but not for volumes or without HDR") {
    Posts posts;
    if (!posts.are_there()) return;
    const auto wrong_pixels = [&](const std::string& change) {
        std::vector<std::string> settings{deferred_path[0], deferred_path[1], change};
        const Pixels ours = posts.show(yard, settings);
        settings.push_back("/pipeline/light_shader=" + posts.material("DeferredLight.shader") + "}");
        return steps_apart(posts.show(yard, settings), ours, change.ends_with("false") ? 3 : 1);
    };
    const std::string volumes = R"(/lights=[{"type": "point", "position": [1, 1, 0], "range": 3},
        {"type": "spot", "position": [-1, 2, 1], "direction": [0, -1, -0.3], "angle": 70, "range": 4}])";
    posts.on_each_platform([&] { CHECK(wrong_pixels("/ambient=[0.1,0.1,0.1]") == 0); });

    CHECK(wrong_pixels(volumes) > 200);
    posts.mend("DeferredLight.shader", "UnityObjectToViewPos(i.vertex)",
               "UnityObjectToViewPos(i.vertex) * float3(-1, -1, 1)");
    posts.on_each_platform([&] { CHECK(wrong_pixels(volumes) == 0); });

    // Its blending stands outside both passes and is HDR's, and it misspells the name of the stencil bit.
    CHECK(wrong_pixels("/pipeline/hdr=false") > 1000);
    posts.mend("DeferredLight.shader", "Blend one one", "");
    posts.mend("DeferredLight.shader", "Pass", "Pass { Blend DstColor Zero //");
    posts.mend("DeferredLight.shader", "{\n\n            CGPROGRAM", "CGPROGRAM");
    posts.mend("DeferredLight.shader", "return color;", "return exp2(-color);");
    posts.mend("DeferredLight.shader", "NonBackGround", "NonBackground");
    posts.on_each_platform([&] { CHECK(wrong_pixels("/pipeline/hdr=false") == 0); });
}

TEST_CASE("the posts' fur vectors are the built-in ones with v upwards, and their kernel only copies") {
    Posts posts;
    if (!posts.are_there()) return;
    const std::string fur = R"({"shader": "fur", "properties": {"length": 1}})";
    const Pixels ours = posts.show(yard, {"/objects/1/material=" + fur, R"(/features=[{"type": "fur"}])"},
                                   {.target = "fur_vectors_texture"});
    CHECK(ours.count([&](int x, int y) { return ours(x, y).y != 0; }) > 100);
    posts.on_each_platform([&] {
        const std::string furry =
            R"(/objects/1={"mesh": "cube", "position": [-0.4, 0.5, -1], "rotation": [0, 30, 0], "materials": [
            {"shader": "blinn_phong"}, )" +
            posts.material("FurVectors.shader") + "}]}";
        const std::string commands = R"(/command_buffers=[{"event": "after_skybox", "commands": [
            {"op": "get_temporary", "name": "vectors", "format": "rg16f"},
            {"op": "set_render_target", "colors": ["vectors"], "depth": "camera_depth"}, {"op": "draw_objects", "tag": "FurVectors"},
            {"op": "get_temporary", "name": "combed", "format": "rgba16f"},
            {"op": "dispatch_compute", "groups": [8, 6], "material": )" +
                                     posts.material("FurBlur.compute") + R"(, "properties": {
                "_InputTexture": "camera_target", "_FurVectorsTexture": "vectors", "_OutputTexture": "combed"}}},
            {"op": "blit", "source": "combed", "dest": "camera_target"}]}])";
        const Pixels theirs = posts.show(yard, {furry, commands}, {.target = "vectors"});
        CHECK(theirs.worst([&](int x, int y) {
            return distance(theirs(x, y) * Vec4f{1, -1, 1, 1}, ours(x, y));
        }) < 1e-3);
        CHECK(steps_apart(posts.show(yard, {furry, commands}), posts.show(yard), 1) == 0);
    });
}

}  // namespace
}  // namespace tessera::test
