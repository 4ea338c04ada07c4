#include "support/support.h"

#include <cmath>
#include <cstdlib>
#include <fstream>

#include <tessera/effects/effects.h>
#include <tessera/pipeline/procedural.h>
#include <tessera/scenes/scene_file.h>

namespace tessera::test {

Pixels::Pixels(const Image& image, Subresource part)
    : width(image.plane(part).width), height(image.plane(part).height), values(static_cast<size_t>(width) * height) {
    for (int y = 0; y < height; ++y)
        image.read_stored_row(y, std::span(values).subspan(static_cast<size_t>(y) * width, width), part);
}

int Pixels::count(const std::function<bool(int, int)>& holds) const {
    int found = 0;
    for (int i = 0; i < width * height; ++i) found += holds(i % width, i / width) ? 1 : 0;
    return found;
}

int Pixels::count(const Vec4f& color) const { return static_cast<int>(std::ranges::count(values, color)); }

double Pixels::worst(const std::function<double(int, int)>& error) const {
    double largest = 0;
    for (int i = 0; i < width * height; ++i) {
        const double value = std::abs(error(i % width, i / width));
        largest = std::isnan(value) ? HUGE_VAL : std::max(largest, value);
    }
    return largest;
}

int Pixels::differences(const Pixels& other) const {
    using Bits = std::array<uint32_t, 4>;
    REQUIRE(Vec2i{width, height} == Vec2i{other.width, other.height});
    return count([&](int x, int y) { return std::bit_cast<Bits>((*this)(x, y)) != std::bit_cast<Bits>(other(x, y)); });
}

double distance(const Vec4f& a, const Vec4f& b) {
    double largest = 0;
    for (int c = 0; c < 4; ++c)
        largest = std::isnan(a[c] - b[c]) ? HUGE_VAL : std::max<double>(largest, std::abs(a[c] - b[c]));
    return largest;
}

double srgb_encode(double linear) {
    linear = std::clamp(linear, 0.0, 1.0);
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

double srgb_decode(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

float Random::between(float low, float high) { return low + (high - low) * random_number(seed_, drawn_++); }

ScratchFolder::ScratchFolder() {
    std::string name = (std::filesystem::temp_directory_path() / "tessera-test-XXXXXX").string();
    REQUIRE(mkdtemp(name.data()) != nullptr);
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::string& name, std::string_view contents) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << contents;
    return path_ / name;
}

std::string contents_of(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

std::filesystem::path source_path(const std::string& relative) {
    return std::filesystem::path(TESSERA_SOURCE_DIR) / relative;
}

const Registry& registry() {
    static const Registry built_in = built_in_registry();
    return built_in;
}

Scene scene_of(std::string_view json, const std::vector<std::string>& overrides) {
    return parse_scene(json, "scene.json", registry(), {.overrides = overrides});
}

Pixels render(const Scene& scene, const FrameOptions& options) {
    return Pixels(*Renderer().render(scene, options).image);
}

std::string error_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace tessera::test
