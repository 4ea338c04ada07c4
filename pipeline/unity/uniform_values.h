#pragma once

#include "pipeline/unity/unity_pass.h"
#include "pipeline/unity/variables.h"

namespace tessera::unity {

/// Finds the values of one draw's uniforms by Unity's rules: the draw's own, else the material's, else the default in
/// the Properties block, else a global, else a built-in variable.
struct UniformValues {
    const DrawFacts& facts;
    const Material& material;
    const ShaderPass& pass;
    const PropertyValues& draw_values;

    /// For each of the program's properties that has one, made to suit its type. The rest are left to the frame.
    PropertyValues of(const Program& program) const;
    /// For render state. It is 0 if nothing has that name.
    float number(const std::string& name) const;

private:
    std::optional<Value> find(const std::string& name, const std::string& source) const;
    std::optional<Value> given(const std::string& name) const;
    Value description(const std::string& name) const;
};

}  // namespace tessera::unity
