#pragma once

#include "golden/export/languages.h"
#include "golden/port/programs.h"

namespace tessera::port {

/// A source shader's GLSL for the port. It is what `tessera export` writes, and around that what turns the shader's
/// conventions into the port's.
portable::WrittenProgram source_glsl(const Program& program, const portable::PortableProgram& portable,
                                     const std::string& cut_output, AlphaCut cut);

}  // namespace tessera::port
