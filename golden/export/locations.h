// Gives every input and output of a program's stages a location, and each input the very type of its output.
#pragma once

#include "golden/export/stage.h"

namespace tessera::portable {

/// In the compatibility profile gl_PerVertex also has gl_FrontColor and its kin, which Vulkan refuses. The front end
/// has made ordinary varyings of them, so they are removed.
void trim_built_in_blocks(StageInWork& stage);
/// Leaves out those that the stage never reads.
std::vector<VertexInput> locate_vertex_inputs(StageInWork& vertex, const SpirvSource& source);
/// `next` is null after the last stage before the rasterizer, if there is no fragment stage.
void link_stages(StageInWork& stage, StageInWork* next);
/// Each gets four components. gl_FragColor goes to so many targets.
void locate_fragment_outputs(StageInWork& fragment, int targets);

}  // namespace tessera::portable
