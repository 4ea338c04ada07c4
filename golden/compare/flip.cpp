// LDR-FLIP: Andersson and others, "FLIP: A Difference Evaluator for Alternating Images" (2020). A colour difference, as
// the eye's contrast sensitivity blurs it, is raised where edges or points differ. HDR-FLIP is the largest such error
// of each pixel over several exposures.
#include "golden/compare/flip.h"

#include <tessera/core/host_math.h>
#include <tessera/core/intrinsics.h>

#include "core/parallel/parallel.h"
#include "core/simd/lanes.h"

namespace tessera {
namespace {

/// The paper's observer: 0.7 m from a 4K screen that is 0.7 m wide.
constexpr double pixels_per_degree = 3840 * std::numbers::pi / 180;
constexpr int filter_radius = 10, rows_per_band = 64;

using Kernel = std::array<float, 2 * filter_radius + 1>;

/// Its positive weights sum to 1, and its negative ones to -1.
template <class Weight>
Kernel make_kernel(int radius, Weight weight) {
    Kernel kernel{};
    double positive = 0, negative = 0;
    for (int x = -radius; x <= radius; ++x) (weight(x) > 0 ? positive : negative) += std::abs(weight(x));
    for (int x = -radius; x <= radius; ++x)
        kernel[filter_radius + x] = static_cast<float>(weight(x) / (weight(x) >= 0 ? positive : negative));
    return kernel;
}

double bell(double x, double variance) { return host::exp2(-x * x / (2 * variance) * std::numbers::log2e); }

struct Kernels {
    Kernel achromatic = sensitivity(0.0047), red_green = sensitivity(0.0053);
    Kernel blue_yellow_wide = sensitivity(0.04), blue_yellow_narrow = sensitivity(0.025);
    float wide_share = static_cast<float>(1 / (1 + volume(13.5, 0.025) / volume(34.1, 0.04)));

    static constexpr double feature_variance = 0.041 * pixels_per_degree * 0.041 * pixels_per_degree;
    Kernel smooth = make_kernel(9, [](int x) { return bell(x, feature_variance); });
    Kernel edge = make_kernel(9, [](int x) { return -x * bell(x, feature_variance); });
    Kernel point = make_kernel(9, [](int x) { return (x * x / feature_variance - 1) * bell(x, feature_variance); });

    static double falloff(int x, double b) { return bell(x / pixels_per_degree * std::numbers::pi, b / 2); }
    static Kernel sensitivity(double b) {
        return make_kernel(filter_radius, [b](int x) { return falloff(x, b); });
    }
    /// The sum of one of the paper's Gaussians over its square.
    static double volume(double a, double b) {
        double sum = 0;
        for (int x = -filter_radius; x <= filter_radius; ++x) sum += falloff(x, b);
        return a * std::sqrt(std::numbers::pi / b) * sum * sum;
    }
};

/// From linear sRGB to XYZ over that of its white.
constexpr Mat3f to_relative_xyz = [] {
    const Mat3f to_xyz{{{0.4123908f, 0.2126390f, 0.0193308f},
                        {0.3575843f, 0.7151687f, 0.1191948f},
                        {0.1804808f, 0.0721923f, 0.9505322f}}};
    const Vec3f white = to_xyz * Vec3f(1);
    return Mat3f{{to_xyz.column[0] / white, to_xyz.column[1] / white, to_xyz.column[2] / white}};
}();

/// CIELAB, with less chroma where it is dark (the Hunt effect).
Vec3 hunt_lab(const Vec3& rgb) {
    const Vec3 xyz = to_relative_xyz * rgb;
    constexpr float knee = 6.0f / 29;
    const Vec3 f = select(xyz > knee * knee * knee, pow(xyz, 1.0f / 3), xyz / (3 * knee * knee) + 4.0f / 29);
    const Float lightness = 116 * f.y - 16;
    return {lightness, 5 * (f.x - f.y) * lightness, 2 * (f.y - f.z) * lightness};
}

Float color_distance(const Vec3& a, const Vec3& b) { return pow(abs(a.x - b.x) + length(swizzle<"yz">(a - b)), 0.7f); }

/// A factor on the light for HDR-FLIP, and none for LDR-FLIP.
using Exposure = std::optional<double>;

/// The light that a screen shows for 16 pixels from `x` on. Pixels past an edge repeat it.
Vec3 shown(const StepRow& row, int x, Exposure exposure) {
    const auto channel = [&](int c) {
        return from_lanes<float>([&](int lane) {
            constexpr double far_past_white = 1000;
            const double value = row[std::clamp(x + lane, 0, static_cast<int>(row.size()) - 1)][c] / 255;
            return value > 0 ? static_cast<float>(std::min(value * exposure.value_or(1), far_past_white)) : 0.0f;
        });
    };
    const Vec3 v{channel(0), channel(1), channel(2)};
    if (!exposure) return srgb_to_linear(saturate(v));
    constexpr auto a = static_cast<float>(ToneCurve::a), b = static_cast<float>(ToneCurve::b),
                   c = static_cast<float>(ToneCurve::c), d = static_cast<float>(ToneCurve::d),
                   e = static_cast<float>(ToneCurve::e);
    return saturate(v * (a * v + b) / (v * (c * v + d) + e));
}

/// One channel of a band of rows, with room for the filters on every side.
class Channel {
public:
    Channel(int width, int rows)
        : stride_(width + lane_count + 2 * filter_radius), rows_(rows), values_(stride_ * (rows + 2 * filter_radius)) {}

