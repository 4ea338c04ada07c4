// Textures, against closed forms and a scalar model.
#include <cmath>

#include "support/canvas.h"

namespace tessera::test {
namespace {

enum Method { plain, at_level, biased, graded, compared, fetched };

/// Samples at `origin` plus the screen uv times `scale`. `amount` is the level, the bias, the gradient or the
/// reference.
template <class Kind>
struct Probe : UvShader {
    Kind texture;
    int method = plain;
    Vec3f origin, scale{1, 1, 0};
    float amount = 0;

    static void declare(Properties<Probe>& properties) {
        properties.add("texture", &Probe::texture, "");
        properties.add("method", &Probe::method, "");
        properties.add("origin", &Probe::origin, "");
        properties.add("scale", &Probe::scale, "");
        properties.add("amount", &Probe::amount, "");
    }

    static typename Kind::Coordinates cut(const Vec3& v) {
        if constexpr (std::is_same_v<Kind, Texture>) {
            return v.xy();
        } else {
            return v;
        }
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const auto place = cut(origin + Vec3{at.screen_uv, at.screen_uv.x} * scale);
        switch (method) {
            case at_level: return texture.sample_level(place, amount);
            case biased: return texture.sample_bias(place, amount);
            case graded: return texture.sample_grad(place, cut({amount, 0, 0}), cut({0, amount, 0}));
            case compared: return Vec4(texture.sample_compare(place, amount));
            case fetched: return texture.fetch(to_int(floor(place)), to_int(Float(amount)));
            default: return texture.sample(place);
        }
    }
};

template <class Kind = Texture>
Pixels probe(const TextureBinding& texture, PropertyValues values = {}, Vec2i size = {16, 16}) {
    Canvas canvas(size);
    values["texture"] = texture;
    canvas.draw(full_screen(), two_sided(), make_program<Probe<Kind>>("probe"), values);
    return canvas.run();
}

/// Each level is filled with its own number.
std::shared_ptr<Image> numbered_levels(ImageDesc desc) {
    desc.format = Format::r32f;
    desc.levels = desc.full_mip_count();
    auto image = make_image(desc);
    for (int level = 0; level < desc.levels; ++level) {
        const Image::Level& layout = image->level(level);
        const std::vector row(layout.width, Vec4f(static_cast<float>(level)));
        for (int i = 0; i < layout.height * layout.layers; ++i)
            image->write_row(i % layout.height, row, {level, i / layout.height});
    }
    return image;
}

int wrapped(int texel, int size, Wrap wrap) {
    if (wrap == Wrap::clamp) return std::clamp(texel, 0, size - 1);
    const int period = wrap == Wrap::repeat ? size : 2 * size, place = (texel % period + period) % period;
    return place < size ? place : period - 1 - place;
}

/// A texel by OpenGL's rules for each wrap. `is_border` is set if the border stands in for it.
int wrapped_or_border(int texel, int size, Wrap wrap, bool& is_border) {
    if (wrap == Wrap::border && (texel < 0 || texel >= size)) is_border = true;
    if (wrap == Wrap::mirror_once && texel < 0) texel = -1 - texel;
    return wrapped(texel, size, wrap == Wrap::border || wrap == Wrap::mirror_once ? Wrap::clamp : wrap);
}

TEST_CASE("borders and single mirrors match a scalar model, beside any other wrap and on every shape") {
    Random random(9);
    for (int round = 0; round < 120; ++round) {
        const ImageKind kind = std::array{ImageKind::flat, ImageKind::array, ImageKind::volume}[round % 3];
        const Vec3i size{1 + random.below(9), 1 + random.below(4), kind == ImageKind::flat ? 1 : 1 + random.below(3)};
        const Format format = std::array{Format::rgba8, Format::rgba16f, Format::rgba8_snorm, Format::bgra8}[round % 4];
        const auto image = make_image({format, size.x, size.y, kind, size.z},
                                      [&](int, int, int) { return random.color() * 2.0f - 1.0f; });
        const bool is_linear = round % 5 != 0;
        Sampler sampler = is_linear ? Sampler::bilinear({}) : Sampler::point({});
        for (Wrap& wrap : sampler.wrap) wrap = static_cast<Wrap>(random.below(5));
        sampler.wrap[random.below(3)] = round % 2 == 0 ? Wrap::border : Wrap::mirror_once;
        sampler.border_color = random.color();

        // These places are whole 256ths of a texel, so that no weight is rounded.
        const PropertyValues values{{"origin", Vec3f{-2.5f, -2.5f, -1.5f}}, {"scale", Vec3f{5, 5, 3}}};
        const Pixels seen = kind == ImageKind::flat    ? probe({image, sampler}, values)
                            : kind == ImageKind::array ? probe<TextureArray>({image, sampler}, values)
                                                       : probe<Texture3D>({image, sampler}, values);
        std::vector<Pixels> layers;
        layers.reserve(size.z);
        for (int layer = 0; layer < size.z; ++layer) layers.emplace_back(*image, Subresource{0, layer});
        CHECK(seen.worst([&](int x, int y) {
            const Vec3d at{seen.uv(x, y) * 5.0 - 2.5, seen.uv(x, y).x * 3 - 1.5};
            Vec4f sum;
            for (int corner = 0; corner < 8; ++corner) {
                Vec3i texel{0, 0, std::clamp(static_cast<int>(std::rint(at.z)), 0, size.z - 1)};
                double weight = kind == ImageKind::volume ? 1 : 0.5;
                bool is_border = false;
                for (int axis = 0; axis < (kind == ImageKind::volume ? 3 : 2); ++axis) {
                    const double place = at[axis] * size[axis] - (is_linear ? 0.5 : 0), first = std::floor(place);
                    const int step = corner >> axis & 1;
                    weight *= is_linear ? 1 - std::abs(first + step - place) : 1 - step;
                    texel[axis] =
                        wrapped_or_border(static_cast<int>(first) + step, size[axis], sampler.wrap[axis], is_border);
                }
                sum +=
                    (is_border ? sampler.border_color : layers[texel.z](texel.x, texel.y)) * static_cast<float>(weight);
            }
            return distance(seen(x, y), sum);
        }) < 1e-5);
    }
}

TEST_CASE("a border has its format's range and channels, and is compared as a texel is") {
    Sampler sampler = Sampler::bilinear(Wrap::border);
    sampler.border_color = {2, -3, 0.5f, 0.25f};
    const auto outside = [&](Format format, Method method = plain, float reference = 0) {
        return probe({make_image({format}), sampler},
                     {{"origin", Vec3f(9)}, {"method", int{method}}, {"amount", reference}})
            .center();
    };
    CHECK(outside(Format::rgba16f) == sampler.border_color);
    CHECK(outside(Format::rgba8_srgb) == Vec4f{1, 0, 0.5f, 0.25f});
    CHECK(outside(Format::rg8_snorm) == Vec4f{1, -1, 0, 1});
    CHECK(outside(Format::rg16i) == Vec4f{2, -3, 0, 1});
    CHECK(outside(Format::d32f, compared, 1.5f).x == 1);
    CHECK(outside(Format::d32f, compared, 2.5f).x == 0);
    CHECK(outside(Format::d16, compared, 2.5f).x == 1);  // Fixed point limits both sides to 1.
}

TEST_CASE("the sampler's bias is added to any level of detail, and its limits then choose the level and the filter") {
    const auto image = numbered_levels({.width = 64, .height = 64});
    const auto level_read = [&](const Sampler& sampler, Method method, float amount) {
        return probe({image, sampler}, {{"method", int{method}}, {"amount", amount}}).center().x;
    };
    CHECK(level_read({.level_bias = 1.25f}, plain, 0) == 3.25f);
    CHECK(level_read({.level_bias = -1.5f}, biased, 1) == 1.5f);
    CHECK(level_read({.level_bias = 0.5f}, at_level, 4) == 4.5f);
    CHECK(level_read({.level_bias = -1}, graded, 0.25f) == 3);
    CHECK(level_read({.min_level = 2.75f}, at_level, 0) == 2.75f);
    CHECK(level_read({.level_bias = 3, .max_level = 1.5f}, plain, 0) == 1.5f);
    CHECK(level_read({.mip = MipFilter::nearest, .min_level = 3.75f}, plain, 0) == 4);
    CHECK(level_read({.min_level = 2}, compared, 1.5f) == 1);
    CHECK_ERROR(level_read({.level_bias = 17}, plain, 0), "level bias must be -16 to 16");

    const auto ramp =
        make_image({.format = Format::r32f, .width = 2}, [](int x, int, int) { return Vec4f(static_cast<float>(x)); });
    const auto middle = [&](float min_level) {
        return probe({ramp, {Filter::point, Filter::linear, MipFilter::none, {}, 1, {}, 0, min_level}}, {}, {15, 15})
            .center()
            .x;
    };
    CHECK(middle(0) == 1);
    CHECK(middle(0.1f) == 0.5f);
}

struct CubesProbe : UvShader {
    TextureCubeArray cubes;

