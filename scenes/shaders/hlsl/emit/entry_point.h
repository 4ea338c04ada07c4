#pragma once

#include "scenes/shaders/hlsl/emit/interface.h"

namespace tessera::hlsl {

struct StageOptions {
    HlslBlocks blocks = HlslBlocks::cbuffers;
    const Link* before = nullptr;
    bool feeds_rasterizer = false;
};

struct EmittedStage {
    Words words;
    Link link;
    std::vector<Semantic> attributes;
};

/// Makes a module whose entry point reads the stage's inputs, calls the source's, and writes its outputs.
EmittedStage emit_stage(CheckedStage& checked, const StageOptions& options);

}  // namespace tessera::hlsl
