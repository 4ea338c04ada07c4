// One entry point of a SPIR-V module, taken apart so that it can be changed and put together again.
#pragma once

#include <set>

#include "raster/spirv/module/module.h"

namespace tessera::portable {

using spirv::Id;
using Operands = std::vector<uint32_t>;

struct Op {
    spv::Op code;
    Id type = 0, result = 0;
    Operands operands{};
    std::vector<bool> is_literal{};  ///< For each operand of an instruction that was read. A new one has none.

    bool has_id_at(size_t operand) const { return operand >= is_literal.size() || !is_literal[operand]; }
    /// Replaces each id that the map has.
    void rename(const std::map<Id, Id>& ids);
};

using Code = std::vector<Op>;

class ModuleEditor {
public:
    /// Leaves out the other entry points, and whatever is only for debuggers.
    ModuleEditor(const SpirvModule& source, const spirv::EntryPoint& entry);

    Code modes;
    Code notes;    ///< Names and decorations.
    Code globals;  ///< Types, constants and variables.
    std::map<Id, Code> functions;

    Code& entry_function() { return functions.at(entry_); }
    /// The entry point becomes a function that calls the old one, and then runs this.
    void run_after_entry(const Code& code);
    void add_mode(spv::ExecutionMode mode) { modes.push_back({spv::OpExecutionMode, 0, 0, {entry_, mode}}); }

    Id new_id() { return bound_++; }
    Id add_global(spv::Op code, Id type, Operands operands);
    /// The same, unless the module has it already.
    Id shared_global(spv::Op code, Id type, const Operands& operands);
    /// The set of instructions GLSL.std.450.
    Id glsl_functions();
    Id number_type(NumberType number, uint32_t components = 1);
    Id pointer_type(spv::StorageClass storage, Id type);
    Id array_type(Id element, uint32_t count) { return add_global(spv::OpTypeArray, 0, {element, constant(count)}); }
    Id constant(uint32_t value, NumberType number = NumberType::unsigned_integer);
    Id add_variable(spv::StorageClass storage, Id type, std::string_view name);

    /// Null if the id is a function's or lies in one.
    const Op* find_global(Id id) const;
    void remove_global(Id id);
    bool is_used(Id id) const;

    /// Each replaces what the target had.
    void set_name(spirv::Target target, std::string_view name);
    void decorate(spirv::Target target, spv::Decoration kind, const Operands& values = {});
    void undecorate(spirv::Target target, spv::Decoration kind);

    /// Only what the entry point reaches is kept, and every variable.
    std::vector<uint32_t> words();

private:
    void keep(Op op);
    void remove_uncalled_functions();
    void remove_unused_globals();

    uint32_t version_, bound_, model_;
    Id entry_;
    Code preamble_;
    std::set<Id> debug_sets_;
    Id open_function_ = 0;
};

/// Appends instructions to a function.
struct Emitter {
    ModuleEditor& editor;
    Code& code;

    Id operator()(spv::Op op, Id type, Operands operands) const {
        code.push_back({op, type, editor.new_id(), std::move(operands)});
        return code.back().result;
    }
    /// To a part of a variable, which has this type.
    Id pointer(spv::StorageClass storage, Id type, Id variable, Operands indices) const;
    void store(Id pointer, Id value) const { code.push_back({spv::OpStore, 0, 0, {pointer, value}}); }
};

}  // namespace tessera::portable
