#pragma once

#include "raster/spirv/debug/ledger.h"
#include "raster/work/watch.h"

namespace tessera::spirv {

/// The taint of each sample of the targets that are being drawn to. A fragment that fails a test brings none, and one
/// that replaces a sample takes its taint away.
class TaintedPixels {
public:
    /// Of a fragment stage's outputs: for each word, its 16 lanes.
    using Outputs = std::vector<std::array<Taint, 16>>;

    // Any thread may call these three.
    /// Holds until the batch whose outputs lie there is merged. It is empty if nothing is tainted.
    void note_outputs(const void* place, Outputs taints);
    /// For a fragment whose discard, depth or coverage is tainted, so that it counts whether it was drawn or not.
    void note_uncertain(Vec2i pixel, Taint taint);
    void merge(const MergedBatch& batch);

    /// `target` is the draw's first.
    void end_draw(const Plane& target, int samples);
    /// Counts the pixels, and forgets them.
    void end_pass(Ledger& ledger, const std::string& target);

private:
    struct Layer {
        int width, samples;
        std::vector<Taint> taints;

        Taint* at(Vec2i pixel) { return &taints[(static_cast<size_t>(pixel.y) * width + pixel.x) * samples]; }
    };

    Layer& layer_of(const Plane& plane, int samples);

    std::mutex mutex_;
    std::map<const void*, Outputs> outputs_;
    std::vector<std::pair<Vec2i, Taint>> uncertain_;
    std::map<const std::byte*, Layer> layers_;  ///< By their first target's pixels.
};

}  // namespace tessera::spirv
