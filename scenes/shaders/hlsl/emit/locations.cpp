#include "scenes/shaders/hlsl/emit/locations.h"

namespace tessera::hlsl {

Value Locations::advanced(Value word, Value count, uint32_t step) {
    const std::optional<uint32_t> known_word = writer_.bits_of(word.id), known_count = writer_.bits_of(count.id);
    if (known_word && known_count) return values_.uint(*known_word + *known_count * step);
    return word + values_.convert(count, word.type) * values_.uint(step);
}

Location Locations::part(Location whole, Value index) {
    using enum Location::Kind;
    const Type& from = *whole.type;
    const std::optional<uint32_t> known = writer_.bits_of(index.id);
    const uint32_t which = known.value_or(0);
    const Type* type = from.part(which);
    if (from.kind == Type::Kind::vector && from.count == 1) return this->components(std::move(whole), {0}, type);
    if (whole.kind == uniform && from.is_numeric()) whole = Location::of(load(whole));
    switch (whole.kind) {
        case value:
            if (known && which < from.count) return Location::of(whole.value[which]);
            if (from.kind == Type::Kind::vector)
                return Location::of(values_.op(spv::OpVectorExtractDynamic, type, {whole.value.id, index.id}));
            return part(copy_of(whole.value), index);
        case variable: whole.chain.push_back(index.id); break;
        case uniform:
            whole.stored = &whole.stored->part(which);
            if (whole.stored->id == 0) return Location::of(values_.zero(type));
            whole.chain.push_back(from.kind == Type::Kind::structure ? values_.uint(whole.stored->index).id : index.id);
            break;
        case words:
            if (from.kind == Type::Kind::structure) {
                uint32_t before = 0;
                for (uint32_t earlier = 0; earlier < which; ++earlier) before += from.part(earlier)->components;
                whole.word = advanced(whole.word, values_.uint(before), 1);
                whole.is_row_major = from.members[which].is_row_major;
            } else if (from.is_matrix() && !whole.is_row_major) {
                whole.word = advanced(whole.word, index, 1);
                whole.word_step = from.rows;
            } else {
                whole.word = advanced(whole.word, index, type->components * whole.word_step);
            }
            break;
        default:
            return {.kind = component,
                    .type = type,
                    .index = index,
                    .whole = std::make_shared<const Location>(std::move(whole))};
    }
    whole.type = type;
    return whole;
}

Location Locations::components(Location whole, Words components, const Type* type) {
    if (whole.kind == Location::Kind::components && whole.type->is_numeric() && whole.whole->type->is_numeric() &&
        whole.type->scalar == whole.whole->type->scalar) {
        for (uint32_t& component : components) component = whole.components[component];
        whole = Location(*whole.whole);
    }
    return {.kind = Location::Kind::components,
            .type = type,
            .components = std::move(components),
            .whole = std::make_shared<const Location>(std::move(whole))};
}

Location Locations::in_resource(Value handle, Value index) {
    const Type* type = handle.type;
    if (!type->object->is_buffer()) return {Location::Kind::texel, type->element, handle, index};
    if (type->is(Object::Family::byte_buffer))
        return {Location::Kind::words, index.type, handle, values_.binary(">>", index, values_.uint(2)),
                values_.uint(0)};
    return {.kind = Location::Kind::words,
            .type = type->element,
            .value = handle,
            .index = index,
            .word = values_.uint(0),
            .is_row_major = type->holds_rows};
}

Location Locations::temporary(const Type* type) {
    const Id variable = writer_.local(values_.type_id(type));
    values_.note_precision(variable, type);
    return Location::of_variable(type, variable);
}

Location Locations::copy_of(Value value) {
    Location copy = temporary(value.type);
    store(copy, value);
    return copy;
}

Id Locations::pointer_to(const Location& location, Id type) {
    if (location.chain.size() == 1) return location.chain[0];
    return writer_.result_of(spv::OpAccessChain, writer_.pointer_type(location.storage, type), location.chain);
}

Value Locations::load(const Location& location) {
    const Type* type = location.type;
    switch (location.kind) {
        case Location::Kind::value: break;
        case Location::Kind::variable:
            return values_.op(spv::OpLoad, type, {pointer_to(location, values_.type_id(type))});
        case Location::Kind::uniform: {
            const Stored& stored = *location.stored;
            const Id loaded =
                stored.id != 0 ? writer_.result_of(spv::OpLoad, stored.id, {pointer_to(location, stored.id)}) : 0;
            if (loaded != 0) values_.note_precision(loaded, type);
            uint32_t next_resource = location.first_resource;
            return unpack(values_, stored, loaded, next_resource);
        }
        case Location::Kind::words: return load_words(location);
        case Location::Kind::texel:
            return resources_.with(location.value, type, [&](Resource& texture) {
                const Object& object = *texture.type->object;
                Words operands{resources_.load(texture, texture.type), location.index.id};
                const Id zero = values_.zero(values_.types.scalar(Scalar::signed_int)).id;
                if (!object.is(Object::writable))
                    operands.insert(operands.end(), {object.is(Object::multisampled) ? spv::ImageOperandsSampleMask
                                                                                     : spv::ImageOperandsLodMask,
                                                     zero});
                const spv::Op read = object.is(Object::writable) ? spv::OpImageRead : spv::OpImageFetch;
                return values_.convert(values_.slice(values_.op(read, values_.types.vector(type->scalar, 4), operands),
                                                     0, type->components),
                                       type);
            });
        case Location::Kind::components: {
            // Reading one number alone spares an invocation a race on its neighbours.
            const Location& whole = *location.whole;
            const bool is_shared = whole.kind == Location::Kind::words || whole.storage == spv::StorageClassWorkgroup;
            if (is_shared && whole.type->kind == Type::Kind::vector && whole.type->count > 1 && type->components == 1)
                return values_.convert(load(part(whole, values_.uint(location.components[0]))), type);
            return values_.pick(load(whole), location.components, type);
        }
        case Location::Kind::component: return load(part(Location::of(load(*location.whole)), location.index));
    }
    return location.value;
}

void Locations::store(const Location& location, Value value) {
    value = values_.convert(value, location.type);
    switch (location.kind) {
        case Location::Kind::variable:
            return writer_.add(spv::OpStore, {pointer_to(location, values_.type_id(location.type)), value.id});
        case Location::Kind::words: return store_words(location, value);
        case Location::Kind::texel: {
            ValueList channels = values_.components_of(value);
            channels.resize(4, values_.zero(channels[0].type));
            const Value texel = values_.construct(values_.types.vector(value.type->scalar, 4), channels);
            resources_.with(location.value, values_.types.none(), [&](Resource& texture) {
                writer_.add(spv::OpImageWrite, {resources_.load(texture, texture.type), location.index.id, texel.id});
                return Value{};
            });
            return;
        }
        case Location::Kind::components: return store_components(location, value);
        case Location::Kind::component: {
            const Location copy = copy_of(load(*location.whole));
            store(part(copy, location.index), value);
            return store(*location.whole, load(copy));
        }
        default: fail(writer_.where, "this cannot be assigned to");
    }
}

void Locations::store_components(const Location& location, Value value) {
    const Location& whole = *location.whole;
    const ValueList given = values_.components_of(value);
    const bool is_in_memory = whole.kind == Location::Kind::variable || whole.kind == Location::Kind::words;
    if (is_in_memory && whole.type->is_numeric() && whole.type->columns > 1) {
        for (size_t index = 0; index < given.size(); ++index) {
            const uint32_t component = location.components[index], columns = whole.type->columns;
            const Location row = whole.type->is_matrix() ? part(whole, values_.uint(component / columns)) : whole;
            store(part(row, values_.uint(component % columns)), given[index]);
        }
        return;
    }
    ValueList all = given.size() == whole.type->components ? given : values_.components_of(load(whole));
    for (size_t index = 0; index < given.size(); ++index) all[location.components[index]] = given[index];
    store(whole, values_.from_components(whole.type, all));
}

void Locations::for_each_word(const Location& location, const std::function<void(const Location&)>& visit) {
    if (location.type->is_numeric() && location.type->components == 1) return visit(location);
    for (uint32_t index = 0; index < location.type->count; ++index)
        for_each_word(part(location, values_.uint(index)), visit);
}

Value Locations::load_words(const Location& location) {
    return resources_.with(location.value, location.type, [&](Resource& buffer) {
        ValueList components;
        for_each_word(location, [&](const Location& number) {
            const Value word = values_.op(spv::OpLoad, location.word.type,
                                          {resources_.word_pointer(buffer.variable, number.index, number.word)});
            components.push_back(
                number.type->scalar == Scalar::boolean ? word : values_.reinterpret(word, number.type->scalar));
        });
        return values_.from_components(location.type, components);
    });
}

void Locations::store_words(const Location& location, Value value) {
    const ValueList components = values_.components_of(value);
    resources_.with(location.value, values_.types.none(), [&](Resource& buffer) {
        auto next = components.begin();
        for_each_word(location, [&](const Location& number) {
            const Value given = *next++;
            const Value word = given.type->scalar == Scalar::boolean ? values_.convert(given, location.word.type)
                                                                     : values_.reinterpret(given, Scalar::unsigned_int);
            writer_.add(spv::OpStore, {resources_.word_pointer(buffer.variable, number.index, number.word), word.id});
        });
        return Value{};
    });
}

Value Locations::atomic_at(spv::Op op, Id pointer, const Type* type, const ValueList& operands) {
    Words words{pointer, values_.uint(spv::ScopeDevice).id};
    words.insert(words.end(), operands.size(), values_.uint(spv::MemorySemanticsMaskNone).id);
    for (const Value operand : operands) words.push_back(values_.reinterpret(operand, type->scalar).id);
    return values_.reinterpret(values_.op(op, type, words), operands[0].type->scalar);
}

Value Locations::atomic(spv::Op op, Location location, const ValueList& operands) {
    const Type* type = values_.types.scalar(location.type->scalar);
    if (location.kind == Location::Kind::components && location.whole->type->scalar == type->scalar) {
        const Location whole = *location.whole;
        if (whole.type->kind == Type::Kind::vector || whole.type->kind == Type::Kind::scalar)
            location = whole.type->components == 1 ? whole : part(whole, values_.uint(location.components[0]));
    }
    if (location.kind == Location::Kind::variable && !location.type->is_matrix())
        return atomic_at(op, pointer_to(location, values_.type_id(type)), type, operands);
    if (location.kind != Location::Kind::words && (location.kind != Location::Kind::texel || is_real(type->scalar)))
        fail(writer_.where, "an atomic needs a whole integer of a variable or a buffer, or a texture of one integer");
    return resources_.with(location.value, operands[0].type, [&](Resource& resource) {
        if (location.kind == Location::Kind::words)
            return atomic_at(op, resources_.word_pointer(resource.variable, location.index, location.word),
                             location.word.type, operands);
        const Id pointer = writer_.result_of(spv::OpImageTexelPointer,
                                             writer_.pointer_type(spv::StorageClassImage, values_.type_id(type)),
                                             {resource.variable, location.index.id, values_.uint(0).id});
        return atomic_at(op, pointer, type, operands);
    });
}

}  // namespace tessera::hlsl