    static void declare(Properties<CubesProbe>& properties) { properties.add("cubes", &CubesProbe::cubes, ""); }
    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        return cubes.sample_level({0, -1, 0, at.position.x - 1.5f}, 0);
    }
};

TEST_CASE("a functor takes an array's layers as cubes") {
    const auto image = make_image({Format::r16i, 2, 2, ImageKind::array, 12},
                                  [](int, int, int layer) { return Vec4f(static_cast<float>(layer)); });
    Canvas canvas({4, 1});
    canvas.draw(full_screen(), two_sided(), make_program<CubesProbe>("cubes"), {{"cubes", TextureBinding{image}}});
    const Pixels seen = canvas.run();
    CHECK(Vec4f{seen(0, 0).x, seen(1, 0).x, seen(2, 0).x, seen(3, 0).x} == Vec4f{3, 3, 9, 9});
}

TEST_CASE("point and bilinear filtering match a scalar model, in each format and wrap mode") {
    for (const Format format :
         {Format::rgba8, Format::rgba8_srgb, Format::rgba16f, Format::r8, Format::r11g11b10f, Format::rgba32f}) {
        Random random(6);
        const auto image = make_image({format, 13, 7}, [&](int, int, int) { return random.color(); });
        std::vector<Vec4f> texels(size_t{13} * 7);
        for (int y = 0; y < 7; ++y) image->read_row(y, std::span(texels).subspan(size_t{13} * y, 13));
        for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
            CAPTURE(info(format).name);
            const auto texel = [&](double x, double y) {
                return texels[wrapped(static_cast<int>(std::floor(y)), 7, wrap) * 13 +
                              wrapped(static_cast<int>(std::floor(x)), 13, wrap)];
            };
            const PropertyValues placement{{"origin", Vec3f{-2.25f, -1.5f, 0}}, {"scale", Vec3f{5, 4, 0}}};
            const Pixels point = probe({image, Sampler::point(wrap)}, placement, {256, 32});
            const Pixels linear = probe({image, Sampler::bilinear(wrap)}, placement, {256, 32});
            const auto place = [&](int x, int y) {
                return (point.uv(x, y) * Vec2d{5, 4} - Vec2d{2.25, 1.5}) * Vec2d{13, 7};
            };
            CHECK(point.worst(
                      [&](int x, int y) { return distance(point(x, y), texel(place(x, y).x, place(x, y).y)); }) == 0);
            CHECK(linear.worst([&](int x, int y) {
                const auto [u, v] =
                    each_component([](double c) { return std::nearbyint((c - 0.5) * 256) / 256; }, place(x, y));
                const Vec2f t = Vec2d{u - std::floor(u), v - std::floor(v)};
                return distance(linear(x, y), mix(mix(texel(u, v), texel(u + 1, v), t.x),
                                                  mix(texel(u, v + 1), texel(u + 1, v + 1), t.x), t.y));
            }) < 3e-7);
        }
    }
}

