#include <bit>
#include <cmath>
#include <numbers>

#include <tessera/core/host_math.h>

#include "support/support.h"

namespace tessera::test {
namespace {

TEST_CASE("host functions agree with the C library's") {
    constexpr long double radians = std::numbers::pi_v<long double> / 180;
    Random random(2);
    long double worst = 0;
    for (int i = 0; i < 5000; ++i) {
        const double x = random.between(-720, 720), y = random.between(-40, 40);
        worst = std::max({worst, std::abs(host::sin_degrees(x) - std::sin(x * radians)),
                          std::abs(host::cos_degrees(x) - std::cos(x * radians)),
                          std::abs(host::atan2_degrees(y, x / 20) * radians - std::atan2(y, x / 20)),
                          std::abs(host::exp2(y) / std::exp2(y) - 1.0L),
                          std::abs(host::log2(std::abs(x)) - 1.0L * std::log2(std::abs(x)))});
    }
    CHECK(worst < 1e-14);
    CHECK(host::cos_degrees(90) == 0);
    CHECK(host::sin_degrees(-270) == 1);
}

TEST_CASE("sixteen sines at once have the bits of one at a time") {
    Random random(3);
    std::array<double, 16> degrees{0, -0.0, 90, -270, 1e300, HUGE_VAL, NAN};
    for (int round = 0; round < 100; ++round) {
        const auto together = host::sin_cos_degrees(degrees);
        for (size_t i = 0; i < degrees.size(); ++i) {
            using Bits = std::array<uint64_t, 2>;
            CHECK(std::bit_cast<Bits>(together[i]) == std::bit_cast<Bits>(host::sin_cos_degrees(degrees[i])));
            degrees[i] = random.between(-720, 720);
        }
    }
}

Vec4f rotated(Vec3f degrees, Vec3f v) { return Transform{.rotation = euler_rotation(degrees)}.matrix() * Vec4f{v, 0}; }

TEST_CASE("rotations are right-handed, about z, then x, then y") {
    CHECK(distance(rotated({0, 0, 90}, {1, 0, 0}), {0, 1, 0, 0}) < 1e-6);
    CHECK(distance(rotated({90, 0, 90}, {1, 0, 0}), {0, 0, 1, 0}) < 1e-6);
    CHECK(distance(rotated({90, 90, 90}, {1, 0, 0}), {1, 0, 0, 0}) < 1e-6);
}

TEST_CASE("projections take near to 0 and far to 1") {
    const auto projected = [](const Mat4f& m, Vec3f point) { return m * Vec4f{point, 1} / (m * Vec4f{point, 1}).w; };
    CHECK(distance(projected(perspective(90, 2, 1, 5), {2, 1, -1}), {1, 1, 0, 1}) < 1e-6);
    CHECK(distance(projected(perspective(90, 2, 1, 5), {0, -5, -5}), {0, -1, 1, 1}) < 1e-6);
    CHECK(distance(projected(perspective(90, 1, 1, HUGE_VALF), {0, 0, -4}), {0, 0, 0.75f, 1}) < 1e-6);
    CHECK(distance(projected(orthographic(3, 2, 1, 5), {6, -3, -5}), {1, -1, 1, 1}) < 1e-6);
}

TEST_CASE("look_at points -z at the target, even straight down") {
    CHECK(distance(inverse(look_at({1, 2, 3}, {4, 6, 3})) * Vec4f{4, 6, 3, 1}, {0, 0, -5, 1}) < 1e-6);
    CHECK(look_at({0, 5, 0}, {0, 0, 0}).column[1] == Vec4f{0, 0, -1, 0});
    CHECK_ERROR(look_at({1, 1, 1}, {1, 1, 1}), "its own position");
}

TEST_CASE("normals stay perpendicular and outward under any scale") {
    const Mat4f m = Transform{{}, euler_rotation({10, 20, 30}), {-4, 1, 0.5f}}.matrix();
    const Vec3f normal = transform_direction(normal_matrix(m), Vec3f{1, 1, 0});
    CHECK(std::abs(dot(normal, transform_direction(m, Vec3f{1, -1, 0}))) < 1e-6);
    CHECK(dot(normal, transform_direction(m, Vec3f{1, 1, 0})) > 0);
    CHECK(is_mirroring(m));
}

}  // namespace
}  // namespace tessera::test
