#pragma once

#include "scenes/shaders/glsl/unit.h"

namespace tessera::glsl {

/// The extensions whose macros are defined. A shader that asks before it uses any other takes its own way round it.
std::vector<std::string_view> offered_extensions(Version version);

/// glslang knows many of OpenGL's extensions in part or not at all, but has all of them in the version that took them
/// in. So this raises the unit's version instead, and leaves only the extensions that glslang is to see.
void settle_extensions(Unit& unit, SourceTexts& texts);

}  // namespace tessera::glsl
