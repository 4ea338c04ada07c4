// Rows of an image as floats, through the same codec that shaders and targets use.
#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include <tessera/core/error.h>
#include <tessera/core/image.h>

#include "core/parallel/float_environment.h"
#include "core/pixels/any_format.h"
#include "core/pixels/depth_rounding.h"
#include "core/pixels/pixel_codec.h"

namespace tessera {
namespace {

void check_row(const Plane& plane, int y, size_t length) {
    if (y < 0 || y >= plane.height || length != static_cast<size_t>(plane.width)) {
        throw Error(fmt::format("an image of {}x{} has no row {} of {} pixels", plane.width, plane.height, y, length));
    }
}

// Rows are padded to 16 pixels, so a run of 16 is a block whose second half follows its first.
Vec4 decode_any_run(const Plane& plane, Format format, int x, int y) {
    return decode_any(format, load_any_block(plane.pixel_bytes, plane.at(x, y), ptrdiff_t{8} * plane.pixel_bytes));
}

void decode_row(const Plane& plane, Format format, int y, std::span<Vec4f> row) {
    check_row(plane, y, row.size());
    if (format == Format::rgba32f) {
        std::memcpy(row.data(), plane.at(0, y), row.size_bytes());
        return;
    }
    const DefaultFloatEnvironment environment;
    const auto fill_row = [&](auto colors_from) {
        std::array<Vec4f, lane_count> run;
        for (int x = 0; x < plane.width; x += lane_count) {
            scatter_four(colors_from(x), [&](int lane) { return &run[lane]; });
            std::copy_n(run.begin(), std::min(lane_count, plane.width - x), row.begin() + x);
        }
    };
    if (is_integer(format))
        return fill_row([&](int x) { return values_of_integers(format, decode_any_run(plane, format, x, y)); });
    if (!has_own_code(format)) return fill_row([&](int x) { return decode_any_run(plane, format, x, y); });
    with_format(format, [&]<Format format_, int bytes>() {
        fill_row([&](int x) { return decode(format_, load_block<bytes>(plane.at(x, y), ptrdiff_t{8} * bytes)); });
    });
}

/// For the formats whose values need more than `encode`.
PixelWords encode_values(Format format, const Vec4& values) {
    if (is_fixed_point_depth(format)) return {as_uint(round_depth(format, values.x))};
    return encode_any(format, is_integer(format) ? integers_of_values(format, values) : values);
}

}  // namespace

void Image::read_row(int y, std::span<Vec4f> row, Subresource part) const { decode_row(plane(part), format(), y, row); }

void Image::read_stored_row(int y, std::span<Vec4f> row, Subresource part) const {
    decode_row(plane(part), without_srgb(format()), y, row);
    if (!is_depth(format())) return;
    for (Vec4f& pixel : row) pixel.y = pixel.z = pixel.x;
}

void Image::read_integer_row(int y, std::span<IntegerPixel> row, Subresource part) const {
    const Plane source = plane(part);
    check_row(source, y, row.size());
    if (!is_integer(format())) throw Error(fmt::format("the format {} holds no integers", info(format()).name));
    const bool is_signed = info(format()).is_signed;
    for (int x = 0; x < source.width; x += lane_count) {
        const Vec4 bits = decode_any_run(source, format(), x, y);
        for (int c = 0; c < 4; ++c) {
            const auto numbers = lanes_of(reinterpret<Int>(bits[c]));
            for (int lane = 0; lane < std::min(lane_count, source.width - x); ++lane)
                row[x + lane][c] = is_signed ? int64_t{numbers[lane]} : int64_t{static_cast<uint32_t>(numbers[lane])};
        }
    }
}

void Image::write_row(int y, std::span<const Vec4f> row, Subresource part) {
    const Plane target = plane(part);
    check_row(target, y, row.size());
    const DefaultFloatEnvironment environment;
    const auto store_row = [&](auto encoded, auto store) {
        for (int x = 0; x < target.width; x += lane_count) {
            const PixelWords words =
                encoded(gather_four([&](int lane) { return &row[std::min(x + lane, target.width - 1)]; }));
            for (int sample = 0; sample < desc_.samples; ++sample) {
                std::byte* left = target.at(x, y, sample);
                store(left, target.at(x + 8, y, sample) - left, words);
            }
        }
    };
    if (!has_own_code(format()) || is_integer(format()) || is_fixed_point_depth(format())) {
        return store_row([&](const Vec4& values) { return encode_values(format(), values); },
                         [&](auto&&... block) { store_any_block(target.pixel_bytes, block...); });
    }
    with_format(format(), [&]<Format format_, int bytes>() {
        store_row([](const Vec4& color) { return encode(format_, color); },
                  [](auto&&... block) { store_block<bytes>(block...); });
    });
}

}  // namespace tessera
