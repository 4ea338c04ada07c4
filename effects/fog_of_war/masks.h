// The two ways to the mask. In it, red marks what has been seen, and green what is in sight.
#pragma once

#include <span>

#include <tessera/effects/fog_of_war/fog_of_war.h>

namespace tessera {

/// Draws all the cells, where they lie on the ground, with one indirect instanced draw.
void draw_screen_mask(CommandBuffer& commands, const std::string& mask, const FogOfWarSettings& settings,
                      std::span<const FogOfWarSettings::Cell> cells);

/// Finds each pixel's cell from the depth texture, and looks it up in a hash table.
void draw_world_mask(CommandBuffer& commands, const std::string& mask, const FogOfWarSettings& settings,
                     std::span<const FogOfWarSettings::Cell> cells);

}  // namespace tessera
