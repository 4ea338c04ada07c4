// What the frame debugger sees of a run beyond its images: single fragments.
#pragma once

#include <atomic>

#include <tessera/raster/device.h>

#include "raster/work/drawn_area.h"

namespace tessera {

/// One sample of every bound target, as it is stored.
struct PixelState {
    std::array<std::optional<Vec4f>, max_color_targets> colors{};
    std::optional<float> depth{};
    std::optional<int> stencil{};
};

/// A primitive that covers the watched pixel.
struct TracedFragment {
    enum class Fate : uint8_t { written, culled, scissor, discarded, alpha_to_coverage, stencil, depth };

    size_t command = 0;
    uint32_t instance = 0, primitive = 0;
    std::optional<int> layer{};  ///< Only if several are bound. It counts from the first of those.
    bool front_facing = true;
    uint32_t samples = 0;  ///< One bit for each that it covers. What follows is that of the first.
    float depth = 0;
    std::vector<float> varyings{};
    std::vector<Vec4f> outputs{};
    Fate fate = Fate::written;
    PixelState before{}, after{};
    const Program* program = nullptr;
    std::optional<size_t> trace{};  ///< What `Watch::trace_lines` gave.
};

struct Framebuffer;
struct PreparedDraw;

/// The fragments of one batch that have passed every test.
struct MergedBatch {
    struct Pixel {
        int lane;
        Vec2i place;
        uint32_t samples;  ///< A bit for each.
    };

    const Framebuffer& framebuffer;
    const PreparedDraw& draw;
    const void* outputs;  ///< Where the shader left them.
    std::span<const Pixel> pixels;
};

struct Watch {
    static constexpr uint32_t nowhere = UINT32_MAX;

    /// An r32f image that counts each pixel's fragments. Only targets of its size are counted, and traced.
    Image overdraw;
    std::optional<Vec2i> pixel{};
    std::vector<TracedFragment> fragments{};
    /// The first pixel, as y << 16 | x, for which a shader's colour was NaN or infinite, since this was last reset.
    std::atomic<uint32_t> not_finite_at = nowhere;
    DrawnArea drawn{};

    // Each of these may be unset.
    std::function<void(const MergedBatch&)> on_merge{};  ///< On the tile's thread.
    /// The program that takes another's place at the pixel, and what has it shade one fragment there.
    std::function<const Program&(const Program&)> traced_variant{};
    std::function<std::optional<size_t>(const std::function<void()>& shade)> trace_lines{};

    bool covers(int width, int height) const { return width == overdraw.width() && height == overdraw.height(); }
};

/// Runs a list as a Device does, to the same bits, and fills in the watch.
void run_watched(const CommandList& list, DeviceOptions options, const Breakpoints& breakpoints, Watch& watch);

}  // namespace tessera
