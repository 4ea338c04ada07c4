// Expressions. Operands are evaluated from left to right, but as in FXC an index comes before what it indexes, and an
// assignment's value before its target.
#include "scenes/shaders/hlsl/emit/emitter.h"
#include "scenes/shaders/hlsl/emit/intrinsics.h"

namespace tessera::hlsl {

Value Emitter::value_of(const Expression& expression) {
    using enum Expression::Kind;
    const Scoped where(writer_.where, expression.where);
    switch (expression.kind) {
        case constant: return values_.constant(expression.type, expression.words);
        case variable:
        case member:
        case index:
        case components:
            if (const std::optional<uint32_t> resource =
                    expression.type->is_object() ? known_resource(expression) : std::nullopt)
                return {&values_, expression.type, values_.uint(*resource).id};
            return locations_.load(location_of(expression));
        case assign: return emit_assignment(expression);
        case call:
        case intrinsic:
        case method: return emit_call(expression);
        default: break;
    }
    ValueList operands;
    for (const Expression* operand : expression.operands) operands.push_back(value_of(*operand));
    switch (expression.kind) {
        case construct: return values_.join(expression.type, operands);
        case unary: return values_.unary(expression.name, operands[0]);
        case binary: return values_.binary(expression.name, operands[0], operands[1]);
        case select: return values_.select(operands[0], operands[1], operands[2]);
        default: return operands.back();
    }
}

Location Emitter::location_of(const Expression& expression) {
    const Expression* whole = expression.operands.empty() ? nullptr : expression.operands[0];
    switch (expression.kind) {
        case Expression::Kind::variable: {
            const auto found = variables_.find(expression.variable);
            if (found == variables_.end() && expression.variable->constant)
                return Location::of(values_.constant(expression.type, *expression.variable->constant));
            if (found == variables_.end())
                fail(expression.where, "a static variable cannot be initialised from the local `{}`",
                     expression.variable->name);
            return found->second;
        }
        case Expression::Kind::member: {
            Location its_struct = location_of(*whole);
            return locations_.part(std::move(its_struct), values_.uint(expression.words[0]));
        }
        case Expression::Kind::index: {
            const Value index = value_of(*expression.operands[1]);
            return whole->type->is_object() ? locations_.in_resource(value_of(*whole), index)
                                            : locations_.part(location_of(*whole), index);
        }
        case Expression::Kind::components:
            return locations_.components(location_of(*whole), expression.words, expression.type);
        default: return Location::of(value_of(expression));
    }
}

/// The number of the first object in a part of a uniform.
std::optional<uint32_t> Emitter::known_resource(const Expression& expression) const {
    if (expression.kind == Expression::Kind::variable) {
        const auto found = first_resources_.find(expression.variable);
        return found != first_resources_.end() ? std::optional(found->second) : std::nullopt;
    }
    if (expression.kind == Expression::Kind::components && expression.operands[0]->type->is_object())
        return known_resource(*expression.operands[0]);
    const bool is_member = expression.kind == Expression::Kind::member;
    if (!is_member &&
        (expression.kind != Expression::Kind::index || expression.operands[1]->kind != Expression::Kind::constant))
        return {};
    std::optional<uint32_t> first = known_resource(*expression.operands[0]);
    const uint32_t index = is_member ? expression.words[0] : expression.operands[1]->words[0];
    for (uint32_t earlier = 0; first && earlier < index; ++earlier)
        *first += expression.operands[0]->type->part(earlier)->objects;
    return first;
}

Value Emitter::emit_assignment(const Expression& assignment) {
    Value value = value_of(*assignment.operands[1]), before;
    const Location target = location_of(*assignment.operands[0]);
    if (!assignment.name.empty()) {
        before = locations_.load(target);
        value =
            values_.convert(values_.binary(assignment.name, values_.convert(before, value.type), value), target.type);
    }
    locations_.store(target, value);
    return assignment.gives_old_value ? before : value;
}

Value Emitter::emit_call(const Expression& call) {
    ValueList arguments;
    std::vector<Location> outputs(call.operands.size());
    for (size_t index = 0; index < call.operands.size(); ++index) {
        const auto [type, direction] = call.parameters[index];
        if (direction == Direction::in) {
            arguments.push_back(value_of(*call.operands[index]));
            continue;
        }
        outputs[index] = location_of(*call.operands[index]);
        arguments.push_back(direction == Direction::inout ? values_.convert(locations_.load(outputs[index]), type)
                                                          : Value{&values_, type});
    }
    const Value result =
        call.function != nullptr ? this->call(*call.function, arguments) : emit_built_in(call, arguments, outputs);
    for (size_t index = 0; index < arguments.size(); ++index) {
        const Direction direction = call.parameters[index].direction;
        if (direction == Direction::out || direction == Direction::inout)
            locations_.store(outputs[index], arguments[index]);
    }
    return result;
}

Value Emitter::emit_built_in(const Expression& call, ValueList& arguments, const std::vector<Location>& outputs) {
    const BuiltInCall built_in{call.name, call.type, arguments, checked_.stage};
    if (call.name.starts_with("Interlocked")) {
        emit_atomic(locations_, outputs[0], built_in);
        return {};
    }
    if (call.kind == Expression::Kind::intrinsic) return emit_intrinsic(values_, built_in);
    const Object& object = *arguments[0].type->object;
    if (object.is_buffer()) return emit_buffer_method(resources_, built_in);
    if (object.family != Object::Family::stream) return emit_texture_method(resources_, built_in);

    if (!write_vertex) fail(call.where, "only a geometry stage has a stream");
    if (call.name == "Append") write_vertex(arguments[1]);
    writer_.add(call.name == "Append" ? spv::OpEmitVertex : spv::OpEndPrimitive);
    return {};
}

}  // namespace tessera::hlsl
