#pragma once

#include <functional>
#include <map>

#include <tessera/raster/resources.h>

#include "golden/output/json_values.h"

namespace tessera {

struct InputFile {
    std::string name;
    std::function<std::string()> bytes;
};

/// The meshes, textures and buffers that a frame starts from. Each gets a name when it is first asked for.
class FrameInputs {
public:
    std::string name_of(const Mesh& mesh) { return name_in(meshes_, "mesh", &mesh); }
    std::string name_of(const Image& texture) { return name_in(textures_, "texture", &texture); }
    std::string name_of(const Buffer& buffer) { return name_in(buffers_, "buffer", &buffer); }

    /// Their files below `inputs/`: PLY, PNG or EXR, and plain bytes. `table` gets the manifest's account of them.
    std::vector<InputFile> files(OrderedJson& table) const;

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

OrderedJson json_of(const Image& image);

}  // namespace tessera
