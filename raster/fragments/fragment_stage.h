#pragma once

#include <memory>

#include <tessera/raster/device.h>

#include "raster/work/fragment_queue.h"

namespace tessera {

/// Packs a tile's blocks into batches, and has them shaded. Each worker has one, for its scratch memory.
class FragmentStage {
public:
    FragmentStage();
    ~FragmentStage();
    FragmentStage(FragmentStage&&) noexcept;
    FragmentStage& operator=(FragmentStage&&) noexcept;

    /// With `hidden_removed`, no two opaque blocks share a sample, so they may be shaded in any order.
    void shade(const Framebuffer& framebuffer, const Rect& tile, const FragmentQueue& queue, bool hidden_removed,
               WorkCounts& counts);

private:
    struct Scratch;
    std::unique_ptr<Scratch> scratch_;
};

}  // namespace tessera
