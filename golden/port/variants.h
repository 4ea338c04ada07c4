#pragma once

#include <tessera/raster/command_list.h>

namespace tessera::port {

/// A property's name in GLSL.
std::string glsl_name(const PropertyInfo& property);

/// The columns of the uniform NAME_placement, which has a texture's tiling, rotation and offset.
std::array<Vec2f, 3> placement_of(const TextureBinding& texture);

/// What an engine would make shader variants of, as the constants that glsl/prelude.glsl lists. So the peer pays for no
/// more than a draw needs. `mesh` may be null.
std::string variant_constants(const CommandList& list, Handle<Constants> constants, const Mesh* mesh);

}  // namespace tessera::port
