#include "scenes/shaders/hlsl/emit/uniforms.h"

namespace tessera::hlsl {
namespace {

constexpr uint32_t register_bytes = 16;

uint32_t next_register(uint32_t offset) { return (offset + register_bytes - 1) / register_bytes * register_bytes; }

/// Arrays and structs start a register, and nothing else may straddle two.
uint32_t packed_after(uint32_t end, const Stored& stored) {
    return stored.type->is_numeric() && end % register_bytes + stored.bytes <= register_bytes ? end
                                                                                              : next_register(end);
}

/// A numeric type as a value would have it that lay as the stored one does.
const Type* as_stored(Types& types, const Stored& stored) {
    const Type* type = stored.type;
    const Scalar scalar = type->scalar == Scalar::boolean ? Scalar::unsigned_int : type->scalar;
    const bool lists_columns = type->is_matrix() && (is_native_matrix(type) || !stored.is_row_major);
    return lists_columns ? types.matrix(scalar, type->columns, type->rows) : types.with(type, scalar);
}

class UniformDeclarer {
public:
    explicit UniformDeclarer(Values& values) : values_(values), writer_(values.writer) {}

    std::map<const Variable*, StoredUniform> uniforms;

    void declare_loose(const Variable& uniform) {
        has_offsets_ = false;
        Stored stored = store(uniform.type, false);
        const Id variable = writer_.global(spv::StorageClassUniformConstant, stored.id,
                                           uniform.constant ? constant(stored, *uniform.constant) : 0);
        writer_.name(variable, uniform.name);
        values_.note_precision(variable, uniform.type);
        uniforms[&uniform] = {std::move(stored), spv::StorageClassUniformConstant, {variable}};
    }

    void declare_block(std::string_view name, const std::vector<const Variable*>& members) {
        has_offsets_ = true;
        // Members without a place of their own follow all that have one.
        std::vector<Placed> placed;
        uint32_t end = 0;
        for (const Variable* member : members) {
            const std::optional<uint32_t> offset = given_offset(*member);
            placed.push_back({member->name, store(member->type, member->is_row_major), offset.value_or(0), member});
            if (offset) end = std::max(end, *offset + placed.back().stored.bytes);
        }
        for (Placed& member : placed) {
            if (given_offset(*member.variable)) continue;
            member.offset = packed_after(end, member.stored);
            end = member.offset + member.stored.bytes;
        }
        std::ranges::stable_sort(placed, {}, &Placed::offset);
        drop_overlaps(placed);

        const Id block = declare_struct(name, placed);
        writer_.decorate(block, spv::DecorationBlock);
        const Id variable = writer_.global(spv::StorageClassUniform, block, initializer_of(block, placed));
        if (members[0]->cbuffer != nullptr && members[0]->registers.contains('b'))
            writer_.decorate(variable, spv::DecorationBinding, {members[0]->registers.at('b')});
        for (Placed& member : placed) {
            const Id index = values_.uint(member.stored.index).id;
            uniforms[member.variable] = {std::move(member.stored), spv::StorageClassUniform, {variable, index}};
        }
    }

private:
    struct Placed {
        std::string_view name;
        Stored stored;
        uint32_t offset;
        const Variable* variable = nullptr;
    };

    static std::optional<uint32_t> given_offset(const Variable& member) {
        if (member.cbuffer != nullptr) return member.syntax->pack_offset;
        const auto given = member.registers.find('c');
        return given != member.registers.end() && member.parameter == nullptr
                   ? std::optional(register_bytes * given->second)
                   : std::nullopt;
    }

