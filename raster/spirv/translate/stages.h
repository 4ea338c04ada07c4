#pragma once

#include "raster/spirv/translate/uniforms.h"

namespace tessera::spirv {

/// A stage that the source lacks has no operations.
struct TranslatedStages {
    WideCode vertex, tess_control, tess_evaluation, geometry, fragment, compute;
    int control_invocations = 0;  ///< For each patch. 0 if the source has no control stage.
};

/// Translates and optimises each stage, joins each one's outputs to the next one's inputs, and describes
/// all of that in the interface, but for the resources, which `uniforms` collects.
TranslatedStages translate_stages(const SpirvSource& source, Uniforms& uniforms, ProgramInterface& interface);

}  // namespace tessera::spirv
