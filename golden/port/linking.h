#pragma once

#include <vector>

#include "golden/export/portable.h"
#include "golden/port/context.h"

namespace tessera::port {

using StageTexts = std::vector<std::pair<portable::StageKind, std::string>>;

/// The caller owns the result. Throws an Error with the shader's name and the driver's own words.
GLuint link_program(const std::string& name, const StageTexts& stages);

/// The name of the output at location 0, or nothing.
std::string first_output(GLuint program);

}  // namespace tessera::port
