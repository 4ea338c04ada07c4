// HLSL's types, and which of them convert to which.
#pragma once

#include <map>
#include <optional>

#include "scenes/shaders/hlsl/diagnostics.h"

namespace tessera::hlsl {

namespace syntax {
struct Struct;
struct Variable;
}  // namespace syntax

using Words = std::vector<uint32_t>;

/// Arithmetic on two of them is done in the later. All have 32 bits: the short ones only tell that fewer would do.
enum class Scalar : uint8_t { boolean, short_int, short_uint, signed_int, unsigned_int, half, real };

constexpr bool is_real(Scalar scalar) { return scalar >= Scalar::half; }
constexpr bool is_signed(Scalar scalar) { return scalar == Scalar::short_int || scalar == Scalar::signed_int; }
constexpr bool is_minimum(Scalar scalar) {
    return scalar == Scalar::short_int || scalar == Scalar::short_uint || scalar == Scalar::half;
}
/// Arithmetic takes a boolean for an `int`.
constexpr Scalar as_number(Scalar scalar) { return scalar == Scalar::boolean ? Scalar::signed_int : scalar; }

/// A built-in type that is not made of numbers.
struct Object {
    enum class Family : uint8_t {
        sampler,
        old_sampler,  ///< `sampler`, which its use makes either of its two neighbours here.
        combined,     ///< Such as `sampler2D`: a texture with its sampler.
        texture,
        typed_buffer,
        structured_buffer,
        byte_buffer,
        stream,
        patch,
    };
    enum Trait : uint8_t { cube = 1, layered = 2, multisampled = 4, writable = 8 };

    std::string_view name;
    Family family;
    uint32_t axes = 0;  ///< Of a place within a layer, or of a direction.
    int traits = 0;

    bool is(Trait trait) const { return (traits & trait) != 0; }
    bool is_sampler() const { return family <= Family::combined; }
    bool is_buffer() const { return family >= Family::typed_buffer && family <= Family::byte_buffer; }
    uint32_t coordinates() const { return axes + (is(layered) ? 1 : 0); }
    /// How many numbers tell its size.
    uint32_t sides() const { return coordinates() - (is(cube) ? 1 : 0); }
};

/// Null for any other name.
const Object* find_object(std::string_view name);
bool is_built_in_type(std::string_view name);

struct Type;

struct Member {
    std::string_view name;
    const Type* type;
    bool is_row_major;
    const syntax::Variable* syntax;
};

/// There is one of each, so they are compared by their addresses.
struct Type {
    enum class Kind : uint8_t { none, scalar, vector, matrix, array, structure, object };

    Kind kind = Kind::none;
    std::string name{};
    Scalar scalar = Scalar::real;
    uint32_t rows = 1, columns = 1;  ///< A vector is one row.
    /// A vector's scalar, a matrix's row, an array's element, or what an object holds.
    const Type* element = nullptr;
    uint32_t count = 0;  ///< Of its parts: those elements, or the members.
    std::vector<Member> members{};
    const syntax::Struct* syntax = nullptr;
    const Type* base = nullptr;
    const Object* object = nullptr;  ///< A patch is an array that has one.
    bool holds_rows = false;         ///< Whether a buffer's matrices are row-major.

    /// Any value can be flattened to a list of *components*, each a scalar or an object. A matrix goes row by row.
    uint32_t components = 0, objects = 0;
    uint32_t nodes = 1, depth = 0;  ///< Of the tree of its parts, for the limits.

    bool is_numeric() const { return kind >= Kind::scalar && kind <= Kind::matrix; }
    bool is_matrix() const { return kind == Kind::matrix; }
    bool is_object() const { return kind == Kind::object; }
    bool is(Object::Family family) const { return object != nullptr && object->family == family; }
    const Type* part(uint32_t index) const { return kind == Kind::structure ? members[index].type : element; }
    /// The types of its components.
    std::vector<const Type*> leaves() const;
};

class Types {
public:
    const Type* none() const { return &none_; }
    const Type* scalar(Scalar scalar) { return numeric(Type::Kind::scalar, scalar, 1, 1); }
    const Type* vector(Scalar scalar, uint32_t size) { return numeric(Type::Kind::vector, scalar, 1, size); }
    const Type* matrix(Scalar scalar, uint32_t rows, uint32_t columns) {
        return numeric(Type::Kind::matrix, scalar, rows, columns);
    }
    /// A vector or, for a size of 1, a scalar.
    const Type* numbers(Scalar of, uint32_t size) { return size == 1 ? scalar(of) : vector(of, size); }
    /// The same shape of other numbers.
    const Type* with(const Type* shape, Scalar scalar) {
        return numeric(shape->kind, scalar, shape->rows, shape->columns);
    }

    /// These two throw for a type that is too large.
    const Type* array(const Type* element, uint32_t count, const Object* patch = nullptr);
    const Type* structure(Type type);
    const Type* object(const Object* object, const Type* element = nullptr, bool holds_rows = false);

    /// For a name such as `half3x4`, and otherwise null.
    const Type* numeric_named(std::string_view name);
    /// The shape in which two numeric operands meet, with the first's scalar. Null if there is none.
    const Type* common_shape(const Type* a, const Type* b);

private:
    const Type* numeric(Type::Kind kind, Scalar of, uint32_t rows, uint32_t columns);

    Type none_{.name = "void"};
    std::map<std::tuple<Type::Kind, Scalar, uint32_t, uint32_t>, Type> numerics_;
    std::map<std::tuple<const Object*, const Type*, uint32_t>, Type> containers_;
    std::deque<Type> structs_;
};

bool converts_implicitly(const Type* from, const Type* to);
bool converts_explicitly(const Type* from, const Type* to);
/// For each component of a conversion's result, which component of the original it is made of.
Words source_components(const Type* from, const Type* to);

}  // namespace tessera::hlsl
