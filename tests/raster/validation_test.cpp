#include <cstring>

#include "support/canvas.h"

namespace tessera::test {
namespace {

/// Runs a canvas's own two commands and then those that `record` adds.
void run_with(const std::function<void(Canvas&, CommandList&)>& record) {
    Canvas canvas({8, 8});
    record(canvas, canvas.list);
    canvas.run();
}

void bind_beside(const ImageDesc& desc) {
    run_with([&](Canvas& canvas, CommandList& list) {
        list.record(command::SetTargets{{{{list.add(canvas.color)}, {list.add(make_image(desc), "other")}}}});
    });
}

void draw_range(const DrawRange& range, size_t indirect_bytes = 0) {
    run_with([&](Canvas&, CommandList& list) {
        command::Draw draw{list.add(passthrough()), list.add(RenderState()),
                           list.add(std::make_shared<const Mesh>(full_screen())), Topology::triangles, range};
        if (indirect_bytes > 0) {
            const auto buffer = std::make_shared<Buffer>(indirect_bytes);
            std::memcpy(buffer->bytes().data(), &range, indirect_bytes);
            draw.indirect = list.add(buffer);
        }
        list.record(draw);
    });
}

TEST_CASE("targets must fit together") {
    CHECK_ERROR(bind_beside({Format::rgba8, 8, 9}), "command 2", R"("color" is 8x8, but "other" is 8x9)");
    CHECK_ERROR(bind_beside({.width = 8, .height = 8, .samples = 4}), "samples");
    CHECK_ERROR(bind_beside({Format::d32f, 8, 8}), "has a depth format");
    CHECK_ERROR(run_with([](Canvas& c, CommandList& list) {
                    list.record(command::SetTargets{{{{list.add(c.color), {1, 0}}}}});
                }),
                "no mip level 1");
    CHECK_ERROR(run_with([](Canvas& c, CommandList& list) {
                    list.record(command::Resolve{{list.add(c.color)}, {list.add(c.depth)}});
                }),
                "only a blit converts");
    CHECK_ERROR(run_with([](Canvas&, CommandList& list) { list.record(command::Draw{}); }), "missing");
    Canvas integers({4, 4}, Format::r32ui);
    integers.draw(full_screen());
    CHECK_ERROR(integers.run(), "holds integers");
}

TEST_CASE("a draw's own matrix must replace a matrix") {
    for (const size_t property : {size_t{0}, passthrough()->properties.size()}) {
        CHECK_ERROR(run_with([&](Canvas&, CommandList& list) {
                        list.record(command::Draw{.constants = list.add(passthrough()),
                                                  .state = list.add(RenderState()),
                                                  .own_matrices = {OwnMatrix{static_cast<uint32_t>(property),
                                                                             list.add_matrices({Mat4f()})}}});
                    }),
                    "command 2", "is no matrix");
    }
}

TEST_CASE("among many draws, the first faulty one is named") {
    CHECK_ERROR(run_with([](Canvas&, CommandList& list) {
                    const command::Draw good{list.add(passthrough()), list.add(RenderState())};
                    for (int i = 2; i < 2000; ++i)
                        list.record(i == 700 || i > 900 ? command::Draw{good.constants} : good);
                }),
                "command 700:", "the state is missing");
}

TEST_CASE("a draw can be recorded again and changed, and nothing else can") {
    Canvas canvas({4, 4});
    RenderState state = two_sided(summing);
    state.depth_test = Compare::always;
    canvas.draw(full_screen(), state);
    const size_t draw = canvas.list.commands().size() - 1;
    for (int i = 0; i < 20; ++i) canvas.list.record_again(draw).range.count = i < 6 ? 3 : 0;
    CHECK(canvas.run().count(Vec4f(7)) == 16);
    CHECK_ERROR(canvas.list.record_again(0), "command 0 is not a draw");
    CHECK_ERROR(canvas.list.record_again(99), "command 99 is not a draw");
}

TEST_CASE("a draw stays within its mesh and its buffer") {
    CHECK_ERROR(draw_range({.count = 3, .first = 1}), "the mesh has 3");
    CHECK_ERROR(draw_range({.count = 3, .base_vertex = -1}), "base vertex");
    CHECK_ERROR(draw_range({.count = 3, .instance_count = UINT32_MAX}), "2^31");
    CHECK_ERROR(draw_range({.count = 6}, 20), "command 2", "the mesh has 3");
    CHECK_ERROR(draw_range({.count = 3}, 16), "the buffer has 16");
    CHECK_ERROR(Mesh({.positions = std::vector<Vec3f>(3), .indices = {0, 1, 3}}), "only 3 vertices");
    CHECK_ERROR(Mesh({.positions = std::vector<Vec3f>(3), .uvs = std::vector<Vec2f>(2)}), "\"uv\" has 2 vertices",
                "3 positions");
}

TEST_CASE("sampling what is being written is an error, judged by mip level and aspect") {
    CHECK_ERROR(run_with([](Canvas& c, CommandList&) {
                    c.draw(full_screen(), two_sided(), passthrough(), {{"main_tex", c.color}});
                }),
                "sampled while it is drawn to");
    CHECK_ERROR(run_with([](Canvas& c, CommandList&) {
                    c.draw(full_screen(), two_sided(), passthrough(), {{"main_tex", c.depth}});
                }),
                "depth_write");

    const auto image = make_image({.width = 4, .height = 4, .levels = 2}, [](int, int, int) { return Vec4f(1); });
    run_with([&](Canvas& canvas, CommandList& list) {
        list.record(command::SetTargets{{{{list.add(image), {1, 0}}}}});
        canvas.draw(full_screen(0.5f, {1, 0, 0, 1}), two_sided(), passthrough(),
                    {{"main_tex", TextureBinding{.image = image, .level_count = 1}}});
    });
    CHECK(Pixels(*image, {1, 0}).count({1, 0, 0, 1}) == 4);
}

TEST_CASE("a draw that samples the bound depth sees all draws before it, and none after") {
    Canvas canvas({16, 256});
    canvas.draw(full_screen(0.25f));
    const TextureBinding upside_down{.image = canvas.depth, .tiling = {1, -1}};
    canvas.draw(full_screen(0.2f), {.depth_write = false, .stencil_front = {.pass = StencilOp::invert}}, passthrough(),
                {{"main_tex", upside_down}});
    RenderState depth_only;
    depth_only.targets[0].write_mask = 0;
    canvas.draw(full_screen(0.1f), depth_only);
    CHECK(canvas.run().count({0.25f, 0, 0, 1}) == 16 * 256);
}

TEST_CASE("breakpoints come in order, and with a function") {
    const Canvas canvas({4, 4});
    CHECK_ERROR(Device().run(canvas.list, {{1, 1}, [](size_t, const WorkCounts&) { return true; }}), "ascending");
    CHECK_ERROR(Device().run(canvas.list, {{1}}), "function");
}

TEST_CASE("an invalid list changes nothing") {
    Canvas canvas({8, 8});
    canvas.draw(full_screen());
    canvas.list.record(command::EndSample{});
    CHECK_ERROR(canvas.run(), "command 3", "never began");
    CHECK(Pixels(*canvas.color).count(Vec4f()) == 64);
}

}  // namespace
}  // namespace tessera::test
