#include "golden/runner/expectations.h"

#include <bit>
#include <cstring>

#include <tessera/golden/compare.h>

#include "golden/output/buffer_bytes.h"
#include "golden/output/json_values.h"

namespace tessera {
namespace {

[[noreturn]] void fail_at(const Expectation& expected, Vec2i pixel, const OrderedJson& wanted,
                          const OrderedJson& found) {
    throw Error(expected.place, fmt::format("expected {} at {},{}, but found {}", json_text(wanted), pixel.x, pixel.y,
                                            json_text(found)));
}

void check_colors(const Expectation& expected, const Image& image) {
    // The value is first stored as a pixel is, so that 0.5 is what a target would make of 0.5.
    Image stored({.format = image.format() == Format::rgba8_srgb ? Format::rgba8 : image.format()});
    Vec4f wanted = expected.value;
    stored.write_row(0, {&wanted, 1});
    stored.read_stored_row(0, {&wanted, 1});

    const Rect& rect = expected.rect;
    std::vector<Vec4f> row(image.width());
    for (int y = rect.y; y < rect.bottom(); ++y) {
        image.read_stored_row(y, row);
        for (int x = rect.x; x < rect.right(); ++x) {
            for (int c = 0; c < expected.channels; ++c) {
                const bool was_clamped = info(image.format()).kind == NumberKind::normalized &&
                                         (expected.value[c] < 0 || expected.value[c] > 1);
                if (was_clamped ||
                    !(std::abs(double{row[x][c]} - wanted[c]) * 255 <= expected.limits.tolerance * 1.0001))
                    fail_at(expected, {x, y}, json_of(expected.value, expected.channels), json_of(row[x]));
            }
        }
    }
}

/// Depths and integers take 32 bits each, and are measured as they are against a golden.
void check_numbers(const Expectation& expected, const Image& image) {
    const bool holds_depth = is_depth(image.format());
    const double number = expected.first_number;
    if (!holds_depth && (number < 0 || number > UINT32_MAX || number != std::floor(number)))
        throw Error(expected.place, fmt::format("the target holds whole numbers from 0 up, so none is {}", number));
    const uint32_t word = holds_depth ? std::bit_cast<uint32_t>(expected.value.x) : static_cast<uint32_t>(number);

    const Rect& rect = expected.rect;
    const ImageDesc desc{
        .format = holds_depth ? Format::d32f : Format::r32ui, .width = rect.width, .height = rect.height};
    Image wanted(desc), found(desc);
    const Plane from = image.plane(), to = found.plane(), filled = wanted.plane();
    for (int y = 0; y < rect.height; ++y) {
        std::memcpy(to.at(0, y), from.at(rect.x, rect.y + y), sizeof word * rect.width);
        for (int x = 0; x < rect.width; ++x) std::memcpy(filled.at(x, y), &word, sizeof word);
    }
    const Comparison comparison = compare_images(wanted, found, expected.limits);
    if (comparison.matches) return;
    const Vec2i at = comparison.largest_at;
    uint32_t worst = 0;
    std::memcpy(&worst, to.at(at.x, at.y), sizeof worst);
    const auto shown = [&](uint32_t bits) {
        return holds_depth ? json_of(std::bit_cast<float>(bits)) : OrderedJson(bits);
    };
    fail_at(expected, {rect.x + at.x, rect.y + at.y}, shown(word), shown(worst));
}

void check_stencil(const Expectation& expected, int wanted, const Image& image) {
    if (!has_stencil(image.format())) throw Error(expected.place, "the target has no stencil");
    const Plane plane = image.stencil_plane();
    for (int y = expected.rect.y; y < expected.rect.bottom(); ++y) {
        for (int x = expected.rect.x; x < expected.rect.right(); ++x) {
            const int found = std::to_integer<int>(*plane.at(x, y));
            if (found != wanted) fail_at(expected, {x, y}, wanted, found);
        }
    }
}

void check_image(const Expectation& expected, const Image& image) {
    if (!expected.words.empty())
        throw Error(expected.place, R"(the target is an image, so it needs a "pixel" or a "rect", and a "value")");
    if (intersection(expected.rect, {0, 0, image.width(), image.height()}) != expected.rect) {
        throw Error(expected.place,
                    fmt::format("it reaches outside the image, which is {}x{}", image.width(), image.height()));
    }
    if (expected.stencil) check_stencil(expected, *expected.stencil, image);
    if (expected.channels == 0) return;
    const NumberKind kind = info(image.format()).kind;
    kind == NumberKind::depth || kind == NumberKind::integer ? check_numbers(expected, image)
                                                             : check_colors(expected, image);
}

void check_buffer(const Expectation& expected, const Buffer& buffer) {
    if (expected.words.empty())
        throw Error(expected.place, R"(the target is a buffer, so it needs "floats" or "ints")");
    if (expected.offset + sizeof(uint32_t) * expected.words.size() > buffer.bytes().size())
        throw Error(expected.place,
                    fmt::format("it reaches outside the buffer, which has {} bytes", buffer.bytes().size()));
    for (size_t i = 0; i < expected.words.size(); ++i) {
        const size_t offset = expected.offset + sizeof(uint32_t) * i;
        const uint32_t wanted = expected.words[i], found = word_at(buffer, offset);
        // The distance between two integers is the same whether they are signed or not.
        const bool agrees = expected.holds_floats
                                ? floats_agree(std::bit_cast<float>(wanted), std::bit_cast<float>(found),
                                               expected.limits.buffer_tolerance)
                                : std::min(wanted - found, found - wanted) <= expected.limits.integer_tolerance;
        if (agrees) continue;
        const auto shown = [&](uint32_t word) {
            return expected.holds_floats ? fmt::format("{}", std::bit_cast<float>(word))
                                         : fmt::format("{}", static_cast<int32_t>(word));
        };
        throw Error(expected.place,
                    fmt::format("expected {} at byte {}, but found {}", shown(wanted), offset, shown(found)));
    }
}

}  // namespace

void check_expectation(const Expectation& expected, const Rendering& drawn) {
    drawn.buffer ? check_buffer(expected, *drawn.buffer) : check_image(expected, *drawn.image);
}

}  // namespace tessera
