#include "scenes/shaders/hlsl/emit/resources.h"

namespace tessera::hlsl {
namespace {

constexpr size_t most_resources = 4096;

}  // namespace

uint32_t Resources::declare(const Variable& uniform) {
    const auto first = static_cast<uint32_t>(resources_.size());
    if (first + uniform.type->objects > most_resources)
        fail(uniform.where, "the shader has more than {} textures, samplers and buffers", most_resources);
    add(uniform, std::string(uniform.name), uniform.type, first);
    return first + 1;
}

void Resources::add(const Variable& uniform, const std::string& name, const Type* type, uint32_t first) {
    if (!type->is_object()) {
        for (uint32_t index = 0; type->objects > 0 && index < type->count; ++index) {
            add(uniform,
                type->members.empty() ? fmt::format("{}[{}]", name, index)
                                      : fmt::format("{}.{}", name, type->members[index].name),
                type->part(index), first);
        }
        return;
    }
    if (type->is(Object::Family::stream)) fail(uniform.where, "a stream must be a geometry stage's parameter");
    const auto& registers = uniform.registers;
    const auto given = registers.find(type->object->is_sampler()           ? 's'
                                      : type->object->is(Object::writable) ? 'u'
                                                                           : 't');
    const uint32_t place = resources_.size() - first;
    Resource& resource = resources_.emplace_back(
        Resource{name, type, &uniform, given != registers.end() ? std::optional(given->second + place) : std::nullopt});
    if (type->is(Object::Family::combined)) {
        resource.combined = declare_variable(resource, resource.combined_type = type);
    } else if (!type->is(Object::Family::old_sampler)) {
        resource.variable = declare_variable(resource, type);
    }
}

Id Resources::declare_variable(const Resource& resource, const Type* as) {
    Writer& writer = values.writer;
    const Scoped where(writer.where, resource.declared->where);
    const Id variable = as->object->is_buffer()
                            ? declare_buffer(words_per_element(as), as->object->is(Object::writable))
                            : writer.global(spv::StorageClassUniformConstant, opaque_type(as));
    if (resource.binding) writer.decorate(variable, spv::DecorationBinding, {*resource.binding});
    return variable;
}

void Resources::finish() {
    Writer& writer = values.writer;
    for (Resource& resource : resources_) {
        if (resource.variable == 0 && resource.combined == 0 && resource.declared->is_used)
            resource.variable = declare_variable(resource, resource.type);
        if (resource.combined != 0) writer.name(resource.combined, resource.name);
        // Under this name, a sampler is that of the texture.
        if (resource.variable != 0)
            writer.name(resource.variable, (resource.combined != 0 ? "sampler_" : "") + resource.name);
        if (resource.counter != 0) writer.name(resource.counter, resource.name + "_counter");
    }
}

Id Resources::declare_buffer(uint32_t words, bool is_writable) {
    Writer& writer = values.writer;
    const Value count = values.uint(words);
    const Id element = writer.distinct_type(spv::OpTypeArray, {values.type_id(count.type), count.id});
    const Id elements = writer.distinct_type(spv::OpTypeRuntimeArray, {element});
    const Id block = writer.distinct_type(spv::OpTypeStruct, {elements});
    writer.decorate(element, spv::DecorationArrayStride, {4});
    writer.decorate(elements, spv::DecorationArrayStride, {4 * words});
    writer.decorate(block, spv::DecorationBufferBlock);
    writer.decorate_member(block, 0, spv::DecorationOffset, {0});
    if (!is_writable) writer.decorate_member(block, 0, spv::DecorationNonWritable);
    writer.name_member(block, 0, "words");
    return writer.global(spv::StorageClassUniform, block);
}

Id Resources::image_type(const Type* type) {
    Writer& writer = values.writer;
    const Object& object = *type->object;
    const bool is_writable = object.is(Object::writable), is_layered = object.is(Object::layered);
    const Scalar scalar = type->element != nullptr ? type->element->scalar : Scalar::real;
    if (scalar == Scalar::boolean) fail(writer.where, "a texture cannot hold booleans");
    if (object.axes == 1) writer.require(is_writable ? spv::CapabilityImage1D : spv::CapabilitySampled1D);
    if (object.is(Object::cube) && is_layered) writer.require(spv::CapabilitySampledCubeArray);
    if (is_writable) {
        writer.require(spv::CapabilityStorageImageReadWithoutFormat);
        writer.require(spv::CapabilityStorageImageWriteWithoutFormat);
    }
    // Atomics need a format. Any other texture's is known only once it is bound.
    const bool takes_atomics = is_writable && !is_real(scalar) && type->element->components == 1;
    const spv::ImageFormat format = !takes_atomics      ? spv::ImageFormatUnknown
                                    : is_signed(scalar) ? spv::ImageFormatR32i
                                                        : spv::ImageFormatR32ui;
    const uint32_t dimension = object.is(Object::cube) ? uint32_t{spv::DimCube} : spv::Dim1D + object.axes - 1;
    return writer.type(spv::OpTypeImage,
                       {values.type_id(values.types.scalar(scalar)), dimension, 0, is_layered ? 1U : 0U,
                        object.is(Object::multisampled) ? 1U : 0U, is_writable ? 2U : 1U, format});
}

Id Resources::opaque_type(const Type* type) {
    if (type->is(Object::Family::texture)) return image_type(type);
    if (type->is(Object::Family::combined)) return values.writer.type(spv::OpTypeSampledImage, {image_type(type)});
    return values.writer.type(spv::OpTypeSampler);
}

Id Resources::load(Resource& resource, const Type* as) {
    const bool is_combined = as->is(Object::Family::combined);
    if (is_combined && resource.combined_type == nullptr) resource.combined_type = as;
    if (is_combined && resource.combined_type != as)
        fail(values.writer.where, "`{}` is used both as `{}` and as `{}`", resource.name, resource.combined_type->name,
             as->name);
    Id& variable = is_combined ? resource.combined : resource.variable;
    if (variable == 0) variable = declare_variable(resource, as);
    return values.writer.result_of(spv::OpLoad, opaque_type(as), {variable});
}

Value Resources::with(Value handle, const Type* result, const std::function<Value(Resource&)>& work) {
    Writer& writer = values.writer;
    Words choices;
    if (const uint32_t known = writer.bits_of(handle.id).value_or(0); known != 0) {
        choices = {known};
    } else {
        for (uint32_t number = 1; number <= resources_.size(); ++number) {
            const Resource& resource = numbered(number);
            if (resource.declared->is_used && converts_implicitly(resource.type, handle.type))
                choices.push_back(number);
        }
    }
    if (choices.empty()) fail(writer.where, "this `{}` stands for none of the shader's uniforms", handle.type->name);
    if (choices.size() == 1) return work(numbered(choices[0]));

    const bool has_result = result != values.types.none();
    const Id chosen = has_result ? writer.local(values.type_id(result)) : 0, after = writer.new_id();
    if (has_result) writer.add(spv::OpStore, {chosen, values.zero(result).id});
    Words operands{handle.id, after};
    std::vector<Id> targets;
    for (const uint32_t number : choices)
        operands.insert(operands.end(), {number, targets.emplace_back(writer.new_id())});
    targets.push_back(after);
    writer.add(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
    writer.end_block(spv::OpSwitch, operands, targets);
    for (size_t index = 0; index < choices.size(); ++index) {
        writer.begin_block(targets[index]);
        const Value value = work(numbered(choices[index]));
        if (has_result) writer.add(spv::OpStore, {chosen, value.id});
        writer.branch(after);
    }
    writer.begin_block(after);
    return has_result ? values.op(spv::OpLoad, result, {chosen}) : Value{};
}

Id Resources::word_pointer(Id buffer, Value element, Value word) {
    const Value zero = values.uint(0);
    return values.writer.result_of(spv::OpAccessChain,
                                   values.writer.pointer_type(spv::StorageClassUniform, values.type_id(zero.type)),
                                   {buffer, zero.id, element.id, word.id});
}

Value Resources::element_count(const Resource& buffer) {
    return values.op(spv::OpArrayLength, values.types.scalar(Scalar::unsigned_int), {buffer.variable, 0});
}

Id Resources::counter_pointer(Resource& buffer) {
    if (buffer.counter == 0) buffer.counter = declare_buffer(1, true);
    const Value zero = values.uint(0);
    return word_pointer(buffer.counter, zero, zero);
}

}  // namespace tessera::hlsl
