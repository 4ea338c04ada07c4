// A source shader's structs and arrays are many properties, named like `lights[2].color`. A scene may write those
// names, or nest objects and lists.
#pragma once

#include <tessera/pipeline/material.h>

#include "scenes/json/json_node.h"

namespace tessera {

struct GivenProperty {
    const PropertyInfo& property;
    Node value;
    std::optional<int> element{};  ///< If set, the value is for this one element of an array of numbers.
};

/// What a table of properties gives, with whole arrays before single elements. Throws for an unknown name, unless it
/// is one of Shadertoy's, which a shader need not declare.
std::vector<GivenProperty> given_properties(const Node& table, std::span<const PropertyInfo> declared);

}  // namespace tessera
