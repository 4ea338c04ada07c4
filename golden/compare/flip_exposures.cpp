// HDR-FLIP: Andersson and others, "Visualizing Errors in Rendered High Dynamic Range Images" (2021). The exposures run
// from the one that shows the brightest pixel to the one that shows the median.
#include <cmath>

#include <tessera/core/host_math.h>

#include "golden/compare/flip.h"

namespace tessera {
namespace {

/// Of the pixels that are compared, and are numbers.
std::vector<float> luminances(const ImagePair& images, bool of_actual) {
    std::vector<float> found;
    for (int y = 0; y < images.height(); ++y) {
        const StepRow row = of_actual ? images.actual(y) : images.expected(y);
        const std::vector<bool> compared = images.compared(y);
        for (size_t x = 0; x < row.size(); ++x) {
            const auto light = each_component([](double steps) { return std::max(steps, 0.0) / 255; }, row[x].rgb());
            const auto luminance = static_cast<float>(dot(light, Vector<double, 3>{0.2126, 0.7152, 0.0722}));
            if (compared[x] && std::isfinite(luminance)) found.push_back(luminance);
        }
    }
    return found;
}

float median_of(std::vector<float>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

/// The light that the tone curve takes to 0.85: a root of a quadratic.
double well_exposed() {
    constexpr double shown = 0.85;
    const double a = ToneCurve::a - shown * ToneCurve::c, b = ToneCurve::b - shown * ToneCurve::d,
                 c = -shown * ToneCurve::e;
    return (std::sqrt(b * b - 4 * a * c) - b) / (2 * a);
}

}  // namespace

std::vector<double> flip_exposures(const ImagePair& images) {
    // The paper has no answer for black. If all is black, the actual image decides, and if most is, the rest does.
    const auto is_black = [](float luminance) { return luminance == 0; };
    std::vector<float> values = luminances(images, false);
    if (std::ranges::all_of(values, is_black)) values = luminances(images, true);
    if (std::ranges::all_of(values, is_black)) return {1};
    if (median_of(values) == 0) std::erase_if(values, is_black);

    const double first = host::log2(well_exposed() / std::ranges::max(values));
    const double last = host::log2(well_exposed() / median_of(values));
    constexpr int most_exposures = 64;  // Halves span 40 stops, so this only bounds the time for stray floats.
    const int count = std::clamp(static_cast<int>(std::ceil(last - first)), 2, most_exposures);
    std::vector<double> factors(count);
    for (int i = 0; i < count; ++i) factors[i] = host::exp2(first + (last - first) * i / (count - 1));
    return factors;
}

}  // namespace tessera
