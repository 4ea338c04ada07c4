// The stages between the vertex stage and the rasterizer. Each takes what the stage after it wants, describes itself in
// the interface, and returns what it wants of the stage before it.
#pragma once

#include "raster/spirv/translate/stage_translator.h"

namespace tessera::spirv {

/// Runs a declared stage that gives one vertex for each invocation, and writes that for the next stage or, if it
/// `is_last`, for the rasterizer.
void translate_vertex_outputs(StageTranslator& stage, const WantedInputs& wanted, bool is_last,
                              ProgramInterface& interface);

WantedInputs translate_geometry(StageTranslator& stage, const WantedInputs& varyings, ProgramInterface& interface);

/// The control stage may be null. What it wants of that comes after the six levels.
WantedInputs translate_evaluation(StageTranslator& stage, const StageTranslator* control, const WantedInputs& wanted,
                                  ProgramInterface& interface);
WantedInputs translate_control(StageTranslator& stage, const WantedInputs& wanted, ProgramInterface& interface);
/// Builds what stands in for a control stage: it hands the vertices on, and takes the levels from two uniforms.
WantedInputs build_default_control(Builder& builder, StageTranslator& evaluation, const WantedInputs& wanted,
                                   ProgramInterface& interface);

}  // namespace tessera::spirv
