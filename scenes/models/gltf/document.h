#pragma once

#include <filesystem>

#include <tiny_gltf.h>

#include <tessera/core/error.h>
#include <tessera/raster/resources.h>

#include "core/support/memory_budget.h"
#include "scenes/models/gltf/structure.h"

namespace tessera {

/// A parsed glTF file. tinygltf checks few of the references within one, so everything is reached through here.
class GltfDocument {
public:
    GltfDocument(const std::filesystem::path& path, const WarningHandler& warn, MemoryBudget& budget);

    const tinygltf::Model& model() const { return model_; }
    /// The place of an entry in one of the file's top-level lists.
    Place place(std::string_view list, size_t index) const;

    template <class T>
    const T& entry(const std::vector<T>& entries, int index, std::string_view list) const {
        if (index < 0 || static_cast<size_t>(index) >= entries.size())
            throw Error(wrong_reference(list, index, entries.size()));
        return entries[static_cast<size_t>(index)];
    }

    /// An accessor's elements as floats, with normalised integers scaled and sparse values put in.
    VertexStream floats(int accessor) const;
    /// The same for one of a primitive's or a morph target's attributes. It is empty if there is none of that name.
    VertexStream attribute(const std::map<std::string, int>& attributes, const std::string& name) const;
    /// Empty if it has none.
    std::vector<uint32_t> indices(const tinygltf::Primitive& primitive) const;
    Image image(int index) const;

private:
    std::span<const unsigned char> view_bytes(int index) const;
    template <class T>
    std::vector<T> read_elements(int view, size_t offset, size_t count, int components, int component_type,
                                 bool normalized) const;
    template <class T>
    std::vector<T> read_accessor(int index) const;

    std::filesystem::path path_;
    MemoryBudget& budget_;
    tinygltf::Model model_;
};

/// A member of an extension's object, or null.
const tinygltf::Value& extension_value(const tinygltf::ExtensionMap& extensions, const char* extension,
                                       const char* key);

}  // namespace tessera
