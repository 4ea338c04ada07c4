#pragma once

#include "raster/geometry/primitive_assembly.h"

namespace tessera {

/// Fetches and shades the assembled vertices. For each, it appends a ScreenVertex with its varyings to `vertices`,
/// and its position in clip space, which only the clipper reads, to `clip_positions`.
void shade_vertices(const PreparedDraw& draw, StageMemory& memory, const PrimitiveAssembly& assembly,
                    ScratchArray<float>& vertices, ScratchArray<Vec4f>& clip_positions);

}  // namespace tessera
