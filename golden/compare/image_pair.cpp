#include "golden/compare/image_pair.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include <tessera/core/error.h>

#include "core/pixels/color_encoding.h"

namespace tessera {
namespace {

/// A row of integers, which floats would round.
StepRow read_integers(const Image& image, int y) {
    std::vector<IntegerPixel> integers(image.width());
    image.read_integer_row(y, integers);
    StepRow row(integers.size());
    std::ranges::transform(integers, row.begin(), [](const IntegerPixel& pixel) { return Steps(pixel) * 255.0; });
    return row;
}

bool has_several_integers(const Image& image) {
    return is_integer(image.format()) && info(image.format()).channels() > 1;
}

}  // namespace

std::unique_ptr<const Image> encoded_for(const Image& image, const Image& other) {
    const auto [content, is_linear] = image.meaning();
    const bool has_codes = highest_code(other.format()) > 0, is_picture = other.meaning().content == Content::picture;
    const bool is_needed =
        content == Content::picture ? has_codes || is_picture : content == Content::radiance && has_codes && is_picture;
    return is_linear && is_needed ? std::make_unique<const Image>(to_srgb_straight(image)) : nullptr;
}

double distance_in_steps(const Steps& a, const Steps& b) {
    double largest = 0;
    for (int c = 0; c < 4; ++c) largest = std::max(largest, channel_distance(a[c], b[c]));
    return largest;
}

double distance_from_span(const Steps& value, const Steps& a, const Steps& b) {
    double largest = 0;
    for (int c = 0; c < 4; ++c) {
        const bool between = (value[c] - a[c]) * (value[c] - b[c]) <= 0;
        if (!between)
            largest = std::max(largest, std::min(channel_distance(value[c], a[c]), channel_distance(value[c], b[c])));
    }
    return largest;
}

ImagePair::ImagePair(const Image& expected, const Image& actual, const Image* mask)
    : encoded_expected_(encoded_for(expected, actual)),
      encoded_actual_(encoded_for(actual, expected)),
      expected_(encoded_expected_ ? *encoded_expected_ : expected),
      actual_(encoded_actual_ ? *encoded_actual_ : actual),
      mask_(mask) {
    for (const Image* image : {&actual, &expected}) {
        if (!is_color(image->meaning().content)) content_ = image->meaning().content;
    }
    for (const Image* other : {&actual, mask}) {
        if (other == nullptr || (other->width() == width() && other->height() == height())) continue;
        throw Error(fmt::format("the {} is {}x{}, but the expected image is {}x{}",
                                other == mask ? "mask" : "actual image", other->width(), other->height(), width(),
                                height()));
    }
}

bool ImagePair::is_high_range() const {
    const auto is_float = [](const Image& image) { return info(image.format()).kind == NumberKind::floating; };
    const auto is_picture = [](const Image& image) { return image.meaning().content == Content::picture; };
    return is_float(expected_) && is_float(actual_) && !(is_picture(expected_) && is_picture(actual_));
}

std::optional<std::array<Plane, 2>> ImagePair::stencil_planes() const {
    if (!has_stencil(expected_.format()) || !has_stencil(actual_.format())) return std::nullopt;
    return std::array{expected_.stencil_plane(), actual_.stencil_plane()};
}

StepRow ImagePair::read(const Image& image, const Image& other, int y) const {
    y = std::clamp(y, 0, image.height() - 1);
    const bool holds_one_number = !is_color(content_) && !has_several_integers(image) && !has_several_integers(other);
    const auto as_grey = [](const Steps& pixel) { return Steps{pixel.x, pixel.x, pixel.x, 255}; };
    if (is_integer(image.format()) && is_integer(other.format())) {
        StepRow row = read_integers(image, y);
        if (holds_one_number) std::ranges::transform(row, row.begin(), as_grey);
        return row;
    }
    std::vector<Vec4f> stored(image.width());
    image.read_stored_row(y, stored);

    double highest = highest_code(highest_code(image.format()) > 0 ? image.format() : other.format());
    if (highest == 0 && was_encoded()) highest = 65535;  // That undoes the error of the way through linear light.
    const auto to_steps = [highest](float value) {
        if (highest == 0 || std::isnan(value)) return value * 255.0;
        return std::rint(std::clamp(value, 0.0f, 1.0f) * static_cast<float>(highest)) * 255.0 / highest;
    };
    StepRow row(stored.size());
    for (size_t x = 0; x < row.size(); ++x) {
        row[x] = each_component(to_steps, stored[x]);
        if (was_encoded() && row[x].w == 0) row[x] = {};  // Premultiplying has lost the colour there.
        if (holds_one_number) row[x] = as_grey(row[x]);
    }
    return row;
}

std::vector<bool> ImagePair::compared(int y) const {
    std::vector<bool> left_in(width(), true);
    if (mask_ == nullptr) return left_in;
    std::vector<Vec4f> row(width());
    mask_->read_stored_row(std::clamp(y, 0, height() - 1), row);
    for (int x = 0; x < width(); ++x) left_in[x] = row[x].w != 0 && row[x].rgb() != Vec3f();
    return left_in;
}

bool ImagePair::same_bytes(int y) const {
    const Plane a = expected_.plane(), b = actual_.plane();
    return without_srgb(expected_.format()) == without_srgb(actual_.format()) &&
           std::memcmp(a.at(0, y), b.at(0, y), static_cast<size_t>(a.width) * a.pixel_bytes) == 0;
}

RowWindow::RowWindow(const ImagePair& images, int y)
    : expected_{images.expected(y - 1), images.expected(y), images.expected(y + 1)},
      actual_{images.actual(y - 1), images.actual(y), images.actual(y + 1)} {}

bool RowWindow::is_moved_edge(int x, double slack) const {
    bool actual_fits = false, expected_fits = false;
    for (int i = 0; i < 9; ++i) {
        const int beside = x + i % 3 - 1, down = i / 3 - 1;
        actual_fits = actual_fits || distance_from_span(actual(x), expected(x), expected(beside, down)) <= slack;
        expected_fits = expected_fits || distance_from_span(expected(x), actual(x), actual(beside, down)) <= slack;
    }
    return actual_fits && expected_fits;
}

}  // namespace tessera
