// What most tests need: pixels to look at, seeded random numbers, scratch files, and scenes from text.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/renderer.h>

namespace tessera {

template <class T, int N>
requires std::is_arithmetic_v<T> std::ostream& operator<<(std::ostream& stream, const Vector<T, N>& v) {
    for (int i = 0; i < N; ++i) stream << (i == 0 ? "(" : ", ") << v[i];
    return stream << ")";
}

namespace test {

using Vec2d = Vector<double, 2>;
using Vec3d = Vector<double, 3>;

inline constexpr Vec4f red{1, 0, 0, 1}, green{0, 1, 0, 1}, blue{0, 0, 1, 1}, black{0, 0, 0, 1}, white(1);

/// An image's stored values.
struct Pixels {
    int width, height;
    std::vector<Vec4f> values;

    explicit Pixels(const Image& image, Subresource part = {});

    const Vec4f& operator()(int x, int y) const { return values.at(static_cast<size_t>(y) * width + x); }
    const Vec4f& center() const { return (*this)(width / 2, height / 2); }
    Vec2d uv(int x, int y) const { return {(x + 0.5) / width, (y + 0.5) / height}; }
    /// How many pixels `holds(x, y)` is true of.
    int count(const std::function<bool(int x, int y)>& holds) const;
    int count(const Vec4f& color) const;
    /// The largest `error(x, y)`. NaN counts as infinite.
    double worst(const std::function<double(int x, int y)>& error) const;
    /// How many pixels differ in any bit.
    int differences(const Pixels& other) const;
};

/// The largest difference between two components.
double distance(const Vec4f& a, const Vec4f& b);

double srgb_encode(double linear);
double srgb_decode(double encoded);

template <class Kind>
int count_commands(const Scene& scene) {
    const Frame frame = Renderer().record(scene);
    return static_cast<int>(std::ranges::count_if(frame.commands.commands(),
                                                  [](const Command& it) { return std::holds_alternative<Kind>(it); }));
}

class Random {
public:
    explicit Random(int seed) : seed_(seed) {}

    float between(float low, float high);
    int below(int count) { return std::min(count - 1, static_cast<int>(between(0, static_cast<float>(count)))); }
    Vec4f color() { return {between(0, 1), between(0, 1), between(0, 1), between(0, 1)}; }

private:
    int seed_, drawn_ = 0;
};

/// A new folder, which is removed with all that is in it.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    std::filesystem::path write(const std::string& name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& file);
std::filesystem::path source_path(const std::string& relative);

const Registry& registry();
/// The scene is called scene.json. Each override is "/json/pointer=VALUE".
Scene scene_of(std::string_view json, const std::vector<std::string>& overrides = {});
Pixels render(const Scene& scene, const FrameOptions& options = {});
inline Pixels render(std::string_view json, const std::vector<std::string>& overrides = {},
                     const FrameOptions& options = {}) {
    return render(scene_of(json, overrides), options);
}

/// The message of the Error that it throws, or "no error".
std::string error_of(const std::function<void()>& work);

}  // namespace test
}  // namespace tessera

/// Checks that an expression throws an Error whose message holds each of the texts.
#define CHECK_ERROR(expression, ...)                                                              \
    do {                                                                                          \
        const std::string message_ = ::tessera::test::error_of([&] { (void)(expression); });      \
        for (const std::string text_ : {__VA_ARGS__}) {                                           \
            CHECK_MESSAGE(message_.find(text_) != std::string::npos, message_, " LACKS ", text_); \
        }                                                                                         \
    } while (false)
