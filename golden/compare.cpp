#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <fmt/core.h>

#include <tessera/golden/compare.h>

#include "core/float_environment.h"

namespace tessera {
namespace {

constexpr double not_comparable = std::numeric_limits<double>::infinity();

bool has_eight_bits(const Image& image) {
    return info(image.format()).kind == NumberKind::normalized && info(image.format()).channel_bits[0] == 8;
}

double difference_in_steps(float a, float b, bool as_bytes) {
    if (std::isnan(a) || std::isnan(b)) return std::isnan(a) && std::isnan(b) ? 0 : not_comparable;
    if (a == b) return 0;
    const auto byte = [](float value) { return std::nearbyint(std::clamp(value, 0.0f, 1.0f) * 255); };
    return as_bytes ? std::abs(byte(a) - byte(b)) : std::abs(static_cast<double>(a) - b) * 255;
}

}  // namespace

Comparison compare_images(const Image& expected, const Image& actual, const CompareOptions& options) {
    const DefaultFloatEnvironment environment;
    Comparison result{.expected_size = {expected.width(), expected.height()},
                      .actual_size = {actual.width(), actual.height()}};
    if (result.expected_size != result.actual_size) return result;

    const bool as_bytes = has_eight_bits(expected) || has_eight_bits(actual);
    std::vector<Vec4f> expected_row(expected.width()), actual_row(actual.width());
    for (int y = 0; y < expected.height(); ++y) {
        expected.read_stored_row(y, expected_row);
        actual.read_stored_row(y, actual_row);
        for (int x = 0; x < expected.width(); ++x) {
            double difference = 0;
            for (int c = 0; c < 4; ++c)
                difference = std::max(difference, difference_in_steps(expected_row[x][c], actual_row[x][c], as_bytes));
            if (difference > options.tolerance) ++result.differing_pixels;
            if (difference > result.largest_difference) {
                result.largest_difference = difference;
                result.largest_at = {x, y};
            }
        }
    }
    result.matches = result.differing_pixels <= options.max_pixels && result.largest_difference != not_comparable;
    return result;
}

std::string Comparison::summary() const {
    if (expected_size != actual_size) {
        return fmt::format("the sizes differ: expected {}x{}, but found {}x{}", expected_size.x, expected_size.y,
                           actual_size.x, actual_size.y);
    }
    if (largest_difference == 0) return "the images are identical";
    const std::string largest = largest_difference == not_comparable ? "NaN or infinity against a number"
                                                                     : fmt::format("{:.4g} of 255", largest_difference);
    return fmt::format("{} of {} pixels differ; the largest difference is {}, at {},{}", differing_pixels,
                       int64_t{expected_size.x} * expected_size.y, largest, largest_at.x, largest_at.y);
}

}  // namespace tessera
