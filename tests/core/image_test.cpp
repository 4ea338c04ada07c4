#include <cmath>
#include <cstring>

#include <tessera/core/image_file.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

TEST_CASE("each format rounds to its own precision") {
    for (const FormatInfo& format : all_formats()) {
        if (format.kind == NumberKind::integer || format.kind == NumberKind::depth) continue;
        CAPTURE(format.name);
        Random random(3);
        std::vector<Vec4f> written(37);
        for (Vec4f& color : written) color = random.color();
        Image image({.format = format.format, .width = 37});
        image.write_row(0, written);
        const Pixels stored(image);
        for (int c = 0; c < 4; ++c) {
            const int bits = format.channel_bits[c];
            const bool encoded = is_srgb(format.format) && c < 3;
            const double step = format.kind == NumberKind::normalized ? 0.503 / (std::exp2(bits) - 1)
                                : format.is_signed                    ? 0.503 / (std::exp2(bits - 1) - 1)
                                : bits == 32                          ? 0
                                                                      : std::exp2(bits == 16 ? -12 : 4 - bits);
            CHECK(stored.worst([&](int x, int) {
                return stored(x, 0)[c] - (bits == 0 ? Vec4f{0, 0, 0, 1}[c]
                                          : encoded ? srgb_encode(written[x][c])
                                                    : written[x][c]);
            }) <= (bits == 0 ? 0 : step + (bits == 32 ? 0 : 1e-7)));
        }
    }
}

TEST_CASE("every sRGB code decodes by the formula, and encodes back to itself") {
    Image image({.format = Format::rgba8_srgb, .width = 256});
    const auto code = [](int x, int channel) { return (x + 85 * channel) % 256; };
    for (int x = 0; x < 256; ++x) {
        for (int c = 0; c < 3; ++c) image.plane().at(x, 0)[c] = static_cast<std::byte>(code(x, c));
    }
    std::vector<Vec4f> row(256);
    image.read_row(0, row);
    image.write_row(0, row);
    for (int x = 0; x < 256; ++x) {
        for (int c = 0; c < 3; ++c) {
            CHECK(row[x][c] == static_cast<float>(srgb_decode(code(x, c) / 255.0)));
            CHECK(static_cast<int>(image.plane().at(x, 0)[c]) == code(x, c));
        }
    }
}

TEST_CASE("a copy into the caller's memory has no padding") {
    Image image({.format = Format::r8, .width = 2, .height = 2});
    image.write_row(1, std::array{red, green});
    std::array<std::byte, 4> memory{std::byte{9}};
    image.copy_to(memory);
    CHECK((memory == std::array{std::byte{0}, std::byte{0}, std::byte{255}, std::byte{0}}));
    CHECK_ERROR(image.copy_to(std::span(memory).first(3)), "takes 4 bytes");
}

TEST_CASE("files hold the stored values") {
    const ScratchFolder folder;
    Random random(4);
    const auto srgb = make_image({Format::rgba8_srgb, 19, 7}, [&](int, int, int) { return random.color(); });
    const auto wide = make_image({Format::rgba32f, 19, 37}, [&](int x, int, int) {
        return Vec4f{random.color().xyz() * 1e6f - 5.0f, x == 3 ? 0.25f : 1};
    });
    for (const auto& [image, name] : {std::pair{srgb, "a.png"}, {wide, "b.EXR"}}) {
        save_image(*image, folder / name);
        CHECK(Pixels(load_image(folder / name)).differences(Pixels(*image)) == 0);
    }
    save_image(*wide, folder / "b.pfm");
    CHECK(Pixels(load_image(folder / "b.pfm")).differences(Pixels(*wide)) == 37);  // The column with alpha.

    // PFM's first row is the bottom one.
    const std::string file = contents_of(folder / "b.pfm"), header = "PF\n19 37\n-1.0\n";
    REQUIRE(file.starts_with(header));
    float first = 0;
    std::memcpy(&first, &file[header.size()], sizeof first);
    CHECK(first == Pixels(*wide)(0, 36).x);
}

TEST_CASE("bad images are refused with their name and the cause") {
    const ScratchFolder folder;
    const Image image({.width = 40, .height = 40});
    for (const char* name : {"cut.png", "cut.exr", "cut.pfm"}) {
        save_image(image, folder / name);
        const std::string whole = contents_of(folder / name);
        CHECK_ERROR(load_image(folder.write(name, whole.substr(0, whole.size() * 2 / 3))), name);
    }
    using namespace std::string_literals;
    const std::string radiance =
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\10\x88\x80\x88\x80\x88\x80\x88\x80"s;
    const std::string targa = "\0\0\2\0\0\0\0\0\0\0\0\0\x40\0\2\0\x18\0"s + std::string(384, 'a');
    for (const std::string& whole : {radiance, targa}) {
        CHECK(decode_image(whole).width() >= 8);
        CHECK_ERROR(decode_image(whole.substr(0, whole.size() - 3)), "cut off");
    }
    CHECK_ERROR(load_image(folder / "none.png"), "none.png", "No such file");
    CHECK_ERROR(load_image(folder.write("lfs.png", "version https://git-lfs.github.com/spec/v1\n")), "Git LFS");
    CHECK_ERROR(load_image(folder.write("huge.pfm", "PF\n99999 99999\n-1\n")), "16384");
    CHECK_ERROR(save_image(image, folder / "a.gif"), ".png, .exr or .pfm");
    CHECK_ERROR(save_image(image, folder / "no/such/folder.png"), "cannot be written");
    CHECK_ERROR(Image({.samples = 3}), "1, 2, 4 or 8");
    CHECK_ERROR(Image({.width = 16384, .height = 16384, .kind = ImageKind::array, .layers = 100}), "at most");
}

}  // namespace
}  // namespace tessera::test
