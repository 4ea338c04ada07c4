#pragma once

#include "raster/spirv/translate/uniforms.h"

namespace tessera::spirv {

/// A stage that the source lacks has no operations.
struct TranslatedStages {
    WideCode vertex, fragment, compute;
};

/// Translates and optimises each stage, joins the vertex stage's outputs to the fragment stage's inputs, and describes
/// all of that in the interface, but for the resources, which `uniforms` collects.
TranslatedStages translate_stages(const SpirvSource& source, Uniforms& uniforms, ProgramInterface& interface);

}  // namespace tessera::spirv
