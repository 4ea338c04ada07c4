#include "golden/compare/faults.h"

#include <cstring>
#include <functional>
#include <map>

#include <fmt/format.h>

#include <tessera/core/error.h>
#include <tessera/core/host_math.h>
#include <tessera/golden/compare.h>

#include "core/parallel/float_environment.h"
#include "core/pixels/color_encoding.h"
#include "core/support/spelling.h"

namespace tessera {
namespace {

/// An sRGB curve between values in steps, by a table.
class Curve {
public:
    explicit Curve(bool encodes) : encodes_(encodes) {
        for (size_t i = 0; i < table_.size(); ++i) table_[i] = exactly(static_cast<double>(i) / fineness);
    }

    Steps operator()(const Steps& color) const {
        const auto one = [&](double steps) {
            return steps > 255 ? exactly(steps) : steps > 0 ? table_[std::lrint(steps * fineness)] : steps;
        };
        return {each_component(one, color.rgb()), color.w};
    }

private:
    static constexpr int fineness = 16;

    double exactly(double steps) const {
        const double x = steps / 255;
        return 255 * (!encodes_        ? host::srgb_to_linear(x)
                      : x <= 0.0031308 ? 12.92 * x
                                       : 1.055 * host::pow(x, 1 / 2.4) - 0.055);
    }

    bool encodes_;
    std::array<double, 255 * fineness + 1> table_{};
};

Steps decoded(const Steps& color) {
    static const Curve decode(false);
    return decode(color);
}

Steps times_alpha(const Steps& color, bool in_linear_light) {
    static const Curve encode(true);
    const Steps product{(in_linear_light ? decoded(color) : color).rgb() * (color.w / 255), color.w};
    return in_linear_light ? encode(product) : product;
}

/// One fault by itself. Those of one group exclude each other.
struct SingleFault {
    std::string name, group, sentence;
    std::function<void(Faults&)> add;