TEST_CASE("bytes and halves filter as the same colours in floats do, however the texture is turned and magnified") {
    Random random(11);
    for (const Format format : {Format::rgba8, Format::rgba8_srgb, Format::rgba16f}) {
        const auto packed = make_image({format, 32, 16}, [&](int, int, int) { return random.color(); });
        const auto floats = make_image({Format::rgba32f, 32, 16});
        const double tolerance = format == Format::rgba16f ? 0 : 3e-7;
        std::vector<Vec4f> row(32);
        for (int y = 0; y < 16; ++y) {
            packed->read_row(y, row);
            floats->write_row(y, row);
        }
        for (int turn = 0; turn < 24; ++turn) {
            const auto draw = [&](const std::shared_ptr<Image>& image) {
                TextureBinding texture{image, Sampler::bilinear(Wrap::repeat)};
                texture.rotation = 31.0f * static_cast<float>(turn);
                texture.tiling = Vec2f(0.3f + 0.13f * static_cast<float>(turn));
                return probe(texture, {}, {64, 64});
            };
            const Pixels quick = draw(packed), plain = draw(floats);
            CHECK(quick.worst([&](int x, int y) { return distance(quick(x, y), plain(x, y)); }) <= tolerance);
        }
        // Unturned and at its own size, each row of lanes reads a run of texels.
        const PropertyValues shifted{{"origin", Vec3f{0.3f / 32, 0.6f / 16, 0}}};
        const Pixels quick = probe({packed, Sampler::bilinear(Wrap::repeat)}, shifted, {32, 16}),
                     plain = probe({floats, Sampler::bilinear(Wrap::repeat)}, shifted, {32, 16});
        CHECK(quick.worst([&](int x, int y) { return distance(quick(x, y), plain(x, y)); }) <= tolerance);
    }
}

