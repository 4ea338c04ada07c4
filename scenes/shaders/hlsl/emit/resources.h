// Textures, samplers and buffers.
//
// SPIR-V cannot keep one in a variable, though HLSL can. So each has a number, and that is what the code passes around.
// The number is nearly always a constant where it is used. If not, a switch chooses among all that it could stand for.
#pragma once

#include "scenes/shaders/hlsl/check/tree.h"
#include "scenes/shaders/hlsl/emit/values.h"

namespace tessera::hlsl {

struct Resource {
    std::string name;
    const Type* type;
    const Variable* declared;
    std::optional<uint32_t> binding;
    Id variable = 0, counter = 0;
    /// A sampler of the old style may be used with its own texture, and also with others. Then it has both variables.
    Id combined = 0;
    const Type* combined_type = nullptr;
};

class Resources {
public:
    explicit Resources(Values& values_to_use) : values(values_to_use) {}

    Values& values;

    /// Numbers the objects in a uniform, in the order of its components. Returns the first number.
    uint32_t declare(const Variable& uniform);
    /// Returns what `work` makes of the resource that the handle stands for.
    Value with(Value handle, const Type* result, const std::function<Value(Resource&)>& work);

    /// Names the variables, once it is known how each sampler is used.
    void finish();

    /// For a texture or a combined sampler.
    Id image_type(const Type* type);
    /// Loads a texture, a sampler or a combined sampler. `as` settles what a plain `sampler` is.
    Id load(Resource& resource, const Type* as);
    /// Any buffer is an array of elements, and each of those an array of words. So any packing can be read.
    Id word_pointer(Id buffer, Value element, Value word);
    Value element_count(const Resource& buffer);
    /// The count of an append buffer's elements lies in a buffer of its own, `NAME_counter`.
    Id counter_pointer(Resource& buffer);

private:
    void add(const Variable& uniform, const std::string& name, const Type* type, uint32_t first);
    Id opaque_type(const Type* type);
    Id declare_buffer(uint32_t words, bool is_writable);
    Id declare_variable(const Resource& resource, const Type* as);

    Resource& numbered(uint32_t number) { return resources_[number - 1]; }

    std::deque<Resource> resources_;
};

/// How many words an element of a buffer has.
inline uint32_t words_per_element(const Type* buffer) {
    return buffer->element != nullptr ? buffer->element->components : 1;
}

}  // namespace tessera::hlsl
