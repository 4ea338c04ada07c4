// How a source shader's uniforms meet the values that a frame provides.
#pragma once

#include <tessera/pipeline/material.h>

namespace tessera {

/// The type of the value that the pipeline provides under this name, if it does.
std::optional<PropertyType> type_of_frame_value(std::string_view name);
std::vector<std::string> frame_value_names();

/// Readies reflected uniforms for materials. Throws if one is bound to a frame's value that cannot fill it.
void prepare_uniforms(std::vector<PropertyInfo>& uniforms, const std::map<std::string, std::string, std::less<>>& bind);

}  // namespace tessera
