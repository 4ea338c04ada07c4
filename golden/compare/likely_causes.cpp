// Each usual fault of a port predicts the actual image from the expected one. It is named if the prediction leaves at
// most a quarter as many pixels wrong as there were.
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include <tessera/core/host_math.h>
#include <tessera/golden/compare.h>

#include "core/parallel/float_environment.h"
#include "core/parallel/parallel.h"
#include "golden/compare/image_pair.h"

namespace tessera {
namespace {

constexpr double gpu_noise = 2.001, most_left = 0.25;

struct Neighbourhood {
    RowWindow window;
    StepRow opposite;  ///< The expected image's row, counted from the bottom.
    int width;
};

struct Cause {
    std::string sentence;
    /// How far the actual pixel is from what this fault would make it.
    std::function<double(const Neighbourhood&, int x)> miss;
};

/// How many pixels a cause leaves wrong, and by how much in all.
struct Residue {
    double pixels = 0, steps = 0;
};

/// An sRGB curve between values in steps, by a table.
class Curve {
public:
    explicit Curve(bool encodes) {
        for (size_t i = 0; i < table_.size(); ++i) {
            const double x = static_cast<double>(i) / fineness / 255;
            table_[i] = 255 * (!encodes         ? host::srgb_to_linear(x)
                               : x <= 0.0031308 ? 12.92 * x
                                                : 1.055 * host::pow(x, 1 / 2.4) - 0.055);
        }
    }

