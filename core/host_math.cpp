// Taylor series after exact range reductions. Of the C library only functions with exact results are used.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <tessera/core/host_math.h>

#include "core/parallel/float_environment.h"

namespace tessera::host {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// x + sign x^3 / 3 + x^5 / 5 + sign x^7 / 7 ...: atanh for a sign of 1, and atan for -1.
double odd_series(double x, double sign) {
    double sum = 0;
    for (int n = 41; n > 0; n -= 2) sum = 1.0 / n + sign * x * x * sum;
    return x * sum;
}

/// Each step of a series waits for a division, so several series side by side take little longer than one.
template <size_t Count>
void sines_and_cosines(const double* degrees, SineAndCosine* results) {
    std::array<double, Count> quarters, x, sine, cosine;
    for (size_t i = 0; i < Count; ++i) {
        const double within_turn = std::abs(degrees[i]) < 360 ? degrees[i] : std::fmod(degrees[i], 360);
        quarters[i] = std::floor(within_turn / 90 + 0.5);
        x[i] = (within_turn - 90 * quarters[i]) * radians_per_degree;
        sine[i] = cosine[i] = 1;
    }
    for (int n = 18; n > 0; n -= 2) {
        for (size_t i = 0; i < Count; ++i) {
            sine[i] = 1 - sine[i] * x[i] * x[i] / ((n + 1) * n);
            cosine[i] = 1 - cosine[i] * x[i] * x[i] / (n * (n - 1));
        }
    }
    for (size_t i = 0; i < Count; ++i) {
        if (!std::isfinite(degrees[i])) {
            results[i] = {nan, nan};
            continue;
        }
        const double at_quarters[] = {sine[i] * x[i], cosine[i], 0 - sine[i] * x[i], 0 - cosine[i]};
        const int quadrant = static_cast<int>(quarters[i]);
        results[i] = {at_quarters[quadrant & 3], at_quarters[(quadrant + 1) & 3]};
    }
}

}  // namespace

SineAndCosine sin_cos_degrees(double degrees) {
    const DefaultFloatEnvironment environment;
    SineAndCosine result{};
    sines_and_cosines<1>(&degrees, &result);
    return result;
}

std::array<SineAndCosine, 16> sin_cos_degrees(const std::array<double, 16>& degrees) {
    const DefaultFloatEnvironment environment;
    std::array<SineAndCosine, 16> results{};
    sines_and_cosines<16>(degrees.data(), results.data());
    return results;
}

double atan2_degrees(double y, double x) {
    const DefaultFloatEnvironment environment;
    if (x == 0 && y == 0) return 0;
    const bool steep = std::abs(y) > std::abs(x);
    const double ratio = std::abs(steep ? x / y : y / x);
    const bool near_diagonal = ratio > std::numbers::sqrt2 - 1;
    double angle = odd_series(near_diagonal ? (ratio - 1) / (ratio + 1) : ratio, -1) / radians_per_degree;
    if (near_diagonal) angle += 45;
    if (steep) angle = 90 - angle;
    if (x < 0) angle = 180 - angle;
    return y < 0 ? -angle : angle;
}

double exp2(double x) {
    const DefaultFloatEnvironment environment;
    if (std::isnan(x)) return x;
    const double limited = std::clamp(x, -1100.0, 1100.0);
    const double whole = std::floor(limited + 0.5);
    const double t = (limited - whole) * std::numbers::ln2;
    double sum = 1;
    for (int n = 15; n > 0; --n) sum = 1 + sum * t / n;
    return std::ldexp(sum, static_cast<int>(whole));
}

double log2(double x) {
    const DefaultFloatEnvironment environment;
    if (x == 0) return -std::numeric_limits<double>::infinity();
    if (x < 0) return nan;
    if (!std::isfinite(x)) return x;
    int exponent = 0;
    double mantissa = std::frexp(x, &exponent);
    if (mantissa < std::numbers::sqrt2 / 2) {
        mantissa *= 2;
        --exponent;
    }
    return exponent + 2 * std::numbers::log2e * odd_series((mantissa - 1) / (mantissa + 1), 1);
}

}  // namespace tessera::host
