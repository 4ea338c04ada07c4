#pragma once

#include "pipeline/lowering/frame_resources.h"

namespace tessera {

/// Finds the values of one draw's or dispatch's properties.
struct PropertyLookup {
    FrameResources& resources;
    const Material& material;
    const PropertyValues& draw_values;
    double time;

    /// The value as the device takes it, or none if the property keeps its default.
    std::optional<Value> value_of(const PropertyInfo& property) const;

private:
    /// The draw's, else the material's, else the frame's. It may still be a name.
    std::optional<Value> given(const PropertyInfo& property) const;
    /// Readies what a value names, for the use that the property makes of it.
    Value bound(const PropertyInfo& property, const Value& value) const;
};

}  // namespace tessera
