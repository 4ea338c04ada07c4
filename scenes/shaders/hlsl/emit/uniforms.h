// Uniforms that hold numbers: where they lie, and reading them.
//
// They are stored otherwise than values are. A boolean is a uint, objects take no room, and a matrix is SPIR-V's own
// with the same rows and columns, so that whoever sets it need not know of HLSL.
#pragma once

#include "scenes/shaders/hlsl/check/tree.h"
#include "scenes/shaders/hlsl/emit/values.h"

namespace tessera::hlsl {

/// How a type is stored.
struct Stored {
    const Type* type = nullptr;
    Id id = 0;           ///< 0 if it holds no numbers.
    uint32_t bytes = 0;  ///< In a constant buffer, without padding at its end.
    uint32_t index = 0;  ///< Among the stored members of the struct around it.
    bool is_row_major = false;
    std::vector<Stored> parts{};  ///< A struct's members, or an array's one kind of element.

    const Stored& part(uint32_t which) const { return parts[type->kind == Type::Kind::structure ? which : 0]; }
};

struct StoredUniform {
    Stored stored{};
    spv::StorageClass storage = spv::StorageClassUniformConstant;
    Words chain{};  ///< The variable, and the index in it if it is a block.
};

/// Declares those of the globals that are uniforms.
std::map<const Variable*, StoredUniform> declare_uniforms(Values& values, const std::vector<Variable*>& globals,
                                                          HlslBlocks blocks);

/// Makes a value of what was loaded. Its objects get the numbers from `next_resource` on.
Value unpack(Values& values, const Stored& stored, Id loaded, uint32_t& next_resource);

}  // namespace tessera::hlsl
