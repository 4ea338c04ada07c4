#pragma once

#include "raster/spirv/translate/edges.h"

namespace tessera::spirv {

/// Adds to a stage's wide code while that is translated. An ordinary frame's stages have none.
class Instrument {
public:
    virtual ~Instrument() = default;

    /// Around the entry point.
    virtual void begin() {}
    virtual void end() {}
    /// Around each instruction. One that ends a block has no `after`.
    virtual void before(const Instruction& instruction) = 0;
    virtual void after(const Instruction& instruction) = 0;
    /// Branches have just met. The mask has the lanes of `whole`, but for those that were killed or wait elsewhere.
    virtual void rejoin(Word /*whole*/, std::span<const Edge> /*elsewhere*/) {}
};

/// Rounds what is marked as RelaxedPrecision to 16 bits.
std::unique_ptr<Instrument> half_precision(Translation& translation);

}  // namespace tessera::spirv
