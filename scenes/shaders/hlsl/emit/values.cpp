#include "scenes/shaders/hlsl/emit/values.h"

#include <bit>
#include <cassert>
#include <numeric>

namespace tessera::hlsl {
namespace {

struct Operator {
    std::string_view text;
    spv::Op on_signed, on_unsigned, on_reals;
};

constexpr Operator binary_instructions[] = {
    {"+", spv::OpIAdd, spv::OpIAdd, spv::OpFAdd},
    {"-", spv::OpISub, spv::OpISub, spv::OpFSub},
    {"*", spv::OpIMul, spv::OpIMul, spv::OpFMul},
    {"/", spv::OpSDiv, spv::OpUDiv, spv::OpFDiv},
    {"%", spv::OpSRem, spv::OpUMod, spv::OpFRem},
    {"&", spv::OpBitwiseAnd, spv::OpBitwiseAnd, spv::OpNop},
    {"|", spv::OpBitwiseOr, spv::OpBitwiseOr, spv::OpNop},
    {"^", spv::OpBitwiseXor, spv::OpBitwiseXor, spv::OpNop},
    {"<<", spv::OpShiftLeftLogical, spv::OpShiftLeftLogical, spv::OpNop},
    {">>", spv::OpShiftRightArithmetic, spv::OpShiftRightLogical, spv::OpNop},
    {"&&", spv::OpNop, spv::OpLogicalAnd, spv::OpNop},
    {"||", spv::OpNop, spv::OpLogicalOr, spv::OpNop},
    {"==", spv::OpIEqual, spv::OpIEqual, spv::OpFOrdEqual},
    {"!=", spv::OpINotEqual, spv::OpINotEqual, spv::OpFUnordNotEqual},
    {"<", spv::OpSLessThan, spv::OpULessThan, spv::OpFOrdLessThan},
    {">", spv::OpSGreaterThan, spv::OpUGreaterThan, spv::OpFOrdGreaterThan},
    {"<=", spv::OpSLessThanEqual, spv::OpULessThanEqual, spv::OpFOrdLessThanEqual},
    {">=", spv::OpSGreaterThanEqual, spv::OpUGreaterThanEqual, spv::OpFOrdGreaterThanEqual},
};

/// To SPIR-V, that is.
bool is_single(const Type* type) {
    return type->is_object() || (type->is_numeric() && !type->is_matrix() && type->columns == 1);
}
bool is_vector(const Type* type) { return type->kind == Type::Kind::vector && type->columns > 1; }

Words ids_of(const ValueList& values) {
    Words ids(values.size());
    std::ranges::transform(values, ids.begin(), &Value::id);
    return ids;
}

}  // namespace

Value Value::operator[](uint32_t part) const {
    if (is_single(type)) return {values, type->element != nullptr ? type->element : type, id};
    return values->op(spv::OpCompositeExtract, type->part(part), {id, part});
}

Id Values::type_id(const Type* type) {
    Id& id = type_ids_[type];
    if (id == 0) id = declare_type(type);
    return id;
}

Id Values::declare_type(const Type* type) {
    switch (type->kind) {
        case Type::Kind::none: return writer.type(spv::OpTypeVoid);
        case Type::Kind::object: return type_id(types.scalar(Scalar::unsigned_int));
        case Type::Kind::scalar:
            if (type->scalar == Scalar::boolean) return writer.type(spv::OpTypeBool);
            if (is_real(type->scalar)) return writer.type(spv::OpTypeFloat, {32});
            return writer.type(spv::OpTypeInt, {32, is_signed(type->scalar) ? 1U : 0U});
        case Type::Kind::vector:
            return type->count == 1 ? type_id(type->element)
                                    : writer.type(spv::OpTypeVector, {type_id(type->element), type->count});
        case Type::Kind::matrix:
        case Type::Kind::array:
            if (is_native_matrix(type)) return writer.type(spv::OpTypeMatrix, {type_id(type->element), type->count});
            return array_type(type_id(type->element), type->count);
        case Type::Kind::structure: break;
    }
    Words members;
    for (const Member& member : type->members) members.push_back(type_id(member.type));
    const Id id = writer.distinct_type(spv::OpTypeStruct, members);
    writer.name(id, type->name);
    for (uint32_t index = 0; index < type->count; ++index) {
        writer.name_member(id, index, type->members[index].name);
        note_precision(id, index, type->part(index));
    }
    return id;
}

void Values::note_precision(Id id, const Type* type) {
    if (type->scalar == Scalar::half) writer.decorate(id, spv::DecorationRelaxedPrecision);
}

void Values::note_precision(Id structure, uint32_t member, const Type* type) {
    if (type->scalar == Scalar::half) writer.decorate_member(structure, member, spv::DecorationRelaxedPrecision);
}

Value Values::constant(const Type* type, std::span<const uint32_t> words) {
    if (is_single(type)) {
        const bool is_boolean = type->scalar == Scalar::boolean;
        return {this, type,
                is_boolean ? writer.constant(words[0] != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, type_id(type))
                           : writer.constant(spv::OpConstant, type_id(type), {words[0]})};
    }
    if (!type->is_numeric() && std::ranges::count(words, 0U) == std::ssize(words)) return zero(type);
    ValueList parts;
    for (uint32_t index = 0; index < type->count; ++index) {
        const Type* part = type->part(index);
        parts.push_back(constant(part, words.first(part->components)));
        words = words.subspan(part->components);
    }
    return construct(type, parts);
}

Value Values::zero(const Type* type) {
    if (type->is_numeric()) return number(type, 0);
    return {this, type, writer.constant(spv::OpConstantNull, type_id(type))};
}

Value Values::number(const Type* type, float number) {
    const uint32_t bits = is_real(type->scalar) ? std::bit_cast<uint32_t>(number) : static_cast<int>(number);
    return constant(type, Words(type->components, bits));
}

Value Values::op(spv::Op op, const Type* type, const Words& operands) {
    const Id id = writer.result_of(op, type_id(type), operands);
    note_precision(id, type);
    return {this, type, id};
}

Value Values::glsl(GLSLstd450 function, const ValueList& operands, const Type* type) {
    Words words = ids_of(operands);
    words.insert(words.begin(), {writer.glsl_instructions(), function});
    return op(spv::OpExtInst, type != nullptr ? type : operands[0].type, words);
}

Value Values::construct(const Type* type, const ValueList& parts) {
    if (is_single(type)) return {this, type, parts[0].id};
    if (parts.empty()) return zero(type);
    const bool is_constant = parts.size() == type->count &&
                             std::ranges::all_of(parts, [&](Value part) { return writer.is_constant(part.id); });
    if (is_constant) return {this, type, writer.constant(spv::OpConstantComposite, type_id(type), ids_of(parts))};
    return op(spv::OpCompositeConstruct, type, ids_of(parts));
}

ValueList Values::components_of(Value value) {
    if (value.type->kind == Type::Kind::scalar || value.type->is_object()) return {value};
    ValueList components;
    for (uint32_t index = 0; index < value.type->count; ++index)
        std::ranges::copy(components_of(value[index]), std::back_inserter(components));
    return components;
}

Value Values::from_components(const Type* type, std::span<const Value> components) {
    if (type->is_object()) return {this, type, components[0].id};
    if (type->kind == Type::Kind::scalar) return with_scalar(components[0], type->scalar);
    ValueList parts;
    for (uint32_t index = 0; index < type->count; ++index) {
        parts.push_back(from_components(type->part(index), components));
        components = components.subspan(type->part(index)->components);
    }
    return construct(type, parts);
}

Value Values::pick(Value value, const Words& components, const Type* type) {
    const Type* from = value.type;
    const bool keeps_scalar = from->is_numeric() && type->is_numeric() && from->scalar == type->scalar;
    if (keeps_scalar && is_vector(from) && is_vector(type)) {
        Words operands{value.id, value.id};
        operands.insert(operands.end(), components.begin(), components.end());
        return op(spv::OpVectorShuffle, type, operands);
    }
    if (keeps_scalar && is_vector(from) && is_single(type)) return {this, type, value[components[0]].id};
    if (keeps_scalar && from->is_matrix() && type->is_matrix() && from->rows >= type->rows &&
        from->columns >= type->columns && components == source_components(from, type)) {
        ValueList rows;
        for (uint32_t row = 0; row < type->rows; ++row) rows.push_back(convert(value[row], type->element));
        return construct(type, rows);
    }
    const ValueList all = components_of(value);
    ValueList picked;
    for (const uint32_t component : components) picked.push_back(all[component]);
    return from_components(type, picked);
}

Value Values::slice(Value vector, uint32_t first, uint32_t count) {
    if (count == vector.type->components) return vector;
    Words components(count);
    std::iota(components.begin(), components.end(), first);
    return pick(vector, components, types.numbers(vector.type->scalar, count));
}

Value Values::join(const Type* type, const ValueList& pieces) {
    if (pieces.size() == 1 && type->is_numeric() && pieces[0].type == types.with(type, pieces[0].type->scalar))
        return with_scalar(pieces[0], type->scalar);
    bool are_parts = pieces.size() == type->count, are_vectors = is_vector(type);
    for (uint32_t index = 0; index < pieces.size(); ++index) {
        const Type* piece = pieces[index].type;
        are_parts = are_parts && piece->components == type->part(index)->components;
        are_vectors = are_vectors && piece->is_numeric() && !piece->is_matrix();
    }
    ValueList parts;
    for (const Value piece : pieces) {
        if (are_vectors) {
            parts.push_back(with_scalar(piece, type->scalar));
        } else if (are_parts) {
            parts.push_back(piece.type == type->part(parts.size()) ? piece : join(type->part(parts.size()), {piece}));
        } else {
            std::ranges::copy(components_of(piece), std::back_inserter(parts));
        }
    }
    return are_vectors || are_parts ? construct(type, parts) : from_components(type, parts);
}

Value Values::convert(Value value, const Type* type) {
    const Type* from = value.type;
    if (from == type) return value;
    if (!from->is_numeric() || !type->is_numeric()) return pick(value, source_components(from, type), type);
    if (is_single(from)) value = with_scalar(value, type->scalar);
    const Type* shape = types.with(type, value.type->scalar);
    return with_scalar(value.type == shape ? value : pick(value, source_components(from, type), shape), type->scalar);
}

Value Values::with_scalar(Value value, Scalar to) {
    const Scalar from = value.type->scalar;
    if (from == to) return value;
    if (from == Scalar::half && to == Scalar::real) return {this, types.with(value.type, to), value.id};
    return by_rows(types.with(value.type, to), {value}, [&](const Type* type, const ValueList& row) {
        const Value x = row[0];
        if (from == Scalar::boolean) return select(x, number(type, 1), number(type, 0));
        if (to == Scalar::boolean) return binary("!=", x, zero(x.type));
        if (is_real(from) && is_real(to)) return op(spv::OpCopyObject, type, {x.id});
        if (is_real(from)) return op(is_signed(to) ? spv::OpConvertFToS : spv::OpConvertFToU, type, {x.id});
        if (is_real(to)) return op(is_signed(from) ? spv::OpConvertSToF : spv::OpConvertUToF, type, {x.id});
        return reinterpret(x, to);
    });
}

Value Values::reinterpret(Value value, Scalar scalar) {
    return by_rows(types.with(value.type, scalar), {value}, [&](const Type* type, const ValueList& row) {
        if (type_id(type) == type_id(row[0].type)) return Value{this, type, row[0].id};
        if (const std::optional<uint32_t> bits = writer.bits_of(row[0].id); bits && !is_real(scalar))
            return constant(type, Words{*bits});
        return op(spv::OpBitcast, type, {row[0].id});
    });
}

Value Values::by_rows(const Type* type, const ValueList& operands,
                      const std::function<Value(const Type*, const ValueList&)>& work) {
    if (!type->is_matrix()) return work(type, operands);
    ValueList rows;
    for (uint32_t index = 0; index < type->rows; ++index) {
        ValueList row;
        for (const Value operand : operands) row.push_back(operand[index]);
        rows.push_back(work(type->element, row));
    }
    return construct(type, rows);
}

Value Values::unary(std::string_view text, Value a) {
    const spv::Op negate = is_real(a.type->scalar) ? spv::OpFNegate : spv::OpSNegate;
    const spv::Op instruction = text == "-" ? negate : text == "!" ? spv::OpLogicalNot : spv::OpNot;
    return by_rows(a.type, {a},
                   [&](const Type* type, const ValueList& row) { return op(instruction, type, {row[0].id}); });
}

Value Values::binary(std::string_view text, Value a, Value b) {
    const Operator* found = std::ranges::find(binary_instructions, text, &Operator::text);
    assert(found != std::end(binary_instructions));
    const Scalar scalar = a.type->scalar;
    const spv::Op instruction = is_real(scalar)     ? found->on_reals
                                : is_signed(scalar) ? found->on_signed
                                                    : found->on_unsigned;
    b = convert(b, a.type);
    // Direct3D takes only a shift's lowest five bits.
    if ((text == "<<" || text == ">>") && writer.bits_of(b.id).value_or(32) > 31)
        b = binary("&", b, number(b.type, 31));
    const bool compares = found->on_signed >= spv::OpIEqual && found->on_signed <= spv::OpSLessThanEqual;
    return by_rows(compares ? types.with(a.type, Scalar::boolean) : a.type, {a, b},
                   [&](const Type* type, const ValueList& row) { return op(instruction, type, ids_of(row)); });
}

Value Values::select(Value condition, Value a, Value b) {
    if (a.type->is_numeric()) condition = convert(condition, types.with(a.type, Scalar::boolean));
    if (is_single(a.type) || is_vector(a.type)) return op(spv::OpSelect, a.type, {condition.id, a.id, b.id});
    ValueList parts;
    for (uint32_t index = 0; index < a.type->count; ++index) {
        const Value its_condition = a.type->is_matrix() ? condition[index] : condition, its_a = a[index];
        parts.push_back(select(its_condition, its_a, b[index]));
    }
    return construct(a.type, parts);
}

Value Values::transpose(Value matrix) {
    const Type* from = matrix.type;
    const Type* type = types.matrix(from->scalar, from->columns, from->rows);
    if (is_native_matrix(from)) return op(spv::OpTranspose, type, {matrix.id});
    Words components;
    for (uint32_t i = 0; i < from->components; ++i)
        components.push_back(i % from->rows * from->columns + i / from->rows);
    return pick(matrix, components, type);
}

}  // namespace tessera::hlsl
