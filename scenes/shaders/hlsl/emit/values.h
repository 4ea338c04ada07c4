// HLSL's values in SPIR-V, and arithmetic on them.
//
// A matrix is a list of its rows, so SPIR-V sees its transpose. A vector of one number is that number. An object is the
// number of its resource, so it can be stored and passed like any other value: see resources.h.
#pragma once

#include <functional>

#include <spirv/unified1/GLSL.std.450.h>

#include "scenes/shaders/hlsl/emit/writer.h"

namespace tessera::hlsl {

class Values;

struct Value {
    Values* values = nullptr;
    const Type* type = nullptr;
    Id id = 0;

    Value operator[](uint32_t part) const;
};

using ValueList = std::vector<Value>;

class Values {
public:
    Values(Writer& writer_to_use, Types& types_to_use) : writer(writer_to_use), types(types_to_use) {}

    Writer& writer;
    Types& types;

    Id type_id(const Type* type);
    Id array_type(Id element, uint32_t count) { return writer.type(spv::OpTypeArray, {element, uint(count).id}); }
    /// Marks a variable or a result that holds halves.
    void note_precision(Id id, const Type* type);
    void note_precision(Id structure, uint32_t member, const Type* type);

    Value constant(const Type* type, std::span<const uint32_t> words);
    Value zero(const Type* type);
    /// In every component of a numeric type.
    Value number(const Type* type, float number);
    Value uint(uint32_t number) { return constant(types.scalar(Scalar::unsigned_int), {&number, 1}); }

    Value op(spv::Op op, const Type* type, const Words& operands);
    /// The result has the first operand's type, unless another is given.
    Value glsl(GLSLstd450 function, const ValueList& operands, const Type* type = nullptr);

    Value construct(const Type* type, const ValueList& parts);
    ValueList components_of(Value value);
    /// Each is converted to what its place holds.
    Value from_components(const Type* type, std::span<const Value> components);
    Value pick(Value value, const Words& components, const Type* type);
    /// Some neighbouring components of a vector.
    Value slice(Value vector, uint32_t first, uint32_t count);
    /// As a constructor or a list in braces does.
    Value join(const Type* type, const ValueList& pieces);
    Value convert(Value value, const Type* type);
    Value reinterpret(Value value, Scalar scalar);

    /// Does to a matrix, row by row, what `work` does to a scalar or a vector. It is given the type of its result.
    Value by_rows(const Type* type, const ValueList& operands,
                  const std::function<Value(const Type*, const ValueList&)>& work);
    Value unary(std::string_view text, Value a);
    /// If the operands' types differ, the second is converted.
    Value binary(std::string_view text, Value a, Value b);
    Value select(Value condition, Value a, Value b);
    Value transpose(Value matrix);

private:
    Id declare_type(const Type* type);
    Value with_scalar(Value value, Scalar to);

    std::map<const Type*, Id> type_ids_;
};

/// Whether SPIR-V has a matrix type for it. Any other matrix is an array.
inline bool is_native_matrix(const Type* type) {
    return type->is_matrix() && is_real(type->scalar) && type->rows > 1 && type->columns > 1;
}

inline Value operator+(Value a, Value b) { return a.values->binary("+", a, b); }
inline Value operator-(Value a, Value b) { return a.values->binary("-", a, b); }
inline Value operator*(Value a, Value b) { return a.values->binary("*", a, b); }
inline Value operator/(Value a, Value b) { return a.values->binary("/", a, b); }

}  // namespace tessera::hlsl
