// Each usual fault of a port predicts the actual image from the expected one. Some are named together if their
// prediction leaves at most a quarter as many pixels wrong as there were, and each of them is needed for that.
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include <tessera/golden/compare.h>

#include "core/parallel/float_environment.h"
#include "core/parallel/parallel.h"
#include "golden/compare/thumbnail.h"

namespace tessera {
namespace {

constexpr double gpu_noise = 2.001, most_left = 0.25, fewest_to_judge_by = 4;

struct Neighbourhood {
    RowWindow window;
    StepRow opposite;  ///< The actual image's row, counted from the bottom.
    int width;
    std::vector<bool> compared;
};

/// How far the actual pixel is from what some fault would make it.
using Miss = std::function<double(const Neighbourhood&, int x)>;

double as_it_is(const Neighbourhood& at, int x) {
    return distance_in_steps(at.window.expected(x), at.window.actual(x));
}

/// How many pixels a cause leaves wrong, and by how much in all.
struct Residue {
    double pixels = 0, steps = 0;
};

Miss miss_of(const Faults& faults) {
    return [=](const Neighbourhood& at, int x) {
        const int from = faults.flips_x ? at.width - 1 - x : x;
        const Steps &expected = at.window.expected(x),
                    &actual = faults.flips_y ? at.opposite[from] : at.window.actual(from);
        if (faults.reverses_depth) {
            const auto miss = [&](double other) {
                return distance_in_steps(actual, {255 - expected.x, other, other, expected.w});
            };
            return may_be_depth(expected) ? std::min(miss(255 - expected.x), miss(0)) : HUGE_VAL;
        }
        if (faults.srgb == Faults::Srgb::right && faults.alpha == Faults::Alpha::right)
            return distance_in_steps(expected, faults.actual_as_compared(actual));
        // The GPU's noise comes before the fault too, and a steep curve widens that.
        const Steps noise{1, 1, 1, 0};
        return std::min(
            distance_from_span(faults.actual_as_compared(actual), faults.expected_as_compared(expected - noise),
                               faults.expected_as_compared(expected + noise)),
            distance_from_span(faults.expected_as_compared(expected), faults.actual_as_compared(actual - noise),
                               faults.actual_as_compared(actual + noise)));
    };
}

/// The straight ones come first, and each is followed by its opposite.
constexpr Vec2i directions[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

Miss whole_shift(Vec2i way) {
    return [=](const Neighbourhood& at, int x) {
        const bool is_new = x - way.x < 0 || x - way.x >= at.width;
        return is_new ? 0 : distance_in_steps(at.window.actual(x), at.window.expected(x - way.x, -way.y));
    };
}

Miss half_shift(Vec2i way) {
    return [=](const Neighbourhood& at, int x) {
        const RowWindow& images = at.window;
        Steps low = images.expected(x), high = low;
        for (const Steps& other :
             {images.expected(x - way.x, -way.y), images.expected(x - way.x), images.expected(x, -way.y)}) {
            low = each_component([](double a, double b) { return std::min(a, b); }, low, other);
            high = each_component([](double a, double b) { return std::max(a, b); }, high, other);
        }
        return distance_from_span(images.actual(x), low, high);
    };
}

std::string shift_sentence(Vec2i way, bool whole) {
    const char* const across = way.x > 0 ? "right" : way.x < 0 ? "left" : "";
    const char* const down = way.y > 0 ? "down" : way.y < 0 ? "up" : "";
    return fmt::format("the image is shifted by {} {}{}{}{}", whole ? "one pixel" : "half a pixel", across,
                       way.x != 0 && way.y != 0 ? " and " : "", down, whole ? "" : "; pixel centres are at +0.5");
}

class Investigation {
public:
    /// It looks at evenly spaced rows, which bounds its time and memory.
    explicit Investigation(const ImagePair& images) : content_(images.content()) {
        constexpr int most_pixels = 400'000;
        const int rows = std::clamp(most_pixels / images.width(), 1, images.height());
        for (int i = 0; i < rows; ++i) {
            const int y = static_cast<int>((2 * int64_t{i} + 1) * images.height() / (2 * int64_t{rows}));
            rows_.push_back(
                {RowWindow(images, y), images.actual(images.height() - 1 - y), images.width(), images.compared(y)});
        }
        unexplained_ = residue(as_it_is);
    }

    double wrong_pixels() const { return unexplained_.pixels; }

    /// For each direction, as shares of what was wrong.
    std::vector<Residue> shares_left(Miss (*shifted)(Vec2i)) const {
        std::vector<Residue> shares(std::size(directions));
        parallel_for(shares.size(), [&](size_t i, int) {
            const Residue left = residue(shifted(directions[i]));
            shares[i] = {left.pixels / unexplained_.pixels, left.steps / unexplained_.steps};
        });
        return shares;
    }

    /// Flips, and what changes each colour by itself.
    std::optional<Faults> combined_faults() const {
        Faults best = likeliest_faults();
        double left = residue(miss_of(best)).pixels;
        if (left > most_left * unexplained_.pixels) return std::nullopt;
        for (const std::string& name : best.names()) {
            std::vector<std::string> others = best.names();
            std::erase(others, name);
            const double without = residue(miss_of(Faults::named(others))).pixels;
            if (without >= 2 * left + fewest_to_judge_by) continue;
            best = Faults::named(others);
            left = without;
        }
        return left <= most_left * unexplained_.pixels ? std::optional(best) : std::nullopt;
    }

    std::optional<Vec2i> whole_pixel_shift() const {
        const std::vector<Residue> left = shares_left(whole_shift);
        const auto best = std::ranges::min_element(left, {}, &Residue::pixels);
        const Vec2i way = directions[best - left.begin()];
        return best->pixels <= most_left && has_all_moved(way) ? std::optional(way) : std::nullopt;
    }

    /// Half a shift puts a pixel between its own value and a neighbour's. So does a blur, but on both sides alike.
    static bool is_one_sided(const std::vector<Residue>& left) {
        for (size_t i = 0; i < left.size(); ++i) {
            if (left[i].steps <= most_left && left[i ^ 1].steps >= 2 * most_left) return true;
        }
        return false;
    }

    /// `left` is what half a shift in each direction leaves.
    std::optional<Vec2i> half_pixel_shift(const std::vector<Residue>& left) const {
        // A diagonal allows all that its two sides do. So an axis counts only if turning it round fits clearly worse.
        const auto best = std::ranges::min_element(left, {}, &Residue::steps);
        const auto counts = [&](Vec2i turned) {
            return left[std::ranges::find(directions, turned) - directions].steps > 2 * best->steps + 0.005;
        };
        const Vec2i way = directions[best - left.begin()];
        const Vec2i sure{counts({-way.x, way.y}) ? way.x : 0, counts({way.x, -way.y}) ? way.y : 0};
        if (sure == Vec2i() || !has_all_moved(sure)) return std::nullopt;
        const double distance = distance_moved(sure);
        return distance > 0.25 && distance < 0.75 ? std::optional(sure) : std::nullopt;
    }

    bool differs_on_edges() const {
        const auto miss = [](const Neighbourhood& at, int x) {
            return as_it_is(at, x) > gpu_noise && at.window.is_moved_edge(x, gpu_noise) ? 0 : as_it_is(at, x);
        };
        return unexplained_.pixels <= 0.5 * pixel_count() && residue(miss).pixels <= most_left * unexplained_.pixels;
    }

private:
    double pixel_count() const { return static_cast<double>(rows_.size()) * rows_[0].width; }

    template <class Visit>
    void for_each_pixel(Visit visit) const {
        for (const Neighbourhood& row : rows_) {
            for (int x = 0; x < row.width; ++x) {
                if (row.compared[x]) visit(row, x);
            }
        }
    }

    Residue residue(const Miss& miss) const {
        Residue left;
        for_each_pixel([&](const Neighbourhood& row, int x) {
            if (const double off = miss(row, x); off > gpu_noise)
                left = {left.pixels + 1, left.steps + std::min(off, 255.0)};
        });
        return left;
    }

    std::vector<Faults> possible_faults() const {
        bool is_plain = true, is_opaque = true, actual_is_opaque = true;
        for_each_pixel([&](const Neighbourhood& row, int x) {
            is_plain = is_plain && distance_in_steps(row.window.expected(x), rows_[0].window.expected(0)) <= gpu_noise;
            is_opaque = is_opaque && row.window.expected(x).w == 255;
            actual_is_opaque = actual_is_opaque && row.window.actual(x).w == 255;
        });
        const bool has_colors = is_color(content_);
        const int orders = has_colors ? std::size(Faults::orders) : 1, curves = has_colors ? 3 : 1,
                  alphas = is_opaque          ? 1
                           : actual_is_opaque ? 6
                                              : 5;
        std::vector<Faults> all;
        for (int flips = 0; flips < 4; ++flips) {
            Faults faults{.flips_y = (flips & 1) != 0, .flips_x = (flips & 2) != 0};
            // A plain grey has its opposite by chance, but a depth that was only cleared does not.
            if (content_ == Content::depth || (has_colors && !is_plain)) all.emplace_back(faults).reverses_depth = true;
            for (int i = 0; i < orders * curves * alphas; ++i) {
                faults.order = static_cast<uint8_t>(i % orders);
                faults.srgb = static_cast<Faults::Srgb>(i / orders % curves);
                faults.alpha = static_cast<Faults::Alpha>(i / orders / curves);
                all.push_back(faults);
            }
        }
        return all;
    }

    /// There are hundreds of combinations, so each is tried only on some of the wrong pixels and some of the right
    /// ones.
    Faults likeliest_faults() const {
        constexpr double tried = 200;
        const std::array<double, 2> counts{pixel_count() - unexplained_.pixels, unexplained_.pixels};
        std::array<double, 2> due{};
        std::vector<std::tuple<const Neighbourhood*, int, double>> pixels;
        for_each_pixel([&](const Neighbourhood& row, int x) {
            const size_t kind = as_it_is(row, x) > gpu_noise ? 1 : 0;
            if (--due[kind] > 0) return;
            // An uneven stride keeps clear of columns.
            const double weight = std::max(counts[kind] / tried, 1.0);
            due[kind] += weight * (weight > 1 ? 0.5 + static_cast<double>(pixels.size() * 7 % 11) / 10 : 1);
            pixels.emplace_back(&row, x, weight);
        });
        const std::vector<Faults> all = possible_faults();
        std::vector<double> scores(all.size());
        parallel_for(all.size(), [&](size_t i, int) {
            const Faults& it = all[i];
            const Miss miss = miss_of(it);
            for (const auto& [row, x, weight] : pixels) scores[i] += miss(*row, x) > gpu_noise ? weight : 0;
            const std::array parts{it.flips_y,
                                   it.flips_x,
                                   it.order != 0,
                                   it.srgb != Faults::Srgb::right,
                                   it.alpha != Faults::Alpha::right,
                                   it.reverses_depth};
            scores[i] += 0.01 * unexplained_.pixels * static_cast<double>(std::ranges::count(parts, true));
        });
        return all[std::ranges::min_element(scores) - scores.begin()];
    }

    /// Of the tiles that have edges across this direction, the share in which those have stayed as they were.
    double share_still(Vec2i way) const {
        constexpr size_t side = 16, least_edge_pixels = 8;
        constexpr double least_edge = 24;
        const size_t columns = (rows_[0].width + side - 1) / side;
        std::vector<std::array<size_t, 2>> tiles(columns * ((rows_.size() + side - 1) / side));
        for_each_pixel([&](const Neighbourhood& row, int x) {
            if (distance_in_steps(row.window.expected(x), row.window.expected(x - way.x, -way.y)) < least_edge) return;
            auto& [on_edges, changed] = tiles[static_cast<size_t>(&row - rows_.data()) / side * columns + x / side];
            ++on_edges;
            changed += as_it_is(row, x) > gpu_noise ? 1 : 0;
        });
        double with_edges = 0, still = 0;
        for (const auto& [on_edges, changed] : tiles) {
            with_edges += on_edges >= least_edge_pixels ? 1 : 0;
            still += on_edges >= least_edge_pixels && 10 * changed < on_edges ? 1 : 0;
        }
        return still / std::max(with_edges, 1.0);
    }

    /// An object that has moved is no shift of the image.
    bool has_all_moved(Vec2i way) const { return share_still(way) <= 0.02; }

    /// In pixels, by least squares over the slopes of both images.
    double distance_moved(Vec2i way) const {
        double along = 0, squares = 0;
        for_each_pixel([&](const Neighbourhood& row, int x) {
            const RowWindow& images = row.window;
            const Steps slope = (images.expected(x - way.x, -way.y) - images.expected(x) + images.actual(x) -
                                 images.actual(x + way.x, way.y)) *
                                0.5;
            const double product = dot(slope, images.actual(x) - images.expected(x));
            if (!std::isfinite(product)) return;
            along += product;
            squares += dot(slope, slope);
        });
        return squares > 0 ? along / squares : 0;
    }

    Content content_;
    std::vector<Neighbourhood> rows_;
    Residue unexplained_;
};

/// A flip shows in the pattern, whatever else is wrong with most of the pixels.
Faults flips_by_pattern(const Image& expected, const Image& actual) {
    const Thumbnail wanted(expected), found(actual);
    Faults best;
    double least = std::min(most_left * wanted.unlike(found).pattern, 0.1) - 0.001;
    for (const Faults& flips : {Faults{true, false}, Faults{false, true}, Faults{true, true}}) {
        const double pattern = wanted.unlike(found, flips).pattern;
        if (pattern >= least) continue;
        best = flips;
        least = most_left * pattern - 0.001;
    }
    return best;
}

Diagnosis diagnosis_of(const Image& expected, const Image& actual, const Image* mask, const Faults& flips) {
    const Investigation images(ImagePair(expected, actual, mask));
    Faults faults = flips;
    if (images.wrong_pixels() < fewest_to_judge_by) return {faults.sentences(), faults.names()};
    const std::optional<Faults> more = images.combined_faults();
    if (flips == Faults{}) {
        // Once a flip is taken out, what else is wrong can show.
        const Faults found = more              ? Faults{more->flips_y, more->flips_x}
                             : mask == nullptr ? flips_by_pattern(expected, actual)
                                               : Faults{};
        if (found != Faults{} && (!more || found == *more))
            return diagnosis_of(expected, moved_back(actual, found), mask, found);
    }
    if (more) {
        faults = *more;
        faults.flips_y = faults.flips_y != flips.flips_y;
        faults.flips_x = faults.flips_x != flips.flips_x;
        return {faults.sentences(), faults.names()};
    }

    std::vector<std::string> sentences = faults.sentences();
    if (const std::optional<Vec2i> whole = images.whole_pixel_shift()) {
        faults.shift = *whole;
        sentences.push_back(shift_sentence(*whole, true));
    } else if (const std::vector<Residue> left = images.shares_left(half_shift); Investigation::is_one_sided(left)) {
        // If that is not the whole image, then an object has moved.
        if (const std::optional<Vec2i> half = images.half_pixel_shift(left))
            sentences.push_back(shift_sentence(*half, false));
    } else if (flips == Faults{} && images.differs_on_edges()) {
        sentences.emplace_back("they differ on edges only; look at MSAA, the fill rule and the precision of vertices");
    }
    return {sentences, faults.names()};
}

}  // namespace

Diagnosis diagnose(const Image& expected, const Image& actual, const CompareOptions& options) {
    const DefaultFloatEnvironment environment;
    if (expected.width() != actual.width() || expected.height() != actual.height()) return {};
    return diagnosis_of(expected, actual, options.mask.get(), {});
}

std::vector<std::string> likely_causes(const Image& expected, const Image& actual, const CompareOptions& options) {
    return diagnose(expected, actual, options).hints;
}

}  // namespace tessera
