#pragma once

#include "core/support/memory_budget.h"
#include "pipeline/lowering/visibility.h"

namespace tessera {

/// Appends what is drawn of an object: `whole` itself for one mesh with one material, and else a portion for each
/// material, with its submesh, its instances and their bounds. Throws if those do not fit together.
void add_portions(PlacedObject whole, MemoryBudget& budget, std::vector<PlacedObject>& placed);

/// In an object's own space, a box around its mesh and all its instances that are known before the frame runs.
Bounds known_bounds(const Object& object, const Mesh* mesh);

}  // namespace tessera
