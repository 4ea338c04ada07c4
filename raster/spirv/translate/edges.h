// Branches as data. An edge is some lanes on their way to a block, with what their variables hold. Where edges meet,
// each lane chooses the values of the one that it came by.
#pragma once

#include "raster/spirv/translate/translation.h"

namespace tessera::spirv {

struct Edge {
    uint32_t target;  ///< A block, or ControlFlow::none for the function's end.
    Word mask;
    Variables variables;
};

/// One edge with the lanes of all. They are not empty, and have one target.
Edge merged(Translation& translation, std::span<const Edge> edges);

/// The same for edges that leave the innermost loop. Lanes do so in different turns, so this adds to variables of the
/// wide code what leaves in this turn. Call `after_loop` once the loop has ended.
class LoopExit {
public:
    LoopExit(Translation& translation, std::span<const Edge> edges);

    Edge after_loop() const;

private:
    Builder& builder_;
    Edge edge_;
};

}  // namespace tessera::spirv
