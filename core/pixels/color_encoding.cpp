#include "core/pixels/color_encoding.h"

#include <cassert>
#include <cmath>
#include <vector>

#include <tessera/core/host_math.h>

#include "core/parallel/parallel.h"

namespace tessera {
namespace {

template <class Change>
Image changed_floats(const Image& image, Change change) {
    Image result({.format = Format::rgba32f, .width = image.width(), .height = image.height()});
    parallel_bands(1, image.height(), [&](int, int top, int bottom) {
        std::vector<Vec4f> row(image.width());
        for (int y = top; y < bottom; ++y) {
            image.read_stored_row(y, row);
            std::ranges::transform(row, row.begin(), change);
            result.write_row(y, row);
        }
    });
    return result;
}

}  // namespace

int highest_code(Format format) {
    const int bits = info(format).channel_bits[0];
    return info(format).kind == NumberKind::normalized && bits % 8 == 0 ? (1 << bits) - 1 : 0;
}

Image to_linear_premultiplied(const Image& picture) {
    const int highest = highest_code(picture.format());
    assert(highest > 0);
    std::vector<float> linear(highest + 1);
    for (int code = 0; code <= highest; ++code)
        linear[code] = static_cast<float>(host::srgb_to_linear(static_cast<double>(code) / highest));
    const auto decode = [&](float value) { return linear[std::lround(value * static_cast<float>(highest))]; };
    Image result = changed_floats(picture, [&](const Vec4f& color) {
        return Vec4f{each_component(decode, color.rgb()) * color.w, color.w};
    });
    result.set_meaning({Content::picture, true});
    return result;
}

Vec4f srgb_straight(const Vec4f& color) {
    const auto encode = [](float value) {
        if (value <= 0.0031308f || !std::isfinite(value)) return 12.92f * value;
        return static_cast<float>(1.055 * host::pow(value, 1 / 2.4) - 0.055);
    };
    return {each_component(encode, unpremultiplied(color).rgb()), color.w};
}

Image to_srgb_straight(const Image& linear) {
    Image result = changed_floats(linear, srgb_straight);
    result.set_meaning({Content::picture});
    return result;
}

}  // namespace tessera
