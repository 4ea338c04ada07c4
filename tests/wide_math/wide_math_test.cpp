// Built once for each instruction set. The C library, in double, is the independent answer.
#include <cmath>

#include "core/pixels/pixel_codec.h"
#include "support/support.h"

namespace tessera::test {
namespace {

const float nan = std::nanf("");

float one(const Float& value) { return lanes_of(value)[5]; }
template <class T>
T one(const Wide<T>& value) {
    return lanes_of(value)[5];
}

struct Range {
    float low, high;
    bool logarithmic = false;

    float pick(Random& random) const {
        return logarithmic ? std::exp2(random.between(low, high)) : random.between(low, high);
    }
};

/// The largest error over random arguments, as a share of `allowed(x, y, exact)`.
template <class Wide, class Exact, class Allowed>
double worst_share(Range first, Range second, Wide wide, Exact exact, Allowed allowed) {
    Random random(1);
    double worst = 0;
    for (int batch = 0; batch < 5000; ++batch) {
        std::array<float, lane_count> x{}, y{};
        for (int i = 0; i < lane_count; ++i) x[i] = first.pick(random), y[i] = second.pick(random);
        const auto results = lanes_of(wide(load_lanes(x.data()), load_lanes(y.data())));
        for (int i = 0; i < lane_count; ++i) {
            const double right = exact(double{x[i]}, double{y[i]}),
                         error = std::abs(results[i] - right) / allowed(x[i], y[i], right);
            worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error);
        }
    }
    return worst;
}

auto absolute(double bound) {
    return [=](double, double, double) { return bound; };
}
auto relative(double bound) {
    return [=](double, double, double right) { return bound * std::abs(right); };
}
auto absolute_or_relative(double bound) {
    return [=](double, double, double right) { return bound * std::max(1.0, std::abs(right)); };
}

template <class Allowed>
double worst_share(Range range, Float (*wide)(const Float&), double (*exact)(double), Allowed allowed) {
    return worst_share(
        range, {0, 0}, [=](const Float& x, const Float&) { return wide(x); },
        [=](double x, double) { return exact(x); }, allowed);
}

#define WIDE(name) [](const Float& x) { return name(x); }

TEST_CASE("each function is within its stated error") {
    CHECK(worst_share({-126, 127.9f}, WIDE(exp2), std::exp2, relative(2e-7)) < 1);
    CHECK(worst_share({-80, 80}, WIDE(exp), std::exp,
                      [](double x, double, double right) { return 2e-7 * (1 + std::abs(x)) * right; }) < 1);
    for (const Range range : {Range{-149, 127, true}, Range{0.5f, 2}}) {
        CHECK(worst_share(range, WIDE(log2), std::log2, absolute_or_relative(2e-7)) < 1);
        CHECK(worst_share(range, WIDE(log), std::log, absolute_or_relative(3e-7)) < 1);
    }
    for (const Range range : {Range{-7, 7}, Range{-8192, 8192}}) {
        CHECK(worst_share(range, WIDE(sin), std::sin, absolute(2e-7)) < 1);
        CHECK(worst_share(range, WIDE(cos), std::cos, absolute(2e-7)) < 1);
    }
    CHECK(worst_share({-1.57f, 1.57f}, WIDE(tan), std::tan, relative(4e-7)) < 1);
    CHECK(worst_share({-30, 30}, WIDE(atan), std::atan, absolute(4e-7)) < 1);
    CHECK(worst_share({-1, 1}, WIDE(asin), std::asin, absolute(4e-7)) < 1);
    CHECK(worst_share({-1, 1}, WIDE(acos), std::acos, absolute(4e-7)) < 1);
    CHECK(worst_share({-12, 0, true}, WIDE(linear_to_srgb), srgb_encode, absolute(1e-5)) < 1);
    CHECK(worst_share({0.001f, 1}, WIDE(srgb_to_linear), srgb_decode, relative(2e-6)) < 1);
    CHECK(worst_share(
              {-5, 5}, {-5, 5}, [](const Float& y, const Float& x) { return atan2(y, x); },
              [](double y, double x) { return std::atan2(y, x); }, absolute(4e-7)) < 1);
    CHECK(worst_share(
              {-2, 2, true}, {-50, 50}, [](const Float& x, const Float& y) { return pow(x, y); },
              [](double x, double y) { return std::pow(x, y); },
              [](double x, double y, double right) {
                  return 2e-7 * (1 + std::abs(y) + std::abs(y * std::log2(x))) * right;
              }) < 1);
}

TEST_CASE("rounding is exact") {
    for (const float x : {-2.5f, -1.5f, -0.5f, -0.25f, -0.0f, 0.0f, 0.49999997f, 0.5f, 1.5f, 8388607.5f, -8388607.5f,
                          1e30f, -infinity}) {
        CAPTURE(x);
        CHECK(one(as_uint(round(Float(x)))) == std::bit_cast<uint32_t>(std::nearbyint(x)));
        CHECK(one(as_uint(floor(Float(x)))) == std::bit_cast<uint32_t>(std::floor(x)));
        CHECK(one(as_uint(ceil(Float(x)))) == std::bit_cast<uint32_t>(std::ceil(x)));
    }
}

TEST_CASE("where processors disagree, there is one stated result") {
    CHECK(one(min(Float(nan), Float(2))) == 2);
    CHECK(one(min(Float(2), Float(nan))) == 2);
    CHECK(one(max(Float(nan), Float(0))) == 0);
    CHECK(one(max(Float(0), Float(nan))) == 0);
    CHECK(std::isnan(one(max(Float(nan), Float(nan)))));
    CHECK(one(fract(Float(-1e-9f))) == std::nextafter(1.0f, 0.0f));
    CHECK(std::isnan(one(fract(Float(infinity)))));
    CHECK(one(saturate(Float(nan))) == 0);
    CHECK(one(to_int(Float(nan))) == 0);
    CHECK(one(to_int(Float(3e9f))) == INT32_MAX);
    CHECK(one(to_int(Float(-infinity))) == INT32_MIN);
    CHECK(one(to_int(Float(-2.9f))) == -2);
    CHECK(one(as_uint(Float(-nan))) == 0x7fc00000);
    CHECK(one(Uint(7) / 0) == UINT32_MAX);
    CHECK(one(Uint(7) % 0) == UINT32_MAX);
    CHECK(one(Int(7) / 0) == -1);
    CHECK(one(Int(-7) % 3) == -1);
    CHECK(one(Int(INT32_MIN) / -1) == INT32_MIN);
    CHECK(one(Int(INT32_MAX) + 1) == INT32_MIN);
    CHECK(one(Int(1) << Int(33)) == 2);
}

TEST_CASE("special arguments") {
    CHECK(one(exp2(Float(-149))) == 0x1p-149f);
    CHECK(one(exp2(Float(200))) == infinity);
    CHECK(one(exp2(Float(-infinity))) == 0);
    CHECK(one(log2(Float(0))) == -infinity);
    CHECK(one(log2(Float(1024))) == 10);
    CHECK(one(pow(Float(0), Float(20))) == 0);
    CHECK(one(pow(Float(0), Float(0))) == 1);
    CHECK(one(atan2(Float(0), Float(0))) == 0);
    CHECK(std::abs(one(sin(Float(1e30f)))) <= 1);
    for (const Float& result :
         {log2(Float(-1)), exp2(Float(nan)), sin(Float(infinity)), cos(Float(nan)), atan2(Float(nan), Float(1))}) {
        CHECK(std::isnan(one(result)));
    }
}

TEST_CASE("exp2 and log2 give a lane the same bits, whatever its neighbours hold") {
    Random random(2);
    std::vector<float> arguments{0,         -0.0f,           0x1p-126f, 0x1.fffffcp-127f,
                                 0x1p-149f, 0x1.fffffep127f, infinity,  -infinity};
    for (int eighths = 124 * 8; eighths < 154 * 8; ++eighths) {
        for (const float step : {0.125f, -0.125f}) arguments.push_back(static_cast<float>(eighths) * step);
    }
    for (int i = 0; i < 2000; ++i) {
        arguments.push_back(random.between(-160, 160));
        arguments.push_back(std::exp2(random.between(-149, 127)));
    }
    const auto bits = [](const Float& result) { return std::isnan(one(result)) ? ~0U : one(as_uint(result)); };
    for (const float x : arguments) {
        // A lane at the end of the range takes the whole batch the longer way.
        const Float beside_extreme = select(lane_index() == 12, -infinity, Float(x));
        REQUIRE(bits(exp2(Float(x))) == bits(exp2(beside_extreme)));
        REQUIRE(bits(log2(Float(x))) == bits(log2(beside_extreme)));
    }
}

double half_value(uint32_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31), mantissa = static_cast<int>(bits & 1023);
    return exponent == 0 ? std::ldexp(mantissa, -24) : std::ldexp(1024 + mantissa, exponent - 25);
}