    /// Two members may be given one place, as long as only one of them is used.
    static void drop_overlaps(std::vector<Placed>& placed) {
        for (size_t index = 1; index < placed.size();) {
            const Placed &earlier = placed[index - 1], &later = placed[index];
            if (later.offset >= earlier.offset + earlier.stored.bytes) {
                ++index;
                continue;
            }
            if (earlier.variable->is_used && later.variable->is_used)
                fail(later.variable->where, "`{}` overlaps `{}`", later.name, earlier.name);
            placed.erase(placed.begin() + static_cast<ptrdiff_t>(later.variable->is_used ? index - 1 : index));
        }
        for (const Placed& member : placed) {
            if (packed_after(member.offset, member.stored) != member.offset)
                fail(member.variable->where, "`{}` must start a register", member.name);
        }
    }

    Id array_of(Id element, uint32_t count, uint32_t stride) {
        if (!has_offsets_) return values_.array_type(element, count);
        const Id array = writer_.distinct_type(spv::OpTypeArray, {element, values_.uint(count).id});
        writer_.decorate(array, spv::DecorationArrayStride, {stride});
        return array;
    }

    Stored store(const Type* type, bool is_row_major) {
        Stored stored{.type = type, .is_row_major = is_row_major && has_offsets_};
        if (type->objects == type->components) return stored;
        if (type->is_numeric()) {
            const Type* shape = as_stored(values_.types, stored);
            const bool has_rows = !type->is_matrix() || stored.is_row_major;
            stored.bytes = register_bytes * ((has_rows ? type->rows : type->columns) - 1) +
                           4 * (has_rows ? type->columns : type->rows);
            stored.id = type->is_matrix() && !is_native_matrix(type)
                            ? array_of(values_.type_id(shape->element), shape->rows, register_bytes)
                            : values_.type_id(shape);
        } else if (type->kind == Type::Kind::array) {
            const Stored& element = stored.parts.emplace_back(store(type->element, is_row_major));
            stored.bytes = next_register(element.bytes) * (type->count - 1) + element.bytes;
            stored.id = array_of(element.id, type->count, next_register(element.bytes));
        } else {
            std::vector<Placed> placed;
            for (const Member& member : type->members) {
                Stored its = store(member.type, member.is_row_major);
                const uint32_t offset = packed_after(stored.bytes, its);
                if (!member.type->is_object()) stored.bytes = offset + its.bytes;
                placed.push_back({member.name, std::move(its), offset});
            }
            stored.id = declare_struct(type->name, placed);
            for (Placed& member : placed) stored.parts.push_back(std::move(member.stored));
        }
        return stored;
    }

    Id declare_struct(std::string_view name, std::vector<Placed>& members) {
        Words types;
        for (Placed& member : members) {
            member.stored.index = types.size();
            if (member.stored.id != 0) types.push_back(member.stored.id);
        }
        const Id id = writer_.distinct_type(spv::OpTypeStruct, types);
        writer_.name(id, name);
        for (const Placed& member : members) {
            const Stored& stored = member.stored;
            if (stored.id == 0) continue;
            writer_.name_member(id, stored.index, member.name);
            values_.note_precision(id, stored.index, stored.type);
            if (!has_offsets_) continue;
            writer_.decorate_member(id, stored.index, spv::DecorationOffset, {member.offset});
            const Type* innermost = stored.type;
            while (innermost->kind == Type::Kind::array) innermost = innermost->element;
            if (!is_native_matrix(innermost)) continue;
            writer_.decorate_member(id, stored.index,
                                    stored.is_row_major ? spv::DecorationRowMajor : spv::DecorationColMajor);
            writer_.decorate_member(id, stored.index, spv::DecorationMatrixStride, {register_bytes});
        }
        return id;
    }

    /// A member without an initialiser is left undefined, which tells it from one that is set to zero.
    Id initializer_of(Id block, const std::vector<Placed>& members) {
        if (std::ranges::none_of(members, [](const Placed& member) { return member.variable->constant.has_value(); }))
            return 0;
        Words parts;
        for (const Placed& member : members) {
            const std::optional<Words>& value = member.variable->constant;
            parts.push_back(value ? constant(member.stored, *value) : writer_.constant(spv::OpUndef, member.stored.id));
        }
        return writer_.constant(spv::OpConstantComposite, block, parts);
    }

