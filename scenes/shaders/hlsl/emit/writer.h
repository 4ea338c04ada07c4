// The words of a SPIR-V module, put into the sections where they belong. It knows nothing of HLSL.
#pragma once

#include <map>
#include <set>

#include <spirv/unified1/spirv.hpp>

#include "scenes/shaders/hlsl/check/types.h"

namespace tessera::hlsl {

using Id = uint32_t;

class Writer {
public:
    Writer();

    Id new_id() { return next_id_++; }
    Id glsl_instructions() const { return glsl_instructions_; }
    void require(spv::Capability capability) { capabilities_.insert(capability); }
    void require(std::string_view extension) { extensions_.emplace(extension); }
    void name(Id id, std::string_view name);
    void name_member(Id type, uint32_t index, std::string_view name);
    void decorate(Id id, spv::Decoration decoration, const Words& values = {});
    void decorate_member(Id type, uint32_t index, spv::Decoration decoration, const Words& values = {});

    /// The same operands give the same type or constant.
    Id type(spv::Op op, const Words& operands = {});
    Id constant(spv::Op op, Id type, const Words& operands = {});
    /// One that can have names and decorations of its own.
    Id distinct_type(spv::Op op, const Words& operands);
    Id pointer_type(spv::StorageClass storage, Id type) { return this->type(spv::OpTypePointer, {storage, type}); }
    Id global(spv::StorageClass storage, Id type, Id initializer = 0);
    bool is_constant(Id id) const { return constants_.contains(id); }
    /// The bits of a constant that is one number or one boolean.
    std::optional<uint32_t> bits_of(Id id) const;

    /// Returns the parameters.
    std::vector<Id> begin_function(Id function, Id result, const std::vector<Id>& parameter_types);
    void end_function();
    Id local(Id type);
    /// These add to the current block, and `end_block` is for its last instruction.
    Id result_of(spv::Op op, Id type, const Words& operands);
    void add(spv::Op op, const Words& operands = {});
    void end_block(spv::Op op, const Words& operands = {}, const std::vector<Id>& targets = {});
    void branch(Id target) { end_block(spv::OpBranch, {target}, {target}); }
    /// A block that no branch leads to stays empty, and then code can be added only to the next.
    void begin_block(Id label);
    /// For the way back in a loop that never goes round, which SPIR-V still wants.
    void begin_block_anyway(Id label);
    bool is_in_block() const { return is_in_block_; }
    bool is_targeted(Id label) const { return targets_.contains(label); }
    /// Emits `if (condition) body`.
    void when(Id condition, const std::function<void()>& body);

    void execution_mode(spv::ExecutionMode mode, const Words& values = {}) { modes_[mode] = values; }
    Words finish(spv::ExecutionModel model, Id entry, std::string_view name) const;

    /// The line that the next instructions come from.
    SourceLine where;

private:
    void append(Words& section, spv::Op op, const Words& operands);
    void mark_line(Words& section, SourceLine& marked);

    Id next_id_ = 1, glsl_instructions_;
    std::set<spv::Capability> capabilities_{spv::CapabilityShader};
    std::set<std::string> extensions_;
    std::map<spv::ExecutionMode, Words> modes_;
    std::vector<Id> interface_;
    std::map<std::string_view, Id> files_;
    std::map<Words, Id> declared_;
    std::map<Id, std::optional<uint32_t>> constants_;
    Words strings_, names_, decorations_, globals_, functions_;
    size_t words_ = 0;

    /// A function's variables must come first, so its code waits here.
    Words code_;
    SourceLine line_of_globals_, line_of_locals_, line_of_code_;
    std::set<Id> targets_;
    bool is_in_block_ = false, follows_merge_ = false;
};

}  // namespace tessera::hlsl
