#pragma once

#include "golden/export/languages.h"
#include "golden/port/programs.h"

namespace tessera::port {

/// Has the property gl_ClipPlane, for a shader that sets gl_ClipVertex.
inline constexpr const char* clip_planes_uniform = "clip_planes_within_port";

/// A source shader's GLSL for the port. It is what `tessera export` writes, and around that what turns the shader's
/// conventions into the port's.
portable::WrittenProgram source_glsl(const Program& program, const portable::PortableProgram& portable,
                                     const std::string& cut_output, AlphaCut cut);

}  // namespace tessera::port
