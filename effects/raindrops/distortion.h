#pragma once

#include <tessera/pipeline/material.h>

namespace tessera {

/// Grabs the colour target, and shows it shifted by a normal map. The map's alpha says where.
std::shared_ptr<const Shader> distortion_shader();

}  // namespace tessera
