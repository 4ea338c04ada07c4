#pragma once

#include <tessera/core/compare_options.h>

#include "scenes/json/assets.h"

namespace tessera {

/// A value that every pixel of a rectangle must have, whatever the golden shows.
struct Expectation {
    Rect rect{};
    Vec4f value{};
    int channels = 4;      ///< How many of the value's are checked.
    double tolerance = 0;  ///< In steps of 1/255.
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
    std::vector<Expectation> expectations{};
};

TestSettings read_test_settings(const Node& node, Assets& assets);

}  // namespace tessera
