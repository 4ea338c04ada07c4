// Choosing among a function's overloads, and checking calls.
#include <fmt/format.h>

#include "scenes/shaders/hlsl/check/checker.h"

namespace tessera::hlsl {
namespace {

/// How many arguments suffer each kind of conversion, from the worst kind to the mildest. The lesser cost is better.
struct Cost {
    int drops_components = 0, changes_class = 0, changes_scalar = 0, narrows_scalar = 0, spreads = 0;

    auto operator<=>(const Cost&) const = default;

    void add(const Type& from, const Type& to, bool is_flexible) {
        if (!from.is_numeric()) {
            drops_components += to.components < from.components;
            changes_scalar += &from != &to;
            return;
        }
        const auto class_of = [](Scalar scalar) { return is_real(scalar) ? 2 : scalar == Scalar::boolean ? 0 : 1; };
        const bool is_other_class = class_of(from.scalar) != class_of(to.scalar), is_other = from.scalar != to.scalar;
        drops_components += to.components < from.components;
        changes_class += is_other_class;
        changes_scalar += is_other && (is_other_class || !is_flexible);
        narrows_scalar += is_other && (is_minimum(to.scalar) || to.scalar == Scalar::boolean ||
                                       (is_flexible && to.scalar == Scalar::unsigned_int));
        spreads += to.components > from.components;
    }
};

bool fits(const Expression& argument, const Parameter& parameter) {
    return (parameter.direction == Direction::out || converts_implicitly(argument.type, parameter.type)) &&
           (parameter.direction == Direction::in || converts_implicitly(parameter.type, argument.type));
}

bool takes_count(const syntax::Function& function, size_t count) {
    const size_t all = function.parameters.size();
    return count == all || (count < all && function.parameters[count]->initializer != nullptr);
}

bool have_same_types(const std::vector<Parameter>& a, const std::vector<Parameter>& b) {
    return std::ranges::equal(a, b, {}, &Parameter::type, &Parameter::type);
}

Direction direction_of(const syntax::Variable& parameter) {
    if (parameter.has("inout") || (parameter.has("in") && parameter.has("out"))) return Direction::inout;
    return parameter.has("out") ? Direction::out : Direction::in;
}

std::string types_in_brackets(std::span<const Expression* const> arguments) {
    std::vector<std::string_view> names;
    for (const Expression* argument : arguments) names.push_back(argument->type->name);
    return fmt::format("({})", fmt::join(names, ", "));
}

std::string described(const syntax::Function& function) {
    std::vector<std::string> parameters;
    for (const syntax::Variable* parameter : function.parameters) {
        const Direction direction = direction_of(*parameter);
        parameters.push_back(fmt::format("{}{}{}",
                                         direction == Direction::in    ? ""
                                         : direction == Direction::out ? "out "
                                                                       : "inout ",
                                         preprocessor::spelling_of(parameter->type->tokens),
                                         preprocessor::spelling_of(parameter->size_tokens)));
    }
    return fmt::format("{}({})", function.name->text, fmt::join(parameters, ", "));
}

/// A method may change its object only if that is a variable's, or lies in a buffer that can be written.
bool takes_changes(const Expression& object) {
    if (object.kind == Expression::Kind::variable)
        return !object.variable->is_const && object.variable->storage != Variable::Storage::uniform;
    if (object.kind != Expression::Kind::member && object.kind != Expression::Kind::index) return false;
    const Expression& whole = *object.operands[0];
    return whole.type->is_object() ? whole.type->object->is(Object::writable) : takes_changes(whole);
}

/// Those of the struct or, if it has none of that name, of its nearest base that has.
std::vector<const syntax::Function*> methods_of(const Unit& unit, const Type* type, std::string_view name) {
    std::vector<const syntax::Function*> methods;
    for (; type != nullptr && type->syntax != nullptr && methods.empty(); type = type->base) {
        const auto found = unit.functions_by_name.find(fmt::format("{}{}::{}", type->syntax->scope, type->name, name));
        if (found == unit.functions_by_name.end()) continue;
        std::ranges::copy_if(found->second, std::back_inserter(methods),
                             [&](const syntax::Function* method) { return method->owner == type->syntax; });
    }
    return methods;
}

}  // namespace

const Expression* Checker::check_call(const Token& name, Expressions arguments) {
    const Function* caller = context_.function;
    if (caller != nullptr && !methods_of(unit_, caller->owner, name.text).empty()) {
        arguments.insert(arguments.begin(), use(*caller->parameters[0], name.where));
        return check_method(name, std::move(arguments));
    }
    const bool has_intrinsic = is_intrinsic(name.text);
    std::vector<const syntax::Function*> candidates;
    for (const std::string& qualified : qualified_names(context_.scope, name.text)) {
        const auto found = unit_.functions_by_name.find(qualified);
        if (found == unit_.functions_by_name.end() || !candidates.empty()) continue;
        std::ranges::copy_if(found->second, std::back_inserter(candidates), [&](const syntax::Function* function) {
            const bool wraps_intrinsic = has_intrinsic && caller != nullptr && function == caller->syntax;
            return (function->name < &name || function->owner != nullptr) && !wraps_intrinsic;
        });
    }
    if (candidates.empty() && !has_intrinsic) fail_unknown("function", name);
    if (const syntax::Function* chosen = choose_overload(name, candidates, arguments, has_intrinsic))
        return call_function(name, *chosen, nullptr, std::move(arguments));
    return check_intrinsic(name, std::move(arguments));
}

const Expression* Checker::check_method(const Token& name, Expressions arguments) {
    const Expression* object = arguments[0];
    if (object->type->is_object()) return check_object_method(name, std::move(arguments));
    const std::vector<const syntax::Function*> methods = methods_of(unit_, object->type, name.text);
    if (methods.empty()) fail(name.where, "`{}` has no method `{}`", object->type->name, name.text);
    arguments.erase(arguments.begin());
    const syntax::Function& chosen = *choose_overload(name, methods, arguments, false);
    return call_function(name, chosen, object, std::move(arguments));
}

/// Null if the intrinsic is meant. It is, unless one of the user's functions takes the arguments whole.
const syntax::Function* Checker::choose_overload(const Token& name,
                                                 const std::vector<const syntax::Function*>& candidates,
                                                 std::span<const Expression* const> arguments, bool has_intrinsic) {
    const syntax::Function *best = nullptr, *rival = nullptr;
    Cost lowest;
    spend(candidates.size() * (arguments.size() + 1), name.where);
    for (const syntax::Function* candidate : candidates) {
        if (!takes_count(*candidate, arguments.size())) continue;
        const Signature& parameters = signature_of(*candidate);
        Cost cost;
        size_t index = 0;
        for (; index < arguments.size() && fits(*arguments[index], parameters[index]); ++index) {
            const Type &given = *arguments[index]->type, &wanted = *parameters[index].type;
            parameters[index].direction == Direction::out ? cost.add(wanted, given, false)
                                                          : cost.add(given, wanted, arguments[index]->is_flexible);
        }
        if (index < arguments.size() || (has_intrinsic && cost.drops_components > 0)) continue;
        if (best == nullptr || cost < lowest) {
            std::tie(best, rival, lowest) = std::tuple(candidate, nullptr, cost);
        } else if (cost == lowest && !have_same_types(parameters, signature_of(*best))) {
            rival = candidate;
        }
    }
    if (rival != nullptr) {
        fail(name.where, "`{}` and `{}` fit the arguments {} equally well", described(*best), described(*rival),
             types_in_brackets(arguments));
    }
    if (best != nullptr || has_intrinsic) return best;
    std::vector<std::string> known;
    for (size_t i = 0; i < std::min<size_t>(candidates.size(), 4); ++i) known.push_back(described(*candidates[i]));
    fail(name.where, "no `{}` takes {}; there is {}", name.text, types_in_brackets(arguments),
         fmt::join(known, " and "));
}

const Expression* Checker::call_function(const Token& name, const syntax::Function& declared, const Expression* object,
                                         Expressions arguments) {
    Signature parameters = signature_of(declared);
    while (arguments.size() < parameters.size()) {
        const syntax::Variable& parameter = *declared.parameters[arguments.size()];
        if (parameter.initializer == nullptr)
            fail(parameter.name->where, "`{}` needs a default too", parameter.name->text);
        const Scoped context(context_, Context{declared.scope});
        arguments.push_back(check_initializer(*parameter.initializer, parameters[arguments.size()].type));
    }
    const bool has_this = declared.owner != nullptr && !declared.result->modifiers.has("static");
    const Type* owner = has_this ? resolve_struct(*declared.owner) : nullptr;
    if (has_this) {
        if (object == nullptr) fail(name.where, "the method `{}` needs an object", name.text);
        parameters.insert(parameters.begin(), {owner, takes_changes(*object) ? Direction::inout : Direction::in});
        arguments.insert(arguments.begin(), convert(object, owner));
    }
    const Function* function = function_of(definition_of(declared, name), owner);
    const Expression* call = finish_call({.kind = Expression::Kind::call,
                                          .type = function->result,
                                          .where = name.where,
                                          .operands = std::move(arguments),
                                          .name = name.text,
                                          .function = function,
                                          .parameters = std::move(parameters)});
    if (context_.function != nullptr) context_.function->calls.push_back(call);
    return call;
}

const Checker::Signature& Checker::signature_of(const syntax::Function& syntax) {
    if (const auto known = signatures_.find(&syntax); known != signatures_.end()) return known->second;
    const Scoped context(context_, Context{syntax.scope});
    Signature signature;
    for (const syntax::Variable* parameter : syntax.parameters) {
        const Type* type = type_of(*parameter).type;
        // A stream is written as `inout`, but it is only a handle.
        signature.push_back({type, type->is(Object::Family::stream) ? Direction::in : direction_of(*parameter)});
    }
    return signatures_[&syntax] = std::move(signature);
}

/// A user's own takes the place of a built-in include's, from where it stands.
const syntax::Function& Checker::definition_of(const syntax::Function& declared, const Token& call) {
    const syntax::Function* found = nullptr;
    for (const syntax::Function* other : unit_.functions_by_name.at(declared.full_name())) {
        if (other->body == nullptr || other->parameters.size() != declared.parameters.size() ||
            (other->owner != nullptr && other->owner != declared.owner) ||
            !have_same_types(signature_of(*other), signature_of(declared)))
            continue;
        if (found != nullptr && !unit_.is_built_in(found->name->where) && !unit_.is_built_in(other->name->where)) {
            fail(other->name->where, "`{}` is already defined, in line {} of {}", described(*other),
                 found->name->where.line, found->name->where.file);
        }
        if (found == nullptr || other->name < &call) found = other;
    }
    if (found == nullptr) fail(call.where, "`{}` is declared, but has no body", described(declared));
    if (!std::ranges::equal(signature_of(*found), signature_of(declared), {}, &Parameter::direction,
                            &Parameter::direction))
        fail(found->name->where, "`{}` was declared as `{}`", described(*found), described(declared));
    return *found;
}

/// Its body is checked later, so a long chain of calls needs no deep recursion.
Function* Checker::function_of(const syntax::Function& definition, const Type* owner) {
    if (const auto known = functions_.find(&definition); known != functions_.end()) return known->second;
    const Scoped context(context_, Context{definition.scope});
    const Qualified result = resolve(*definition.result);
    Function function{&definition, result.type, result.is_row_major.value_or(false), owner};
    if (owner != nullptr) {
        function.parameters.push_back(&checked_.variables.emplace_back(
            Variable{.name = "this", .type = owner, .where = function.where(), .direction = Direction::inout}));
    }
    for (size_t index = 0; index < definition.parameters.size(); ++index) {
        Variable& parameter = declare(*definition.parameters[index], Variable::Storage::local, false);
        parameter.direction = signature_of(definition)[index].direction;
        function.parameters.push_back(&parameter);
    }
    return functions_[&definition] = &checked_.functions.emplace_back(std::move(function));
}

const Expression* Checker::finish_call(Expression call) {
    if (call.operands.size() != call.parameters.size()) {
        const size_t object = call.kind == Expression::Kind::method && !call.name.starts_with("tex") ? 1 : 0;
        fail(call.where, "`{}` takes {} arguments, but is given {}", call.name, call.parameters.size() - object,
             call.operands.size() - object);
    }
    for (size_t index = 0; index < call.operands.size(); ++index) {
        const Expression*& argument = call.operands[index];
        const Parameter& parameter = call.parameters[index];
        if (!fits(*argument, parameter))
            fail(argument->where, "`{}` takes `{}` where it is given `{}`", call.name, parameter.type->name,
                 argument->type->name);
        if (parameter.direction == Direction::in) {
            argument = convert(argument, parameter.type);
        } else {
            // A cast of an output converts what is written, on its way to the variable.
            if (argument->kind == Expression::Kind::construct && argument->operands.size() == 1) {
                const Expression* target = argument->operands[0];
                argument = add({.kind = Expression::Kind::components,
                                .type = argument->type,
                                .where = argument->where,
                                .operands = {target},
                                .words = source_components(argument->type, argument->type)});
            }
            note_written(*argument);
        }
    }
    return add(std::move(call));
}

}  // namespace tessera::hlsl
