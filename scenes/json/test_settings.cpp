#include "scenes/json/test_settings.h"

#include <algorithm>

#include "core/codecs/image_codecs.h"
#include "scenes/json/read_values.h"

namespace tessera {
namespace {

template <class T>
Field limit_field(std::string key, std::string_view help, T& into) {
    const auto read = [&into](const Node& value) {
        if (value.number() < 0) value.fail("it must not be negative");
        into = value.number();
    };
    return {std::move(key), "number", help, read, Field::optional, {}, 0};
}

Expectation read_expectation(const Node& node) {
    Expectation expected{.place = node.place()};
    const auto read_pixel = [](const Node& value) {
        value.vec2();
        return Rect{value[0].integer(0, max_image_size), value[1].integer(0, max_image_size), 1, 1};
    };
    const auto read_value = [&](const Node& value) {
        expected.value = value.is_number() ? Vec4f(value.real())
                         : value.is_text() ? read_color(value, ColorSpace::gamma)
                                           : value.numbers(1, 4);
        expected.channels = static_cast<int>(value.is_number() ? 1
                                             : value.is_text() ? value.text().size() / 2
                                                               : value.size());
    };
    node.read({parsed_field("pixel", "vec2", "From the top left", expected.rect, read_pixel),
               parsed_field("rect", "rect", "Every pixel in here is checked", expected.rect, read_rect),
               {"value", "number|number[]|color", "As it is stored; only the channels that are given are checked",
                read_value, Field::required},
               limit_field("tolerance", "In steps of 1/255", expected.tolerance),
               parsed_field("time", "number", "In seconds", expected.time, &Node::number),
               text_field("target", "In place of the final image", expected.target)});
    node.allow_one_of({"pixel", "rect"});
    if (expected.rect.empty()) node.fail(R"(it needs a "pixel", or a "rect" that is not empty)");
    return expected;
}

template <class T>
void add_once(std::vector<T>& list, const T& value) {
    if (std::ranges::count(list, value) == 0) list.push_back(value);
}

}  // namespace

TestSettings read_test_settings(const Node& node, Assets& assets) {
    TestSettings test;
    CompareOptions& compare = test.compare;
    const auto read_mask = [&](const Node& file) {
        return std::make_shared<const Image>(load_image(assets.path_of(file), assets.budget()));
    };
    const auto read_times = [&](const Node& list) {
        list.for_each([&](const Node& time) { add_once(test.times, time.number()); });
    };
    const auto read_targets = [&](const Node& list) {
        list.for_each([&](const Node& name) { add_once(test.targets, name.text()); });
    };
    const auto read_expectations = [&](const Node& list) {
        list.for_each([&](const Node& entry) { test.expectations.push_back(read_expectation(entry)); });
    };
    node.read({limit_field("tolerance", "How far a channel may be off, in steps of 1/255", compare.tolerance),
               limit_field("relative_tolerance", "This share of the golden's value is added to that",
                           compare.relative_tolerance),
               integer_field("max_pixels", "How many pixels may be further off", compare.max_pixels, 0),
               limit_field("max_diff", "No pixel may be further off than this", compare.max_diff),
               boolean_field("forgive_edges", "Forgives edges that moved by one pixel", compare.forgive_edges),
               parsed_field("mask", "text", "An image whose black or transparent pixels are left out", compare.mask,
                            read_mask),
               limit_field("max_flip_mean", "A limit on FLIP's mean", compare.max_flip_mean),
               limit_field("max_flip", "A limit on FLIP's largest value", compare.max_flip),
               {"times", "number[]", "More moments than 0 to keep goldens of", read_times},
               {"targets", "text[]", "More targets than the final image to keep goldens of", read_targets},
               {"expect", "object[]", "Values that pixels must have", read_expectations}});
    return test;
}

}  // namespace tessera
