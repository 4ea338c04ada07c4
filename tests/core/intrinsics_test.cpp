#include <bit>
#include <cmath>

#include <tessera/core/intrinsics.h>

#include "support/support.h"

namespace tessera::test {
namespace {

template <class T>
T first(const Wide<T>& value) {
    return value.part[0][0];
}
bool first(const Mask& mask) { return mask.part[0][0] != 0; }

TEST_CASE("the functions of bits agree with the standard library's") {
    Random random(5);
    for (int i = 0; i < 2000; ++i) {
        const uint32_t bits = i == 0 ? 0
                                     : (static_cast<uint32_t>(random.below(65536)) << 16 | random.below(65536)) >>
                                           random.below(32) << random.below(16);
        uint32_t reversed = 0;
        for (int k = 0; k < 32; ++k) reversed |= (bits >> k & 1) << (31 - k);
        CHECK(first(count_bits(Uint(bits))) == std::popcount(bits));
        CHECK(first(reverse_bits(Uint(bits))) == reversed);
        CHECK(first(first_bit_low(Uint(bits))) == (bits == 0 ? -1 : std::countr_zero(bits)));
        CHECK(first(first_bit_high(Uint(bits))) == 31 - std::countl_zero(bits));
        CHECK(first(pack_unorm(unpack_unorm(Uint(bits)))) == bits);
    }
    CHECK(first(to_uint(Float(3e9f))) == 3'000'000'000U);
    CHECK(first(to_uint(Float(1e20f))) == UINT32_MAX);
    CHECK(first(to_uint(Float(-1))) == 0);
}

TEST_CASE("the remaining functions are within their stated errors") {
    Random random(6);
    for (int i = 0; i < 2000; ++i) {
        const double x = random.between(-20, 20);
        const auto is_near = [](const Float& found, double exact, double error) {
            return std::abs(first(found) - exact) < error * std::max(1.0, std::abs(exact));
        };
        const double allowed = 4e-7 * (1 + std::abs(x));
        CHECK((is_near(sinh(Float(x)), std::sinh(x), allowed) && is_near(cosh(Float(x)), std::cosh(x), allowed) &&
               is_near(tanh(Float(x)), std::tanh(x), allowed)));
        CHECK(is_near(log10(Float(std::abs(x))), std::log10(std::abs(x)), 3e-7));
        CHECK((first(trunc(Float(x))) == std::trunc(x) && first(fmod(Float(x), 4)) == std::fmod(x, 4)));
    }
}

TEST_CASE("fmod, the signed forms and the largest determinant are HLSL's") {
    Random random(7);
    for (int i = 0; i < 2000; ++i) {
        // Just below a multiple, the quotient rounds up to a whole number.
        const float y = random.between(0.1f, 3), x = std::nextafter(y * static_cast<float>(1 + random.below(50)), 0.0f);
        CHECK((first(fmod(Float(x), y)) >= 0 && first(fmod(Float(x), y)) < y));
        CHECK(first(fmod(Float(-x), -y)) == -first(fmod(Float(x), y)));
    }
    CHECK(first(fmod(Float(3), infinity)) == 3);
    CHECK(first(first_bit_high(Int(-1))) == -1);
    CHECK(first(first_bit_high(Int(-9))) == 3);
    CHECK(first(as_float(as_int(Float(-2.5f)))) == -2.5f);
    CHECK(determinant(Mat4f{{{2, 0, 0, 1}, {1, 3, 0, 0}, {0, 1, 4, 0}, {0, 0, 1, 5}}}) == 119);
}

TEST_CASE("swizzles, comparisons, matrices and refraction") {
    Vec4f v{1, 2, 3, 4};
    CHECK(swizzle<"bgr">(v) == Vec3f{3, 2, 1});
    set_swizzle<"wx">(v, {7, 8});
    CHECK(v == Vec4f{8, 2, 3, 7});
    CHECK((first(any(Vec3{1, 2, 3} > 2.5f)) && !first(all(Vec3{1, 2, 3} > 1.5f)) &&
           first(all(Vec2{1, 2} == Vec2f{1, 2}))));

    const Mat3f m{{{2, 0, 1}, {1, 4, 0}, {0, 1, 2}}};
    CHECK(determinant(m) == 17);
    CHECK(length(inverse(m) * (m * Vec3f{1, 2, 3}) - Vec3f{1, 2, 3}) < 1e-6f);
    CHECK(Vec3f{1, 0, 0} * m == Vec3f{2, 1, 0});
    CHECK(inverse(Mat2f{{{2, 0}, {2, 4}}}) * Vec2f{4, 4} == Vec2f{1, 1});

    const Vec3 down_at_30{0.5f, -std::sqrt(0.75f), 0};
    CHECK(first(refract(down_at_30, {0, 1, 0}, 1 / 1.5f).x) == doctest::Approx(0.5 / 1.5));
    CHECK(first(face_forward({0, 1, 0}, -down_at_30, {0, 1, 0}).y) == -1);
    CHECK(upper_left(Mat4f{{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}, {13, 14, 15, 16}}}) * Vec3f{0, 1, 0} ==
          Vec3f{5, 6, 7});
    CHECK(first(length(refract(down_at_30, {0, 1, 0}, 3))) == 0);
}

}  // namespace
}  // namespace tessera::test
