// The GLSL of shaders that are C++ functors: see golden/port/glsl/prelude.glsl.
#pragma once

#include <filesystem>

#include <tessera/raster/command_list.h>

#include "golden/export/portable.h"

namespace tessera::portable {

/// A property's name in GLSL.
TESSERA_API std::string glsl_name(const PropertyInfo& property);

/// The columns of the uniform NAME_placement, which has a texture's tiling, rotation and offset.
TESSERA_API std::array<Vec2f, 3> placement_of(const TextureBinding& texture);

/// What an engine would make shader variants of, as the constants that the prelude lists. So the port pays for no more
/// than a draw needs. `mesh` may be null.
TESSERA_API std::string variant_constants(const CommandList& list, Handle<Constants> constants, const Mesh* mesh);

TESSERA_API std::vector<StageKind> stages_of(const Program& program);

/// The whole GLSL of a functor's stage. What the folder lacks comes from the built-in files.
TESSERA_API std::string stage_source(const std::filesystem::path& folder, const std::string& program,
                                     const std::string& variant, StageKind stage);

/// A source shader that serves all of a functor's draws, since it has uniforms in place of a variant's constants.
TESSERA_API std::shared_ptr<const Program> program_from_glsl(const Program& functor,
                                                             const std::filesystem::path& folder = {});

}  // namespace tessera::portable
