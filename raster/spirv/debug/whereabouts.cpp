#include "raster/spirv/debug/whereabouts.h"

#include <cstddef>

#include <tessera/raster/shader_resources.h>

#include "raster/spirv/translate/stage_inputs.h"

namespace tessera::spirv {

SourceLine line_of(const Module& module, const Instruction& instruction) {
    return {module.place_of(instruction).file, instruction.line, instruction.line == 0 ? instruction.position : 0};
}

std::array<Word, 3> invocation_id(Translation& t) {
    const Word zero = t.builder.bits(0);
    const auto built_in = [&](spv::BuiltIn which) { return built_in_input(t, which, {1, 1, 1}).value_or(Words{zero}); };
    const auto pixel = [&](uint32_t axis) {
        return to_int(t.builder.input(Area::built_ins, offsetof(Fragment, position) / sizeof(Float) + axis));
    };
    switch (t.model) {
        case spv::ExecutionModelVertex:
            return {built_in(spv::BuiltInVertexIndex)[0], built_in(spv::BuiltInInstanceIndex)[0], zero};
        case spv::ExecutionModelFragment: return {pixel(0), pixel(1), zero};
        case spv::ExecutionModelGLCompute: {
            const Words id = built_in(spv::BuiltInGlobalInvocationId);
            return {id[0], id[1], id[2]};
        }
        case spv::ExecutionModelTessellationEvaluation: {
            const Words place = built_in(spv::BuiltInTessCoord);
            return {built_in(spv::BuiltInPrimitiveId)[0], place.at(0), place.at(1)};
        }
        default: return {built_in(spv::BuiltInPrimitiveId)[0], built_in(spv::BuiltInInvocationId)[0], zero};
    }
}

}  // namespace tessera::spirv
