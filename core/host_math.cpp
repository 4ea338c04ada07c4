// Taylor series after exact range reductions. Of the C library only functions with exact results are used.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <tessera/core/host_math.h>

#include "core/float_environment.h"

namespace tessera::host {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// x + sign x^3 / 3 + x^5 / 5 + sign x^7 / 7 ...: atanh for a sign of 1, and atan for -1.
double odd_series(double x, double sign) {
    double sum = 0;
    for (int n = 41; n > 0; n -= 2) sum = 1.0 / n + sign * x * x * sum;
    return x * sum;
}

}  // namespace

SineAndCosine sin_cos_degrees(double degrees) {
    const DefaultFloatEnvironment environment;
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    if (!std::isfinite(degrees)) return {nan, nan};
    const double within_turn = std::abs(degrees) < 360 ? degrees : std::fmod(degrees, 360);
    const double quarters = std::floor(within_turn / 90 + 0.5);
    const double x = (within_turn - 90 * quarters) * radians_per_degree;

    double sine = 1, cosine = 1;
    for (int n = 18; n > 0; n -= 2) {
        sine = 1 - sine * x * x / ((n + 1) * n);
        cosine = 1 - cosine * x * x / (n * (n - 1));
    }
    sine *= x;
    const double at_quarters[] = {sine, cosine, 0 - sine, 0 - cosine};
    const int quadrant = static_cast<int>(quarters);
    return {at_quarters[quadrant & 3], at_quarters[(quadrant + 1) & 3]};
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
    if (x < 0) return std::numeric_limits<double>::quiet_NaN();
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
