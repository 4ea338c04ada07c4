#pragma once

#include <filesystem>
#include <map>

#include <tessera/raster/resources.h>

#include "golden/output/json_values.h"

namespace tessera {

/// The meshes, textures and buffers that a frame starts from. Each gets a name when it is first asked for.
class FrameInputs {
public:
    std::string name_of(const Mesh& mesh) { return name_in(meshes_, "mesh", &mesh); }
    std::string name_of(const Image& texture) { return name_in(textures_, "texture", &texture); }
    std::string name_of(const Buffer& buffer) { return name_in(buffers_, "buffer", &buffer); }

    /// Writes them below `inputs/`, as PLY, as PNG or EXR, and as plain bytes. Returns the manifest's table of them.
    OrderedJson write(const std::filesystem::path& folder) const;

private:
    template <class T>
    struct Table {
        std::map<const T*, size_t> numbers;
        std::vector<const T*> in_order;
    };

    template <class T>
    static std::string name_in(Table<T>& table, const char* kind, const T* resource) {
        const auto [entry, is_new] = table.numbers.try_emplace(resource, table.in_order.size());
        if (is_new) table.in_order.push_back(resource);
        return kind + std::to_string(entry->second);
    }

    Table<Mesh> meshes_;
    Table<Image> textures_;
    Table<Buffer> buffers_;
};

OrderedJson json_of(const ImageDesc& desc);

}  // namespace tessera