TEST_CASE("a texture of one texel shows what was last written to it") {
    const auto texel = make_image({Format::rgba8}, [](int, int, int) { return red; });
    Canvas canvas({4, 4});
    canvas.draw(full_screen(), two_sided(summing), passthrough(), {{"main_tex", texel}});
    const Command draw = canvas.list.commands().back();
    const auto other = make_image({Format::rgba8}, [](int, int, int) { return green; });
    canvas.list.record(command::Copy{{canvas.list.add(other)}, {canvas.list.add(texel)}, {0, 0, 1, 1}});
    canvas.list.record(draw);
    CHECK(canvas.run().count(red + green) == 16);
}

TEST_CASE("sampling at texel centres copies, and an infinite neighbour of weight zero adds nothing") {
    Random random(7);
    for (const Format format : {Format::rgba8, Format::rgba16f}) {
        const auto image =
            make_image({format, 32, 16}, [&](int x, int, int) { return x == 9 ? Vec4f(HUGE_VALF) : random.color(); });
        CHECK(probe({image}, {}, {32, 16}).differences(Pixels(*image)) == 0);
        // With every other column between two texels, the rest go through the general path.
        const Pixels mixed = probe({image}, {{"origin", Vec3f{0.25f / 32, 0, 0}}}, {64, 16}), source(*image);
        CHECK(source.count([&](int x, int y) { return mixed(2 * x, y) == source(x, y); }) == 32 * 16);
    }
}

TEST_CASE("the level comes from the footprint, a bias, gradients or the shader") {
    const TextureBinding texture{numbered_levels({.width = 64, .height = 64})};
    CHECK(probe(texture).center().x == 2);
    CHECK(probe(texture, {{"scale", Vec3f{3, 0.1f, 0}}}).center().x == doctest::Approx(std::log2(12)).epsilon(1e-3));
    CHECK(probe(texture, {{"method", int{biased}}, {"amount", -0.75}}).center().x == 1.25f);
    CHECK(probe(texture, {{"method", int{graded}}, {"amount", 0.5}}).center().x == 5);
    CHECK(probe(texture, {{"method", int{at_level}}, {"amount", 3.5}}).center().x == 3.5f);
    CHECK(probe(texture, {{"method", int{at_level}}, {"amount", 99}}).center().x == 6);
    CHECK(probe({texture.image, Sampler::bilinear(Wrap::clamp)}, {{"method", int{at_level}}, {"amount", 2.6}})
              .center()
              .x == 3);
    CHECK(probe({.image = texture.image, .tiling = {4, 4}}).center().x == 4);
    CHECK(probe({.image = texture.image, .first = {.level = 3}, .level_count = 1}).center().x == 3);
}