TEST_CASE("halves convert exactly, with ties to even, and what is finite stays so") {
    constexpr uint32_t largest = 0x7bff;
    int wrong = 0;
    for (uint32_t bits = 0; bits < 0x7c00; ++bits) {
        const auto value = static_cast<float>(half_value(bits)),
                   tie = static_cast<float>((half_value(bits) + half_value(bits + 1)) / 2);
        const bool right = one(from_half(bits | 0xabcd'8000)) == -value && one(to_half(-value)) == (bits | 0x8000) &&
                           one(to_half(tie)) == std::min(bits + bits % 2, largest) &&
                           one(to_half(std::nextafter(tie, 0.0f))) == bits &&
                           one(to_half(std::nextafter(tie, infinity))) == std::min(bits + 1, largest) &&
                           one(to_small_float<6>(tie)) == bits >> 4;
        wrong += right ? 0 : 1;
    }
    CHECK(wrong == 0);
    CHECK(one(to_half(1e30f)) == largest);
    CHECK(one(two_halves(-1e30f, infinity)) == (0x7c00'8000 | largest));
    CHECK(one(two_halves(1, 70000)) == (largest << 16 | 0x3c00));
    CHECK(one(to_half(-nan)) == 0x7e00);
    CHECK(one(from_half(0xfc00)) == -infinity);
    CHECK(std::isnan(one(from_half(0x7c01))));
    CHECK(one(to_small_float<5>(-1)) == 0);
    CHECK(one(to_small_float<5>(1e30f)) == 0x3df);
}

TEST_CASE("every pair of sRGB codes decodes as each does alone, in every channel and lane") {
    int wrong = 0;
    const auto count_wrong = [&](const Vec3& rgb, const Uint& texels) {
        for (int c = 0; c < 3; ++c) {
            for (int lane = 0; lane < lane_count; ++lane)
                wrong += lanes_of(rgb[c])[lane] == srgb_table[lanes_of(texels)[lane] >> 8 * c & 0xff] ? 0 : 1;
        }
    };
    const auto texels_from = [](uint32_t code, uint32_t step) {
        const Uint red = as_uint(lane_index()) * step + code;
        return (red & 0xff) | (red * 3 & 0xff) << 8 | (red * 5 & 0xff) << 16 | ~red << 24;
    };
    for (uint32_t first = 0; first < 256; ++first) {
        for (uint32_t second = 0; second < 256; second += lane_count) {
            const Uint left = texels_from(first, 0), right = texels_from(second, 1);
            const auto pair = linear_rgb(left, right);
            count_wrong(pair[0], left);
            count_wrong(pair[1], right);
            const Uint rows = select(lane_row() == 0, left, right);
            count_wrong(linear_rgb(rows), rows);
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE("lanes branch and loop by themselves") {
    struct Halving {
        Int value, steps;
    };
    const Halving end = loop(
        3, Halving{lane_index(), 0}, [](const Halving& at, int) { return at.value > 0; },
        [](const Halving& at, int) {
            return Halving{at.value >> 1, at.steps + 1};
        });
    CHECK(lanes_of(end.steps) == std::array{0, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3});
    CHECK(lanes_of(when(
              lane_index() == 5, [] { return Int(9); }, Int(1)))[5] == 9);
    CHECK(lanes_of(when(
              lane_index() == 5, [] { return Int(9); }, Int(1)))[4] == 1);
}

TEST_CASE("either gives each lane its own side") {
    const auto sides = [](int first_true) {
        return either(
            lane_index() >= first_true, [] { return lane_index() + 100; }, [] { return lane_index(); });
    };
    for (const int first_true : {0, 1, 8, 15, 16}) {
        for (int lane = 0; lane < lane_count; ++lane)
            CHECK(lanes_of(sides(first_true))[lane] == (lane >= first_true ? lane + 100 : lane));
    }
}

TEST_CASE("derivatives are one for each quad") {
    const Float value = to_float(lane_column() * lane_column() + lane_row() * (lane_column() + 100));
    for (int lane = 0; lane < lane_count; ++lane) {
        const int left = lane % 8 / 2 * 2;
        CHECK(lanes_of(ddx(value))[lane] == 2 * left + 1);
        CHECK(lanes_of(ddy(value))[lane] == left + 100);
    }
}

}  // namespace
}  // namespace tessera::test
