#pragma once

#include <tessera/core/wide.h>

#include "raster/fragments/batch.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Whether the batch is a block of a multisampled target that treats all the samples of a pixel alike.
TESSERA_INLINE bool is_clear_of_edges(const Batch& batch, int samples) {
    return batch.is_block() && batch.coverage.has_whole_pixels(samples);
}

/// Takes a draw's shaded colours to its targets: blending, write masks and the store.
class OutputMerger {
public:
    OutputMerger(const Framebuffer& framebuffer, const PreparedDraw& draw);

    /// No two of the batch's quads may share a sample.
    void merge(const Batch& batch, const Float* outputs) const {
        for (int i = 0; i < count_; ++i) outputs_[i].merge(outputs_[i], batch, outputs + outputs_[i].offset);
    }

    /// Fetches the samples under the batch's first quad, and so under all of a block. Away from edges there is
    /// usually only one.
    TESSERA_INLINE void prefetch(const Batch& batch) const {
        for (const Output& output : std::span(outputs_).first(count_)) {
            if (output.samples == 0) continue;
            const Plane& plane = *output.plane;
            __builtin_prefetch(plane.at(batch.x[0], batch.y[0]));
            __builtin_prefetch(plane.at(batch.x[0], batch.y[0] + 1));
            if (is_clear_of_edges(batch, output.samples)) continue;
            const ptrdiff_t first = plane.block(batch.x[0], batch.y[0]).later_samples;
            for (int byte = 0; byte < (output.samples - 1) * lane_count * plane.pixel_bytes; byte += 64)
                __builtin_prefetch(plane.pixels + first * plane.pixel_bytes + byte);
        }
    }

    struct Output {
        void (*merge)(const Output&, const Batch&, const Float* rgba);
        const Plane* plane;
        Format format;
        int samples;
        int offset;           ///< Of its colour among the shader's outputs.
        int to_second_color;  ///< From there.
        Blend blend;
        bool clamps;  ///< A normalised target blends values in 0..1.
        std::array<float, 4> blend_constant;
        std::array<uint32_t, 4> kept_bits;  ///< Those of each word of a pixel that the write mask protects.
        const Framebuffer* framebuffer;
        const PreparedDraw* draw;
    };

private:
    std::array<Output, max_color_targets + 1> outputs_;  ///< The frame debugger watches through one more.
    int count_ = 0;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
