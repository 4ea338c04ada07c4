// What an entry point takes and gives, as a flat list of semantics.
#pragma once

#include "scenes/shaders/hlsl/check/tree.h"

namespace tessera::hlsl {

/// `TexCoord2` is TEXCOORD and 2.
struct Semantic {
    std::string name{};
    uint32_t index = 0;

    static Semantic of(std::string_view text);
    /// With its index, unless that is 0 and usually left out: `POSITION`, `TEXCOORD0`, `COLOR1`.
    std::string text() const;
    auto operator<=>(const Semantic&) const = default;
};

/// A scalar or a vector with a semantic of its own. An array or a matrix takes one index after another.
struct Slot {
    Semantic semantic;
    std::string name;
    const Type* type;
    Words components;  ///< Which of the whole value's it is made of.
    syntax::Modifiers modifiers;
    SourceLine where;
};

/// A parameter or a result, as it is declared.
struct Port {
    std::string_view name, semantic;
    const Type* type;
    bool is_row_major;
    const syntax::Modifiers& modifiers;
    SourceLine where;

    static Port of(const Variable& parameter);
    static Port result_of(const Function& function);
    /// For one element of an array of vertices, or of a stream.
    Port element() const { return {name, semantic, type->element, is_row_major, modifiers, where}; }
};

std::vector<Slot> slots_of(Types& types, const Port& port);

}  // namespace tessera::hlsl
