// What a scene says either has an effect, or gets a warning.
#include <nlohmann/json.hpp>

#include <tessera/golden/inspect.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

const char* const lit_wall = R"({"size": [4, 4], "pipeline": {"hdr": true}, "camera": {}, "ambient": [1, 1, 1],
    "objects": [{"name": "wall", "mesh": "quad", "position": [0, 0, -2], "scale": 9}]})";

Vec4f color_with(const std::vector<std::string>& overrides) {
    return render(lit_wall, overrides, {.target = target::camera}).center();
}

std::string warnings_with(const std::vector<std::string>& overrides) {
    std::string warnings;
    parse_scene(lit_wall, "scene.json", registry(),
                {.overrides = overrides, .warn = [&](const std::string& text) { warnings += text; }});
    return warnings;
}

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

TEST_CASE("fog with only a density is exponential") {
    const std::string fog = R"(/fog={"density": 0.5, "color": [0, 0, 0]})";
    CHECK(color_with({fog}).x == doctest::Approx(std::exp(-1.0)).epsilon(1e-3));
    CHECK(warnings_with({fog}).empty());
    CHECK(color_with({R"(/fog={"end": 4, "color": [0, 0, 0]})"}).x == 0.5f);
}

TEST_CASE("a key that nothing turns on gets a warning") {
    CHECK(has(warnings_with({R"(/fog={"mode": "linear", "density": 0.5})"}), "/fog/density"));
    CHECK(has(warnings_with({R"(/fog={"end": 4, "density": 0.5})"}), "/fog/density"));
    CHECK(has(warnings_with({R"(/fog={"mode": "exponential", "end": 4})"}), "/fog"));
    CHECK(warnings_with({R"(/fog={"mode": "linear", "start": 0, "end": 4, "density": 0.5})"}).empty());
    CHECK(has(warnings_with({R"(/lights=[{"type": "spot", "shadow_strength": 0.5}])"}), "/lights/0/shadow_strength"));
    CHECK(warnings_with({R"(/lights=[{"type": "spot", "shadows": "none", "shadow_strength": 0.5}])"}).empty());
}

TEST_CASE("a global that nothing reads gets a warning, with the nearest name that is read") {
    const std::string misspelt = warnings_with({R"(/globals={"difuse": [1, 0, 0]})"});
    CHECK((has(misspelt, "scene.json: /globals/difuse") && has(misspelt, R"(did you mean "diffuse")")));
    CHECK(has(warnings_with({R"(/commands=[{"op": "set_global", "name": "glos", "value": 9}])"}), "/commands/0"));
    CHECK(has(warnings_with({R"(/command_buffers=[{"event": "after_skybox", "commands": [
        {"op": "set_global", "name": "main_text", "value": "camera_target"}]}])"}),
              R"(did you mean "main_tex")"));
    CHECK(has(warnings_with({R"(/globals={"base_color": [1, 0, 0]})"}), "no shader or command"));
    CHECK(has(warnings_with({R"(/globals={"time": 3})"}), "sets \"time\" itself"));

    CHECK(warnings_with({R"(/globals={"diffuse": [1, 0, 0]})"}).empty());
    CHECK(warnings_with({R"(/globals={"offsets": [1, 0]})", R"(/features=["frosted_glass"])"}).empty());
    CHECK(warnings_with({R"(/globals={"paper": "gray"})", R"(/objects/0/properties={"main_tex": "paper"})"}).empty());
}

TEST_CASE("properties apply to the default material, a model's own, and that of an object drawn by name") {
    CHECK(color_with({R"(/objects/0/properties={"diffuse": [1, 0, 0]})"}) == red);
    CHECK_ERROR(color_with({R"(/objects/0/properties={"difuse": [1, 0, 0]})"}), "/objects/0/properties/difuse",
                R"(did you mean "diffuse")");
    CHECK_ERROR(color_with({R"(/objects/1={"properties": {"diffuse": [1, 0, 0]}})"}), "/objects/1/properties");
    CHECK(color_with({R"(/command_buffers=[{"event": "after_skybox", "commands": [
        {"op": "draw_object", "object": "wall", "properties": {"diffuse": [0, 0, 1]}}]}])"}) == blue);

    const ScratchFolder folder;
    folder.write("wall.obj", "v -9 -9 -2\nv 9 -9 -2\nv 0 9 -2\nf 1 2 3\n");
    const Scene model =
        parse_scene(lit_wall, folder / "scene.json", registry(),
                    {.overrides = {R"(/objects/0={"model": "wall.obj", "properties": {"diffuse": [0, 1, 0]}})"}});
    CHECK(render(model).center() == green);
}