TEST_CASE("anisotropic filtering takes the level of the short axis, and averages along the long one") {
    const auto levels = numbered_levels({.width = 64, .height = 64});
    const PropertyValues long_footprint{{"scale", Vec3f{8, 0.5f, 0}}};  // 32 by 2 texels.
    CHECK(probe({levels, {.anisotropy = 16}}, long_footprint).center().x == 1);
    CHECK(probe({levels, {.anisotropy = 4}}, long_footprint).center().x == 3);
    const auto stripes =
        make_image({.format = Format::r32f, .width = 64, .height = 64, .levels = 7},
                   [](int x, int y, int) { return Vec4f(static_cast<float>(x / 2 % 2 + y / 2 % 2 * 10)); });
    const Pixels filtered = probe({stripes, {.anisotropy = 16}}, long_footprint);
    CHECK(Vec2f{filtered(3, 4).x, filtered(3, 5).x} == Vec2f{0.5f, 10.5f});
}

TEST_CASE("the short ways for aligned and for magnified texels give what the general way gives") {
    Random random(3);
    for (const FormatInfo& format : all_formats()) {
        if (format.kind == NumberKind::integer) continue;
        // The general way is taken for a texture with a second level, which magnifying never reads.
        const auto two_levels = make_image({.format = format.format, .width = 16, .height = 16, .levels = 2},
                                           [&](int, int, int) { return random.color(); });
        for (const Sampler& sampler :
             {Sampler::point(Wrap::mirror), Sampler::bilinear(Wrap::clamp), Sampler::bilinear(Wrap::repeat)}) {
            for (const float texels : {0.0f, 3.0f, -1.0f, 0.003f, 0.001f, 0.5f}) {
                const PropertyValues shifted{{"origin", Vec3f{texels / 16, -texels / 16, 0}}};
                for (const Vec2i size : {Vec2i{16, 16}, Vec2i{53, 41}}) {
                    CHECK(probe({.image = two_levels, .sampler = sampler, .level_count = 1}, shifted, size)
                              .differences(probe({two_levels, sampler}, shifted, size)) == 0);
                }
            }
        }
    }
}

TEST_CASE("mips are means in linear light, and keep the mean at any size") {
    const auto checker = make_image({.format = Format::rgba8_srgb, .width = 2, .height = 2, .levels = 2},
                                    [](int x, int y, int) { return Vec4f(x == y ? 1 : 0); });
    CHECK(Pixels(*checker, {1}).center().x * 255 == doctest::Approx(188));

    Random random(8);
    double sum = 0;
    const auto odd = make_image(
        {.format = Format::r32f, .width = 21, .height = 6, .kind = ImageKind::volume, .layers = 5, .levels = 5},
        [&](int, int, int) {
            const Vec4f color = random.color();
            sum += color.x;
            return color;
        });
    CHECK(Pixels(*odd, {4}).center().x == doctest::Approx(sum / (21 * 6 * 5)).epsilon(1e-6));
}

