#include "golden/export/stored_types.h"

#include <algorithm>

#include <fmt/core.h>

namespace tessera::portable {
namespace {

using Kind = spirv::Type::Kind;

/// Structs of structs can hold far more than their declarations' length.
constexpr size_t most_stored_parts = 1 << 16;

uint32_t aligned(uint32_t bytes, uint32_t alignment) { return (bytes + alignment - 1) / alignment * alignment; }

/// std140 aligns arrays, matrices and structs as it does a vec4.
uint32_t outer_alignment(const Stored& part, spirv::Packing packing) {
    return packing == spirv::Packing::std140 ? 16 : part.alignment;
}

bool is_scalar_or_vector(const Stored& stored) { return stored.kind == Kind::scalar || stored.kind == Kind::vector; }

struct TypeStorer {
    const spirv::Module& module;
    spirv::Packing packing;
    bool may_reorder;
    size_t parts = 0;

    Stored store(const spirv::Type& type) {
        if (++parts > most_stored_parts)
            throw Error(fmt::format("a block has over {} members, with its structs'", most_stored_parts));
        if (type.kind == Kind::scalar) return {type.kind, type.number, 0, 4};
        if (type.kind == Kind::structure) return store_struct(type);
        Stored stored{type.kind, type.number, type.count};
        const Stored& part = stored.parts.emplace_back(store(*type.element));
        const bool is_vector = type.kind == Kind::vector;
        stored.alignment = !is_vector ? outer_alignment(part, packing) : type.count == 2 ? 8 : 16;
        stored.stride = is_vector ? 4 : aligned(part.size, stored.alignment);
        stored.size = stored.stride * type.count;
        return stored;
    }

