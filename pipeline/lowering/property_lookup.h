#pragma once

#include "pipeline/lowering/derived_values.h"

namespace tessera {

/// What a blit calls its source. A source shader need not: if no uniform asks for it, the first flat texture without a
/// value takes it.
inline constexpr std::string_view blit_source = "main_tex";
bool asks_for_blit_source(std::span<const PropertyInfo> properties);

/// For glslViewer's `u_tex0Resolution`, it is `u_tex0`. Null for a property that is no texture's size.
const PropertyInfo* texture_measured_by(const PropertyInfo& size, std::span<const PropertyInfo> properties);

/// Finds the values of one draw's or dispatch's properties.
struct PropertyLookup {
    FrameResources& resources;
    const Material& material;
    const ShaderPass& pass;
    const PropertyValues& draw_values;
    FrameTimes times;
    const Placement* placement = nullptr;  ///< A dispatch has none.

    /// The value as the device takes it, or none if the property keeps its default.
    std::optional<Value> value_of(const PropertyInfo& property) const;
    /// Whether the draw or the material gives it a value in place of the frame's.
    bool is_overridden(const PropertyInfo& property) const;

private:
    /// The draw's, else the material's, else the frame's. It may still be a name.
    std::optional<Value> given(const PropertyInfo& property, double time) const;
    std::optional<Value> from_frame(const PropertyInfo& property, double time) const;
    /// What a source shader's uniform takes when nothing is meant for it.
    std::optional<Value> last_resort(const PropertyInfo& property) const;
    /// The property whose value a frame earlier this one takes, or null.
    const PropertyInfo* present_twin_of(const PropertyInfo& property) const;
    bool is_drawn_to(const std::string& target) const;
    /// Readies what a value names, for the use that the property makes of it.
    Value bound(const PropertyInfo& property, const Value& value) const;
};

}  // namespace tessera
