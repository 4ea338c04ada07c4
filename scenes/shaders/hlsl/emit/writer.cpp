#include "scenes/shaders/hlsl/emit/writer.h"

#include <cassert>

namespace tessera::hlsl {
namespace {

constexpr size_t most_module_words = 1 << 21, most_operands = 0xfff0;

Words followed_by(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Words words_of_text(std::string_view text) {
    Words words(text.size() / 4 + 1);
    for (size_t i = 0; i < text.size(); ++i) words[i / 4] |= uint32_t{static_cast<uint8_t>(text[i])} << (i % 4 * 8);
    return words;
}

void append_instruction(Words& section, spv::Op op, const Words& operands) {
    section.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
    section.insert(section.end(), operands.begin(), operands.end());
}

}  // namespace

Writer::Writer() : glsl_instructions_(new_id()) {}

void Writer::append(Words& section, spv::Op op, const Words& operands) {
    if (operands.size() > most_operands) fail(where, "a value has more than {} parts", most_operands);
    words_ += operands.size() + 1;
    if (words_ > most_module_words)
        fail(where, "the shader is too large: it takes over {} words of SPIR-V", most_module_words);
    append_instruction(section, op, operands);
}

void Writer::mark_line(Words& section, SourceLine& marked) {
    if (where.line <= 0 || where == marked) return;
    marked = where;
    Id& file = files_[where.file];
    if (file == 0) append(strings_, spv::OpString, followed_by({file = new_id()}, words_of_text(where.file)));
    append(section, spv::OpLine, {file, static_cast<uint32_t>(where.line), 0});
}

void Writer::name(Id id, std::string_view name) { append(names_, spv::OpName, followed_by({id}, words_of_text(name))); }

void Writer::name_member(Id type, uint32_t index, std::string_view name) {
    append(names_, spv::OpMemberName, followed_by({type, index}, words_of_text(name)));
}

void Writer::decorate(Id id, spv::Decoration decoration, const Words& values) {
    append(decorations_, spv::OpDecorate, followed_by({id, decoration}, values));
}

void Writer::decorate_member(Id type, uint32_t index, spv::Decoration decoration, const Words& values) {
    append(decorations_, spv::OpMemberDecorate, followed_by({type, index, decoration}, values));
}

Id Writer::type(spv::Op op, const Words& operands) {
    Id& id = declared_[followed_by({op}, operands)];
    if (id == 0) id = distinct_type(op, operands);
    return id;
}

Id Writer::distinct_type(spv::Op op, const Words& operands) {
    const Id id = new_id();
    append(globals_, op, followed_by({id}, operands));
    return id;
}

Id Writer::constant(spv::Op op, Id type, const Words& operands) {
    Id& id = declared_[followed_by({op, type}, operands)];
    if (id != 0) return id;
    append(globals_, op, followed_by({type, id = new_id()}, operands));
    std::optional<uint32_t>& bits = constants_[id];
    if (op == spv::OpConstant) bits = operands[0];
    if (op == spv::OpConstantTrue || op == spv::OpConstantFalse) bits = op == spv::OpConstantTrue;
    return id;
}

std::optional<uint32_t> Writer::bits_of(Id id) const {
    const auto found = constants_.find(id);
    return found != constants_.end() ? found->second : std::nullopt;
}

Id Writer::global(spv::StorageClass storage, Id type, Id initializer) {
    const Id pointer = pointer_type(storage, type), id = new_id();
    mark_line(globals_, line_of_globals_);
    append(globals_, spv::OpVariable,
           initializer != 0 ? Words{pointer, id, storage, initializer} : Words{pointer, id, storage});
    if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput) interface_.push_back(id);
    return id;
}

std::vector<Id> Writer::begin_function(Id function, Id result, const std::vector<Id>& parameter_types) {
    line_of_locals_ = line_of_code_ = {};
    append(functions_, spv::OpFunction,
           {result, function, spv::FunctionControlMaskNone,
            type(spv::OpTypeFunction, followed_by({result}, parameter_types))});
    std::vector<Id> parameters;
    for (const Id parameter : parameter_types)
        append(functions_, spv::OpFunctionParameter, {parameter, parameters.emplace_back(new_id())});
    append(functions_, spv::OpLabel, {new_id()});
    is_in_block_ = true;
    return parameters;
}

void Writer::end_function() {
    assert(!is_in_block_);
    functions_ = followed_by(std::move(functions_), std::exchange(code_, {}));
    append(functions_, spv::OpFunctionEnd, {});
}

Id Writer::local(Id type) {
    const Id id = new_id();
    mark_line(functions_, line_of_locals_);
    append(functions_, spv::OpVariable, {pointer_type(spv::StorageClassFunction, type), id, spv::StorageClassFunction});
    return id;
}

Id Writer::result_of(spv::Op op, Id type, const Words& operands) {
    const Id id = new_id();
    add(op, followed_by({type, id}, operands));
    return id;
}

void Writer::add(spv::Op op, const Words& operands) {
    assert(is_in_block_);
    if (!follows_merge_) mark_line(code_, line_of_code_);
    append(code_, op, operands);
    follows_merge_ = op == spv::OpSelectionMerge || op == spv::OpLoopMerge;
    if (op == spv::OpFunctionCall) line_of_code_ = {};
}

void Writer::end_block(spv::Op op, const Words& operands, const std::vector<Id>& targets) {
    if (!is_in_block_) return;
    add(op, operands);
    targets_.insert(targets.begin(), targets.end());
    is_in_block_ = false;
}

void Writer::begin_block(Id label) {
    begin_block_anyway(label);
    if (!targets_.contains(label)) end_block(spv::OpUnreachable);
}

void Writer::begin_block_anyway(Id label) {
    assert(!is_in_block_);
    append(code_, spv::OpLabel, {label});
    line_of_code_ = {};
    is_in_block_ = true;
}

void Writer::when(Id condition, const std::function<void()>& body) {
    const Id then = new_id(), after = new_id();
    add(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
    end_block(spv::OpBranchConditional, {condition, then, after}, {then, after});
    begin_block(then);
    body();
    branch(after);
    begin_block(after);
}

Words Writer::finish(spv::ExecutionModel model, Id entry, std::string_view name) const {
    constexpr uint32_t version_1_0 = 0x10000, shader_model = 500;
    Words module{spv::MagicNumber, version_1_0, 0, next_id_, 0};
    for (const spv::Capability capability : capabilities_) append_instruction(module, spv::OpCapability, {capability});
    for (const std::string& extension : extensions_)
        append_instruction(module, spv::OpExtension, words_of_text(extension));
    append_instruction(module, spv::OpExtInstImport, followed_by({glsl_instructions_}, words_of_text("GLSL.std.450")));
    append_instruction(module, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
    append_instruction(module, spv::OpEntryPoint,
                       followed_by(followed_by({model, entry}, words_of_text(name)), interface_));
    for (const auto& [mode, values] : modes_)
        append_instruction(module, spv::OpExecutionMode, followed_by({entry, mode}, values));
    module = followed_by(std::move(module), strings_);
    append_instruction(module, spv::OpSource, {spv::SourceLanguageHLSL, shader_model});
    for (const Words* section : {&names_, &decorations_, &globals_, &functions_})
        module = followed_by(std::move(module), *section);
    return module;
}

}  // namespace tessera::hlsl
