// The frame's values that are worked out for one draw, when a uniform asks for them: products and inverses of the
// camera's and the object's matrices, in the conventions of the shader, and what old GLSL and Shadertoy provide.
#pragma once

#include "pipeline/lowering/frame_resources.h"
#include "pipeline/lowering/placement.h"

namespace tessera {

/// In seconds.
struct FrameTimes {
    double now, previous;
    double fps = 60;
};

/// All that a derived value may depend on.
struct DrawSurroundings {
    const FrameResources& resources;
    const PropertyValues& draw_values;
    const Placement* placement;  ///< Null for a dispatch.
    const ProgramInterface& shader;
    FrameTimes times;
};

/// A matrix that leads to the clip space that is drawn, so that it leads to a shader's. See ProgramInterface.
Mat4f in_conventions(Mat4f to_clip, Conventions conventions, bool flips_depth);

struct DerivedValue {
    enum Kind : uint8_t {
        plain,   ///< A global of the same name replaces it.
        placed,  ///< The same, and it differs from object to object.
        global,  ///< It is the global of that name, made to suit the shader.
    };

    std::string_view name;
    PropertyType type;
    Value (*of)(const DrawSurroundings&);
    Kind kind = plain;
};

std::span<const DerivedValue> derived_values();

/// What the property is bound to, or else what has its name and suits it, if it has no value of its own. May be null.
const DerivedValue* derived_value_for(const PropertyInfo& property);

/// Whether a value of this type can fill the property. A vector or a matrix may be larger than it.
bool can_fill(PropertyType type, const PropertyInfo& property);

/// A global is read before it is known who takes it, so a short list becomes a vector or a matrix. For an array, this
/// makes it a list again.
Value fitted(const Value& value, const PropertyInfo& property);

}  // namespace tessera
