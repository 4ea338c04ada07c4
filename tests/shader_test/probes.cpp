#include "shader_test/probes.h"

#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include <tessera/core/error.h>

namespace tessera::shader_test {
namespace {

/// The rectangle counts from the bottom left.
void probe(const Image& image, const Rect& rect, const Vec4f& expected, int channels, const Vec4f& tolerance) {
    if (rect.empty() || intersection(rect, {0, 0, image.width(), image.height()}) != rect)
        throw Error("the probe lies outside the image");
    const Plane plane = image.plane();
    std::vector<Vec4f> row(image.width());
    for (int y = rect.y; y < rect.bottom(); ++y) {
        // Most rows are the same as the one before.
        const int stored = image.height() - 1 - y;
        const size_t bytes = static_cast<size_t>(rect.width) * plane.pixel_bytes;
        if (y > rect.y && std::memcmp(plane.at(rect.x, stored), plane.at(rect.x, stored + 1), bytes) == 0) continue;
        image.read_stored_row(stored, row);
        for (int x = rect.x; x < rect.right(); ++x) {
            for (int channel = 0; channel < channels; ++channel) {
                if (std::abs(row[x][channel] - expected[channel]) <= tolerance[channel]) continue;
                const auto text = [&](const Vec4f& v) {
                    const std::array numbers{v.x, v.y, v.z, v.w};
                    return fmt::format("{:.3g}", fmt::join(std::span(numbers).first(channels), " "));
                };
                throw Error(
                    fmt::format("the pixel ({}, {}) is {}, and should be {}", x, y, text(row[x]), text(expected)));
            }
        }
    }
}

}  // namespace

void probe_color(const Image& image, Line& line, bool is_relative, const Vec4f& tolerance) {
    const bool is_all = line.accept("all"), is_rect = line.accept("rect");
    const std::string channels = line.word();
    if (channels != "rgb" && channels != "rgba") throw Error(fmt::format("the runner cannot probe {}", channels));
    const auto along = [&](int size) {
        return static_cast<int>(static_cast<float>(line.real()) * static_cast<float>(is_relative ? size : 1));
    };
    Rect rect{0, 0, image.width(), image.height()};
    if (is_rect) {
        rect = {along(image.width()), along(image.height()), along(image.width()), along(image.height())};
    } else if (!is_all) {
        rect = {along(image.width()), along(image.height()), 1, 1};
        if (is_relative) rect = {std::min(rect.x, image.width() - 1), std::min(rect.y, image.height() - 1), 1, 1};
    }
    const int count = static_cast<int>(channels.size());
    probe(image, rect, line.reals(count), count, tolerance);
}

void probe_depth(const Image& image, Line& line) {
    const Rect pixel{line.small_integer(), line.small_integer(), 1, 1};
    probe(image, pixel, line.reals(1), 1, Vec4f(0.01f));
}

void check_word_fits(const Buffer& buffer, size_t offset) {
    if (offset > buffer.bytes().size() || buffer.bytes().size() - offset < sizeof(uint32_t))
        throw Error(fmt::format("the offset {} lies outside the buffer", offset));
}

void probe_word(const Buffer& buffer, size_t offset, NumberType type, Line& line, float tolerance) {
    check_word_fits(buffer, offset);
    uint32_t bits = 0;
    std::memcpy(&bits, &buffer.bytes()[offset], sizeof bits);
    const std::string comparison = line.word();
    const double found = number_from(bits, type), given = line.number_of(type);
    const std::map<std::string_view, bool> outcomes = {{"==", found == given},
                                                       {"!=", found != given},
                                                       {"<", found < given},
                                                       {"<=", found <= given},
                                                       {">", found > given},
                                                       {">=", found >= given},
                                                       {"~=", std::abs(found - given) <= tolerance}};
    const auto outcome = outcomes.find(comparison);
    if (outcome == outcomes.end()) throw Error(fmt::format("the runner has no comparison {}", comparison));
    if (!outcome->second)
        throw Error(fmt::format("the word at {} is {}, and should be {} {}", offset, found, comparison, given));
}

}  // namespace tessera::shader_test
