// Once a stage's uniforms and buffers have new variables, its code must reach them there.
#pragma once

#include "golden/export/stored_types.h"

namespace tessera::portable {

/// Where the value that a pointer of the source means now lies.
struct NewPlace {
    const spirv::Type* type = nullptr;  ///< The source's.
    spv::StorageClass storage = spv::StorageClassUniform;
    Id variable = 0;
    Operands indices{};
    int block_dimensions = 0;  ///< So many more indices choose among an array of blocks.

    /// The block has this type, or else it is an array of words in which the value has the source's layout.
    const Stored* stored = nullptr;
    Id column = 0;  ///< If set, it means this column of a stored matrix that is transposed.
    const spirv::Layout* layout = nullptr;
    uint32_t first_word = 0;
    Id further_words = 0;  ///< A value that is added to that, if there is one.

    /// A struct's images and samplers become variables of their own. The arrays on the way to one are its dimensions.
    std::string handle_path{};
    Operands handle_indices{};
};

struct Moves {
    std::map<Id, NewPlace> places;      ///< By the source's variable.
    std::map<std::string, Id> handles;  ///< By their paths, such as `lights.map`.
};

void move_pointers(StageInWork& stage, StoredTypes& types, const Moves& moves);

}  // namespace tessera::portable