    Id constant(const Stored& stored, std::span<const uint32_t> words) {
        const Type* type = stored.type;
        Words parts;
        if (type->is_numeric()) {
            const Type* shape = as_stored(values_.types, stored);
            if (!type->is_matrix()) return values_.constant(shape, words).id;
            const bool lists_rows = stored.is_row_major && !is_native_matrix(type);
            for (uint32_t line = 0; line < shape->rows; ++line) {
                Words vector;
                for (uint32_t i = 0; i < shape->columns; ++i)
                    vector.push_back(words[lists_rows ? line * type->columns + i : i * type->columns + line]);
                parts.push_back(values_.constant(shape->element, vector).id);
            }
        } else {
            for (uint32_t index = 0; index < type->count; ++index) {
                const Stored& part = stored.part(index);
                if (part.id != 0) parts.push_back(constant(part, words.first(part.type->components)));
                words = words.subspan(part.type->components);
            }
        }
        return writer_.constant(spv::OpConstantComposite, stored.id, parts);
    }

    Values& values_;
    Writer& writer_;
    bool has_offsets_ = false;
};

}  // namespace

std::map<const Variable*, StoredUniform> declare_uniforms(Values& values, const std::vector<Variable*>& globals,
                                                          HlslBlocks blocks) {
    struct Block {
        std::string_view name;
        const syntax::Variable* cbuffer;
        std::vector<const Variable*> members{};
    };
    std::vector<Block> all_blocks;
    UniformDeclarer declarer(values);
    for (const Variable* uniform : globals) {
        if (uniform->storage != Variable::Storage::uniform || uniform->type->objects == uniform->type->components)
            continue;
        values.writer.where = uniform->where;
        const syntax::Variable* cbuffer = uniform->cbuffer;
        if (blocks == HlslBlocks::none || (blocks == HlslBlocks::cbuffers && cbuffer == nullptr)) {
            declarer.declare_loose(*uniform);
            continue;
        }
        const std::string_view name = cbuffer != nullptr              ? cbuffer->name->text
                                      : uniform->parameter != nullptr ? "$Params"
                                                                      : "$Globals";
        auto block = std::ranges::find_if(
            all_blocks, [&](const Block& known) { return known.cbuffer == cbuffer && known.name == name; });
        (block != all_blocks.end() ? *block : all_blocks.emplace_back(Block{name, cbuffer})).members.push_back(uniform);
    }
    for (const Block& block : all_blocks) declarer.declare_block(block.name, block.members);
    return std::move(declarer.uniforms);
}

Value unpack(Values& values, const Stored& stored, Id loaded, uint32_t& next_resource) {
    const Type* type = stored.type;
    if (type->is_object()) return {&values, type, values.uint(next_resource++).id};
    ValueList parts;
    if (type->is_numeric()) {
        Value value{&values, as_stored(values.types, stored), loaded};
        // Such an array has a stride, which makes it another type than a value's.
        if (type->is_matrix() && !is_native_matrix(type))
            value = values.from_components(value.type, values.components_of(value));
        if (type->is_matrix() && (is_native_matrix(type) || !stored.is_row_major)) value = values.transpose(value);
        return values.convert(value, type);
    }
    for (uint32_t index = 0; index < type->count; ++index) {
        if (stored.id == 0) {
            parts.push_back(unpack(values, {type->part(index)}, 0, next_resource));
            continue;
        }
        const Stored& part = stored.part(index);
        const uint32_t place = type->kind == Type::Kind::structure ? part.index : index;
        parts.push_back(unpack(
            values, part, part.id != 0 ? values.writer.result_of(spv::OpCompositeExtract, part.id, {loaded, place}) : 0,
            next_resource));
    }
    return values.construct(type, parts);
}

}  // namespace tessera::hlsl
