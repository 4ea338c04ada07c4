// Types as they lie in a block, by GLSL's two standard layouts.
#pragma once

#include "golden/export/stage.h"

namespace tessera::portable {

/// It belongs to no module, so several stages can declare it alike. Booleans are stored as unsigned integers, and a
/// struct's images and samplers are left out.
struct Stored {
    spirv::Type::Kind kind = spirv::Type::Kind::structure;
    NumberType number = NumberType::real;
    uint32_t count = 0;  ///< Of a vector's, matrix's or array's parts.
    uint32_t size = 0, alignment = 4, stride = 0;
    std::vector<Stored> parts{};  ///< A struct's members, or else the one type of all its parts.
    std::string type_name{};
    bool is_transposed = false;  ///< A matrix that is declared as its transpose, whose rows lie together.

    // Of a struct's member.
    std::string name{};
    uint32_t offset = 0;
    std::optional<uint32_t> source_index{};  ///< Padding has none.
    bool is_nameless = false;                ///< The source has no name for it.

    /// Null if the struct has none of this name.
    const Stored* member(std::string_view member_name) const;
    uint32_t end() const { return parts.empty() ? 0 : parts.back().offset + parts.back().size; }
    void append(Stored new_member, spirv::Packing packing);
    void transpose_matrices();
    bool operator==(const Stored&) const = default;
};

/// Whether it holds anything but images and samplers.
bool has_numbers(const spirv::Type& type);
/// A name that no other member of the struct has.
std::string member_name(const spirv::Module& module, const spirv::Type& type, uint32_t index);
/// With std140 a struct's gaps are filled, so that HLSL's tighter rules put its members in the same places. That is not
/// possible after an array, a matrix or a struct, so with `may_reorder` those come last.
Stored stored_type(const spirv::Module& module, const spirv::Type& type, spirv::Packing packing,
                   bool may_reorder = false);
/// Whether every number lies at the same place in both.
bool lies_alike(const Stored& stored, const spirv::Layout& layout);

/// Declares stored types in one stage, and converts its values to and from them.
class StoredTypes {
public:
    explicit StoredTypes(StageInWork& stage) : stage_(stage) {}

    /// `stored` must stay where it is.
    Id declare(const Stored& stored);
    /// Each returns the value itself if the two types are the same.
    Id to_plain(const Emitter& emit, Id value, const Stored& stored, const spirv::Type& plain);
    Id to_stored(const Emitter& emit, Id value, const spirv::Type& plain, const Stored& stored);

private:
    Id declare_struct(const Stored& stored);
    Id splat(uint32_t value, uint32_t components);

    StageInWork& stage_;
    std::map<const Stored*, Id> declared_;
};

}  // namespace tessera::portable
