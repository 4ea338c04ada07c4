// Each effect's ShaderLab version, in its example scene, against the built-in effect in the same scene.
#include <nlohmann/json.hpp>

#include <tessera/scenes/scene_file.h>

#include "unity_library/library_support.h"

namespace tessera::test {
namespace {

using Overrides = std::vector<std::string>;

std::filesystem::path example_file(const std::string& name) {
    return source_path("scenes/examples/unity/" + name + ".json");
}

/// Its sides are multiples of 8, so fur's blocks are the same whichever way rows are counted.
Pixels example(const std::string& name, const Overrides& overrides) {
    return render(load_scene(example_file(name), registry(), {.size = Vec2i{160, 88}, .overrides = overrides}));
}

Overrides operator+(Overrides first, const Overrides& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// `built_in` puts the built-in effect in place of the example's, and `without` leaves it out. No more than the share
/// `edges` of the pixels may be further apart than 1 of 255.
void check_effect(const std::string& name, const Overrides& built_in, const Overrides& without, double edges = 0,
                  const Overrides& both = {}) {
    const Pixels expected = example(name, both + built_in);
    CHECK(share_apart(example(name, both + built_in + without), expected, 0.02) > 0.03);
    const auto shaders = nlohmann::json::parse(contents_of(example_file(name))).at("shaders");
    for (const char* conventions : both_conventions) {
        Overrides platform = both;
        for (const auto& shader : shaders.items())
            platform.push_back(fmt::format("/shaders/{}/conventions={}", shader.key(), conventions));
        CHECK_MESSAGE(share_apart(example(name, platform), expected, 1.01 / 255) <= edges, std::string(conventions));
    }
}

TEST_CASE("frosted glass in ShaderLab is the built-in effect") {
    check_effect("frosted_glass", {"/command_buffers=[]", R"(/materials/glass={"shader": "glass", "properties": {
                     "main_tex": "panes", "bump_map": "bevels", "tint_amount": 0.15, "bump_amount": 10}})"},
                 {"/materials/glass/properties/bump_amount=0"});
}

TEST_CASE("raindrops in ShaderLab are the built-in distortion") {
    check_effect("raindrops",
                 {R"(/materials/water={"shader": "distortion", "grab": "shared", "state": {"depth_test": "always"},
                                       "properties": {"bump_map": "flipbook", "strength": 16, "sheen": 0.7}})"},
                 {"/objects/4/particles/rate=0"});
}

TEST_CASE("fog of war in ShaderLab is the built-in effect") {
    const auto numbers = nlohmann::json::parse(contents_of(example_file("fog_of_war")))["buffers"]["cells"]["ints"];
    auto cells = nlohmann::json::array();
    for (size_t at = 0; at < numbers.size(); at += 3) cells.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
    check_effect(
        "fog_of_war",
        {"/command_buffers=[]", fmt::format(R"(/features=[{{"type": "fog_of_war", "cells": {}, "color": "#141826",
                                                                     "explored_dimming": 0.75}}])",
                                            cells.dump())},
        {"/features=[]"});
}

TEST_CASE("deferred shading in ShaderLab is the built-in path, with HDR and without") {
    const Overrides built_in{
        "/pipeline/light_shader=deferred_light",
        R"(/materials/floor={"shader": "blinn_phong", "properties": {"main_tex": "tiles"}})",
        R"(/materials/glaze={"shader": "blinn_phong", "properties": {"diffuse": "#e8e4dc", "specular": "#b0b0b0", "gloss": 40}})"};
    // The library's light pass has no normal to bias its shadows along.
    const Overrides plain{"/features=[]", "/lights/0/shadow_normal_bias=0", "/lights/1/shadow_normal_bias=0",
                          "/lights/2/shadow_normal_bias=0"};
    check_effect("deferred", built_in, {"/lights/2/intensity=0"}, 0.001, plain);
    check_effect("deferred", built_in, {"/lights/2/intensity=0"}, 0.001, plain + Overrides{"/pipeline/hdr=false"});
}

TEST_CASE("fur in ShaderLab is the built-in effect") {
    const auto coat = [](const char* name, const char* color, double length, int density) {
        return fmt::format(R"(/materials/{}={{"shader": "fur", "properties": {{"diffuse": "{}", "flow_map": "combed",
                                             "length": {}, "density": {}, "darkness": 0.85}}}})",
                           name, color, length, density);
    };
    // A tap that lands on a pixel's very edge may fall either way.
    check_effect("fur",
                 {"/command_buffers=[]", R"(/features=[{"type": "fur"}])", coat("ginger", "#f0a058", 0.22, 8),
                  coat("grey", "#c8d4e8", 0.12, 6)},
                 {"/features=[]"}, 0.005);
}

}  // namespace
}  // namespace tessera::test
