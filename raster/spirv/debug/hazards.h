// The probes with which a stage shows where it does what the APIs leave open.
#pragma once

#include <memory>

#include "raster/spirv/debug/ledger.h"

namespace tessera::spirv {

class Instrument;

/// What an Op::tag or an Op::probe with the operands a, b and c says.
struct Hazard {
    enum class Use : uint8_t {
        // Tags, which hand on the value a.
        unset,
        read,          ///< If a is unset, that is the cause.
        undefined_if,  ///< Where b holds, among the lanes c.
        rejoined,      ///< Where b has the same value and no taint, a has none either.
        // Probes.
        identify,    ///< They are an InvocationId.
        number,      ///< The invocation is number a of its dispatch.
        access,      ///< The lanes a are about to use memory or an image. Those of b have parted from their quad.
        output_if,   ///< Where a holds among the lanes b, the cause reaches an output.
        forget,      ///< The `bytes` of the batch's own memory from `offset` on are unset.
        synchronize  ///< The lanes a come to a barrier.
    };

    Use use{};
    Cause cause{};  ///< For an access, `what` is the variable's name and the kind is still open.
    uint32_t offset = 0, bytes = 0;
    bool checks_texel = false, may_race = false;
};

/// Each tag and probe has its index in `hazards`.
std::unique_ptr<Instrument> hazard_probes(Translation& translation, std::vector<Hazard>& hazards);

}  // namespace tessera::spirv
