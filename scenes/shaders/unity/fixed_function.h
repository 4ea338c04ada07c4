#pragma once

#include "scenes/shaders/unity/shaderlab.h"

namespace tessera::unity {

/// A CGPROGRAM that does what the commands of a pass without one say: vertex lighting, texture combiners, an alpha
/// test and fog.
std::string fixed_function_program(const FixedFunction& fixed, const std::vector<LabProperty>& properties);

}  // namespace tessera::unity
