#include "support/canvas.h"

namespace tessera::test {
namespace {

TEST_CASE("nothing shows through an alpha of 1, however bright it is") {
    for (const Format format : {Format::rgba16f, Format::rgba32f}) {
        for (const float glint : {1e6f, infinity}) {
            Canvas canvas({8, 8}, format);
            canvas.list.record(command::Clear{Vec4f{glint, glint, glint, 1}});
            canvas.draw(full_screen(0.5f, {0.5f, 0.25f, 0, 1}), two_sided(Blend::over()));
            CHECK(canvas.run().count({0.5f, 0.25f, 0, 1}) == 64);
        }
    }
}

TEST_CASE("a sum that is too large for a half stays at the largest") {
    Canvas canvas({8, 8}, Format::rgba16f);
    for (int i = 0; i < 3; ++i) canvas.draw(full_screen(0.5f, {30000, -30000, 1, 0}), two_sided(summing));
    CHECK(canvas.run().count({65504, -65504, 3, 0}) == 64);
}

TEST_CASE("at one sample, alpha to coverage cuts at an alpha of 0.5") {
    for (const float alpha : {0.0f, 0.45f, 0.55f, 1.0f}) {
        Canvas canvas({8, 8});
        RenderState state = two_sided();
        state.alpha_to_coverage = true;
        canvas.draw(full_screen(0.25f, {1, 0, 0, alpha}), state);
        canvas.draw(full_screen(0.75f, green));
        CHECK(canvas.run().count(alpha > 0.5f ? Vec4f{1, 0, 0, alpha} : green) == 64);
    }
}

}  // namespace
}  // namespace tessera::test
