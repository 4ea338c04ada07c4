// What a fragment shader can know and decide of samples, as a functor and in GLSL.
#include <bit>

#include "spirv/shaders.h"

namespace tessera::test {
namespace {

constexpr int side = 32;
constexpr Vec2d four_samples[] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};

/// Its uvs are its place in pixels, and no sample lies on its edges.
MeshData slanted_triangle() {
    MeshData mesh{.uvs = std::vector<Vec2f>{{1.3f, 2.2f}, {30.1f, 7.3f}, {9.2f, 29.4f}}};
    for (int i = 0; i < 3; ++i) mesh.positions.push_back(Vec3f{mesh.uvs[i].x / 16 - 1, 1 - mesh.uvs[i].y / 16, 0.5f});
    return mesh;
}

/// Each sample of a target, as an image of its own.
struct OneSample : UvShader {
    Texture source;
    int sample = 0;
    static void declare(Properties<OneSample>& p) {
        p.add("source", &OneSample::source, "Multisampled");
        p.add("sample", &OneSample::sample, "Which");
    }
    Vec4 fragment(const Fragment& at, const Varyings&) const { return source.fetch(to_int(at.position), sample); }
};

std::vector<Pixels> samples_drawn(const std::shared_ptr<const Program>& program, const RenderState& state = two_sided(),
                                  bool is_half_hidden = false) {
    Canvas canvas({side, side}, Format::rgba32f, 4);
    if (is_half_hidden) canvas.draw(full_screen(0.1f, Vec4f()), {.cull = Cull::none, .sample_mask = 0b0101});
    canvas.draw(slanted_triangle(), state, program);
    canvas.run();
    std::vector<Pixels> samples;
    for (int sample = 0; sample < 4; ++sample) {
        Canvas one({side, side});
        one.draw(full_screen(), two_sided(), make_program<OneSample>("one"),
                 {{"source", TextureBinding{canvas.color}}, {"sample", sample}});
        samples.push_back(one.run());
    }
    return samples;
}

/// The largest error over all samples. `expected(pixel, sample, covered)` is asked only of those that are covered.
double worst_sample(const std::vector<Pixels>& samples, const std::function<Vec4f(Vec2d, int, unsigned)>& expected) {
    static const std::vector<Pixels> plain = samples_drawn(passthrough());
    return plain[0].worst([&](int x, int y) {
        unsigned covered = 0;
        for (int sample = 0; sample < 4; ++sample) covered |= (plain[sample](x, y) == white ? 1U : 0U) << sample;
        double worst = 0;
        for (int sample = 0; sample < 4; ++sample) {
            const Vec4f wanted = (covered >> sample & 1) != 0 ? expected(Vec2d(Vec2i{x, y}), sample, covered) : Vec4f();
            worst = std::max(worst, distance(samples[sample](x, y), wanted));
        }
        return worst;
    });
}

Vec4f two_places(Vec2d first, Vec2d second) { return Vector<double, 4>{first.x, first.y, second.x, second.y}; }

std::shared_ptr<const Program> glsl_with(const std::string& qualifier, const std::string& body,
                                         BackEnd back_end = BackEnd::quickest) {
    return program_of(
        draw_source("in vec3 position; in vec2 uv; out vec2 plain; " + qualifier +
                        " out vec2 own;"
                        "void main() { gl_Position = vec4(position, 1); plain = own = uv; }",
                    "in vec2 plain; " + qualifier + " in vec2 own; out vec4 color; void main() {" + body + "}",
                    Conventions::direct3d),
        back_end);
}

template <template <class> class Qualifier>
struct TwoUvs {
    struct Varyings {
        Vec2 plain;
        Qualifier<Vec2> own;
    };
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {in.uv, in.uv}}; }
    static Vec4 fragment(const Fragment&, const Varyings& in) { return {in.plain.x, in.plain.y, in.own.x, in.own.y}; }
};

/// A vertex is snapped to 1/256 of a pixel, and its uv is not.
constexpr double snapping = 0.005;

TEST_CASE("a centroid is the centre of a whole pixel, and else its first covered sample") {
    const auto expected = [](Vec2d pixel, int, unsigned covered) {
        return two_places(pixel + 0.5, pixel + (covered == 15 ? Vec2d(0.5) : four_samples[std::countr_zero(covered)]));
    };
    for (const auto& program :
         {make_program<TwoUvs<Centroid>>("centroid"), glsl_with("centroid", "color = vec4(plain, own);"),
          glsl_with("", "color = vec4(plain, interpolateAtCentroid(own));"),
          glsl_with("centroid", "color = vec4(interpolateAtOffset(own, vec2(0)), own);", BackEnd::interpreter)})
        CHECK(worst_sample(samples_drawn(program), expected) < snapping);
}

