// EXT_meshopt_compression and KHR_meshopt_compression, which compress a buffer view.
#pragma once

#include "scenes/models/gltf/members.h"

namespace tessera::gltf {

struct MeshoptEntry {
    enum class Mode : uint8_t { attributes, triangles, indices };
    enum class Filter : uint8_t { none, octahedral, quaternion, exponential, color };

    int buffer;
    size_t offset, length;  ///< Of the compressed bytes.
    size_t count, stride;   ///< Of the elements that they stand for.
    Mode mode;
    Filter filter;
};

/// Either extension of a buffer or a view.
Members meshopt_extension(const Members& owner);
/// Throws unless its stride and count suit its mode and filter.
MeshoptEntry read_meshopt(const Node& extension);

/// False for the newer coding of attributes, which the distribution's library does not know.
bool can_decode(const MeshoptEntry& entry, std::string_view compressed);
std::string decode_meshopt(const MeshoptEntry& entry, std::string_view compressed);

}  // namespace tessera::gltf
