// What a Properties block means to materials.
#pragma once

#include <tessera/pipeline/feature.h>

#include "pipeline/unity/unity_pass.h"
#include "scenes/shaders/unity/shaderlab.h"

namespace tessera::unity {

/// What the shader sees of numbers as the inspector shows them. In a linear pipeline, colours are decoded.
Value value_of(const LabProperty& property, Vec4f shown, ColorSpace space);
/// What an empty slot holds.
TextureBinding default_texture_of(const LabProperty& property, ColorSpace space);
PropertyValues defaults_of(const std::vector<LabProperty>& properties, ColorSpace space);

std::vector<KeywordSwitch> switches_of(const std::vector<LabProperty>& properties);

/// A program that is never run. It lists what a scene may set: the Properties block as it is declared there, and then
/// the other uniforms of `usual`.
Program listing_of(Program usual, const std::vector<LabProperty>& properties, const PropertyValues& defaults);

}  // namespace tessera::unity