template <class Enum>
Enum one_of(Random& random, Enum last) {
    return static_cast<Enum>(random.below(static_cast<int>(last) + 1));
}

RenderState random_state(Random& random) {
    const auto equation = [&] {
        return BlendEquation{one_of(random, BlendFactor::one_minus_constant_alpha),
                             one_of(random, BlendFactor::one_minus_constant_alpha), one_of(random, BlendOp::max)};
    };
    const auto stencil = [&] {
        const auto byte = [&] { return one_of(random, uint8_t{255}); };
        const auto op = [&] { return one_of(random, StencilOp::decrement_wrap); };
        return Stencil{byte(), byte(), byte(), one_of(random, Compare::greater_equal), op(), op(), op()};
    };
    RenderState state{one_of(random, Cull::front),
                      one_of(random, FrontFace::cw),
                      one_of(random, Compare::always),
                      one_of(random, true),
                      {random.between(-9, 9), random.between(-9, 9)},
                      stencil(),
                      stencil()};
    state.targets.fill({{equation(), equation()}, one_of(random, all_channels)});
    if (one_of(random, true)) state.targets[1] = {};
    if (one_of(random, true)) state.stencil_back = state.stencil_front;
    state.blend_constant = random.color();
    state.alpha_to_coverage = one_of(random, true);
    state.alpha_to_one = one_of(random, true);
    state.depth_clamp = one_of(random, true);
    state.fill = one_of(random, PolygonMode::points);
    state.point_size = random.between(1, 9);
    state.sample_mask = one_of(random, uint8_t{255});
    state.sample_shading = one_of(random, true);
    return state;
}

/// The first value under this key, at any depth.
nlohmann::json first_with_key(const nlohmann::json& json, const char* key) {
    if (json.contains(key)) return json[key];
    if (!json.is_structured()) return {};
    for (const nlohmann::json& part : json) {
        if (nlohmann::json found = first_with_key(part, key); !found.is_null()) return found;
    }
    return {};
}

TEST_CASE("the state and samplers that the frame debugger shows read back as they were") {
    const char* const one_draw = R"({"size": [2, 2], "targets": {"out": {}, "in": {}}, "output": "out", "commands": [
        {"op": "set_render_target", "colors": ["out"]},
        {"op": "draw_mesh", "mesh": "quad", "material": {"shader": "passthrough", "properties": {"main_tex": "in"}}}]})";
    const auto material_in = [](Scene & scene) -> auto& {
        return std::get<op::DrawMesh>(scene.commands.entries[1].operation).material;
    };
    Random random(7);
    for (int round = 0; round < 12; ++round) {
        const RenderState state = random_state(random);
        const auto wrap = [&] { return one_of(random, Wrap::mirror); };
        const Sampler sampler{one_of(random, Filter::linear),    one_of(random, Filter::linear),
                              one_of(random, MipFilter::linear), {wrap(), wrap(), wrap()},
                              1 + random.below(max_anisotropy),  one_of(random, Compare::always)};
        Scene scene = scene_of(one_draw);
        scene.targets["in"].sampler = sampler;
        Material material = *material_in(scene);
        material.state = [&](RenderState& own) { own = state; };
        material_in(scene) = std::make_shared<const Material>(material);

        const auto shown = nlohmann::json::parse(inspect_frame(Renderer().record(scene), {}).json);
        Scene again = scene_of(one_draw, {"/commands/1/material/state=" + first_with_key(shown, "state").dump(),
                                          "/targets/in=" + first_with_key(shown, "sampler").dump()});
        RenderState read;
        material_in(again)->state(read);
        CHECK(read == state);
        CHECK(again.targets["in"].sampler == sampler);
    }
}

}  // namespace
}  // namespace tessera::test
