// Signed, integer and BGRA formats as targets and storage images.
#include <cmath>

#include <tessera/raster/workgroup.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

void draw_random_triangles(Canvas& canvas, float lowest) {
    Random random(4);
    for (int i = 0; i < 24; ++i) {
        MeshData mesh;
        for (int corner = 0; corner < 3; ++corner) {
            mesh.positions.push_back(Vec3f{random.between(-1.5f, 1.5f), random.between(-1.5f, 1.5f), 0.5f});
            mesh.colors.push_back(random.color() * (1.2f - lowest) + lowest);
        }
        RenderState state = two_sided(i % 3 == 0 ? Blend() : i % 3 == 1 ? Blend::over() : summing);
        if (i % 2 == 1) state.targets[0].write_mask = static_cast<uint8_t>(random.below(16));
        canvas.draw(mesh, state);
    }
}

TEST_CASE("a target on the general path holds what its twin with code of its own holds") {
    for (const auto& [general, twin] :
         {std::pair{Format::bgra8, Format::rgba8}, {Format::bgra8_srgb, Format::rgba8_srgb}}) {
        for (const int samples : {1, 4}) {
            Canvas one({37, 21}, general, samples), other({37, 21}, twin, samples);
            for (Canvas* canvas : {&one, &other}) draw_random_triangles(*canvas, -0.2f);
            CHECK(one.run().differences(other.run()) == 0);
            const std::byte *bgra = one.color->plane().at(20, 10), *rgba = other.color->plane().at(20, 10);
            CHECK((bgra[0] == rgba[2] && bgra[2] == rgba[0] && rgba[0] != rgba[2]));
        }
    }
}

TEST_CASE("a signed target limits colours to -1..1, before blending and after") {
    for (const auto& [format, steps] : {std::pair{Format::rgba8_snorm, 127.0f}, {Format::rgba16_snorm, 32767.0f}}) {
        Canvas canvas({9, 3}, format, 2);
        const RenderState state = two_sided(summing);
        canvas.draw(full_screen(0.5f, {-3, -0.7f, 0.3f, 1}), state);
        canvas.draw(full_screen(0.5f, {0.25f, -0.7f, -0.6f, -5}), state);
        const auto stored = [whole = steps](float value) { return std::round(value * whole) / whole; };
        CHECK(canvas.run().count({stored(-0.75f), -1, stored(stored(0.3f) - 0.6f), 0}) == 27);
    }
}

/// Numbers of every size and both signs, which differ between pixels and channels.
int32_t number_at(int x, int y, int c) {
    return static_cast<int32_t>(static_cast<uint32_t>(x * 4 + c + y * 999) * 0x9e37'79b1U) >> (x + y) % 32;
}

Int4 numbers_at(const Int2& pixel) {
    const auto number = [&](int c) {
        return (pixel.x * 4 + c + pixel.y * 999) * Int(0x9e37'79b1U) >> (pixel.x + pixel.y);
    };
    return {number(0), number(1), number(2), number(3)};
}

struct WritesNumbers : UvShader {
    static void declare(Properties<WritesNumbers>& /*properties*/) {}
    static Int4 fragment(const Fragment& at, const Varyings& /*in*/) { return numbers_at(to_int(at.position)); }
};

struct WritesOneNumber : UvShader {
    static void declare(Properties<WritesOneNumber>& /*properties*/) {}
    static Int fragment(const Fragment& /*at*/, const Varyings& /*in*/) { return -7; }
};

/// Copies by way of a fetch and a store, and mirrors on the way, so that no lane stores beside its neighbour.
struct MirrorsNumbers {
    Texture source;
    StorageImage mirrored;
    static constexpr Vec3i group_size{8, 2, 1};

    static void declare(Properties<MirrorsNumbers>& properties) {
        properties.add("source", &MirrorsNumbers::source, "");
        properties.add("mirrored", &MirrorsNumbers::mirrored, "");
    }
    void kernel(const Invocation& at) const {
        mirrored.store(at.exists, {source.size().x - 1 - at.id.x, at.id.y, 0}, source.fetch_int4(at.id.xy()));
    }
};

TEST_CASE("an integer target or image takes every bit that fits, and limits what does not") {
    for (const FormatInfo& format : all_formats()) {
        if (!is_integer(format.format)) continue;
        CAPTURE(format.name);
        Canvas canvas({21, 14}, format.format);
        canvas.draw(full_screen(), two_sided(), make_program<WritesNumbers>("numbers"));
        const auto mirrored = make_image(canvas.color->desc());
        const PropertyValues images{{"source", TextureBinding{canvas.color}}, {"mirrored", TextureBinding{mirrored}}};
        canvas.list.record(
            command::Dispatch{canvas.list.add(make_program<MirrorsNumbers>("mirror"), images), {3, 7, 1}});
        canvas.run();

        std::vector<IntegerPixel> drawn(21), stored(21);
        int wrong = 0;
        for (int y = 0; y < 14; ++y) {
            canvas.color->read_integer_row(y, drawn);
            mirrored->read_integer_row(y, stored);
            for (int i = 0; i < 21 * format.channels(); ++i) {
                const int x = i % 21, c = i / 21;
                const int64_t count = int64_t{1} << format.channel_bits[c];
                const int64_t wanted = format.is_signed
                                           ? std::clamp<int64_t>(number_at(x, y, c), -count / 2, count / 2 - 1)
                                           : std::min<int64_t>(static_cast<uint32_t>(number_at(x, y, c)), count - 1);
                if (drawn[x][c] != wanted || stored[20 - x][c] != wanted) ++wrong;
            }
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("a shader that writes one integer needs a target of one channel") {
    const auto draw_to = [](Format format) {
        Canvas canvas({4, 4}, format, 4);
        canvas.draw(full_screen(), two_sided(), make_program<WritesOneNumber>("one"));
        return canvas.run().center();
    };
    CHECK(draw_to(Format::r8i) == Vec4f{-7, 0, 0, 1});
    CHECK_ERROR(draw_to(Format::rg8i), "has several channels", "writes one number");
}

}  // namespace
}  // namespace tessera::test