TEST_CASE("a shader that runs for each sample gets that sample's place") {
    const auto at_sample = [](Vec2d pixel, int sample, unsigned) {
        return two_places(pixel + 0.5, pixel + four_samples[sample]);
    };
    for (const auto& program :
         {make_program<TwoUvs<PerSample>>("sample"), glsl_with("sample", "color = vec4(plain, own);"),
          glsl_with("", "color = vec4(plain, interpolateAtSample(own, gl_SampleID));"),
          glsl_with("", "color = vec4(gl_FragCoord.xy - gl_SamplePosition + 0.5, gl_FragCoord.xy);")})
        CHECK(worst_sample(samples_drawn(program), at_sample) < snapping);

    CHECK(worst_sample(
              samples_drawn(make_program<TwoUvs<Centroid>>("centroid"), {.cull = Cull::none, .sample_shading = true}),
              [](Vec2d pixel, int sample, unsigned) {
                  return two_places(pixel + four_samples[sample], pixel + four_samples[sample]);
              }) < snapping);
}

struct EvenSamples : UvShader {
    static constexpr bool reads_coverage = true;
    struct Outputs {
        Vec4 color;
        SampleMask mask;
    };
    static Outputs fragment(const Fragment& at, const Varyings&) { return {Vec4(to_float(at.sample_mask)), {0b0101U}}; }
};

TEST_CASE("a shader reads the covered samples, and its mask and the state's take some away") {
    const auto on_samples = [](unsigned mask) {
        return [=](Vec2d, int sample, unsigned covered) {
            return Vec4f((mask >> sample & 1) != 0 ? static_cast<float>(covered) : 0);
        };
    };
    for (const auto& program :
         {make_program<EvenSamples>("even"), glsl_with("", "color = vec4(gl_SampleMaskIn[0]); gl_SampleMask[0] = 5;")})
        CHECK(worst_sample(samples_drawn(program), on_samples(0b0101)) == 0);
    // What fails the depth test still counts as covered.
    CHECK(worst_sample(samples_drawn(glsl_with("", "color = vec4(gl_SampleMaskIn[0]);"), two_sided(), true),
                       on_samples(0b1010)) == 0);
    CHECK(worst_sample(samples_drawn(passthrough(), {.cull = Cull::none, .sample_mask = 0b0110}),
                       [](Vec2d, int sample, unsigned) { return Vec4f(sample == 1 || sample == 2 ? 1 : 0); }) == 0);
}

TEST_CASE("without multisampling only OpenGL ignores a shader's sample mask") {
    for (const Conventions conventions : {Conventions::opengl, Conventions::vulkan}) {
        const Pixels image =
            shaded(screen_source("out vec4 color; void main() { color = vec4(1); gl_SampleMask[0] = 2; }", conventions),
                   {4, 4});
        CHECK(image.count(white) == (conventions == Conventions::opengl ? 16 : 0));
    }
}

TEST_CASE("GLSL gives a point its size, finds its place in it, and writes a second colour") {
    Canvas canvas({8, 8});
    canvas.draw(full_screen(0.9f, Vec4f(0.5f)));
    canvas.draw(
        {.positions = std::vector<Vec3f>{{0, 0, 0}}, .topology = Topology::points},
        two_sided({{BlendFactor::one, BlendFactor::src1_color}, {BlendFactor::one, BlendFactor::src1_alpha}}),
        program_of(draw_source("in vec3 position; void main() { gl_Position = vec4(position, 1); gl_PointSize = 4; }",
                               R"(layout(location = 0, index = 0) out vec4 color;
                                          layout(location = 0, index = 1) out vec4 second;
                                          void main() { color = vec4(gl_PointCoord, 0, 0); second = vec4(0, 0, 0.5, 0.25); })",
                               Conventions::opengl)));
    const Pixels image = canvas.run();
    CHECK(image.count(Vec4f(0.5f)) == 48);
    CHECK(image(5, 2) == Vec4f{0.875f, 0.125f, 0.25f, 0.125f});
}

}  // namespace
}  // namespace tessera::test