    bool is_in(const Faults& faults) const {
        Faults with_it = faults;
        add(with_it);
        return with_it == faults;
    }
};

std::vector<SingleFault> single_faults() {
    const auto alpha = [](Faults::Alpha which) { return [=](Faults& it) { it.alpha = which; }; };
    const char *const with = "the colour is premultiplied by alpha, but should be straight",
                      *const without = "the colour is straight, but should be premultiplied by alpha";
    std::vector<SingleFault> all{
        {"flip-y", "y", "the image is flipped vertically; row 0 is the top", [](Faults& it) { it.flips_y = true; }},
        {"flip-x", "x", "the image is flipped horizontally", [](Faults& it) { it.flips_x = true; }},
        {"reverse-depth", "depth", "this is reversed depth: near and far have changed places",
         [](Faults& it) { it.reverses_depth = true; }},
        {"srgb-twice", "srgb", "sRGB is encoded twice, or once where the values should be linear",
         [](Faults& it) { it.srgb = Faults::Srgb::twice; }},
        {"srgb-missing", "srgb", "sRGB is not encoded at all, or is decoded once too often",
         [](Faults& it) { it.srgb = Faults::Srgb::missing; }},
        {"premultiplied", "alpha", with, alpha(Faults::Alpha::premultiplied)},
        {"premultiplied-linear", "alpha", with, alpha(Faults::Alpha::premultiplied_linear)},
        {"straight", "alpha", without, alpha(Faults::Alpha::straight)},
        {"straight-linear", "alpha", without, alpha(Faults::Alpha::straight_linear)},
        {"no-alpha", "alpha", "alpha is left out, so that the image is opaque", alpha(Faults::Alpha::dropped)},
        {"shift-left", "across", "", [](Faults& it) { it.shift.x = -1; }},
        {"shift-right", "across", "", [](Faults& it) { it.shift.x = 1; }},
        {"shift-up", "down", "", [](Faults& it) { it.shift.y = -1; }},
        {"shift-down", "down", "", [](Faults& it) { it.shift.y = 1; }}};
    for (size_t order = 1; order < std::size(Faults::orders); ++order) {
        std::string capitals(Faults::orders[order]);
        for (char& letter : capitals) letter = static_cast<char>(letter - 'a' + 'A');
        all.push_back({std::string(Faults::orders[order]), "order",
                       fmt::format("channels are swapped: the order is {}, not RGBA", capitals),
                       [=](Faults& it) { it.order = static_cast<uint8_t>(order); }});
    }
    return all;
}

/// Each pixel of the result is the image's at `source(x, y)`, or the nearest that it has.
template <class Source>
Image rearranged(const Image& image, Source source) {
    Image result({.format = image.format(), .width = image.width(), .height = image.height()});
    result.set_meaning(image.meaning());
    const auto copy = [&](const Plane& from, const Plane& to) {
        for (int y = 0; y < to.height; ++y) {
            for (int x = 0; x < to.width; ++x) {
                const Vec2i at = source(x, y);
                std::memcpy(to.at(x, y), from.at(std::clamp(at.x, 0, to.width - 1), std::clamp(at.y, 0, to.height - 1)),
                            to.pixel_bytes);
            }
        }
    };
    copy(image.plane(), result.plane());
    if (has_stencil(image.format())) copy(image.stencil_plane(), result.stencil_plane());
    return result;
}

template <class Change>
Image recolored(const Image& image, Change change) {
    Image result({.format = without_srgb(image.format()), .width = image.width(), .height = image.height()});
    result.set_meaning(image.meaning());
    if (has_stencil(image.format())) result = moved_back(image, {});
    std::vector<Vec4f> row(image.width());
    for (int y = 0; y < image.height(); ++y) {
        image.read_stored_row(y, row);
        for (Vec4f& color : row) color = Vec4f(change(Steps(color) * 255.0) / 255.0);
        result.write_row(y, row);
    }
    return result;
}

}  // namespace

Faults Faults::named(const std::vector<std::string>& names) {
    const std::vector<SingleFault> all = single_faults();
    Faults faults;
    std::map<std::string, std::string> of_group;
    for (const std::string& name : names) {
        const auto fault = std::ranges::find(all, lower_case(name), &SingleFault::name);
        if (fault == all.end()) {
            std::vector<std::string> known(all.size());
            std::ranges::transform(all, known.begin(), &SingleFault::name);
            throw Error(unknown_name("fault", name, known));
        }
        if (const std::string& first = of_group.emplace(fault->group, fault->name).first->second; first != fault->name)
            throw Error(fmt::format("an image cannot have both {} and {}", first, name));
        fault->add(faults);
    }
    return faults;
}

std::vector<std::string> Faults::names() const {
    std::vector<std::string> own;
    for (const SingleFault& fault : single_faults()) {
        if (fault.is_in(*this)) own.push_back(fault.name);
    }
    return own;
}

std::vector<std::string> Faults::sentences() const {
    std::vector<std::string> own;
    for (const SingleFault& fault : single_faults()) {
        if (fault.is_in(*this) && !fault.sentence.empty()) own.push_back(fault.sentence);
    }
    return own;
}

Steps Faults::expected_as_compared(Steps color) const {
    if (srgb == Srgb::missing) color = decoded(color);
    if (alpha == Alpha::premultiplied || alpha == Alpha::premultiplied_linear)
        color = times_alpha(color, alpha == Alpha::premultiplied_linear);
    if (alpha == Alpha::dropped) color.w = 255;
    return color;
}

Steps Faults::actual_as_compared(Steps color) const {
    const Steps given = color;
    for (int c = 0; order != 0 && c < 4; ++c) color[static_cast<int>(orders[0].find(orders[order][c]))] = given[c];
    if (srgb == Srgb::twice) color = decoded(color);
    if (alpha == Alpha::straight || alpha == Alpha::straight_linear)
        color = times_alpha(color, alpha == Alpha::straight_linear);
    return color;
}

bool may_be_depth(const Steps& color) {
    return (color.y == color.x && color.z == color.x) || (color.y == 0 && color.z == 0);
}

Image moved_back(const Image& actual, const Faults& faults) {
    return rearranged(actual, [&](int x, int y) {
        const Vec2i at = Vec2i{x, y} + faults.shift;
        return Vec2i{faults.flips_x ? actual.width() - 1 - at.x : at.x,
                     faults.flips_y ? actual.height() - 1 - at.y : at.y};
    });
}

void check_faults(const std::vector<std::string>& names) { Faults::named(names); }

void undo_faults(Image& expected, Image& actual, const std::vector<std::string>& names) {
    const DefaultFloatEnvironment environment;
    Faults faults = Faults::named(names);
    if (faults.flips_x || faults.flips_y || faults.shift != Vec2i()) actual = moved_back(actual, faults);
    if (faults.shift != Vec2i()) {
        // What the shift pushed out of the actual image is left out of the other too.
        const Vec2i last = Vec2i{expected.width(), expected.height()} - 1, shift = faults.shift;
        expected = rearranged(expected, [&](int x, int y) {
            return Vec2i{std::clamp(x + shift.x, 0, last.x) - shift.x, std::clamp(y + shift.y, 0, last.y) - shift.y};
        });
    }

    const Content content =
        is_color(expected.meaning().content) ? actual.meaning().content : expected.meaning().content;
    if (faults.reverses_depth && (content == Content::depth || is_color(content))) {
        std::vector<Vec4f> row(expected.width());
        bool is_red = true;
        for (int y = 0; is_red && y < expected.height(); ++y) {
            expected.read_stored_row(y, row);
            is_red = std::ranges::all_of(row, [](const Vec4f& it) { return it.y == 0 && it.z == 0; });
        }
        actual = recolored(actual, [&](const Steps& it) {
            return is_red ? Steps{255 - it.x, 0, 0, it.w} : Steps{255.0 - it.rgb(), it.w};
        });
    }
    if (!is_color(content) ||
        (faults.order == 0 && faults.srgb == Faults::Srgb::right && faults.alpha == Faults::Alpha::right))
        return;
    // The faults are those of the values as they are compared.
    if (const auto encoded = encoded_for(expected, actual)) expected = moved_back(*encoded, {});
    if (const auto encoded = encoded_for(actual, expected)) actual = moved_back(*encoded, {});
    expected = recolored(expected, [&](const Steps& it) { return faults.expected_as_compared(it); });
    actual = recolored(actual, [&](const Steps& it) { return faults.actual_as_compared(it); });
}

}  // namespace tessera