    Stored store_struct(const spirv::Type& type) {
        std::vector<Stored> members;
        for (uint32_t index = 0; index < type.members.size(); ++index) {
            if (!has_numbers(*type.members[index])) continue;
            Stored& member = members.emplace_back(store(*type.members[index]));
            member.name = member_name(module, type, index);
            member.source_index = index;
            member.is_nameless = module.name({type.id, index}).empty();
        }
        if (may_reorder) std::stable_partition(members.begin(), members.end(), is_scalar_or_vector);
        // The source's own type keeps its name, for variables.
        const bool is_std140 = packing == spirv::Packing::std140;
        Stored stored{.type_name = (module.name({type.id}).empty() ? "Struct" : module.name({type.id})) +
                                   (is_std140 ? "_std140" : "_std430")};
        for (Stored& member : members) {
            while (is_std140 && member.kind == Kind::vector && stored.end() % member.alignment != 0)
                stored.append({.kind = Kind::scalar, .size = 4, .name = fmt::format("padding{}", stored.end())},
                              packing);
            stored.append(std::move(member), packing);
        }
        return stored;
    }
};

bool is_same_when_stored(const spirv::Type& type) { return type.is_numeric() && type.number != NumberType::boolean; }

}  // namespace

const Stored* Stored::member(std::string_view member_name) const {
    const auto found = std::ranges::find(parts, member_name, &Stored::name);
    return found != parts.end() ? &*found : nullptr;
}

void Stored::append(Stored new_member, spirv::Packing packing) {
    new_member.offset = aligned(end(), new_member.alignment);
    alignment = std::max(alignment, outer_alignment(new_member, packing));
    size = aligned(new_member.offset + new_member.size, alignment);
    parts.push_back(std::move(new_member));
}

void Stored::transpose_matrices() {
    is_transposed = kind == Kind::matrix;
    for (Stored& part : parts) part.transpose_matrices();
}

bool has_numbers(const spirv::Type& type) {
    const spirv::Type& inner = innermost(type);
    if (!inner.has_handles) return inner.kind != Kind::structure || !inner.members.empty();
    return std::ranges::any_of(inner.members, [](const spirv::Type* member) { return has_numbers(*member); });
}

std::string member_name(const spirv::Module& module, const spirv::Type& type, uint32_t index) {
    std::string name = module.name({type.id, index});
    bool is_usable = !name.empty();
    for (uint32_t earlier = 0; is_usable && earlier < index; ++earlier)
        is_usable = module.name({type.id, earlier}) != name;
    return is_usable ? name : fmt::format("member{}", index);
}

Stored stored_type(const spirv::Module& module, const spirv::Type& type, spirv::Packing packing, bool may_reorder) {
    return TypeStorer{module, packing, may_reorder}.store(type);
}

bool lies_alike(const Stored& stored, const spirv::Layout& layout) {
    if (layout.element != nullptr)
        return stored.stride == layout.stride && lies_alike(stored.parts[0], *layout.element);
    return std::ranges::equal(stored.parts, layout.members, [](const Stored& member, const spirv::Layout::Part& part) {
        return member.offset == part.offset && lies_alike(member, *part.layout);
    });
}

Id StoredTypes::declare(const Stored& stored) {
    Id& id = declared_[&stored];
    if (id != 0) return id;
    ModuleEditor& editor = stage_.editor;
    const NumberType number = stored.number == NumberType::boolean ? NumberType::unsigned_integer : stored.number;
    switch (stored.kind) {
        case Kind::scalar: return id = editor.number_type(number);
        case Kind::vector: return id = editor.number_type(number, stored.count);
        case Kind::matrix:
            return id = editor.shared_global(
                       spv::OpTypeMatrix, 0,
                       stored.is_transposed ? Operands{editor.number_type(number, stored.count), stored.parts[0].count}
                                            : Operands{declare(stored.parts[0]), stored.count});
        case Kind::structure: return id = declare_struct(stored);
        default: break;
    }
    const Id element = declare(stored.parts[0]);
    id = stored.count > 0 ? editor.array_type(element, stored.count)
                          : editor.add_global(spv::OpTypeRuntimeArray, 0, {element});
    editor.decorate({id}, spv::DecorationArrayStride, {stored.stride});
    return id;
}

Id StoredTypes::declare_struct(const Stored& stored) {
    ModuleEditor& editor = stage_.editor;
    Operands members;
    for (const Stored& member : stored.parts) members.push_back(declare(member));
    const Id id = editor.add_global(spv::OpTypeStruct, 0, members);
    editor.set_name({id}, stored.type_name);
    for (uint32_t index = 0; index < members.size(); ++index) {
        const Stored* member = &stored.parts[index];
        editor.set_name({id, index}, member->name);
        editor.decorate({id, index}, spv::DecorationOffset, {member->offset});
        while (member->kind == Kind::array) member = member->parts.data();
        if (member->kind != Kind::matrix) continue;
        editor.decorate({id, index}, member->is_transposed ? spv::DecorationRowMajor : spv::DecorationColMajor);
        editor.decorate({id, index}, spv::DecorationMatrixStride, {member->stride});
    }
    return id;
}

Id StoredTypes::splat(uint32_t value, uint32_t components) {
    ModuleEditor& editor = stage_.editor;
    if (components <= 1) return editor.constant(value);
    return editor.shared_global(spv::OpConstantComposite, editor.number_type(NumberType::unsigned_integer, components),
                                Operands(components, editor.constant(value)));
}

Id StoredTypes::to_plain(const Emitter& emit, Id value, const Stored& stored, const spirv::Type& plain) {
    if (stored.is_transposed) return emit(spv::OpTranspose, plain.id, {value});
    if (is_same_when_stored(plain)) return value;
    if (plain.is_numeric()) return emit(spv::OpINotEqual, plain.id, {value, splat(0, plain.count)});
    Operands parts;
    const auto add = [&](uint32_t index, const Stored& part, const spirv::Type& type) {
        parts.push_back(to_plain(emit, emit(spv::OpCompositeExtract, declare(part), {value, index}), part, type));
    };
    for (uint32_t index = 0; index < plain.count; ++index) add(index, stored.parts[0], *plain.element);
    for (uint32_t index = 0; index < plain.members.size(); ++index) {
        if (const Stored* member = stored.member(member_name(stage_.module, plain, index))) {
            add(static_cast<uint32_t>(member - stored.parts.data()), *member, *plain.members[index]);
        } else {
            parts.push_back(stage_.editor.shared_global(spv::OpConstantNull, plain.members[index]->id, {}));
        }
    }
    return emit(spv::OpCompositeConstruct, plain.id, parts);
}

Id StoredTypes::to_stored(const Emitter& emit, Id value, const spirv::Type& plain, const Stored& stored) {
    if (is_same_when_stored(plain)) return value;
    if (plain.is_numeric())
        return emit(spv::OpSelect, declare(stored), {value, splat(1, plain.count), splat(0, plain.count)});
    Operands parts;
    const bool is_array = plain.kind == Kind::array;
    for (uint32_t index = 0; index < (is_array ? plain.count : plain.members.size()); ++index) {
        const spirv::Type& type = is_array ? *plain.element : *plain.members[index];
        const Id part = emit(spv::OpCompositeExtract, type.id, {value, index});
        parts.push_back(to_stored(emit, part, type, stored.parts.at(is_array ? 0 : index)));
    }
    return emit(spv::OpCompositeConstruct, declare(stored), parts);
}

}  // namespace tessera::portable
