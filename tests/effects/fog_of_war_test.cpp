#include <cmath>

#include <tessera/effects/fog_of_war/fog_of_war.h>

#include "effects/effect_support.h"

namespace tessera::test {
namespace {

using Settings = FogOfWarSettings;

const Vec4f white(1), black{0, 0, 0, 1};

/// A white floor seen from above: 16 units high, with the origin in the middle and +z down.
Scene map_with(const std::shared_ptr<const Feature>& fog, Vec2i size = {160, 128}) {
    Scene scene = scene_of(R"({"camera": {"position": [0, 50, 0], "look_at": [0, 0, 0], "orthographic_size": 8},
                               "objects": [{"mesh": "plane", "scale": 2000, "material": {"shader": "unlit"}}]})");
    scene.size = size;
    scene.cameras[0].add_feature(fog);
    return scene;
}

Scene map_with(const Settings& settings) { return map_with(std::make_shared<const FogOfWar>(settings)); }

/// 1 on the outline of a cell of radius 1, and less inside.
double reach_within(const Settings::Cell& cell, Settings::Shape shape, Vec2d point) {
    if (shape == Settings::Shape::square)
        return std::max(std::abs(point.x - 2 * cell.column), std::abs(point.y - 2 * cell.row));
    const double x = std::abs(point.x - std::sqrt(3) * (cell.column + (cell.row % 2 != 0 ? 0.5 : 0))),
                 z = std::abs(point.y - 1.5 * cell.row);
    return std::max(x * 2 / std::sqrt(3), z + x / std::sqrt(3));
}

TEST_CASE("exactly the listed cells show, negative ones too, in each shape and mode and at each size") {
    // Keyed by column * width + row, several of these would collide, whatever the width.
    const std::vector<Settings::Cell> cells{
        {0, 0}, {1, -1}, {-1, 1}, {-3, -3}, {0, 3}, {3, 0}, {-1, -2}, {2, 1}, {1 << 20, -(1 << 20)}};
    for (const auto shape : {Settings::Shape::hexagon, Settings::Shape::square}) {
        for (const auto mode : {Settings::Mode::screen, Settings::Mode::world}) {
            const auto fog = std::make_shared<const FogOfWar>(Settings{.shape = shape, .mode = mode, .cells = cells});
            Renderer renderer;  // One for both sizes: the targets must not keep their first.
            for (const Vec2i size : {Vec2i{80, 64}, Vec2i{333, 201}}) {
                const Pixels image(*renderer.render(map_with(fog, size)).image);
                CHECK(image.count([&](int x, int y) {
                    const Vec2d point = (image.uv(x, y) - 0.5) * Vec2d{16.0 * size.x / size.y, 16};
                    double reach = 9;
                    for (const Settings::Cell& cell : cells) reach = std::min(reach, reach_within(cell, shape, point));
                    return std::abs(reach - 1) > 0.004 && image(x, y) != (reach < 1 ? white : black);
                }) == 0);
            }
        }
    }
}

std::vector<Settings::Cell> block_of(int columns, int rows) {
    std::vector<Settings::Cell> cells(static_cast<size_t>(columns) * rows);
    for (int i = 0; i < columns * rows; ++i) cells[i] = {i % columns - columns / 2, i / columns - rows / 2};
    return cells;
}

TEST_CASE("the mask is one indirect draw for 0, 1 and 100,000 cells, with no seam") {
    for (const Vec2i block : {Vec2i{0, 0}, Vec2i{1, 1}, Vec2i{400, 250}}) {
        Scene scene = map_with({.radius = 0.37f, .cells = block_of(block.x, block.y)});
        scene.size = {1280, 720};
        scene.cameras[0].orthographic_size.reset();
        scene.cameras[0].position = {7, 45, 19};
        const Rendering rendering = Renderer().render(scene);
        WorkCounts counts;
        for (const PassStatistics& pass : rendering.statistics) {
            if (pass.sample == "before_forward_opaque / Fog of war mask") counts += pass.counts;
        }
        CHECK(counts.draws == 1);
        CHECK(counts.primitives == 4 * block.x * block.y);
        const int shown = Pixels(*rendering.image).count(white);
        CHECK((block.x == 1 ? shown > 20 && shown < 100 : shown == (block.x == 0 ? 0 : 1280 * 720)));
    }
    const Frame frame = Renderer().record(map_with(Settings()));
    CHECK(std::ranges::count_if(frame.commands.commands(), [](const Command& it) {
              const auto* draw = std::get_if<command::Draw>(&it);
              return draw != nullptr && draw->indirect;
          }) == 1);
}

TEST_CASE("the mask holds each cell's status, and follows the camera from the first frame") {
    Scene scene = map_with({.cells = {{4, 0, 1}, {5, 0, 0}}});
    const float x = 4 * std::sqrt(3.0f);
    scene.cameras[0].position = {x, 50, 0};
    scene.cameras[0].look_at = {x, 0, 0};
    const Pixels mask = render(scene, {.target = "fog_of_war_mask"});
    CHECK(mask.center() == Vec4f{1, 1, 0, 1});
    CHECK(mask(94, 64) == Vec4f{1, 0, 0, 1});
    CHECK(mask(60, 64) == Vec4f());
}

TEST_CASE("where all is seen, the composite changes no pixel") {
    const Scene plain = example("materials", {96, 54}, {"/camera/position=[0, 8, 3]"});
    Scene fogged = plain;
    fogged.cameras[0].add_feature(std::make_shared<const FogOfWar>(Settings{.cells = block_of(30, 30)}));
    CHECK(render(fogged).differences(render(plain)) == 0);
}

TEST_CASE("cells can be added, changed and removed, and viewers see within their radius") {
    const auto fog = std::make_shared<FogOfWar>(
        Settings{.shape = Settings::Shape::square, .color = {0, 0, 1, 1}, .explored_dimming = 0.75f});
    const Scene scene = map_with(fog);
    fog->set_cell(0, 0);
    CHECK(render(scene).count(white) == 16 * 16);
    fog->set_cell(0, 0, 0);
    CHECK(render(scene).center().x == doctest::Approx(srgb_encode(0.25)).epsilon(0.002));
    fog->remove_cell(0, 0);
    CHECK(render(scene).count({0, 0, 1, 1}) == 160 * 128);
    fog->viewers() = {{{-2, 9, 0}, 2.9f}, {{6.4f, 0, -4.4f}, 0}};
    CHECK(render(scene).count(white) == (9 + 1) * 16 * 16);
    fog->viewers() = {{{}, 1e6f}};
    CHECK_ERROR(render(scene), "four million");
}

TEST_CASE("soft edges fade inside the seen cells") {
    const Settings hard{.shape = Settings::Shape::square, .radius = 5, .cells = {{0, 0}}};
    Settings soft = hard;
    soft.softness = 0.08f;
    const Pixels sharp = render(map_with(hard)), faded = render(map_with(soft));
    CHECK(faded.count([&](int x, int y) { return sharp(x, y) == black && faded(x, y) != black; }) == 0);
    CHECK(faded.center() == white);
    for (int x = 41; x < 49; ++x) CHECK(faded(x, 64).x > faded(x - 1, 64).x);
}

TEST_CASE("world mode does not slice a tall object, nor show a hidden one in front of seen ground") {
    const auto tower_pixels = [&](const std::string& features) {
        return render(R"({"size": [96, 96], "camera": {"position": [0, 8, 12], "look_at": [0, 2, 0]}, "objects": [
            {"mesh": "plane", "scale": 99, "material": {"shader": "unlit"}},
            {"mesh": "cylinder", "position": [0, 3, 0], "scale": [1, 6, 1], "material": {"shader": "unlit", "properties": {"color": [1, 0, 0]}}}]})",
                      {"/features=[" + features + "]"})
            .count(red);
    };
    const int whole = tower_pixels("");
    CHECK(tower_pixels(R"({"type": "fog_of_war", "cells": [[0, 0]]})") < whole / 3);
    CHECK(tower_pixels(R"({"type": "fog_of_war", "cells": [[0, 0]], "mode": "world"})") == whole);
    CHECK(tower_pixels(R"({"type": "fog_of_war", "cells": [{"column": 0, "row": -4}]})") > 0);
    CHECK(tower_pixels(R"({"type": "fog_of_war", "cells": [{"column": 0, "row": -4}], "mode": "world"})") == 0);
}

TEST_CASE("fog that covers no transparents lies behind frosted glass, as a black backdrop would") {
    const auto behind_glass = [](Scene scene) {
        scene.objects = {pane(make_material(registry().shader("glass"), {{"tint_amount", 0.25}}), 2)};
        scene.cameras[0].add_feature(registry().feature("frosted_glass")({}));
        return camera_color(scene);
    };
    for (const bool covers : {false, true}) {
        Scene fogged = ruler({32, 32});
        fogged.cameras[0].add_feature(std::make_shared<const FogOfWar>(Settings{.covers_transparents = covers}));
        const Pixels image = behind_glass(fogged);
        CHECK(image.center().x == (covers ? 0 : 0.25f));
        if (!covers) CHECK(image.differences(behind_glass(backdrop({32, 32}, [](Vec2f) { return black; }))) == 0);
    }
}

}  // namespace
}  // namespace tessera::test