    float* at(int x, int y) { return &values_[(y + filter_radius) * stride_ + x + filter_radius]; }
    Float load(int x, int y) const { return load_lanes(&values_[(y + filter_radius) * stride_ + x + filter_radius]); }

    Channel filtered(const Kernel& across, const Kernel& down) const {
        return filtered_along(across, {1, 0}, filter_radius).filtered_along(down, {0, 1}, 0);
    }

private:
    Channel filtered_along(const Kernel& kernel, Vec2i step, int extra_rows) const {
        const int width = static_cast<int>(stride_) - lane_count - 2 * filter_radius;
        Channel result(width, rows_);
        for (int y = -extra_rows; y < rows_ + extra_rows; ++y) {
            for (int x = 0; x < width; x += lane_count) {
                Float sum = 0;
                for (int k = -filter_radius; k <= filter_radius; ++k)
                    sum += load(x + k * step.x, y + k * step.y) * kernel[k + filter_radius];
                store_lanes(result.at(x, y), sum);
            }
        }
        return result;
    }

    ptrdiff_t stride_;
    int rows_;
    std::vector<float> values_;
};

/// A band of one image as the observer sees it.
class Seen {
public:
    /// `band` has the filters' rows above and below it. The opponent channels here are YCxCz but for their scale.
    Seen(const std::vector<StepRow>& band, Exposure exposure, const Kernels& k) {
        const int width = static_cast<int>(band[0].size()), rows = static_cast<int>(band.size()) - 2 * filter_radius;
        Channel luminance(width, rows), red_green(width, rows), blue_yellow(width, rows);
        for (int y = -filter_radius; y < rows + filter_radius; ++y) {
            const StepRow& row = band[y + filter_radius];
            for (int x = -filter_radius; x < width + filter_radius; x += lane_count) {
                const Vec3 xyz = to_relative_xyz * shown(row, x, exposure);
                store_lanes(luminance.at(x, y), xyz.y);
                store_lanes(red_green.at(x, y), xyz.x - xyz.y);
                store_lanes(blue_yellow.at(x, y), xyz.y - xyz.z);
            }
        }
        colors_ = {luminance.filtered(k.achromatic, k.achromatic), red_green.filtered(k.red_green, k.red_green),
                   blue_yellow.filtered(k.blue_yellow_narrow, k.blue_yellow_narrow),
                   blue_yellow.filtered(k.blue_yellow_wide, k.blue_yellow_wide)};
        features_ = {luminance.filtered(k.edge, k.smooth), luminance.filtered(k.smooth, k.edge),
                     luminance.filtered(k.point, k.smooth), luminance.filtered(k.smooth, k.point)};
    }

