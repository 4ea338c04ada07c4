// What an expression names, before it is known whether that is read or written: `lights[i].color.rg`.
#pragma once

#include <memory>

#include "scenes/shaders/hlsl/emit/resources.h"
#include "scenes/shaders/hlsl/emit/uniforms.h"

namespace tessera::hlsl {

struct Location {
    enum class Kind : uint8_t {
        value,       ///< `value` itself, which cannot be written.
        variable,    ///< Where `chain` leads.
        uniform,     ///< The same, but it is `stored` otherwise.
        words,       ///< In the buffer `value`, from `word` on in its element `index`.
        texel,       ///< In the texture `value`, at `index`.
        components,  ///< Some of `whole`.
        component,   ///< The one of `whole` that `index` chooses.
    };

    Kind kind = Kind::value;
    const Type* type = nullptr;
    Value value{}, index{}, word{};
    Words chain{}, components{};
    spv::StorageClass storage = spv::StorageClassFunction;
    const Stored* stored = nullptr;
    uint32_t first_resource = 0;  ///< The number of a uniform's first object.
    bool is_row_major = false;
    uint32_t word_step = 1;  ///< From one of a vector's numbers to the next.
    std::shared_ptr<const Location> whole{};

    static Location of(Value value) { return {Kind::value, value.type, value}; }
    static Location of_variable(const Type* type, Id pointer, spv::StorageClass storage = spv::StorageClassFunction) {
        return {.kind = Kind::variable, .type = type, .chain = {pointer}, .storage = storage};
    }
};

class Locations {
public:
    explicit Locations(Resources& resources)
        : resources_(resources), values_(resources.values), writer_(values_.writer) {}

    /// A member, an element, a row or a component. Only a member's index must be a constant.
    Location part(Location whole, Value index);
    Location components(Location whole, Words components, const Type* type);
    /// A buffer's element or a texture's texel. A buffer of bytes has the word at that address.
    Location in_resource(Value handle, Value index);
    /// A new variable of the current function.
    Location temporary(const Type* type);
    Location copy_of(Value value);

    Value load(const Location& location);
    /// The value is converted to the location's type.
    void store(const Location& location, Value value);
    /// Returns the value before. `operands` are what follows the instruction's scope and ordering.
    Value atomic(spv::Op op, Location location, const ValueList& operands);

private:
    Id pointer_to(const Location& location, Id type);
    Value advanced(Value word, Value count, uint32_t step);
    /// Calls `visit` for each number, in the order of the components.
    void for_each_word(const Location& location, const std::function<void(const Location&)>& visit);
    Value load_words(const Location& location);
    void store_words(const Location& location, Value value);
    void store_components(const Location& location, Value value);
    Value atomic_at(spv::Op op, Id pointer, const Type* type, const ValueList& operands);

    Resources& resources_;
    Values& values_;
    Writer& writer_;
};

}  // namespace tessera::hlsl
