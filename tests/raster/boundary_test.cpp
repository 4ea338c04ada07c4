// The boundary between the device and shaders: through functors, and through programs that are put together by hand.
#include <cstring>

#include <tessera/core/threads.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

struct OwnAttributes {
    struct Attributes {
        Vec2 wind;
        Uint kind;
        Float whole;
        Vec4 short_one;
    };
    static constexpr std::array attribute_names{"wind", "kind", "whole", "short"};
    struct Varyings {
        Flat<Vec4> color;
    };

    static Projected<Varyings> vertex(const Vertex& in, const Attributes& own) {
        return {in.position, {Vec4{own.wind.y, to_float(own.kind & 255), own.whole, own.short_one.w}}};
    }
    static Vec4 fragment(const Fragment&, const Varyings& in) { return in.color; }
};

TEST_CASE("a shader takes any of a mesh's attributes by name, in its own type") {
    MeshData mesh = full_screen();
    for (int i = 0; i < 40; ++i) mesh.attributes["unused" + std::to_string(i)] = {1, {0, 0, 0}};
    mesh.attributes["wind"] = std::vector<Vec3f>(3, {1, 2, 3});
    mesh.attributes["kind"] = VertexStream::of_integers(1, std::vector<uint32_t>(3, 0xffff'ff07));
    mesh.attributes["whole"] = VertexStream::of_integers(1, std::vector<int>(3, -5));
    Canvas lacking({8, 8}), canvas({8, 8});
    lacking.draw(mesh, two_sided(), make_program<OwnAttributes>("own"));
    CHECK_ERROR(lacking.run(), "\"own\" reads the attribute \"short\", which the mesh lacks");
    mesh.attributes["short"] = {1, {9, 9, 9}};
    canvas.draw(mesh, two_sided(), make_program<OwnAttributes>("own"));
    CHECK(canvas.run().count({2, 7, -5, 1}) == 64);

    mesh.attributes["wind"].values.resize(6);
    CHECK_ERROR(Mesh(mesh), "\"wind\" has 2 vertices", "3 positions");
    mesh.attributes = {{"normal", {3, std::vector<float>(9)}}};
    CHECK_ERROR(Mesh(mesh), "\"normal\" is a standard attribute");
}

struct ManyVaryings {
    struct Varyings {
        Vec4 smooth[31];
        ScreenLinear<Vec3> linear;
        Flat<Float> flat;
    };
    static Projected<Varyings> vertex(const Vertex& in) {
        Projected<Varyings> out{in.position, {{}, Vec3(in.uv.y), in.uv.x + 9}};
        for (int i = 0; i < 31; ++i) out.varyings.smooth[i] = Vec4(in.uv.x + i);
        return out;
    }
    static Vec4 fragment(const Fragment&, const Varyings& in) {
        return {in.smooth[0].x, in.smooth[30].w, in.linear.z, in.flat};
    }
};

TEST_CASE("128 numbers of varyings reach the fragments") {
    Canvas canvas({16, 16});
    canvas.draw(full_screen(), two_sided(), make_program<ManyVaryings>("many"));
    const Pixels image = canvas.run();
    CHECK(image.worst([&](int x, int y) {
        const Vec2f uv(image.uv(x, y));
        return distance(image(x, y), {uv.x, uv.x + 30, uv.y, 9});
    }) < 1e-5);
}

template <class Member>
struct Forgetful : UvShader {
    Member forgotten;
    Vec4 fragment(const Fragment&, const Varyings& in) const {
        if constexpr (std::is_same_v<Member, Texture>) {
            return forgotten.sample(in.uv);
        } else {
            return Vec4(forgotten.read(0));
        }
    }
};

TEST_CASE("a resource that is left out of declare is an error, which names the shader") {
    Canvas sampling({8, 8}), reading({8, 8});
    sampling.draw(full_screen(), two_sided(), make_program<Forgetful<Texture>>("my/forgetful"));
    CHECK_ERROR(sampling.run(), "my/forgetful", "texture", "declare");
    reading.draw(full_screen(), two_sided(), make_program<Forgetful<StructuredBuffer<float>>>("my/forgetful"));
    CHECK_ERROR(reading.run(), "my/forgetful", "buffer", "declare");
}

/// The pass-through program, with another fragment stage and other properties.
std::shared_ptr<Program> by_hand(Stage::Function fragment, const std::vector<PropertyType>& types) {
    struct Plain : UvShader {
        static Vec4 fragment(const Fragment&, const Varyings&) { return {}; }
    };
    auto program = std::make_shared<Program>(*make_program<Plain>("by hand"));
    program->fragment.run = fragment;
    program->interface.has_views_in_uniforms = false;
    program->interface.derivatives = Derivatives::none;
    for (const PropertyType type : types)
        program->properties.push_back(
            {std::string(name_of(type)), "", type, program->properties.size() * sizeof(void*)});
    program->default_constants.resize(types.size() * sizeof(void*));
    return program;
}

TEST_CASE("one image is read through its own sampler, or through a separate one") {
    const auto program = by_hand(
        [](const void*, const StageContext& context) {
            const Float u = 1.25f, v = 0.5f;
            Vec4 colors[2];
            for (int slot = 0; slot < 2; ++slot) {
                const auto& view = *static_cast<const ImageView*>(context.resources[slot]);
                view.sample(view, {&u, &v}, &colors[slot]);
            }
            *static_cast<Vec4*>(context.outputs) = {colors[0].x, colors[1].x, 0, 0};
        },
        {PropertyType::texture, PropertyType::sampler});
    program->interface.resources = {{.property = 0}, {.property = 0, .sampler = 1}};
    const auto image =
        make_image({.format = Format::r32f, .width = 2}, [](int x, int, int) { return Vec4f(x + 1.0f); });

    Canvas separate({8, 8}), own({8, 8});
    separate.draw(full_screen(), two_sided(), program, {{"texture", image}, {"sampler", Sampler::point(Wrap::clamp)}});
    CHECK(separate.run().count({1, 2, 0, 0}) == 64);
    own.draw(full_screen(), two_sided(), program, {{"texture", image}});
    CHECK(own.run().count({1, 1, 0, 0}) == 64);
}

/// Each live fragment takes the next number from a counter, and shows it.
void take_numbers(const void* /*module*/, const StageContext& context) {
    auto& counter = *reinterpret_cast<int*>(static_cast<const BufferView*>(context.resources[0])->bytes);
    std::array<float, lane_count> numbers{};
    for (int lane = 0; lane < lane_count; ++lane) {
        if ((context.live_lanes >> lane & 1) != 0) numbers[lane] = static_cast<float>(++counter);
    }
    *static_cast<Vec4*>(context.outputs) = Vec4(std::bit_cast<Float>(numbers));
}

TEST_CASE("a fragment stage that writes memory runs once for each fragment, in one order") {
    const auto program = by_hand(take_numbers, {PropertyType::storage_buffer});
    program->interface.resources = {{.property = 0, .access = Access::anywhere}};
    program->interface.fragment_writes_memory = true;
    constexpr Vec2i size{301, 135};
    const auto draw = [&](int threads, int tile_size, int expected_count) {
        const auto counter = std::make_shared<Buffer>(4);
        Canvas canvas(size);
        for (const float depth : {0.5f, 0.75f, 0.25f})
            canvas.draw(full_screen(depth), two_sided(), program, {{"storage_buffer", counter}});
        std::optional<Pixels> image;
        with_threads(threads, [&] { image = canvas.run({.tile_size = tile_size}); });
        int count = 0;
        std::memcpy(&count, counter->bytes().data(), sizeof count);
        CHECK(count == expected_count);
        return *image;
    };
    const Pixels first = draw(1, 64, 3 * size.x * size.y);
    CHECK(first.differences(draw(4, 32, 3 * size.x * size.y)) == 0);
    CHECK(first.differences(draw(3, 256, 3 * size.x * size.y)) == 0);

    program->interface.tests_early = true;
    draw(2, 64, 2 * size.x * size.y);
}

}  // namespace
}  // namespace tessera::test
