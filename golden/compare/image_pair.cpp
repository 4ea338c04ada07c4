#include "golden/compare/image_pair.h"

#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include <tessera/core/error.h>

namespace tessera {
namespace {

/// The highest code of a format that a PNG can hold, or else 0.
double highest_code(const Image& image) {
    const FormatInfo& format = info(image.format());
    if (format.kind != NumberKind::normalized || format.channel_bits[0] % 8 != 0) return 0;
    return (1 << format.channel_bits[0]) - 1;
}

double channel_distance(double a, double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
    return std::isnan(a - b) ? HUGE_VAL : std::abs(a - b);
}

}  // namespace

double distance_in_steps(const Steps& a, const Steps& b) {
    double largest = 0;
    for (int c = 0; c < 4; ++c) largest = std::max(largest, channel_distance(a[c], b[c]));
    return largest;
}

double distance_from_span(const Steps& value, const Steps& a, const Steps& b) {
    double largest = 0;
    for (int c = 0; c < 4; ++c) {
        const bool between = (value[c] - a[c]) * (value[c] - b[c]) <= 0;
        if (!between)
            largest = std::max(largest, std::min(channel_distance(value[c], a[c]), channel_distance(value[c], b[c])));
    }
    return largest;
}

ImagePair::ImagePair(const Image& expected, const Image& actual, const Image* mask)
    : expected_(expected), actual_(actual), mask_(mask) {
    for (const Image* other : {&actual, mask}) {
        if (other == nullptr || (other->width() == width() && other->height() == height())) continue;
        throw Error(fmt::format("the {} is {}x{}, but the expected image is {}x{}",
                                other == mask ? "mask" : "actual image", other->width(), other->height(), width(),
                                height()));
    }
}

StepRow ImagePair::read(const Image& image, const Image& other, int y) {
    std::vector<Vec4f> stored(image.width());
    image.read_stored_row(std::clamp(y, 0, image.height() - 1), stored);
    const double highest = highest_code(image) > 0 ? highest_code(image) : highest_code(other);
    const auto to_steps = [highest](float value) {
        if (highest == 0 || std::isnan(value)) return value * 255.0;
        return std::rint(std::clamp(value, 0.0f, 1.0f) * static_cast<float>(highest)) * 255.0 / highest;
    };
    StepRow row(stored.size());
    for (size_t x = 0; x < row.size(); ++x) row[x] = each_component(to_steps, stored[x]);
    return row;
}

std::vector<bool> ImagePair::compared(int y) const {
    std::vector<bool> left_in(width(), true);
    if (mask_ == nullptr) return left_in;
    std::vector<Vec4f> row(width());
    mask_->read_stored_row(std::clamp(y, 0, height() - 1), row);
    for (int x = 0; x < width(); ++x) left_in[x] = row[x].w != 0 && row[x].rgb() != Vec3f();
    return left_in;
}

bool ImagePair::same_bytes(int y) const {
    const auto layout = [](const Image& image) {
        return image.format() == Format::rgba8_srgb ? Format::rgba8 : image.format();
    };
    const Plane a = expected_.plane(), b = actual_.plane();
    return layout(expected_) == layout(actual_) &&
           std::memcmp(a.at(0, y), b.at(0, y), static_cast<size_t>(a.width) * a.pixel_bytes) == 0;
}

RowWindow::RowWindow(const ImagePair& images, int y)
    : expected_{images.expected(y - 1), images.expected(y), images.expected(y + 1)},
      actual_{images.actual(y - 1), images.actual(y), images.actual(y + 1)} {}

bool RowWindow::is_moved_edge(int x, double slack) const {
    bool actual_fits = false, expected_fits = false;
    for (int i = 0; i < 9; ++i) {
        const int beside = x + i % 3 - 1, down = i / 3 - 1;
        actual_fits = actual_fits || distance_from_span(actual(x), expected(x), expected(beside, down)) <= slack;
        expected_fits = expected_fits || distance_from_span(expected(x), actual(x), actual(beside, down)) <= slack;
    }
    return actual_fits && expected_fits;
}

std::vector<Verdict> judge_row(const ImagePair& images, int y, const CompareOptions& options) {
    std::vector<Verdict> verdicts(images.width());
    const std::vector<bool> compared = images.compared(y);
    for (int x = 0; x < images.width(); ++x) verdicts[x].kind = compared[x] ? Verdict::tolerated : Verdict::masked;
    if (images.same_bytes(y)) return verdicts;

    const bool left_to_flip = (options.max_flip_mean || options.max_flip) && options.tolerance == 0 &&
                              options.relative_tolerance == 0 && options.max_pixels == 0;
    // Floats hold a whole number of steps only nearly.
    constexpr double rounding = 1.0001;
    const StepRow expected = images.expected(y), actual = images.actual(y);
    const std::optional<RowWindow> window = options.forgive_edges ? std::optional(RowWindow(images, y)) : std::nullopt;
    for (int x = 0; x < images.width(); ++x) {
        if (!compared[x]) continue;
        Verdict& verdict = verdicts[x];
        for (int c = 0; c < 4; ++c) {
            const double off = channel_distance(expected[x][c], actual[x][c]);
            if (off == 0) continue;
            verdict.difference = std::max(verdict.difference, off);
            if (c < 3) verdict.squared_color_error += off * off;
            const double allowed =
                (options.tolerance + options.relative_tolerance * std::abs(expected[x][c])) * rounding;
            if (std::isinf(off) || (off > allowed && !(left_to_flip && c < 3))) verdict.kind = Verdict::differs;
        }
        const bool forgivable = verdict.kind == Verdict::differs && std::isfinite(verdict.difference) && window;
        if (forgivable && window->is_moved_edge(x, options.tolerance * rounding)) verdict.kind = Verdict::tolerated;
    }
    return verdicts;
}

}  // namespace tessera
