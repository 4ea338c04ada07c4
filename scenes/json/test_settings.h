#pragma once

#include <tessera/core/compare_options.h>
#include <tessera/scenes/scene_file.h>

#include "scenes/json/assets.h"

namespace tessera {

/// What every pixel of a rectangle, or a run of a buffer's words, must be, whatever the golden shows.
struct Expectation {
    Rect rect{};
    Vec4f value{};
    int channels = 0;             ///< How many of the value's are checked.
    Vector<double, 4> numbers{};  ///< The same in full, since a float does not hold every integer.
    std::optional<int> stencil{};

    std::vector<uint32_t> words{};
    bool holds_floats = false;
    size_t offset = 0;  ///< Of the first word, in bytes.

    CompareOptions limits{};  ///< Only its tolerances count.
    double time = 0;
    std::string target{};
    Place place{};
};

/// A scene's key `test`.
struct TestSettings {
    CompareOptions compare{};
    /// There is a golden for each pair of these. The empty name is the final image.
    std::vector<double> times{0};
    std::vector<std::string> targets{""};
    /// Yaw and pitch. Each has all those goldens again.
    std::vector<Vec2f> views{};
    std::vector<Expectation> expectations{};
    /// A warning fails the test unless it contains one of these.
    std::vector<std::string> accepted_warnings{};
    bool forbids_undefined = false;
    bool accepts_flat = false;  ///< Whether a final image of one colour may become a golden.

    /// Each passes over one that is there already.
    void add_time(double time);
    void add_view(Vec2f view);
};

TestSettings read_test_settings(const Node& node, Assets& assets);

/// What a tessera.json says of the models and shaders at and below its folder.
struct AssetSettings {
    std::optional<Vec2i> size{};
    Presentation presentation{};
    TestSettings test{};
};

AssetSettings read_asset_settings(const std::filesystem::path& file, const Registry& registry, uint64_t max_memory);

}  // namespace tessera
