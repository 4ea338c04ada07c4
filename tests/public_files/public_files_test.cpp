// Public models and images, which are not part of the project. They are looked for in ../shared/assets, beside the
// checkout.
#include <cstdio>

#include <png.h>

#include <tessera/core/image_file.h>
#include <tessera/core/threads.h>
#include <tessera/golden/compare.h>
#include <tessera/scenes/scene_file.h>

#include "support/canvas.h"
#include "support/skipping.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

const fs::path assets = source_path("../shared/assets");

bool lacks_assets() {
    if (!fs::exists(assets)) note_skipped("there is no ../shared/assets");
    return !fs::exists(assets);
}

/// As 16-bit RGBA. It is empty if libpng refuses the file.
std::vector<uint16_t> read_by_libpng(const fs::path& file) {
    const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.c_str(), "rb"), std::fclose);
    const auto ignore = [](png_structp, png_const_charp) {};
    png_structp png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp it, png_const_charp) { png_longjmp(it, 1); }, ignore);
    png_infop info = png_create_info_struct(png);
    if (setjmp(png_jmpbuf(png)) != 0) {
        png_destroy_read_struct(&png, &info, nullptr);
        return {};
    }
    png_init_io(png, stream.get());
    png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_EXPAND_16 | PNG_TRANSFORM_GRAY_TO_RGB, nullptr);
    std::vector<uint16_t> values;
    const size_t channels = png_get_channels(png, info);
    for (const png_byte* row : std::span(png_get_rows(png, info), png_get_image_height(png, info))) {
        for (size_t i = 0; i < size_t{4} * png_get_image_width(png, info); ++i) {
            const png_byte* value = row + 2 * (i / 4 * channels + i % 4);
            values.push_back(i % 4 < channels ? value[0] << 8 | value[1] : 65535);
        }
    }
    png_destroy_read_struct(&png, &info, nullptr);
    return values;
}

TEST_CASE("every image of PngSuite decodes as libpng reads it, or is refused as by libpng") {
    if (lacks_assets()) return;
    int decoded = 0;
    for (const fs::path& file : fs::directory_iterator(assets / "pngsuite")) {
        if (file.extension() != ".png") continue;
        std::vector<uint16_t> values;
        error_of([&] {
            for (const Vec4f& pixel : Pixels(load_image(file)).values) {
                for (int c = 0; c < 4; ++c) values.push_back(static_cast<uint16_t>(std::lround(pixel[c] * 65535.0)));
            }
            ++decoded;
        });
        CHECK_MESSAGE((values == read_by_libpng(file)), file);
    }
    CHECK(decoded > 100);
}

TEST_CASE("libpng reads what is written, however many bands it has and however well they compress") {
    const ScratchFolder folder;
    Random random(12);
    for (const Vec2i size : {Vec2i{1, 1}, {3, 16384}, {700, 301}, {16384, 11}}) {
        for (const int noisy_rows : {0, size.y / 2, size.y}) {
            const auto image = make_image({Format::rgba8, size.x, size.y}, [&](int x, int y, int) {
                return y < noisy_rows ? random.color() : Vec4f(x % 97 == 5 ? 1 : 0);
            });
            std::vector<uint16_t> values;
            for (const Vec4f& pixel : Pixels(*image).values) {
                for (int c = 0; c < 4; ++c) values.push_back(static_cast<uint16_t>(std::lround(pixel[c] * 65535.0)));
            }
            save_image(*image, folder / "a.png");
            CHECK((read_by_libpng(folder / "a.png") == values));
            with_threads(1, [&] { save_image(*image, folder / "b.png"); });
            CHECK((contents_of(folder / "a.png") == contents_of(folder / "b.png")));
        }
    }
}

/// Leaves a value all over the part of the stack that the next call will use.
[[gnu::noinline]] void litter_stack(uint16_t value) {
    std::array<volatile uint16_t, size_t{128} << 10> words;
    for (volatile uint16_t& word : words) word = value;
}

TEST_CASE("a PNG's bytes do not depend on what was in memory") {
    const ScratchFolder folder;
    const auto image = make_image({Format::rgba8, 300, 60}, [](int x, int, int) { return Vec4f(x % 97 == 5 ? 1 : 0); });
    const auto saved_after = [&](uint16_t litter) {
        litter_stack(litter);
        save_image(*image, folder / "a.png");
        return contents_of(folder / "a.png");
    };
    for (const uint16_t litter : {1, 3, 0xffff}) CHECK((saved_after(litter) == saved_after(0)));
}

TEST_CASE("FLIP has its published value") {
    if (lacks_assets()) return;
    const Comparison result = compare_images(load_image(assets / "flip/tree-ref.png"),
                                             load_image(assets / "flip/tree-test.png"), {.measure_flip = true});
    CHECK(std::abs(result.flip_mean.value_or(0) - 0.133285) < 1e-4);
    CHECK(std::abs(result.flip_max.value_or(0) - 0.983044) < 1e-4);
}

TEST_CASE("every public model fills its image, and its forms give the same pixels") {
    if (lacks_assets()) return;
    std::map<fs::path, Pixels> first_forms;
    for (const fs::path& file : fs::recursive_directory_iterator(assets)) {
        if (file.extension() != ".gltf" && file.extension() != ".glb" && file.extension() != ".obj") continue;
        CAPTURE(file);
        const Pixels image =
            render(load_scene(file, registry(), {.size = Vec2i{96, 72}, .overrides = {"/camera/frame_times=[0]"}}));
        CHECK(image.count(image(0, 0)) < 96 * 72 * 97 / 100);
        CHECK(first_forms.try_emplace(file.stem(), image).first->second.differences(image) == 0);
    }
    CHECK(first_forms.size() >= 20);
}

}  // namespace
}  // namespace tessera::test
