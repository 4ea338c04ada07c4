#include "raster/spirv/translate/variable_paths.h"

#include <fmt/core.h>

namespace tessera::spirv {

void VariablePaths::note(const Instruction& in) {
    const bool is_chain = in.opcode == spv::OpAccessChain || in.opcode == spv::OpInBoundsAccessChain;
    if (!is_chain && !(in.opcode == spv::OpCopyObject && t_[in[0]].pointer)) return;
    VariablePath path = of(in[0]);
    for (const Id index : in.operands.subspan(1)) {
        const std::optional<uint32_t> constant = t_.word(index).constant();
        if (!constant) path.indices.push_back(index);
        descend(path, constant);
    }
    derived_[in.result] = std::move(path);
}

VariablePath VariablePaths::of(Id pointer) {
    if (const auto found = derived_.find(pointer); found != derived_.end()) return found->second;
    const Type* const type = t_[pointer].type->element;
    if (type == nullptr) throw Error("an operand must be a pointer to memory");
    std::string name = t_.module.name({pointer});
    // glslang copies each argument into a variable of this name.
    if (name == "param" && t_.module.is_from_glsl()) name.clear();
    return {name, type, {}, t_.module.decoration({pointer}, spv::DecorationRelaxedPrecision).has_value()};
}

VariablePath VariablePaths::leaf_of(VariablePath whole, uint32_t word) const {
    while (whole.type->kind == Type::Kind::structure || whole.type->kind == Type::Kind::array) {
        uint32_t index = 0;
        if (whole.type->kind == Type::Kind::array) {
            index = word / whole.type->element->size();
            word %= whole.type->element->size();
        } else {
            while (word >= whole.type->members.at(index)->size()) word -= whole.type->members[index++]->size();
        }
        descend(whole, index);
    }
    return whole;
}

void VariablePaths::descend(VariablePath& path, std::optional<uint32_t> index) const {
    const Type& type = *path.type;
    if (type.kind == Type::Kind::structure) {
        const Target member{type.id, index.value_or(0)};
        // A block's members need no name before theirs.
        const bool is_block = t_.module.decoration({type.id}, spv::DecorationBlock) ||
                              t_.module.decoration({type.id}, spv::DecorationBufferBlock);
        const std::string name = t_.module.name(member);
        // The HLSL front end wraps each buffer in such a block.
        const bool is_wrapper = is_block && t_.module.is_from_hlsl() && name == "words" && !path.name.empty();
        if (!name.empty() && !is_wrapper && (is_block || !path.name.empty()))
            path.name += (path.name.empty() ? "" : ".") + name;
        path.is_relaxed = path.is_relaxed || t_.module.decoration(member, spv::DecorationRelaxedPrecision);
        path.type = type.members.at(member.member);
        return;
    }
    if (type.element == nullptr) throw Error("a number has no parts");
    path.type = type.element;
    if (path.name.empty()) return;
    path.name += !index                                          ? "[]"
                 : type.kind == Type::Kind::vector && *index < 4 ? std::string{'.', "xyzw"[*index]}
                                                                 : fmt::format("[{}]", *index);
}

}  // namespace tessera::spirv
