// Global variables, functions and statements.
#include "scenes/shaders/hlsl/emit/emitter.h"

namespace tessera::hlsl {

Emitter::Emitter(Values& values, const CheckedStage& checked, HlslBlocks blocks)
    : values_(values),
      writer_(values.writer),
      checked_(checked),
      resources_(values),
      locations_(resources_),
      uniforms_(declare_uniforms(values, checked.globals, blocks)) {
    for (const Variable* global : checked.globals) declare_global(*global);
}

void Emitter::declare_global(const Variable& global) {
    writer_.where = global.where;
    const Type* type = global.type;
    Id initial = 0;
    if (global.storage == Variable::Storage::uniform) {
        const StoredUniform& uniform = uniforms_.try_emplace(&global, StoredUniform{{type}}).first->second;
        const Location location{.kind = Location::Kind::uniform,
                                .type = type,
                                .chain = uniform.chain,
                                .storage = uniform.storage,
                                .stored = &uniform.stored,
                                .first_resource = resources_.declare(global)};
        variables_[&global] = location;
        if (!global.is_written && type->objects > 0) first_resources_[&global] = location.first_resource;
        // A shader may assign to a uniform, and choose among its objects. For either, it works on a copy.
        if (!global.is_used || (!global.is_written && (type->objects == 0 || type->is_object()))) return;
        copied_uniforms_.emplace_back(&global, location);
    } else if (global.storage == Variable::Storage::invocation) {
        const bool is_constant =
            global.initializer != nullptr && global.initializer->kind == Expression::Kind::constant;
        initial = (is_constant ? values_.constant(type, global.initializer->words) : values_.zero(type)).id;
    }
    if (global.storage == Variable::Storage::workgroup && checked_.stage != Stage::compute)
        fail(global.where, "only a compute stage can use the groupshared variable `{}`", global.name);
    const auto storage =
        global.storage == Variable::Storage::workgroup ? spv::StorageClassWorkgroup : spv::StorageClassPrivate;
    const Id variable = writer_.global(storage, values_.type_id(type), initial);
    writer_.name(variable, global.name);
    values_.note_precision(variable, type);
    variables_[&global] = Location::of_variable(type, variable, storage);
}

void Emitter::initialize_globals() {
    for (const auto& [global, uniform] : copied_uniforms_) {
        writer_.where = global->where;
        locations_.store(variables_.at(global), locations_.load(uniform));
    }
    for (const Variable* global : checked_.globals) {
        const Expression* initializer = global->initializer;
        if (global->storage != Variable::Storage::invocation || initializer == nullptr ||
            initializer->kind == Expression::Kind::constant)
            continue;
        writer_.where = global->where;
        const Value value = value_of(*initializer);
        locations_.store(variables_.at(global), value);
        const std::optional<uint32_t> resource = writer_.bits_of(value.id);
        if (resource && global->type->is_object() && !global->is_written) first_resources_[global] = *resource;
    }
}

std::optional<Value> Emitter::uniform_for(const Variable& parameter) {
    const auto uniform = std::ranges::find(checked_.globals, &parameter, &Variable::parameter);
    return uniform != checked_.globals.end() ? std::optional(locations_.load(variables_.at(*uniform))) : std::nullopt;
}

Value Emitter::call(const Function& function, ValueList& arguments) {
    Instance instance{&function, {}};
    Words operands{0};
    std::map<size_t, Location> outputs;
    for (size_t index = 0; index < arguments.size(); ++index) {
        const Variable& parameter = *function.parameters[index];
        const bool is_fixed_object =
            parameter.type->is_object() && !parameter.is_written && parameter.direction == Direction::in;
        instance.second.push_back(is_fixed_object ? writer_.bits_of(arguments[index].id).value_or(0) : 0);
        if (parameter.direction == Direction::in) {
            if (instance.second.back() == 0) operands.push_back(arguments[index].id);
            continue;
        }
        outputs[index] = parameter.direction == Direction::out ? locations_.temporary(parameter.type)
                                                               : locations_.copy_of(arguments[index]);
        operands.push_back(outputs[index].chain[0]);
    }
    Id& id = instances_[instance];
    if (id == 0) {
        id = writer_.new_id();
        waiting_.push_back(instance);
    }
    operands[0] = id;
    const Value result = values_.op(spv::OpFunctionCall, function.result, operands);
    for (const auto& [index, output] : outputs) arguments[index] = locations_.load(output);
    return result;
}

void Emitter::finish() {
    for (; !waiting_.empty(); waiting_.pop_front()) emit_function(waiting_.front(), instances_.at(waiting_.front()));
    resources_.finish();
}

void Emitter::emit_function(const Instance& instance, Id id) {
    const auto& [function, resources] = instance;
    writer_.where = function->where();
    writer_.name(id, function->name());
    values_.note_precision(id, function->result);
    std::vector<const Variable*> passed;
    std::vector<Id> types;
    for (size_t index = 0; index < resources.size(); ++index) {
        const Variable* parameter = function->parameters[index];
        if (resources[index] != 0) {
            variables_[parameter] = Location::of({&values_, parameter->type, values_.uint(resources[index]).id});
            continue;
        }
        const Id type = values_.type_id(parameter->type);
        passed.push_back(parameter);
        types.push_back(parameter->direction == Direction::in ? type
                                                              : writer_.pointer_type(spv::StorageClassFunction, type));
    }
    const std::vector<Id> ids = writer_.begin_function(id, values_.type_id(function->result), types);
    for (size_t index = 0; index < ids.size(); ++index) {
        const Variable& parameter = *passed[index];
        if (parameter.direction == Direction::in) {
            locations_.store(declare_local(parameter), {&values_, parameter.type, ids[index]});
        } else {
            writer_.name(ids[index], parameter.name);
            values_.note_precision(ids[index], parameter.type);
            variables_[&parameter] = Location::of_variable(parameter.type, ids[index]);
        }
    }
    emit(function->body);

    if (function->result == values_.types.none()) {
        writer_.end_block(spv::OpReturn);
    } else if (writer_.is_in_block()) {
        // FXC unrolls a loop to see that it always returns, so here one has the benefit of the doubt.
        if (!function->has_loop)
            fail(function->where(), "not every path through `{}` returns a value", function->name());
        writer_.end_block(spv::OpReturnValue, {locations_.load(locations_.temporary(function->result)).id});
    }
    writer_.end_function();
}

Location Emitter::declare_local(const Variable& variable) {
    Location location = variables_[&variable] = locations_.temporary(variable.type);
    writer_.name(location.chain[0], variable.name);
    return location;
}

void Emitter::emit(const Statement& statement) {
    using enum Statement::Kind;
    // Dead code is left out, but a later case of its switch may still use what it declares.
    if (!writer_.is_in_block() && statement.kind != declaration && statement.kind != block) return;
    writer_.where = statement.where;
    switch (statement.kind) {
        case block:
            for (const Statement& part : statement.parts) emit(part);
            return;
        case declaration: {
            const Variable& variable = *statement.variable;
            const Location location = declare_local(variable);
            if (variable.initializer == nullptr || !writer_.is_in_block()) return;
            const Value value = value_of(*variable.initializer);
            locations_.store(location, value);
            if (variable.type->is_object() && !variable.is_written && writer_.is_constant(value.id))
                variables_[&variable] = Location::of(value);
            return;
        }
        case expression: value_of(*statement.value); return;
        case branch: return emit_branch(statement);
        case loop: return emit_loop(statement);
        case choice: return emit_switch(statement);
        case leave: return writer_.branch(exits_.leave);
        case go_on: return writer_.branch(exits_.go_on);
        case discard:
            if (checked_.stage != Stage::pixel) fail(statement.where, "only a pixel stage can discard");
            return writer_.end_block(spv::OpKill);
        case give_back: {
            const Value value = statement.value != nullptr ? value_of(*statement.value) : Value{};
            const bool has_value = statement.value != nullptr && statement.value->type != values_.types.none();
            return has_value ? writer_.end_block(spv::OpReturnValue, {value.id}) : writer_.end_block(spv::OpReturn);
        }
    }
}

void Emitter::emit_branch(const Statement& branch) {
    const Id condition = value_of(*branch.value).id;
    if (const std::optional<uint32_t> known = writer_.bits_of(condition)) {
        if (const size_t taken = *known != 0 ? 0 : 1; taken < branch.parts.size()) emit(branch.parts[taken]);
        return;
    }
    const Id after = writer_.new_id();
    const std::vector<Id> targets{writer_.new_id(), branch.parts.size() > 1 ? writer_.new_id() : after};
    writer_.add(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
    writer_.end_block(spv::OpBranchConditional, {condition, targets[0], targets[1]}, targets);
    for (size_t index = 0; index < branch.parts.size(); ++index) {
        writer_.begin_block(targets[index]);
        emit(branch.parts[index]);
        writer_.branch(after);
    }
    writer_.begin_block(after);
}

void Emitter::emit_loop(const Statement& loop) {
    const Id header = writer_.new_id(), start = writer_.new_id();
    const Scoped exits(exits_, Exits{writer_.new_id(), writer_.new_id()});
    const auto go_on_or_leave = [&](bool tests, Id target) {
        const Id condition = tests && loop.value != nullptr ? value_of(*loop.value).id : 0;
        if (condition == 0 || writer_.bits_of(condition) == 1) return writer_.branch(target);
        writer_.end_block(spv::OpBranchConditional, {condition, target, exits_.leave}, {target, exits_.leave});
    };
    const Location turns = loop.most_turns > 0 ? locations_.copy_of(values_.uint(0)) : Location{};
    writer_.branch(header);
    writer_.begin_block(header);
    writer_.add(spv::OpLoopMerge, {exits_.leave, exits_.go_on, spv::LoopControlMaskNone});
    writer_.branch(start);
    writer_.begin_block(start);
    if (loop.most_turns > 0) {
        const Value count = locations_.load(turns);
        writer_.when(values_.binary("==", count, values_.uint(loop.most_turns)).id,
                     [&] { writer_.branch(exits_.leave); });
        locations_.store(turns, count + values_.uint(1));
    }
    if (!loop.tests_last) {
        const Id body = writer_.new_id();
        go_on_or_leave(true, body);
        writer_.begin_block(body);
    }
    emit(loop.parts[0]);
    writer_.branch(exits_.go_on);

    writer_.where = loop.where;
    const bool goes_round = writer_.is_targeted(exits_.go_on);
    writer_.begin_block_anyway(exits_.go_on);
    if (goes_round && loop.step != nullptr) value_of(*loop.step);
    go_on_or_leave(goes_round && loop.tests_last, header);
    writer_.begin_block(exits_.leave);
}

void Emitter::emit_switch(const Statement& choice) {
    const Scoped exits(exits_, Exits{writer_.new_id(), exits_.go_on});
    Words operands{value_of(*choice.value).id, exits_.leave};
    std::vector<Id> blocks;
    for (const Statement& part : choice.parts) {
        const Id block = blocks.emplace_back(writer_.new_id());
        if (part.is_default) operands[1] = block;
        for (const uint32_t label : part.labels) operands.insert(operands.end(), {label, block});
    }
    std::vector<Id> targets = blocks;
    targets.push_back(operands[1]);
    writer_.add(spv::OpSelectionMerge, {exits_.leave, spv::SelectionControlMaskNone});
    writer_.end_block(spv::OpSwitch, operands, targets);
    blocks.push_back(exits_.leave);
    for (size_t index = 0; index < choice.parts.size(); ++index) {
        writer_.begin_block(blocks[index]);
        emit(choice.parts[index]);
        writer_.branch(blocks[index + 1]);
    }
    writer_.begin_block(exits_.leave);
}

}  // namespace tessera::hlsl
