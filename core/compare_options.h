#pragma once

#include <memory>
#include <optional>

#include <tessera/core/image.h>

namespace tessera {

/// What depth may be off by, as a share of the distance, once colours need not be exact.
inline constexpr double gpu_depth_tolerance = 0.01;

/// How far apart two images may be. By default they must be equal. Colours differ by steps of 1/255, in any format.
/// Their tolerances never cover depth, stencil or integers.
struct CompareOptions {
    /// A colour differs if one of its channels is further off than this.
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

    /// Limits on FLIP. If one is set, and the first three options are not, FLIP alone judges the colours.
    std::optional<double> max_flip_mean{}, max_flip{};
    /// Measures FLIP even without a limit.
    bool measure_flip = false;

    /// The share of its distance that a depth may be off by, beside its last two bits. Without it, that is
    /// `gpu_depth_tolerance` if colours have a tolerance or a limit on FLIP, and else depths must be equal.
    std::optional<double> depth_tolerance{};
    /// How far an integer may be off. Stencil values must always be equal.
    uint64_t integer_tolerance = 0;
    /// How far a buffer's 32-bit floats may be off.
    double buffer_tolerance = 0;
};

/// For one of several images: the same options, without the mask if that has another size.
inline CompareOptions options_for(const Image& image, CompareOptions options) {
    if (options.mask && (options.mask->width() != image.width() || options.mask->height() != image.height()))
        options.mask = nullptr;
    return options;
}

}  // namespace tessera