    Vec3 color(int x, int y, float wide_share) const {
        const Float luminance = colors_[0].load(x, y),
                    blue_yellow = mix(colors_[2].load(x, y), colors_[3].load(x, y), wide_share);
        return hunt_lab(saturate(inverse(to_relative_xyz) *
                                 Vec3{luminance + colors_[1].load(x, y), luminance, luminance - blue_yellow}));
    }

    /// How much of an edge there is, and how much of a point.
    Vec2 features(int x, int y) const {
        const auto strength = [&](int first) {
            return length(Vec2{features_[first].load(x, y), features_[first + 1].load(x, y)});
        };
        return {strength(0), strength(2)};
    }

private:
    std::vector<Channel> colors_, features_;
};

Float error_at(int x, int y, const Seen& expected, const Seen& actual, const Kernels& kernels, Float farthest) {
    // The first 40% of the largest colour distance takes 95% of the scale.
    const Float share =
        color_distance(expected.color(x, y, kernels.wide_share), actual.color(x, y, kernels.wide_share)) / farthest;
    const Float color_error = select(share < 0.4f, share * (0.95f / 0.4f), 0.95f + (share - 0.4f) * (0.05f / 0.6f));
    const Vec2 change = abs(expected.features(x, y) - actual.features(x, y));
    return pow(color_error, 1 - sqrt(max(change.x, change.y) / std::numbers::sqrt2_v<float>));
}

FlipTally measure_band(const ImagePair& images, int top, int rows, const std::vector<Exposure>& exposures,
                       const Kernels& kernels) {
    // Where the mask leaves a pixel out, the expected one stands in for it.
    std::vector<StepRow> expected_rows, actual_rows;
    for (int y = top - filter_radius; y < top + rows + filter_radius; ++y) {
        const StepRow& stand_in = expected_rows.emplace_back(images.expected(y));
        StepRow& row = actual_rows.emplace_back(images.actual(y));
        const std::vector<bool> compared = images.compared(y);
        for (size_t x = 0; x < row.size(); ++x) row[x] = compared[x] ? row[x] : stand_in[x];
    }

    const Float farthest = color_distance(hunt_lab({0, 1, 0}), hunt_lab({0, 0, 1}));
    Channel errors(images.width(), rows);
    for (const Exposure& exposure : exposures) {
        const Seen expected(expected_rows, exposure, kernels), actual(actual_rows, exposure, kernels);
        for (int y = 0; y < rows; ++y) {
            for (int x = 0; x < images.width(); x += lane_count)
                store_lanes(errors.at(x, y),
                            max(errors.load(x, y), error_at(x, y, expected, actual, kernels, farthest)));
        }
    }

    FlipTally tally;
    for (int y = 0; y < rows; ++y) {
        const std::vector<bool> compared = images.compared(top + y);
        for (int x = 0; x < images.width(); ++x) {
            const double error = *errors.at(x, y);
            if (compared[x]) tally = {tally.sum + error, std::max(tally.largest, error)};
        }
    }
    return tally;
}

}  // namespace

FlipTally measure_flip(const ImagePair& images) {
    const Kernels kernels;
    std::vector<Exposure> exposures{std::nullopt};
    if (images.is_high_range()) {
        const std::vector<double> factors = flip_exposures(images);
        exposures.assign(factors.begin(), factors.end());
    }
    std::vector<FlipTally> bands((images.height() + rows_per_band - 1) / rows_per_band);
    parallel_for(bands.size(), [&](size_t band, int) {
        const int top = static_cast<int>(band) * rows_per_band;
        bands[band] = measure_band(images, top, std::min(rows_per_band, images.height() - top), exposures, kernels);
    });
    FlipTally total;
    for (const FlipTally& band : bands) total = {total.sum + band.sum, std::max(total.largest, band.largest)};
    return total;
}

}  // namespace tessera
