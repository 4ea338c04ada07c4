// Rows of an image as floats, through the same codec that shaders and targets use.
#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include <tessera/core/error.h>
#include <tessera/core/image.h>

#include "core/parallel/float_environment.h"
#include "core/pixels/pixel_codec.h"

namespace tessera {
namespace {

void check_row(const Plane& plane, int y, size_t length) {
    if (y < 0 || y >= plane.height || length != static_cast<size_t>(plane.width)) {
        throw Error(fmt::format("an image of {}x{} has no row {} of {} pixels", plane.width, plane.height, y, length));
    }
}

// Rows are padded to 16 pixels, so a run of 16 is a block whose second half follows its first.
void decode_row(const Plane& plane, Format format, int y, std::span<Vec4f> row) {
    check_row(plane, y, row.size());
    if (format == Format::rgba32f) {
        std::memcpy(row.data(), plane.at(0, y), row.size_bytes());
        return;
    }
    const DefaultFloatEnvironment environment;
    with_format(format, [&]<Format format_, int bytes>() {
        std::array<Vec4f, lane_count> run;
        for (int x = 0; x < plane.width; x += lane_count) {
            Vec4 color = decode(format_, load_block<bytes>(plane.at(x, y), ptrdiff_t{8} * bytes));
            if (format_ == Format::r32ui) color.x = to_float(reinterpret<Uint>(color.x));
            scatter_four(color, [&](int lane) { return &run[lane]; });
            std::copy_n(run.begin(), std::min(lane_count, plane.width - x), row.begin() + x);
        }
    });
}

}  // namespace

void Image::read_row(int y, std::span<Vec4f> row, Subresource part) const { decode_row(plane(part), format(), y, row); }

void Image::read_stored_row(int y, std::span<Vec4f> row, Subresource part) const {
    decode_row(plane(part), format() == Format::rgba8_srgb ? Format::rgba8 : format(), y, row);
    if (!is_depth(format())) return;
    for (Vec4f& pixel : row) pixel.y = pixel.z = pixel.x;
}

void Image::write_row(int y, std::span<const Vec4f> row, Subresource part) {
    const Plane target = plane(part);
    check_row(target, y, row.size());
    const DefaultFloatEnvironment environment;
    with_format(format(), [&]<Format format_, int bytes>() {
        for (int x = 0; x < target.width; x += lane_count) {
            Vec4 color = gather_four([&](int lane) { return &row[std::min(x + lane, target.width - 1)]; });
            if (format_ == Format::r32ui) color.x = reinterpret<Float>(max(to_int(color.x), 0));
            const PixelWords words = encode(format_, color);
            for (int sample = 0; sample < desc_.samples; ++sample) {
                std::byte* left = target.at(x, y, sample);
                store_block<bytes>(left, target.at(x + 8, y, sample) - left, words);
            }
        }
    });
}

}  // namespace tessera
