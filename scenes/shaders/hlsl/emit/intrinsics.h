// The code of the intrinsic functions and of the objects' methods. Their arguments have the types that the checker gave
// them. An output is returned in its argument's place.
#pragma once

#include "scenes/shaders/hlsl/emit/locations.h"

namespace tessera::hlsl {

struct BuiltInCall {
    std::string_view name;
    const Type* result;
    ValueList& arguments;
    Stage stage;

    /// Throws in any other stage.
    void need_stage(Stage needed, const Writer& writer) const;
};

Value emit_intrinsic(Values& values, const BuiltInCall& call);
/// The first argument is `target`.
void emit_atomic(Locations& locations, const Location& target, const BuiltInCall& call);
Value emit_texture_method(Resources& resources, const BuiltInCall& call);
Value emit_buffer_method(Resources& resources, const BuiltInCall& call);

}  // namespace tessera::hlsl
