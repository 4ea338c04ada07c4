#pragma once

#include <memory>
#include <optional>

#include <tessera/core/image.h>

namespace tessera {

/// How far apart two images may be. By default they must be equal. Differences are in steps of 1/255, for any format.
struct CompareOptions {
    /// A pixel differs if one of its channels is further off than this.
    double tolerance = 0;
    /// The images match if no more pixels than this differ.
    uint64_t max_pixels = 0;
    /// This share of the expected value is added to the tolerance.
    double relative_tolerance = 0;
    /// No pixel may be further off than this, however few differ.
    std::optional<double> max_diff{};
    /// Forgives a pixel if, in both images, it lies between the other image's value and one of its neighbours'.
    bool forgive_edges = false;
    /// Pixels that are black or transparent in here are not compared.
    std::shared_ptr<const Image> mask{};

    /// Limits on LDR FLIP. If one is set, and the first three options are not, FLIP alone judges the colours.
    std::optional<double> max_flip_mean{}, max_flip{};
    /// Measures FLIP even without a limit.
    bool measure_flip = false;
};

/// For one of several images: the same options, without the mask if that has another size.
inline CompareOptions options_for(const Image& image, CompareOptions options) {
    if (options.mask && (options.mask->width() != image.width() || options.mask->height() != image.height()))
        options.mask = nullptr;
    return options;
}

}  // namespace tessera