    Steps operator()(const Steps& color) const {
        const auto one = [&](double steps) {
            return table_[steps > 0 ? std::lrint(std::min(steps, 255.0) * fineness) : 0];
        };
        return {each_component(one, color.rgb()), color.w};
    }

private:
    static constexpr int fineness = 16;
    std::array<double, 255 * fineness + 1> table_{};
};

/// A fault that changes each colour by itself. The GPU's noise comes before it too, and a steep curve widens that.
template <class Change>
Cause pointwise(std::string sentence, Change change, bool inverted = false) {
    return {std::move(sentence), [=](const Neighbourhood& at, int x) {
                const Steps &from = inverted ? at.window.actual(x) : at.window.expected(x),
                            &to = inverted ? at.window.expected(x) : at.window.actual(x);
                const Steps noise{1, 1, 1, 0};
                return distance_from_span(to, change(from - noise), change(from + noise));
            }};
}

std::vector<Cause> flips() {
    const auto flip = [](const char* how, bool across, bool down) {
        return Cause{fmt::format("the image is flipped {}", how), [=](const Neighbourhood& at, int x) {
                         const int from = across ? at.width - 1 - x : x;
                         return distance_in_steps(at.window.actual(x),
                                                  down ? at.opposite[from] : at.window.expected(from));
                     }};
    };
    return {flip("vertically; row 0 is the top", false, true), flip("horizontally", true, false),
            flip("both ways", true, true)};
}

std::vector<Cause> swaps() {
    std::vector<Cause> causes;
    for (const std::string_view order : {"BGRA", "GRBA", "RBGA", "GBRA", "BRGA", "ARGB", "ABGR", "GBAR"}) {
        const auto miss = [order](const Neighbourhood& at, int x) {
            Steps swapped;
            for (int c = 0; c < 4; ++c)
                swapped[c] = at.window.expected(x)[static_cast<int>(std::string_view("RGBA").find(order[c]))];
            return distance_in_steps(at.window.actual(x), swapped);
        };
        causes.push_back({fmt::format("channels are swapped: the order is {}, not RGBA", order), miss});
    }
    return causes;
}

std::vector<Cause> color_faults(const Curve& encode, const Curve& decode) {
    const auto multiply = [](const Steps& color) { return Steps{color.rgb() * (color.w / 255), color.w}; };
    const auto multiply_in_light = [&, multiply](const Steps& color) { return encode(multiply(decode(color))); };
    const char *const with = "the colour is premultiplied by alpha, but should be straight",
                      *const without = "the colour is straight, but should be premultiplied by alpha";
    return {pointwise("sRGB is encoded twice, or once where the values should be linear", std::cref(encode)),
            pointwise("sRGB is not encoded at all, or is decoded once too often", std::cref(decode)),
            pointwise(with, multiply),
            pointwise(with, multiply_in_light),
            pointwise(without, multiply, true),
            pointwise(without, multiply_in_light, true)};
}

Cause reversed_depth() {
    return {"this is reversed depth: near should be 0, and far 1", [](const Neighbourhood& at, int x) {
                const Steps& depth = at.window.expected(x);
                const bool is_grey = depth.y == depth.x && depth.z == depth.x, is_red = depth.y == 0 && depth.z == 0;
                const auto miss = [&](double other) {
                    return distance_in_steps(at.window.actual(x), {255 - depth.x, other, other, depth.w});
                };
                return is_grey || is_red ? std::min(miss(255 - depth.x), miss(0)) : HUGE_VAL;
            }};
}

/// The straight ones come first, and each is followed by its opposite.
constexpr Vec2i directions[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

std::vector<Cause> shifts(bool whole) {
    std::vector<Cause> causes;
    for (const Vec2i way : directions) {
        const auto miss = [=](const Neighbourhood& at, int x) {
            const RowWindow& images = at.window;
            const Steps &own = images.expected(x), &from = images.expected(x - way.x, -way.y);
            if (whole) return x - way.x < 0 || x - way.x >= at.width ? 0 : distance_in_steps(images.actual(x), from);
            Steps low = own, high = own;
            for (const Steps& other : {from, images.expected(x - way.x), images.expected(x, -way.y)}) {
                low = each_component([](double a, double b) { return std::min(a, b); }, low, other);
                high = each_component([](double a, double b) { return std::max(a, b); }, high, other);
            }
            return distance_from_span(images.actual(x), low, high);
        };
        const char *const across = way.x > 0   ? "right"
                                   : way.x < 0 ? "left"
                                               : "",
                          *const down = way.y > 0   ? "down"
                                        : way.y < 0 ? "up"
                                                    : "";
        causes.push_back(
            {fmt::format("the image is shifted by {} {}{}{}{}", whole ? "one pixel" : "half a pixel", across,
                         way.x != 0 && way.y != 0 ? " and " : "", down, whole ? "" : "; pixel centres are at +0.5"),
             miss});
    }
    return causes;
}

class Investigation {
public:
    /// It looks at evenly spaced rows, which bounds its time and memory.
    explicit Investigation(const ImagePair& images) {
        constexpr int most_pixels = 400'000;
        const int rows = std::clamp(most_pixels / images.width(), 1, images.height());
        for (int i = 0; i < rows; ++i) {
            const int y = static_cast<int>((2 * int64_t{i} + 1) * images.height() / (2 * int64_t{rows}));
            rows_.push_back(
                {{RowWindow(images, y), images.expected(images.height() - 1 - y), images.width()}, images.compared(y)});
        }
        unexplained_ = residue({"", [](const Neighbourhood& at, int x) {
                                    return distance_in_steps(at.window.expected(x), at.window.actual(x));
                                }});
    }

    double wrong_pixels() const { return unexplained_.pixels; }
    double wrong_share() const {
        return unexplained_.pixels / static_cast<double>(rows_.size() * rows_[0].compared.size());
    }

    bool expected_is_plain() const {
        const Steps first = rows_[0].at.window.expected(0);
        return residue({"", [&](const Neighbourhood& at,
                                int x) { return distance_in_steps(at.window.expected(x), first); }})
                   .pixels == 0;
    }

    /// As shares of what was wrong.
    std::vector<Residue> shares_left(const std::vector<Cause>& causes) const {
        std::vector<Residue> shares(causes.size());
        parallel_for(causes.size(), [&](size_t i, int) {
            const Residue left = residue(causes[i]);
            shares[i] = {left.pixels / unexplained_.pixels, left.steps / unexplained_.steps};
        });
        return shares;
    }

    void name_the_best(const std::vector<Cause>& causes, std::vector<std::string>& named) const {
        const std::vector<Residue> left = shares_left(causes);
        const auto best = std::ranges::min_element(left, {}, &Residue::pixels);
        if (best->pixels <= most_left) named.push_back(causes[best - left.begin()].sentence);
    }

private:
    Residue residue(const Cause& cause) const {
        Residue left;
        for (const Row& row : rows_) {
            for (int x = 0; x < row.at.width; ++x) {
                const double miss = row.compared[x] ? cause.miss(row.at, x) : 0;
                if (miss > gpu_noise) left = {left.pixels + 1, left.steps + std::min(miss, 255.0)};
            }
        }
        return left;
    }

    struct Row {
        Neighbourhood at;
        std::vector<bool> compared;
    };

    std::vector<Row> rows_;
    Residue unexplained_;
};

/// Half a shift puts a pixel between its own value and a neighbour's. So does a blur, but on both sides alike.
void name_half_shift(const Investigation& images, std::vector<std::string>& named) {
    const std::vector<Cause> causes = shifts(false);
    const std::vector<Residue> left = images.shares_left(causes);
    bool is_one_sided = false;
    for (size_t i = 0; i < causes.size(); ++i)
        is_one_sided |= left[i].steps <= most_left && left[i ^ 1].steps >= 2 * most_left;
    if (!is_one_sided) return;

    // A diagonal allows all that its two sides do. So an axis counts only if turning it round fits clearly worse.
    const auto best = std::ranges::min_element(left, {}, &Residue::steps);
    const auto index_of = [](Vec2i way) { return std::ranges::find(directions, way) - directions; };
    const auto counts = [&](Vec2i turned) { return left[index_of(turned)].steps > 2 * best->steps + 0.005; };
    const Vec2i way = directions[best - left.begin()];
    const Vec2i sure{counts({-way.x, way.y}) ? way.x : 0, counts({way.x, -way.y}) ? way.y : 0};
    if (sure != Vec2i()) named.push_back(causes[index_of(sure)].sentence);
}

}  // namespace

std::vector<std::string> likely_causes(const Image& expected, const Image& actual, const CompareOptions& options) {
    const DefaultFloatEnvironment environment;
    if (expected.width() != actual.width() || expected.height() != actual.height()) return {};
    const ImagePair pair(expected, actual, options.mask.get());
    const Investigation images(pair);
    constexpr double fewest_to_judge_by = 4;
    if (images.wrong_pixels() < fewest_to_judge_by) return {};

    const Curve encode(true), decode(false);
    std::vector<std::string> named;
    images.name_the_best(flips(), named);
    if (is_color(pair.content())) {
        images.name_the_best(swaps(), named);
        images.name_the_best(color_faults(encode, decode), named);
    }
    images.name_the_best(shifts(true), named);
    const bool may_be_depth = is_color(pair.content()) || pair.content() == Content::depth;
    if (may_be_depth && !images.expected_is_plain()) images.name_the_best({reversed_depth()}, named);
    if (named.empty()) name_half_shift(images, named);
    if (named.empty() && images.wrong_share() <= 0.5) {
        const auto miss = [](const Neighbourhood& at, int x) {
            const double off = distance_in_steps(at.window.expected(x), at.window.actual(x));
            return off > gpu_noise && at.window.is_moved_edge(x, gpu_noise) ? 0 : off;
        };
        images.name_the_best(
            {{"they differ on edges only; look at MSAA, the fill rule and the precision of vertices", miss}}, named);
    }
    return named;
}

}  // namespace tessera