TEST_CASE("the mips of bytes are those of the same colours in floats, rounded") {
    Random random(13);
    for (const Format format : {Format::rgba8, Format::rgba8_srgb}) {
        for (const Vec2i size : {Vec2i{64, 64}, Vec2i{2, 4}, Vec2i{42, 36}, Vec2i{42, 38}, Vec2i{41, 36}}) {
            ImageDesc desc{format, size.x, size.y, ImageKind::array, 2};
            desc.levels = 2;
            const auto bytes = make_image(desc, [&](int, int, int) { return random.color(); });
            Image rounded(desc);
            desc.format = Format::rgba32f;
            Image floats(desc);
            const auto convert = [](const Image& from, Image& to, Subresource part) {
                std::vector<Vec4f> row(from.level(part.level).width);
                for (int y = 0; y < from.level(part.level).height; ++y) {
                    from.read_row(y, row, part);
                    to.write_row(y, row, part);
                }
            };
            convert(*bytes, floats, {0, 1});
            generate_mips(floats);
            convert(floats, rounded, {1, 1});
            CHECK(Pixels(*bytes, {1, 1}).differences(Pixels(rounded, {1, 1})) == 0);
        }
    }
}

TEST_CASE("an array picks its layer, and a volume blends its slices") {
    ImageDesc desc{.format = Format::r32f, .width = 4, .height = 4, .kind = ImageKind::array, .layers = 4};
    const auto layer_number = [](int, int, int layer) { return Vec4f(static_cast<float>(layer)); };
    const Pixels array =
        probe<TextureArray>({make_image(desc, layer_number)}, {{"origin", Vec3f{0, 0, -2}}, {"scale", Vec3f{1, 1, 8}}});
    CHECK(array.worst([&](int x, int y) {
        return array(x, y).x - std::clamp(std::round(array.uv(x, y).x * 8 - 2), 0.0, 3.0);
    }) == 0);
    CHECK(probe({.image = make_image(desc, layer_number), .first = {.layer = 2}}).center().x == 2);

    desc.kind = ImageKind::volume;
    const Pixels volume =
        probe<Texture3D>({make_image(desc, layer_number), Sampler::bilinear(Wrap::clamp)}, {{"scale", Vec3f{1, 1, 1}}});
    CHECK(volume.worst(
              [&](int x, int y) { return volume(x, y).x - std::clamp(volume.uv(x, y).x * 4 - 0.5, 0.0, 3.0); }) == 0);
    CHECK(probe<Texture3D>({numbered_levels({.width = 4, .height = 4, .kind = ImageKind::volume, .layers = 64})},
                           {{"scale", Vec3f{0, 0, 1}}})
              .center()
              .x == 2);
}

TEST_CASE("a cube map blends across its edges and corners, and has levels") {
    const ImageDesc desc{.format = Format::r32f, .width = 64, .height = 64, .kind = ImageKind::cube, .layers = 6};
    const TextureBinding faces{
        make_image(desc, [](int, int, int face) { return Vec4f(std::exp2(static_cast<float>(face))); })};
    const auto towards = [&](Vec3f direction) {
        return probe<TextureCube>(faces, {{"origin", direction}, {"scale", Vec3f()}}).center().x;
    };
    CHECK(towards({0, -3, 1}) == 8);
    CHECK(towards({-1, 0.3f, -1}) == (2 + 32) / 2.0f);
    CHECK(towards({1, 1, 1}) == doctest::Approx((1 + 4 + 16) / 3.0));
    CHECK(probe<TextureCube>({numbered_levels(desc)}, {{"origin", Vec3f{-0.5f, -0.5f, 1}}}).center().x == 1);
}

TEST_CASE("comparison sampling filters the results, not the depths") {
    const auto depths = make_image({Format::d32f, 2, 1}, [](int x, int, int) { return Vec4f(x == 0 ? 0.2f : 0.9f); });
    const Pixels lit = probe({depths, Sampler::bilinear(Wrap::clamp)}, {{"method", int{compared}}, {"amount", 0.3}});
    CHECK(lit.worst([&](int x, int y) { return lit(x, y).x - std::clamp(lit.uv(x, y).x * 2 - 0.5, 0.0, 1.0); }) == 0);
}

