#include "raster/spirv/variants.h"

namespace tessera {
namespace spirv {
namespace {

template <class Source, class Visit>
void for_each_module(Source& source, const Visit& visit) {
    for (const auto& [module, model] : {std::pair{&source.vertex, spv::ExecutionModelVertex},
                                        {&source.tess_control, spv::ExecutionModelTessellationControl},
                                        {&source.tess_evaluation, spv::ExecutionModelTessellationEvaluation},
                                        {&source.geometry, spv::ExecutionModelGeometry},
                                        {&source.fragment, spv::ExecutionModelFragment},
                                        {&source.compute, spv::ExecutionModelGLCompute}}) {
        if (*module) visit(**module, model);
    }
}

bool has_relaxed_precision(const SpirvModule& module) {
    bool found = false;
    for_each_instruction(module, [&](std::span<const uint32_t> words) {
        const uint32_t opcode = words[0] & spv::OpCodeMask;
        const size_t kind = opcode == spv::OpDecorate ? 2 : opcode == spv::OpMemberDecorate ? 3 : words.size();
        found = found || (kind < words.size() && words[kind] == spv::DecorationRelaxedPrecision);
    });
    return found;
}

}  // namespace

std::shared_ptr<const Program> variant_of(const Program& program,
                                          const std::function<void(SpirvModule&, spv::ExecutionModel)>& change) {
    SpirvSource source = *program.source;
    for_each_module(source, change);
    const auto variant = std::make_shared<Program>(*make_program(source));
    variant->name = program.name;
    variant->properties = program.properties;
    variant->default_constants = program.default_constants;
    // A shadow caster writes no colours, and may have dropped its fragment stage.
    variant->interface.color_count = program.interface.color_count;
    if (!program.fragment.module) {
        variant->fragment = program.fragment;
        variant->interface.derivatives = program.interface.derivatives;
    }
    return variant;
}

}  // namespace spirv

std::shared_ptr<const Program> in_half_precision(const std::shared_ptr<const Program>& program) {
    if (!program->source) return program;
    bool would_change = false;
    spirv::for_each_module(*program->source, [&](const SpirvModule& module, spv::ExecutionModel) {
        would_change = would_change || (!module.rounds_to_half && spirv::has_relaxed_precision(module));
    });
    if (!would_change) return program;
    return spirv::variant_of(*program, [](SpirvModule& module, spv::ExecutionModel) { module.rounds_to_half = true; });
}

}  // namespace tessera
