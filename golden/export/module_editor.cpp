#include "golden/export/module_editor.h"

#include <algorithm>
#include <cctype>

#include <spirv-tools/libspirv.hpp>

#include "golden/export/portable.h"

namespace tessera::portable {
namespace {

/// The first with storage buffers, and the first whose entry points list every variable.
constexpr uint32_t version_1_3 = 0x10300, version_1_4 = 0x10400;

Op op_of(const spv_parsed_instruction_t& parsed) {
    Op op{static_cast<spv::Op>(parsed.opcode), parsed.type_id, parsed.result_id};
    const size_t skipped = (op.type != 0 ? 1 : 0) + (op.result != 0 ? 1 : 0);
    for (const spv_parsed_operand_t& operand : std::span(parsed.operands, parsed.num_operands).subspan(skipped)) {
        const bool is_id = operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID ||
                           operand.type == SPV_OPERAND_TYPE_SCOPE_ID ||
                           operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
        op.operands.insert(op.operands.end(), parsed.words + operand.offset,
                           parsed.words + operand.offset + operand.num_words);
        op.is_literal.resize(op.operands.size(), !is_id);
    }
    return op;
}

Code parsed_code(const SpirvModule& source) {
    // The parser refuses a source language that is newer than itself.
    std::vector<uint32_t> words(source.words.begin(), source.words.begin() + spirv::header_words);
    spirv::for_each_instruction(source, [&](std::span<const uint32_t> instruction) {
        if ((instruction[0] & spv::OpCodeMask) != spv::OpSource)
            words.insert(words.end(), instruction.begin(), instruction.end());
    });
    Code code;
    const auto append = [](void* list, const spv_parsed_instruction_t* parsed) {
        static_cast<Code*>(list)->push_back(op_of(*parsed));
        return SPV_SUCCESS;
    };
    const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
    if (spvBinaryParse(context.CContext(), &code, words.data(), words.size(), nullptr, append, nullptr) != SPV_SUCCESS)
        throw Error({source.file}, "its SPIR-V cannot be read");
    return code;
}

Operands with_text(Operands operands, std::string_view text) {
    const size_t first = operands.size();
    operands.resize(first + text.size() / 4 + 1);
    text.copy(reinterpret_cast<char*>(&operands[first]), text.size());
    return operands;
}

Operands operands_of(spirv::Target target) {
    return target.member == spirv::Target::whole ? Operands{target.id} : Operands{target.id, target.member};
}

bool is_name(const Op& note) { return note.code == spv::OpName || note.code == spv::OpMemberName; }

void remove_note(Code& notes, spv::Op code, const Operands& start) {
    std::erase_if(notes, [&](const Op& note) {
        return note.code == code && std::equal(start.begin(), start.end(), note.operands.begin());
    });
}

void add_ids_in(const Op& op, std::set<Id>& ids) {
    ids.insert(op.type);
    for (size_t i = 0; i < op.operands.size(); ++i) {
        if (op.has_id_at(i)) ids.insert(op.operands[i]);
    }
}

void append_op(const Op& op, std::vector<uint32_t>& words) {
    const size_t first = words.size();
    words.push_back(op.code);
    if (op.type != 0) words.push_back(op.type);
    if (op.result != 0) words.push_back(op.result);
    words.insert(words.end(), op.operands.begin(), op.operands.end());
    words[first] |= static_cast<uint32_t>(words.size() - first) << spv::WordCountShift;
}

}  // namespace

void Op::rename(const std::map<Id, Id>& ids) {
    const auto change = [&](Id& id) {
        if (const auto found = ids.find(id); found != ids.end()) id = found->second;
    };
    change(result);
    for (size_t i = 0; i < operands.size(); ++i) {
        if (has_id_at(i)) change(operands[i]);
    }
}

ModuleEditor::ModuleEditor(const SpirvModule& source, const spirv::EntryPoint& entry)
    : version_(std::max(source.words[1], version_1_3)),
      bound_(source.words[3]),
      model_(entry.model),
      entry_(entry.function) {
    for (Op& op : parsed_code(source)) {
        const bool is_port = op.code == spv::OpVariable &&
                             (op.operands[0] == spv::StorageClassInput || op.operands[0] == spv::StorageClassOutput);
        if (!is_port || std::ranges::count(entry.interface, op.result) > 0) keep(std::move(op));
    }
    remove_uncalled_functions();
}

void ModuleEditor::keep(Op op) {
    const auto text = [&] { return spirv::Instruction{.operands = op.operands}.text(0); };
    switch (op.code) {
        case spv::OpEntryPoint:
        case spv::OpString:
        case spv::OpLine:
        case spv::OpNoLine:
        case spv::OpSourceContinued:
        case spv::OpSourceExtension:
        case spv::OpModuleProcessed:
        case spv::OpDecorateId:
        case spv::OpDecorateString:
        case spv::OpMemberDecorateString: return;
        case spv::OpCapability:
            if (op.operands[0] == spv::CapabilityAtomicStorage) return;
            [[fallthrough]];
        case spv::OpExtension:
        case spv::OpMemoryModel: return preamble_.push_back(std::move(op));
        case spv::OpExtInstImport:
            if (!text().starts_with("NonSemantic.")) return preamble_.push_back(std::move(op));
            debug_sets_.insert(op.result);
            return;
        case spv::OpExecutionMode:
        case spv::OpExecutionModeId:
            if (op.operands[0] == entry_) modes.push_back(std::move(op));
            return;
        case spv::OpDecorate:
        case spv::OpMemberDecorate:
            // To Tessera every precision is 32 bits.
            if (op.operands[op.code == spv::OpDecorate ? 1 : 2] == spv::DecorationRelaxedPrecision) return;
            [[fallthrough]];
        case spv::OpName:
        case spv::OpMemberName: return notes.push_back(std::move(op));
        default: break;
    }
    if (op.code == spv::OpExtInst && debug_sets_.contains(op.operands[0])) return;
    if (op.code == spv::OpFunction) open_function_ = op.result;
    (open_function_ != 0 ? functions[open_function_] : globals).push_back(std::move(op));
}

void ModuleEditor::run_after_entry(const Code& code) {
    const Id inner = new_id();
    Op start = entry_function()[0];
    functions[inner] = std::move(entry_function());
    functions[inner][0].result = inner;
    set_name({inner}, "own_main");
    Code outer{start, {spv::OpLabel, 0, new_id()}, {spv::OpFunctionCall, start.type, new_id(), {inner}}};
    outer.insert(outer.end(), code.begin(), code.end());
    outer.insert(outer.end(), {{spv::OpReturn}, {spv::OpFunctionEnd}});
    entry_function() = std::move(outer);
}

Id ModuleEditor::add_global(spv::Op code, Id type, Operands operands) {
    return Emitter{*this, globals}(code, type, std::move(operands));
}

Id ModuleEditor::shared_global(spv::Op code, Id type, const Operands& operands) {
    const auto known = std::ranges::find_if(
        globals, [&](const Op& op) { return op.code == code && op.type == type && op.operands == operands; });
    return known != globals.end() ? known->result : add_global(code, type, operands);
}

Id ModuleEditor::glsl_functions() {
    const Operands name = with_text({}, "GLSL.std.450");
    const auto known = std::ranges::find(preamble_, name, &Op::operands);
    if (known != preamble_.end()) return known->result;
    // The memory model comes last.
    return preamble_.insert(preamble_.end() - 1, {spv::OpExtInstImport, 0, new_id(), name})->result;
}

Id ModuleEditor::number_type(NumberType number, uint32_t components) {
    if (components > 1) return shared_global(spv::OpTypeVector, 0, {number_type(number), components});
    if (number == NumberType::real) return shared_global(spv::OpTypeFloat, 0, {32});
    if (number == NumberType::boolean) return shared_global(spv::OpTypeBool, 0, {});
    return shared_global(spv::OpTypeInt, 0, {32, number == NumberType::signed_integer ? 1U : 0U});
}

Id ModuleEditor::pointer_type(spv::StorageClass storage, Id type) {
    return shared_global(spv::OpTypePointer, 0, {storage, type});
}

Id ModuleEditor::constant(uint32_t value, NumberType number) {
    if (number != NumberType::boolean) return shared_global(spv::OpConstant, number_type(number), {value});
    return shared_global(value != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, number_type(number), {});
}

Id ModuleEditor::add_variable(spv::StorageClass storage, Id type, std::string_view name) {
    const Id variable = add_global(spv::OpVariable, pointer_type(storage, type), {storage});
    set_name({variable}, name);
    return variable;
}

const Op* ModuleEditor::find_global(Id id) const {
    const auto found = std::ranges::find(globals, id, &Op::result);
    return found != globals.end() ? &*found : nullptr;
}

void ModuleEditor::remove_global(Id id) {
    std::erase_if(globals, [&](const Op& op) { return op.result == id; });
}

bool ModuleEditor::is_used(Id id) const {
    for (const auto& [function, code] : functions) {
        for (const Op& op : code) {
            for (size_t i = 0; i < op.operands.size(); ++i) {
                if (op.operands[i] == id && op.has_id_at(i)) return true;
            }
        }
    }
    return false;
}

void ModuleEditor::set_name(spirv::Target target, std::string_view name) {
    const spv::Op code = target.member == spirv::Target::whole ? spv::OpName : spv::OpMemberName;
    remove_note(notes, code, operands_of(target));
    if (!name.empty()) notes.push_back({code, 0, 0, with_text(operands_of(target), identifier_for(std::string(name)))});
}

void ModuleEditor::decorate(spirv::Target target, spv::Decoration kind, const Operands& values) {
    undecorate(target, kind);
    Operands operands = operands_of(target);
    operands.push_back(kind);
    operands.insert(operands.end(), values.begin(), values.end());
    notes.push_back({target.member == spirv::Target::whole ? spv::OpDecorate : spv::OpMemberDecorate, 0, 0, operands});
}

void ModuleEditor::undecorate(spirv::Target target, spv::Decoration kind) {
    Operands start = operands_of(target);
    start.push_back(kind);
    remove_note(notes, target.member == spirv::Target::whole ? spv::OpDecorate : spv::OpMemberDecorate, start);
}

void ModuleEditor::remove_uncalled_functions() {
    std::set<Id> called;
    for (std::vector<Id> waiting{entry_}; !waiting.empty();) {
        const Id function = waiting.back();
        waiting.pop_back();
        if (!called.insert(function).second) continue;
        for (const Op& op : functions.at(function)) {
            if (op.code == spv::OpFunctionCall) waiting.push_back(op.operands[0]);
        }
    }
    std::erase_if(functions, [&](const auto& function) { return !called.contains(function.first); });
}

void ModuleEditor::remove_unused_globals() {
    std::set<Id> kept;
    for (const auto& [function, code] : functions) {
        for (const Op& op : code) {
            add_ids_in(op, kept);
            kept.insert(op.result);
        }
    }
    for (const Op& mode : modes) add_ids_in(mode, kept);
    for (const Op& note : notes) {
        if (note.code == spv::OpDecorate && note.operands[1] == spv::DecorationBuiltIn) kept.insert(note.operands[0]);
    }
    // A global refers only to earlier ones.
    std::set<Id> removed;
    for (auto global = globals.rbegin(); global != globals.rend(); ++global) {
        if (global->code == spv::OpVariable || kept.contains(global->result)) {
            add_ids_in(*global, kept);
        } else {
            removed.insert(global->result);
        }
    }
    std::erase_if(globals, [&](const Op& op) { return removed.contains(op.result); });

    std::set<Id> defined;
    for (const Op& global : globals) defined.insert(global.result);
    for (const auto& [function, code] : functions) {
        for (const Op& op : code) defined.insert(op.result);
    }
    std::erase_if(notes, [&](const Op& note) { return !defined.contains(note.operands[0]); });
}

std::vector<uint32_t> ModuleEditor::words() {
    remove_uncalled_functions();
    set_name({entry_}, "main");
    remove_unused_globals();
    std::stable_partition(notes.begin(), notes.end(), is_name);
    Op entry{spv::OpEntryPoint, 0, 0, with_text({model_, entry_}, "main")};
    for (const Op& global : globals) {
        if (global.code == spv::OpVariable &&
            (version_ >= version_1_4 || global.operands[0] == spv::StorageClassInput ||
             global.operands[0] == spv::StorageClassOutput))
            entry.operands.push_back(global.result);
    }

    std::vector<uint32_t> words{spv::MagicNumber, version_, 0, bound_, 0};
    const auto append = [&](const Code& code) {
        for (const Op& op : code) append_op(op, words);
    };
    append(preamble_);
    append({entry});
    append(modes);
    append({{spv::OpSource, 0, 0, {spv::SourceLanguageGLSL, 450}}});  // So a block goes by the name of its type.
    append(notes);
    append(globals);
    for (const auto& [function, code] : functions) append(code);
    return words;
}

Id Emitter::pointer(spv::StorageClass storage, Id type, Id variable, Operands indices) const {
    if (indices.empty()) return variable;
    indices.insert(indices.begin(), variable);
    return (*this)(spv::OpAccessChain, editor.pointer_type(storage, type), std::move(indices));
}

std::string identifier_for(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '_');
    // GLSL reserves names with two underscores in a row, and those of its own.
    name.erase(std::unique(name.begin(), name.end(), [](char a, char b) { return a == '_' && b == '_'; }), name.end());
    const bool is_reserved = name.starts_with("gl_") || name.starts_with("GL_") || name.starts_with("spv") ||
                             (!name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) != 0);
    return is_reserved ? "own_" + name : name;
}

}  // namespace tessera::portable
