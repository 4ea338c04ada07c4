#pragma once

#include "scenes/models/gltf/buffers.h"
#include "scenes/models/importers.h"

namespace tessera::gltf {

/// The sky that EXT_lights_image_based gives to one of the file's scenes, or null.
std::shared_ptr<const Material> read_image_based_light(const Document& document, const Members& scene,
                                                       const Buffers& buffers, const Import& context);

}  // namespace tessera::gltf
