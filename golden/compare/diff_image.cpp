#include <cmath>

#include <tessera/golden/compare.h>

#include "core/parallel/float_environment.h"
#include "golden/compare/verdicts.h"

namespace tessera {
namespace {

Vec4f color_of(const Verdict& verdict, const Steps& expected) {
    if (verdict.kind == Verdict::masked) return {0, 0, 0, 1};
    if (verdict.kind == Verdict::differs)
        return {1, static_cast<float>(1 - std::sqrt(std::min(verdict.steps / 64, 1.0))), 0, 1};
    const double brightness = dot(expected.rgb(), Vector<double, 3>{0.3, 0.6, 0.1}) / 255;
    const float grey = 0.08f + 0.25f * static_cast<float>(brightness > 0 ? std::min(brightness, 1.0) : 0);
    return {grey, grey, verdict.difference > 0 ? grey + 0.3f : grey, 1};
}

/// It leaves the pixels that differ as they are. Only those have no blue, and full red.
void draw_ring(Image& image, Vec2i center, int radius) {
    const Plane plane = image.plane();
    const int outer = radius + 1 + radius / 8;
    for (int y = std::max(center.y - outer, 0); y <= std::min(center.y + outer, plane.height - 1); ++y) {
        for (int x = std::max(center.x - outer, 0); x <= std::min(center.x + outer, plane.width - 1); ++x) {
            const int distance_squared = dot(Vec2i{x, y} - center, Vec2i{x, y} - center);
            auto* pixel = reinterpret_cast<uint8_t*>(plane.at(x, y));
            if (distance_squared < radius * radius || distance_squared > outer * outer || pixel[0] == 255) continue;
            std::ranges::copy(std::array<uint8_t, 3>{255, 64, 255}, pixel);
        }
    }
}

}  // namespace

Image diff_image(const Image& expected, const Image& actual, const CompareOptions& options) {
    const DefaultFloatEnvironment environment;
    const ImagePair images(expected, actual, options.mask.get());
    Image picture({.format = Format::rgba8, .width = images.width(), .height = images.height()});
    constexpr size_t most_ringed = 100;
    std::vector<Vec2i> differing;
    std::vector<Vec4f> colors(images.width());
    for (int y = 0; y < images.height(); ++y) {
        const std::vector<Verdict> verdicts = judge_row(images, y, options);
        const StepRow row = images.expected(y);
        for (int x = 0; x < images.width(); ++x) {
            colors[x] = color_of(verdicts[x], row[x]);
            if (verdicts[x].kind == Verdict::differs && differing.size() <= most_ringed) differing.emplace_back(x, y);
        }
        picture.write_row(y, colors);
    }
    if (differing.size() > most_ringed) return picture;

    const int radius = std::max(6, std::max(images.width(), images.height()) / 50);
    std::vector<Vec2i> ringed;
    for (const Vec2i pixel : differing) {
        const auto is_near = [&](Vec2i other) { return dot(pixel - other, pixel - other) < radius * radius; };
        if (std::ranges::none_of(ringed, is_near)) draw_ring(picture, ringed.emplace_back(pixel), radius);
    }
    return picture;
}

}  // namespace tessera
