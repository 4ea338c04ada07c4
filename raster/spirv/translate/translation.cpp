#include "raster/spirv/translate/translation.h"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace tessera::spirv {
namespace {

bool is_interpolation(const Instruction& in) {
    return in.opcode == spv::OpExtInst && in.size() > 1 && in[1] >= GLSLstd450InterpolateAtCentroid &&
           in[1] <= GLSLstd450InterpolateAtOffset;
}

bool takes_derivative(const Instruction& in) {
    switch (in.opcode) {
        case spv::OpImageSampleImplicitLod:
        case spv::OpImageSampleDrefImplicitLod:
        case spv::OpImageSampleProjImplicitLod:
        case spv::OpImageSampleProjDrefImplicitLod:
        case spv::OpImageQueryLod: return true;
        case spv::OpExtInst: return is_interpolation(in);
        default: return in.opcode >= spv::OpDPdx && in.opcode <= spv::OpFwidthCoarse;
    }
}

}  // namespace

Translation::Translation(const Module& module_, spv::ExecutionModel model_, Conventions conventions_,
                         Uniforms& uniforms_)
    : module(module_),
      model(model_),
      entry(module.entry_point(model)),
      conventions(conventions_),
      uniforms(uniforms_),
      has_derivatives(model == spv::ExecutionModelFragment && module.has_any(takes_derivative)),
      interpolates(has_derivatives && module.has_any(is_interpolation)) {
    mask = builder.input(Area::frame, has_derivatives ? exchange::in_live_quad : exchange::live);
    discarded = builder.variable(builder.bits(0));
}

Object Translation::operator[](Id id) {
    for (const Scope* within : {scope, &globals}) {
        const auto found = within->objects.find(id);
        if (found == within->objects.end()) continue;
        Object object = found->second;
        if (const auto kept = within->kept.find(id); kept != within->kept.end())
            object.words = *variables[kept->second];
        builder.spend(object.words.size() / 16);
        if (adjust_operand) adjust_operand(id, object);
        return object;
    }
    throw Error(fmt::format("%{} is used before it has a value", id));
}

Word Translation::word(Id id) {
    const Words all = words(id);
    if (all.size() != 1) throw Error(fmt::format("%{} must be a single number", id));
    return all[0];
}

uint32_t Translation::constant(Id id) {
    const std::optional<uint32_t> bits = word(id).constant();
    if (!bits) throw Error(fmt::format("%{} must be a constant", id));
    return *bits;
}

void Translation::define(const Instruction& instruction, Words words, std::shared_ptr<const Pointer> pointer) {
    const Type& type = types[instruction.type];
    if (words.size() != type.size() || (type.kind == Type::Kind::pointer) != (pointer != nullptr))
        throw Error(fmt::format("the result of opcode {} does not fit its type", instruction.opcode));
    builder.spend(1 + words.size() / 16);
    if (const auto kept = scope->kept.find(instruction.result); kept != scope->kept.end()) {
        if (variables[kept->second]->size() != words.size())
            throw Error(fmt::format("%{} is defined twice", instruction.result));
        variables[kept->second] = std::make_shared<const Words>(words);
    }
    scope->objects[instruction.result] = {&type, std::move(words), std::move(pointer)};
}

uint32_t Translation::add_variable(Words words) {
    builder.spend(1 + words.size() / 16);
    variables.push_back(std::make_shared<const Words>(std::move(words)));
    return static_cast<uint32_t>(variables.size() - 1);
}

Word Translation::writing_lanes() {
    const Word lanes = mask & builder.input(Area::frame, exchange::may_write);
    return model == spv::ExecutionModelFragment ? lanes & ~builder.read(discarded) : lanes;
}

}  // namespace tessera::spirv
