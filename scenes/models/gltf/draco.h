// KHR_draco_mesh_compression, which compresses a primitive's indices and attributes together.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/memory_budget.h"

namespace tessera::gltf {

struct DracoMesh {
    struct Attribute {
        int components;
        std::vector<float> numbers;  ///< Whole numbers are not yet normalised.
    };

    std::vector<uint32_t> triangles{};
    std::map<std::string, Attribute> attributes{};
};

/// `ids` has Draco's own number for each attribute that is wanted.
DracoMesh decode_draco(std::string_view compressed, const std::map<std::string, int>& ids, MemoryBudget& budget);

}  // namespace tessera::gltf
