#pragma once

#include "raster/geometry/primitive_assembly.h"

namespace tessera {

/// Fetches and shades the assembled vertices, and appends them: for the rasterizer, or for the next stage.
void shade_vertices(const PreparedDraw& draw, StageMemory& memory, const PrimitiveAssembly& assembly,
                    ScreenVertices destination);
void shade_vertices(const PreparedDraw& draw, StageMemory& memory, const PrimitiveAssembly& assembly,
                    VertexRecords& destination);

}  // namespace tessera
