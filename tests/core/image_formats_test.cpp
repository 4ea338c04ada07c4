// BMP, TGA, HDR and JPEG. The files that are read are spelt out from the formats' specifications.
#include <tessera/core/image_file.h>
#include <tessera/golden/doctest.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

using namespace std::string_literals;

std::string four_bytes(int32_t number) { return {reinterpret_cast<const char*>(&number), sizeof number}; }

std::vector<Vec4f> pixels_of(const std::string& file) { return Pixels(decode_image(file)).values; }

TEST_CASE("a BMP with a negative height is top-down") {
    const auto bmp = [](int height) {
        return "BM" + four_bytes(62) + four_bytes(0) + four_bytes(54) + four_bytes(40) + four_bytes(1) +
               four_bytes(height) + "\1\0\x18\0"s + std::string(24, 0) + "\0\0\xff\0\xff\0\0\0"s;
    };
    CHECK((pixels_of(bmp(2)) == std::vector{blue, red}));
    CHECK((pixels_of(bmp(-2)) == std::vector{red, blue}));
    CHECK_ERROR(decode_image(bmp(INT32_MIN)), "16384");
}

TEST_CASE("a TGA starts in any corner, and its padding is not alpha") {
    const auto tga = [](char descriptor, char alpha) {
        std::string file = "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\2\0\x20"s + descriptor;
        for (const std::string& color : {"\0\0\xff"s, "\0\xff\0"s, "\xff\0\0"s, "\0\0\0"s}) file += color + alpha;
        return file;
    };
    CHECK((pixels_of(tga(0x08, '\xff')) == std::vector{blue, black, red, green}));
    CHECK((pixels_of(tga(0x18, '\xff')) == std::vector{black, blue, green, red}));
    CHECK((pixels_of(tga(0x28, '\xff')) == std::vector{red, green, blue, black}));
    CHECK((pixels_of(tga(0x38, '\xff')) == std::vector{green, red, black, blue}));

    CHECK(pixels_of(tga(0x20, 0))[0] == red);
    CHECK(pixels_of(tga(0x28, 0))[0].w == 0);
    CHECK(pixels_of(tga(0x20, 51))[0].w == doctest::Approx(0.2));
    for (const char alpha_type : {'\2', '\3'}) {
        const std::string extension = "\xef\1" + std::string(492, 0) + alpha_type;
        const std::string file = tga(0x20, 51) + extension + four_bytes(34) + four_bytes(0) + "TRUEVISION-XFILE.\0"s;
        CHECK(pixels_of(file)[0].w == doctest::Approx(alpha_type == 3 ? 0.2 : 1));
    }
}

const std::string hdr_header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";

TEST_CASE("an HDR file runs in any direction, and may repeat whole pixels") {
    const std::string colors = "\x80\0\0\x81\0\x80\0\x81\0\0\x80\x81\0\0\0\0"s;
    CHECK((pixels_of(hdr_header + "-Y 2 +X 2\n" + colors) == std::vector{red, green, blue, black}));
    CHECK((pixels_of(hdr_header + "+Y 2 -X 2\n" + colors) == std::vector{black, blue, green, red}));
    CHECK((pixels_of(hdr_header + "+X 2 -Y 2\n" + colors) == std::vector{red, blue, green, black}));
    CHECK((pixels_of("#?RGBE\r\n\r\n-Y 1 +X 4\r\n" + colors) == std::vector{red, green, blue, black}));
    CHECK((pixels_of(hdr_header + "-Y 1 +X 259\n\x80\0\0\x81\1\1\1\2\1\1\1\1"s) == std::vector(259, red)));
    CHECK_ERROR(decode_image(hdr_header + "-Y 1 +X 3\n\x80\0\0\x81\1\1\1\3"s), "wrong length");
    CHECK_ERROR(decode_image(hdr_header + "-Y 1 +Y 4\n" + colors), "no size");
    CHECK_ERROR(decode_image("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 4\n" + colors), "XYZ");
}

TEST_CASE("an HDR panorama of 16384x8192 is not too large") {
    // Only the first row is there, so that the 2 GiB are never touched.
    CHECK_ERROR(decode_image(hdr_header + "-Y 8192 +X 16384\n\x80\0\0\x81\1\1\1\xff\1\1\1\x3f"s),
                "the HDR image is cut off");
}

TEST_CASE("BMP and TGA are written exactly, and JPEG and HDR nearly") {
    const ScratchFolder folder;
    const auto through = [&](const Image& image, const char* name) {
        save_image(image, folder / name);
        return load_image(folder / name);
    };
    Random random(6);
    const auto noise = make_image({Format::rgba8_srgb, 19, 7}, [&](int, int, int) { return random.color(); });
    CHECK_IMAGES_MATCH(*noise, through(*noise, "a.bmp"));
    CHECK_IMAGES_MATCH(*noise, through(*noise, "a.TGA"));

    const auto smooth = make_image({Format::rgba8_srgb, 33, 20}, [](int x, int y, int) {
        return Vec4f{Vec3f(Vec3i{x + 20, y + 20, 30}) / 64.0f, 1};
    });
    CHECK_IMAGES_MATCH(*smooth, through(*smooth, "a.jpeg"), {.tolerance = 3});
    CHECK_IMAGES_MATCH(*smooth, through(*smooth, "a.hdr"), {.tolerance = 1});
    const auto veil = make_image({Format::rgba8_srgb}, [](int, int, int) { return Vec4f{1, 1, 1, 0.2f}; });
    CHECK(distance(Pixels(through(*veil, "a.jpg")).center(), {0.2f, 0.2f, 0.2f, 1}) < 0.005);

    const auto light =
        make_image({Format::rgba32f, 40, 3}, [&](int, int, int) { return random.color() * 5000.0f - 100.0f; });
    const Pixels before(*light), after(through(*light, "b.hdr"));
    CHECK(after.worst([&](int x, int y) {
        const Vec3f wanted = each_component([](float value) { return std::max(value, 0.0f); }, before(x, y).rgb());
        return distance(after(x, y), {wanted, 1}) / std::max({wanted.x, wanted.y, wanted.z});
    }) <= 1.0 / 250);
}

}  // namespace
}  // namespace tessera::test
