#pragma once

#include "raster/spirv/debug/races.h"
#include "raster/spirv/debug/tainted_pixels.h"

namespace tessera::spirv {

/// What all stages share in a search for what is undefined.
struct TaintSearch {
    Ledger ledger;
    TaintedPixels pixels;
    size_t command = 0;  ///< The one that runs.
    /// The first run finds the words that are contested, and sets `has_races`. Only later ones can taint their reads.
    bool knows_races = false;
    std::atomic<bool> has_races = false;
};

/// Follows the taint of each value of a stage.
std::shared_ptr<Observer> taint_observer(TaintSearch& search, spv::ExecutionModel stage);

}  // namespace tessera::spirv
