#include "raster/spirv/translate/stage_translator.h"

#include <fmt/core.h>

#include "raster/spirv/code/optimizer.h"
#include "raster/spirv/module/validation.h"
#include "raster/spirv/translate/globals.h"
#include "raster/spirv/translate/memory.h"
#include "raster/spirv/translate/stage_inputs.h"

namespace tessera::spirv {
namespace {

constexpr uint32_t patches_per_batch = 16;

const SpirvModule& validated(const SpirvModule& source) {
    validate_module(source);
    return source;
}

}  // namespace

StageTranslator::StageTranslator(const SpirvModule& module, spv::ExecutionModel model, const SpirvSource& source,
                                 Uniforms& uniforms)
    : module_(validated(module)),
      source_(source),
      t(module_, model, source.conventions, uniforms),
      next_input_(vertex_id_count) {
    t.flips_depth = source.flips_depth;
}

void StageTranslator::declare(const Prepare& prepare) {
    std::vector<const Instruction*> declared;
    specialization_keys = translate_globals(t, source_, [&](const Instruction& variable) {
        declared.push_back(&variable);
        return t.zeros(*t.types[variable.type].element);
    });
    if (t.model == spv::ExecutionModelGLCompute) find_group_size();
    for (const Instruction* variable : declared) {
        module_.at(*variable, [&] {
            if ((*variable)[0] == spv::StorageClassInput) return declare_input(*variable, prepare);
            std::ranges::copy(ports_of(t, *variable), std::back_inserter(outputs));
            if (t.model == spv::ExecutionModelTessellationControl) share_among_invocations(*variable);
        });
    }
}

void StageTranslator::declare_input(const Instruction& variable, const Prepare& prepare) {
    Words all = t.zeros(*t.types[variable.type].element);
    for (const Port& port : ports_of(t, variable)) {
        const Words words = input_words(port, prepare);
        for (uint32_t i = 0; i < words.size(); ++i) all[port.place_of(i % port.size, i / port.size)] = words[i];
    }
    t.variables[*t[variable.result].pointer->variable] = std::make_shared<const Words>(std::move(all));
}

Words StageTranslator::input_words(const Port& port, const Prepare& prepare) {
    asks_for_samples = asks_for_samples || port.is_per_sample || port.built_in == spv::BuiltInSampleId ||
                       port.built_in == spv::BuiltInSamplePosition;
    const bool is_handed_on = !port.built_in || comes_from_stage_before(*port.built_in);
    std::optional<Words> given = is_handed_on ? std::nullopt : built_in_input(t, *port.built_in, group_size);
    if (port.built_in == spv::BuiltInPatchVertices && given_vertices) given = Words{t.builder.bits(*given_vertices)};
    if (given) {
        if (given->size() != port.size) throw Error("a built-in input has the wrong type");
        return *given;
    }
    if (!port.built_in && port.type == NumberType::boolean) throw Error("an input cannot be a boolean");
    const size_t vertices = std::clamp(port.vertex_count, 1U, given_vertices.value_or(max_patch_size));
    Words words;
    while (words.size() < vertices * port.size) words.push_back(t.builder.input(Area::inputs, next_input_++));
    inputs.push_back({port, words});
    if (is_handed_on && prepare) prepare(port, words);
    return words;
}

bool StageTranslator::comes_from_stage_before(uint32_t built_in) const {
    if (t.model == spv::ExecutionModelVertex || t.model == spv::ExecutionModelGLCompute) return false;
    const bool is_fragment = t.model == spv::ExecutionModelFragment;
    switch (built_in) {
        case spv::BuiltInClipDistance:
        case spv::BuiltInCullDistance: return true;
        case spv::BuiltInPosition:
        case spv::BuiltInPointSize: return !is_fragment;
        case spv::BuiltInTessLevelOuter:
        case spv::BuiltInTessLevelInner: return t.model == spv::ExecutionModelTessellationEvaluation;
        case spv::BuiltInLayer: return is_fragment;
        case spv::BuiltInPrimitiveId: return is_fragment && source_.geometry;
        default: return false;
    }
}

/// A control stage's invocations read each other's outputs, so those lie in shared memory, with a copy for each patch.
void StageTranslator::share_among_invocations(const Instruction& variable) {
    const Type& type = *t.types[variable.type].element;
    uint32_t& shared_bytes = t.builder.code().shared_bytes;
    const uint32_t bytes = 4 * type.size(),
                   offset = std::exchange(shared_bytes, shared_bytes + patches_per_batch * bytes);
    if (shared_bytes > 4 * patches_per_batch * most_words)
        throw Error(fmt::format("the outputs for a patch have over {} numbers", most_words));
    define_pointer(t, variable, {.layout = &t.types.layout_of(type), .offset = offset, .regions = {region::shared}});
    t.globals.objects[variable.result].words[Pointer::moved] =
        times(t.builder.input(Area::frame, exchange::lane_index), bytes);
    if (variable.size() > 1) store(t, t[variable.result], t.words(variable[1]));
}

Word StageTranslator::word_of(const Port& output, uint32_t index, uint32_t vertex) {
    if (vertex >= std::max(output.vertex_count, 1U)) return t.builder.bits(0);
    const Object variable = t[output.variable->result];
    const Pointer& pointer = *variable.pointer;
    const uint32_t place = output.place_of(index, vertex);
    if (pointer.variable) return t.variables[*pointer.variable]->at(place);
    return t.builder.load(region::shared, address_of(variable), pointer.offset + 4 * place, false);
}

Words StageTranslator::words_of(const Port& output) {
    Words words;
    for (uint32_t index = 0; index < output.size; ++index) words.push_back(word_of(output, index));
    return words;
}

bool StageTranslator::is_written(const Port& output) {
    const Id variable = output.variable->result;
    if (output.variable->size() > 1) return true;  // It has an initialiser.
    if (!t.flows.of(t.entry.function).written.contains(variable)) return false;
    if (!output.built_in || !output.member) return true;
    // The block of built-ins has all of them, whichever the shader uses.
    const auto reaches_member = [&](const Instruction& in) {
        switch (in.opcode) {
            case spv::OpAccessChain:
            case spv::OpInBoundsAccessChain:
                return in[0] == variable && (in.size() < 2 || t.constant(in[1]) == *output.member);
            case spv::OpStore:
            case spv::OpCopyMemory:
            case spv::OpCopyObject: return in[0] == variable;
            default: return false;
        }
    };
    return module_.has_any(reaches_member);
}

bool StageTranslator::finish(const InvocationIds& ids) {
    WideCode& code = t.builder.code();
    optimize(code);
    is_read_.assign(code.operations.size(), false);
    for (const Ref ref : code.order) is_read_[ref] = true;
    for (const Input& input : inputs) {
        const std::optional<uint32_t> built_in = input.port.built_in;
        if (built_in && !comes_from_stage_before(*built_in) && is_read(input)) refuse_built_in(t, input.port);
    }
    return t.uniforms.note_uses(code, find_accesses(code, ids));
}

bool StageTranslator::is_read(const Input& input) const {
    return std::ranges::any_of(input.words, [&](Word word) { return is_read(word); });
}

void StageTranslator::find_group_size() {
    std::array<uint32_t, 3> size{1, 1, 1};
    for (size_t axis = 0; axis < 3; ++axis) {
        if (const Instruction* mode = module_.mode(t.entry, spv::ExecutionModeLocalSize))
            size[axis] = (*mode)[2 + axis];
        if (const Instruction* mode = module_.mode(t.entry, spv::ExecutionModeLocalSizeId))
            size[axis] = t.constant((*mode)[2 + axis]);
        for (const Instruction& global : module_.globals()) {
            if (module_.decoration({global.result}, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize)
                size[axis] = part_of(t.words(global.result), axis, 1)[0].constant().value_or(0);
        }
    }
    const double count = 1.0 * size[0] * size[1] * size[2];
    if (count < 1 || count > max_invocations_per_group)
        throw Error(fmt::format("a workgroup must have 1 to {} invocations, not {}", max_invocations_per_group, count));
    group_size = Vec3i(Vector<uint32_t, 3>{size[0], size[1], size[2]});
}

}  // namespace tessera::spirv
