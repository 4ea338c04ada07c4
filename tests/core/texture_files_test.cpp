// DDS and KTX2 files. tests/port holds their blocks to an independent decoder.
#include "support/texture_files.h"

#include <cmath>

#include <tessera/core/image_file.h>
#include <tessera/pipeline/textures.h>

namespace tessera::test {
namespace {

/// One byte for each texel, which tells its level and layer.
std::string numbered_part(const ImageDesc& desc, int level, int layer) {
    return std::string(static_cast<size_t>(std::max(1, desc.width >> level)) * std::max(1, desc.height >> level),
                       static_cast<char>(level * 32 + layer));
}

void check_numbered_parts(const std::string& file, const ImageDesc& desc) {
    const Image image = decode_image(file);
    REQUIRE(image.desc() == desc);
    for (int level = 0; level < desc.levels; ++level) {
        for (int layer = 0; layer < image.level(level).layers; ++layer) {
            const Pixels part(image, {level, layer});
            CHECK(part.count({static_cast<float>(level * 32 + layer), 0, 0, 1}) == part.width * part.height);
        }
    }
}

TEST_CASE("each level and layer of a DDS or KTX2 file lands in its place") {
    using enum ImageKind;
    struct Shape {
        ImageDesc desc;
        uint32_t cubes = 0;
    };
    constexpr Format format = Format::r8ui;
    for (const auto& [desc, cubes] :
         {Shape{{format, 13, 6, flat, 1, 4}}, Shape{{format, 9, 5, array, 3, 2}}, Shape{{format, 6, 6, cube, 6, 3}, 1},
          Shape{{format, 4, 4, array, 12, 3}, 2}, Shape{{format, 5, 3, volume, 9, 4}}}) {
        const bool is_volume = desc.kind == volume;
        std::vector<std::string> levels(desc.levels);
        std::string layer_by_layer, level_by_level;
        for (int layer = 0; layer < desc.layers; ++layer) {
            for (int level = 0; level < desc.levels; ++level) {
                if (is_volume && layer >= std::max(1, desc.layers >> level)) continue;
                levels[level] += numbered_part(desc, level, layer);
                layer_by_layer += numbered_part(desc, level, layer);
            }
        }
        for (const std::string& level : levels) level_by_level += level;

        const Vector<uint32_t, 4> size = Vector<int, 4>{desc.width, desc.height, desc.layers, desc.levels};
        const uint32_t depth = is_volume ? size.z : 0, elements = cubes > 0 ? cubes : is_volume ? 1 : size.z;
        check_numbered_parts(
            DdsFile{size.x, size.y, depth, size.w, 62, is_volume ? 4U : 3U, cubes > 0 ? 4U : 0U, elements}.with(
                is_volume ? level_by_level : layer_by_layer),
            desc);
        for (const Ktx2File::Scheme scheme : {Ktx2File::none, Ktx2File::zstandard, Ktx2File::zlib}) {
            check_numbered_parts(
                Ktx2File{13, size.x, size.y, depth, desc.kind == array ? elements : 0, cubes > 0 ? 6U : 1U, scheme}
                    .with(levels),
                desc);
        }
    }
    const DdsFile legacy{.width = 4, .height = 4, .depth = 2, .letters = "DXT1"};
    for (const auto& [shape, kind, layers] :
         {std::tuple{DdsFile::cube_with_all_faces, cube, 6}, {DdsFile::volume, volume, 2}}) {
        DdsFile file = legacy;
        file.shape = shape;
        CHECK(decode_image(file.with(std::string(48, 0))).desc() == ImageDesc{Format::rgba8, 4, 4, kind, layers});
    }
}

TEST_CASE("a texel of a DDS or KTX2 file has the value that its format gives its bits") {
    const auto dxgi = [](uint32_t format, const std::string& texel) {
        return DdsFile{.dxgi_format = format}.with(texel);
    };
    const auto vulkan = [](uint32_t format, const std::string& texel) { return Ktx2File{format}.with({texel}); };
    const auto masked = [](uint32_t flags, uint32_t bits, std::array<uint32_t, 4> masks, uint32_t texel) {
        return DdsFile{.pixel_flags = flags, .bits = bits, .masks = masks}.with(bytes_of({texel}));
    };
    const std::string fifths = "\x33\x66\x99\xcc";
    const std::tuple<std::string, Format, Vec4f> cases[] = {
        {dxgi(29, fifths), Format::rgba8_srgb, {0.2f, 0.4f, 0.6f, 0.8f}},
        {dxgi(87, fifths), Format::bgra8, {0.6f, 0.4f, 0.2f, 0.8f}},
        {dxgi(93, fifths), Format::rgba8_srgb, {0.6f, 0.4f, 0.2f, 1}},
        {dxgi(31, bytes_of({0x00'7f'81'80})), Format::rgba8_snorm, {-1, -1, 1, 0}},
        {dxgi(38, bytes_of<int16_t>({-32768, 7})), Format::rg16i, {-32768, 7, 0, 1}},
        {dxgi(6, bytes_of<float>({1.5f, -2, 1e9f})), Format::rgba32f, {1.5f, -2, 1e9f, 1}},
        {dxgi(65, fifths), Format::rgba8, {0, 0, 0, 0.2f}},
        {dxgi(67, bytes_of({26U << 27 | 511 << 18 | 3 << 9 | 256})), Format::rgba16f, {1024, 12, 2044, 1}},
        {dxgi(115, bytes_of({0xc369})), Format::rgba8, {0.2f, 0.4f, 0.6f, 0.8f}},
        {DdsFile{.letters = bytes_of({112})}.with(bytes_of({0xc000'3800})), Format::rg16f, {0.5f, -2, 0, 1}},
        {masked(0x41, 32, {0xff0000, 0xff00, 0xff, 0xff000000}, 0xcc336699), Format::bgra8, {0.2f, 0.4f, 0.6f, 0.8f}},
        {masked(0x40, 32, {0xff0000, 0xff00, 0xff, 0xff000000}, 0x00336699), Format::rgba8, {0.2f, 0.4f, 0.6f, 1}},
        {masked(0x40, 24, {0xff0000, 0xff00, 0xff, 0}, 0x336699), Format::rgba8, {0.2f, 0.4f, 0.6f, 1}},
        {masked(0x40, 16, {0xf800, 0x7e0, 0x1f, 0}, 31 << 11 | 21 << 5), Format::rgba8, {1, 1.0f / 3, 0, 1}},
        {masked(0x20001, 16, {0xff, 0, 0, 0xff00}, 0xcc33), Format::rgba8, {0.2f, 0.2f, 0.2f, 0.8f}},
        {masked(0x20001, 16, {0xff, 0xff, 0xff, 0xff000000}, 0xcc33), Format::rgba8, {0.2f, 0.2f, 0.2f, 0.8f}},
        {masked(0x20000, 8, {0xff000000, 0, 0, 0}, 0x33), Format::rgba8, {0.2f, 0.2f, 0.2f, 1}},
        {masked(0x20000, 16, {0xffff, 0, 0, 0}, 0x3333), Format::rgba16, {0.2f, 0.2f, 0.2f, 1}},
        {masked(0x80000, 16, {0xff, 0xff00, 0, 0}, 0x817f), Format::rg8_snorm, {1, -1, 0, 1}},
        {vulkan(30, fifths.substr(0, 3)), Format::rgba8, {0.6f, 0.4f, 0.2f, 1}},
        {vulkan(28, "\xff\x02\x80"), Format::rgba8i, {-1, 2, -128, 1}},
        {vulkan(90, bytes_of<uint16_t>({0x3800, 0xc000, 0})), Format::rgba16f, {0.5f, -2, 0, 1}},
        {vulkan(68, bytes_of({2U << 30 | 1023 << 20 | 5 << 10 | 9})), Format::rgb10a2ui, {9, 5, 1023, 2}},
        {Ktx2File{.format = 16, .key = "KTXswizzle", .value = "rrrg"}.with({"\x33\xcc"}),
         Format::rgba8,
         {0.2f, 0.2f, 0.2f, 0.8f}},
        {Ktx2File{.format = 44, .key = "KTXswizzle", .value = "1b0r"}.with({fifths}),
         Format::rgba8,
         {1, 0.2f, 0, 0.6f}}};
    for (const auto& [file, format, wanted] : cases) {
        const Vec4f value = wanted;
        const Image image = decode_image(file);
        const Vec4f found = Pixels(image).center();
        CHECK_MESSAGE((image.format() == format && distance(found, value) < 1e-6), info(image.format()).name, " ",
                      found, " for ", value);
    }
}

TEST_CASE("the texels of BC1 to BC5 lie where the specification's fractions put them") {
    const auto check_row = [](const Image& image, int channel, const std::vector<double>& values, double step) {
        const Pixels texels(image);
        for (size_t i = 0; i < values.size(); ++i)
            CHECK(std::abs(texels.values[i][channel] - values[i]) <= step * 0.501);
    };
    const auto block = [](uint32_t vulkan_format, const std::string& bytes) {
        return decode_image(Ktx2File{vulkan_format, 4, 4}.with({bytes}));
    };
    // The indices count up from 0, and the ends' reds are 30 and 5 of 31.
    const std::string falling = bytes_of({5U << 27 | 30 << 11, 0xe4}), rising = bytes_of({30U << 27 | 5 << 11, 0xe4});
    check_row(block(133, falling), 0, {30 / 31.0, 5 / 31.0, 65 / 93.0, 40 / 93.0}, 1 / 255.0);
    check_row(block(133, rising), 0, {5 / 31.0, 30 / 31.0, 35 / 62.0, 0}, 1 / 255.0);
    check_row(block(133, rising), 3, {1, 1, 1, 0}, 0);
    check_row(block(131, rising), 3, {1, 1, 1, 1}, 0);
    const Image bc2 = block(135, bytes_of({0xf930, 0}) + rising);
    check_row(bc2, 0, {5 / 31.0, 30 / 31.0, 40 / 93.0, 65 / 93.0}, 1 / 255.0);
    check_row(bc2, 3, {0, 0.2, 0.6, 1}, 1e-6);

    const std::string counting("\x88\xc6\xfa\0\0\0", 6);
    check_row(block(139, "\xff\x01" + counting), 0, {1, 1 / 255.0, (6 + 1 / 255.0) / 7, (5 + 2 / 255.0) / 7},
              1 / 65535.0);
    check_row(block(137, "\x33\xcc" + counting + falling), 3, {0.2, 0.8, 0.32, 0.44, 0.56, 0.68, 0, 1}, 1 / 255.0);
    check_row(block(142, std::string(8, 0) + "\x80\x7f" + counting), 1, {-1, 1, -0.6, -0.2, 0.2, 0.6, -1, 1},
              1 / 32767.0);

    // Reserved modes.
    CHECK(Pixels(block(145, '\0' + std::string(15, '\xff'))).count(Vec4f()) == 16);
    CHECK(Pixels(block(143, std::string(16, '\xff'))).count(black) == 16);
}

TEST_CASE("a KTX2 file whose rows run up or left comes in upright") {
    const auto corners = [](const std::string& orientation) {
        const Pixels texels(decode_image(
            Ktx2File{.format = 13, .width = 3, .height = 3, .key = "KTXorientation", .value = orientation}.with(
                {"\1\2\3\4\5\6\7\10\11"})));
        return Vec3f{texels(0, 0).x, texels(2, 0).x, texels(0, 2).x};
    };
    CHECK(corners("rd") == Vec3f{1, 3, 7});
    CHECK(corners("ru") == Vec3f{7, 9, 1});
    CHECK(corners("lu") == Vec3f{9, 7, 3});
}

TEST_CASE("what a DDS or KTX2 file may hold and Tessera cannot read is refused by name") {
    const std::string texels(96, 0);
    const std::pair<std::string, std::string> cases[] = {
        {Ktx2File{.format = 0, .scheme = Ktx2File::basis_lz, .color_model = 163}.with({texels}),
         "Basis Universal (ETC1S)"},
        {Ktx2File{.format = 0, .scheme = Ktx2File::zstandard, .color_model = 166}.with({texels}),
         "Basis Universal (UASTC)"},
        {Ktx2File{157}.with({texels}), "157 (ASTC)"},
        {Ktx2File{147}.with({texels}), "ETC2"},
        {Ktx2File{.depth = 2, .layers = 2}.with({texels}), "an array of volumes"},
        {Ktx2File{.scheme = Ktx2File::Scheme{9}}.with({texels}), "supercompression scheme 9"},
        {Ktx2File{.faces = 5}.with({texels}), "5 faces"},
        {Ktx2File{.key = "KTXswizzle", .value = "xyzw"}.with({"1234"}), "swizzle"},
        {Ktx2File{}.with({"12345"}), "mip level 0 has 5 bytes, but its texels take 4"},
        {Ktx2File{.width = 70000}.with({texels}), "must be 1 to 16384"},
        {"\xabKTX 11\xbb\r\n\x1a\n" + texels, "KTX version 1"},
        {DdsFile{.letters = "ETC1"}.with(texels), R"("ETC1" is not supported)"},
        {DdsFile{.dxgi_format = 103}.with(texels), "103 (video)"},
        {DdsFile{.pixel_flags = 0x20, .bits = 8}.with(texels), "palette"},
        {DdsFile{.pixel_flags = 0x40, .bits = 8, .masks = {0xff00}}.with(texels), "the masks 0xff00"},
        {DdsFile{.letters = "DXT1", .shape = 0x0e00}.with(texels), "only 2 of its 6 faces"},
        {DdsFile{.width = 4, .levels = 4, .letters = "DXT1"}.with(texels), "1 to 3 mip levels, not 4"},
        {DdsFile{.dxgi_format = 28, .dx10_flags = 4, .array_size = 0x8000'0001}.with(texels), "damaged"},
        {DdsFile{.width = 16384, .height = 16384, .dxgi_format = 98}.with(texels),
         "promises 268435456 bytes of texels, but 96 follow"}};
    for (const auto& refused : cases) CHECK_ERROR(decode_image(refused.first), refused.second);
}

TEST_CASE("a DDS or KTX2 file that is cut off anywhere, or whose stream is damaged, is an error") {
    Random random(1);
    const std::vector levels{random_bytes(random, 32), random_bytes(random, 16)};
    std::vector files{DdsFile{.width = 5, .height = 3, .levels = 2, .dxgi_format = 98}.with(levels[0] + levels[1])};
    for (const Ktx2File::Scheme scheme : {Ktx2File::none, Ktx2File::zstandard, Ktx2File::zlib})
        files.push_back(Ktx2File{.format = 145, .width = 5, .height = 3, .scheme = scheme}.with(levels));
    for (const std::string& file : files) {
        CHECK(Pixels(decode_image(file), {1}).differences(Pixels(decode_image(files[0]), {1})) == 0);
        for (size_t size = 0; size < file.size(); ++size)
            CHECK(error_of([&] { decode_image(file.substr(0, size)); }) != "no error");
    }
    files[2][files[2].find("\x28\xb5\x2f\xfd")] = files[3].back() = 'x';
    CHECK_ERROR(decode_image(files[2]), "mip level 1 cannot be inflated to its 16 bytes");
    CHECK_ERROR(decode_image(files[3]), "mip level 0 cannot be inflated");
}

TEST_CASE("a texture is sRGB if it is a colour and its file does not deny it") {
    const auto format_of = [](const DdsFile& file, const TextureUse& use) {
        const Image image = decode_image(file.with(std::string(8, 0)));
        return texture_from_files({&image, 1}, use)->format();
    };
    const DdsFile legacy{.letters = "DXT1"}, typeless{.dxgi_format = 70}, linear{.dxgi_format = 71},
        srgb{.dxgi_format = 72};
    for (const DdsFile& file : {legacy, typeless, srgb}) {
        CHECK(format_of(file, {}) == Format::rgba8_srgb);
        CHECK(format_of(file, {.srgb = false}) == Format::rgba8);
    }
    CHECK(format_of(linear, {}) == Format::rgba8);
    CHECK(format_of(linear, {.overrides_encoding = true}) == Format::rgba8_srgb);
    CHECK(format_of({.letters = "ATI1"}, {}) == Format::r16);
}

TEST_CASE("a texture has its file's own mip levels, and others only if someone asks for them") {
    const auto texture_of = [](const std::string& file, const TextureUse& use) {
        const Image image = decode_image(file);
        return texture_from_files({&image, 1}, use);
    };
    const std::string first = bytes_of<float>({1, 2, 3, 6}),
                      own = Ktx2File{100, 4}.with({first, bytes_of<float>({7, 8})});
    const std::string single = Ktx2File{100, 4}.with({first});
    CHECK(texture_of(own, {.insists_on_mipmaps = true})->desc().levels == 2);
    CHECK(Pixels(*texture_of(own, {}), {1})(1, 0).x == 8);
    CHECK(texture_of(own, {.mipmaps = false})->desc().levels == 1);
    CHECK(texture_of(single, {})->desc().levels == 1);
    CHECK(Pixels(*texture_of(single, {.insists_on_mipmaps = true}), {2}).center().x == 3);
    CHECK(Pixels(*texture_of(Ktx2File{.format = 100, .width = 4, .leaves_mips_to_loader = true}.with({first}), {}), {2})
              .center()
              .x == 3);
    CHECK_ERROR(texture_of(Ktx2File{98, 4}.with({first}), {.insists_on_mipmaps = true}), "integers");
}

TEST_CASE("each integer format keeps its extremes through an EXR file") {
    const ScratchFolder folder;
    for (const FormatInfo& format : all_formats()) {
        if (!is_integer(format.format)) continue;
        CAPTURE(format.name);
        Image image({.format = format.format, .width = 2});
        image.write_row(0, std::array{Vec4f{-1e10f, 1e10f, -1e10f, 1e10f}, Vec4f{1e10f, -1e10f, 1e10f, -1e10f}});
        save_image(image, folder / "integers.exr");
        std::array<IntegerPixel, 2> found;
        load_image(folder / "integers.exr").read_integer_row(0, found);
        for (int x = 0; x < 2; ++x) {
            for (int c = 0; c < 4; ++c) {
                const int64_t count = int64_t{1} << format.channel_bits[c], lowest = format.is_signed ? -count / 2 : 0;
                CHECK(found[x][c] == (c >= format.channels() ? c / 3 : (x + c) % 2 == 0 ? lowest : lowest + count - 1));
            }
        }
    }
}

TEST_CASE("a fixed-point depth is the nearest step, and stays so when it is stored again") {
    Random random(2);
    std::vector<Vec4f> given{Vec4f(-1), Vec4f(0), Vec4f(0.5f), Vec4f(1), Vec4f(7)};
    while (given.size() < 4000) given.emplace_back(random.between(0, 1) * random.between(0, 1));
    for (const auto& [format, steps] : {std::pair{Format::d16, 65535.0}, {Format::d24_s8, 16777215.0}}) {
        Image image({.format = format, .width = 4000, .height = 2});
        image.write_row(0, given);
        const Pixels once(image);
        image.write_row(1, std::span(once.values).first(given.size()));
        const Pixels twice(image);
        CHECK(twice.worst([&, whole = steps](int x, int y) {
            return twice(x, y).x - static_cast<float>(std::round(std::clamp<double>(given[x].x, 0, 1) * whole) / whole);
        }) == 0);
    }
}

}  // namespace
}  // namespace tessera::test
