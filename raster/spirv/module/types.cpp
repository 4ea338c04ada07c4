#include "raster/spirv/module/types.h"

#include <fmt/core.h>

namespace tessera::spirv {
namespace {

using Kind = Type::Kind;

constexpr int deepest_type = 64;
/// So the sum of a few offsets still fits an int.
constexpr uint64_t most_bytes = 1 << 28;

uint32_t checked_bytes(uint64_t bytes) {
    if (bytes > most_bytes) throw Error("a type takes over 256 MiB");
    return static_cast<uint32_t>(bytes);
}

uint32_t rounded_up(uint64_t bytes, uint32_t alignment) {
    return checked_bytes((bytes + alignment - 1) / alignment * alignment);
}

/// std140 aligns arrays, matrices and structs as it does a vec4.
uint32_t composite_alignment(uint32_t of_parts, Packing packing) { return packing == Packing::std140 ? 16 : of_parts; }

uint32_t vector_alignment(uint32_t components, Packing packing) {
    return packing == Packing::words ? 4 : components == 2 ? 8 : 16;
}

void add_part(Type& whole, const Type& part, uint64_t count) {
    // Sizes stop growing far above any limit, so that they cannot wrap around.
    whole.words = std::min<uint64_t>(whole.words + part.words * count, uint64_t{1} << 31);
    whole.depth = std::max(whole.depth, part.depth + 1);
    whole.has_handles = whole.has_handles || part.has_handles;
    if (whole.depth > deepest_type) throw Error(fmt::format("a type nests over {} deep", deepest_type));
    if (part.kind == Kind::none || part.kind == Kind::pointer) throw Error("a type has a part that is no value");
}

Type repeated(Kind kind, const Type& element, uint32_t count) {
    const bool is_shape = (kind == Kind::vector ? element.kind == Kind::scalar : element.kind == Kind::vector) &&
                          count >= 2 && count <= 4;
    if (kind != Kind::array && !is_shape)
        throw Error("a vector or matrix has a size or a type that shaders cannot have");
    Type type{.kind = kind, .number = element.number, .element = &element, .count = count};
    add_part(type, element, count);
    return type;
}

Type scalar(NumberType number, uint32_t bits) {
    if (bits != 32) throw Error(fmt::format("it needs {}-bit numbers, which Tessera does not support", bits));
    return {.kind = Kind::scalar, .number = number, .words = 1};
}

}  // namespace

uint32_t Type::size() const {
    if (words > most_words)
        throw Error(fmt::format("an array or struct outside a buffer has over {} numbers", most_words));
    return static_cast<uint32_t>(words);
}

Layout::Part Layout::part(uint32_t index) const {
    if (index < members.size()) return members[index];
    if (element == nullptr || index >= type->count) throw Error(fmt::format("the index {} is out of range", index));
    return {index * stride, element};
}

void Layout::for_each_word(uint32_t offset, const std::function<void(uint32_t, NumberType)>& visit) const {
    if (type->size() == 0) return;
    if (element != nullptr) {
        for (uint32_t index = 0; index < type->count; ++index) element->for_each_word(offset + index * stride, visit);
    } else if (type->kind == Kind::structure) {
        for (const Part& member : members) member.layout->for_each_word(offset + member.offset, visit);
    } else {
        for (uint32_t word = 0; word < type->words; ++word)
            visit(offset + 4 * word, type->kind == Kind::scalar ? type->number : NumberType::unsigned_integer);
    }
}

bool Types::declare(const Instruction& in, const std::function<uint32_t(Id)>& constant) {
    Type type;
    switch (in.opcode) {
        case spv::OpTypeVoid:
        case spv::OpTypeFunction: break;
        case spv::OpTypeBool: type = scalar(NumberType::boolean, 32); break;
        case spv::OpTypeFloat: type = scalar(NumberType::real, in[0]); break;
        case spv::OpTypeInt:
            type = scalar(in[1] != 0 ? NumberType::signed_integer : NumberType::unsigned_integer, in[0]);
            break;
        case spv::OpTypeVector: type = repeated(Kind::vector, (*this)[in[0]], in[1]); break;
        case spv::OpTypeMatrix: type = repeated(Kind::matrix, (*this)[in[0]], in[1]); break;
        case spv::OpTypeRuntimeArray: type = repeated(Kind::array, (*this)[in[0]], 0); break;
        case spv::OpTypeArray:
            if (constant(in[1]) == 0) throw Error("an array has no elements");
            type = repeated(Kind::array, (*this)[in[0]], constant(in[1]));
            break;
        case spv::OpTypeStruct:
            type.kind = Kind::structure;
            for (const Id member : in.operands) add_part(type, *type.members.emplace_back(&(*this)[member]), 1);
            break;
        case spv::OpTypePointer: type = {.kind = Kind::pointer, .element = &(*this)[in[1]], .words = 3}; break;
        case spv::OpTypeSampler: type = {.kind = Kind::sampler, .words = 1, .has_handles = true}; break;
        case spv::OpTypeSampledImage:
            if ((*this)[in[0]].kind != Kind::image) throw Error("a sampled image has no image");
            type = {.kind = Kind::sampled_image, .element = &(*this)[in[0]], .words = 2, .has_handles = true};
            break;
        case spv::OpTypeImage:
            type = {.kind = Kind::image,
                    .number = (*this)[in[0]].number,
                    .words = 1,
                    .has_handles = true,
                    .dimension = in[1],
                    .format = in[6],
                    .is_arrayed = in[3] != 0,
                    .is_multisampled = in[4] != 0,
                    .is_storage = in[5] == 2 && in[1] != spv::DimSubpassData};
            break;
        default: return false;
    }
    type.id = in.result;
    if (!types_.emplace(in.result, std::move(type)).second)
        throw Error(fmt::format("the type %{} is declared twice", in.result));
    return true;
}

const Type& Types::operator[](Id id) const {
    const auto found = types_.find(id);
    if (found == types_.end()) throw Error(fmt::format("%{} is no type", id));
    return found->second;
}

const Layout& Types::layout_of(const Type& type, Packing packing, MatrixOrder order) {
    if (type.kind != Kind::matrix && type.kind != Kind::array) order = {};
    const std::tuple key(type.id, packing, order.is_row_major, order.stride);
    if (const auto found = layouts_.find(key); found != layouts_.end()) return found->second;
    Layout layout;
    if (type.kind == Kind::vector) {
        layout = {&type, 4 * type.count, vector_alignment(type.count, packing), &layout_of(*type.element, packing), 4};
    } else if (type.kind == Kind::matrix) {
        layout = matrix_layout(type, packing, order);
    } else if (type.kind == Kind::array) {
        const Layout& element = layout_of(*type.element, packing, order);
        const uint32_t alignment = composite_alignment(element.alignment, packing);
        const auto given =
            packing != Packing::words ? module_.decoration({type.id}, spv::DecorationArrayStride) : std::nullopt;
        const uint32_t stride = checked_bytes(given.value_or(rounded_up(element.size, alignment)));
        if (stride < element.size) throw Error("an array's elements overlap");
        layout = {&type, checked_bytes(uint64_t{stride} * type.count), alignment, &element, stride};
    } else if (type.kind == Kind::structure) {
        layout = struct_layout(type, packing);
    } else {
        layout = {&type, 4 * type.size()};
    }
    return layouts_[key] = std::move(layout);
}

/// A matrix is always indexed by its columns. If its rows lie together, a column's components lie a stride apart.
Layout Types::matrix_layout(const Type& type, Packing packing, MatrixOrder order) {
    const uint32_t columns = type.count, rows = type.element->count;
    const uint32_t vectors = order.is_row_major ? rows : columns, length = order.is_row_major ? columns : rows;
    const uint32_t alignment = composite_alignment(vector_alignment(length, packing), packing);
    const uint32_t stride =
        order.stride != 0 ? checked_bytes(order.stride) : rounded_up(uint64_t{4} * length, alignment);
    if (stride < 4 * length) throw Error("a matrix's vectors overlap");
    Layout& column = columns_.emplace_back(layout_of(*type.element, packing));
    if (order.is_row_major) column.stride = stride;
    return {&type, checked_bytes(uint64_t{stride} * vectors), alignment, &column, order.is_row_major ? 4 : stride};
}

Layout Types::struct_layout(const Type& type, Packing packing) {
    Layout layout{&type};
    for (uint32_t index = 0; index < type.members.size(); ++index) {
        const auto given = [&](spv::Decoration kind) {
            return packing != Packing::words ? module_.decoration({type.id, index}, kind) : std::nullopt;
        };
        const Layout& member =
            layout_of(*type.members[index], packing,
                      {given(spv::DecorationRowMajor).has_value(), given(spv::DecorationMatrixStride).value_or(0)});
        const uint32_t offset = given(spv::DecorationOffset).value_or(rounded_up(layout.size, member.alignment));
        layout.members.push_back({offset, &member});
        layout.size = std::max(layout.size, checked_bytes(uint64_t{offset} + member.size));
        layout.alignment = composite_alignment(std::max(layout.alignment, member.alignment), packing);
    }
    // With offsets of its own, what follows may lie in the padding.
    if (!module_.decoration({type.id, 0}, spv::DecorationOffset))
        layout.size = rounded_up(layout.size, layout.alignment);
    return layout;
}

}  // namespace tessera::spirv