TEST_CASE("depths are compared as the red of any other format is") {
    for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
        for (const Sampler& sampler : {Sampler::point(wrap), Sampler::bilinear(wrap)}) {
            const auto lit_in = [&](Format format) {
                Random random(9);
                const auto depths = make_image({format, 13, 7}, [&](int, int, int) { return random.color(); });
                return probe({depths, sampler},
                             {{"method", int{compared}},
                              {"amount", 0.5},
                              {"origin", Vec3f{-1.25f, -0.5f, 0}},
                              {"scale", Vec3f{3, 2, 0}}},
                             {256, 32});
            };
            const Pixels quick = lit_in(Format::d32f), plain = lit_in(Format::rgba32f);
            CHECK(quick.worst([&](int x, int y) { return quick(x, y).x - plain(x, y).x; }) == 0);
            CHECK(quick.worst([&](int x, int y) { return quick(x, y).x; }) == 1);
        }
    }
}

TEST_CASE("a fetch reads one texel of one level or sample, and zeros outside") {
    const PropertyValues around{
        {"method", int{fetched}}, {"origin", Vec3f{-4, -4, 0}}, {"scale", Vec3f{16, 16, 0}}, {"amount", 1}};
    const Pixels level = probe({numbered_levels({.width = 8, .height = 6})}, around);
    CHECK(level.count({1, 0, 0, 1}) == 12);
    CHECK(level.count(Vec4f()) == 256 - 12);
    CHECK(level(4, 4).x == 1);

    Canvas multisampled({4, 4}, Format::rgba8, 4);
    multisampled.draw(full_screen(0.5f, {1, 1, 1, 0.5f}), {.alpha_to_coverage = true, .alpha_to_one = true});
    multisampled.run();
    PropertyValues third = around;
    third["amount"] = 2;
    CHECK(probe({multisampled.color}, around).count(Vec4f(1)) == 16);
    CHECK(probe({multisampled.color}, third).count(Vec4f(1)) == 0);
}

TEST_CASE("a fetch gives what was stored, whether all of a batch's lanes lie inside or only some") {
    Random random(12);
    for (const FormatInfo& format : all_formats()) {
        if (format.kind == NumberKind::integer) continue;
        const auto image = make_image({format.format, 37, 21}, [&](int, int, int) { return random.color(); });
        std::vector<Vec4f> row(37);
        for (const int step : {1, 2}) {
            const PropertyValues around{
                {"method", int{fetched}}, {"origin", Vec3f{-3, -3, 0}}, {"scale", Vec3f(Vec3i{48, 32, 0} * step)}};
            const Pixels seen = probe({image}, around, {48, 32});
            CHECK(seen.worst([&](int x, int y) {
                const Vec2i texel = Vec2i{x, y} * step + (step / 2 - 3);
                if (texel.x < 0 || texel.y < 0 || texel.x >= 37 || texel.y >= 21) return distance(seen(x, y), Vec4f());
                image->read_row(texel.y, row);
                return distance(seen(x, y), row[texel.x]);
            }) == 0);
        }
    }
}

TEST_CASE("wild coordinates stay inside the texture") {
    const auto grey = [](int, int, int) { return Vec4f(0.5f); };
    const auto flat = make_image({.format = Format::rgba16f, .width = 5, .height = 3, .levels = 3}, grey);
    const auto cube = make_image(
        {.format = Format::rgba16f, .width = 4, .height = 4, .kind = ImageKind::cube, .layers = 6, .levels = 3}, grey);
    for (const float wild : {std::nanf(""), HUGE_VALF, -3e38f, 1e-40f}) {
        for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror, Wrap::border, Wrap::mirror_once}) {
            for (Sampler sampler : {Sampler::point(wrap), Sampler{.wrap = {wrap, wrap, wrap}, .anisotropy = 16}}) {
                sampler.border_color = Vec4f(0.5f);
                CHECK(probe({flat, sampler}, {{"scale", Vec3f(wild)}}).count(Vec4f(0.5f)) == 256);
                CHECK(probe<TextureCube>({cube, sampler}, {{"scale", Vec3f(wild)}}).count(Vec4f(0.5f)) == 256);
            }
        }
    }
}

}  // namespace
}  // namespace tessera::test
