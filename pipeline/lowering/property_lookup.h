#pragma once

#include "pipeline/lowering/frame_resources.h"

namespace tessera {

/// In seconds.
struct FrameTimes {
    double now, previous;
};

/// Finds the values of one draw's or dispatch's properties.
struct PropertyLookup {
    FrameResources& resources;
    const Material& material;
    const ShaderPass& pass;
    const PropertyValues& draw_values;
    FrameTimes times;

    /// The value as the device takes it, or none if the property keeps its default.
    std::optional<Value> value_of(const PropertyInfo& property) const;

private:
    /// The draw's, else the material's, else the frame's. It may still be a name.
    std::optional<Value> given(const PropertyInfo& property, double time) const;
    std::optional<Value> from_frame(const PropertyInfo& property, double time) const;
    /// The property whose value a frame earlier this one takes, or null.
    const PropertyInfo* present_twin_of(const PropertyInfo& property) const;
    bool is_drawn_to(const std::string& target) const;
    /// Readies what a value names, for the use that the property makes of it.
    Value bound(const PropertyInfo& property, const Value& value) const;
};

}  // namespace tessera
