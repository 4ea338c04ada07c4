// A draw without varyings, which may go the quick way of a blit, against the same draw with one.
#include "support/canvas.h"
#include "support/stored_bytes.h"

namespace tessera::test {
namespace {

struct WithoutVaryings {
    struct Varyings {};
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {}}; }
};

/// Shows every input of its fragment. The reciprocal tells a depth of -0 from 0.
template <class Base>
struct InputsProbe : Base {
    static Vec4 fragment(const Fragment& at, const typename Base::Varyings& /*in*/) {
        return {at.position.x + 100 * at.position.y + at.screen_uv.x + ddy(at.screen_uv.y),
                clamp(1 / at.depth, -99, 99),
                at.clip_w + select(at.front_facing, 4, 8) + 16 * to_float(at.primitive_id), 0.5f};
    }
};

/// Large ones, of which most are level and without perspective.
MeshData overlapping_triangles(Random& random) {
    MeshData mesh;
    for (int i = 0; i < 6; ++i) {
        const float depth = std::array{0.0f, -0.0f, random.between(0.1f, 0.9f)}[random.below(3)];
        const int odd_corner = random.below(9);
        for (int corner = 0; corner < 3; ++corner) {
            Vec4f position{random.color().xy() * 6.0f - 3.0f, depth, 1};
            if (corner == odd_corner) position[2 + i % 2] += 0.1f;
            mesh.positions.push_back(position);
        }
    }
    return mesh;
}

TEST_CASE("a shader without varyings gets the same fragments as one with them") {
    constexpr Vec2i size{77, 53};
    int covered = 0;
    for (int seed = 0; seed < 24; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const MeshData mesh = overlapping_triangles(random);
        RenderState state = two_sided(seed % 2 == 0 ? Blend::over() : Blend());
        state.depth_test = seed % 3 == 0 ? Compare::less : Compare::always;
        state.alpha_to_one = seed % 5 == 0;
        const auto drawn = [&](const std::shared_ptr<const Program>& program) {
            Canvas canvas(size, Format::rgba32f, seed < 12 ? 1 : 4);
            canvas.draw(mesh, state, program);
            covered += size.x * size.y - canvas.run().count(Vec4f());
            WorkCounts counts;
            for (const PassStatistics& pass : canvas.statistics) counts += pass.counts;
            return std::pair{bytes_of(*canvas.color), counts.shaded};
        };
        CHECK(drawn(make_program<InputsProbe<WithoutVaryings>>("quick")) ==
              drawn(make_program<InputsProbe<UvShader>>("plain")));
    }
    CHECK(covered > 24 * size.x * size.y);
}

}  // namespace
}  // namespace tessera::test
