#pragma once

#include "scenes/models/gltf/accessors.h"
#include "scenes/models/gltf/materials.h"

namespace tessera::gltf {

struct PrimitiveEntry {
    /// Its bytes, and which of their attributes has each name.
    struct Draco {
        int view;
        Attributes ids;

        auto operator<=>(const Draco&) const = default;  // NOLINT(modernize-use-nullptr)
    };

    Attributes attributes;
    std::vector<Attributes> morph_targets;
    std::optional<int> indices, material;
    int mode;
    std::optional<Draco> draco;
    Place place;
};

struct MeshEntry {
    std::vector<PrimitiveEntry> primitives;
    std::vector<float> weights;
};

/// A file's meshes. Primitives that are made of the same accessors share their vertices, whichever mesh they are in.
class Meshes {
public:
    Meshes(Document& document, const Buffers& buffers, Accessors& accessors, Materials& materials,
           const Import& context);

    /// An object for each of the mesh's primitives. `weights`, if there are any, replace its own morph weights.
    std::vector<Object> parts_of(int mesh, std::span<const float> weights);

private:
    struct Shape {
        std::shared_ptr<const Mesh> mesh;
        std::shared_ptr<const Deformation> deformation;
    };

    /// The same primitive, with accessors of its decoded data.
    PrimitiveEntry decompressed(PrimitiveEntry primitive);
    const Shape& shape_of(const PrimitiveEntry& primitive);

    Document& document_;
    const Buffers& buffers_;
    MemoryBudget& budget_;
    Accessors& accessors_;
    Materials& materials_;
    List<MeshEntry> entries_;
    std::map<PrimitiveEntry::Draco, std::pair<int, Attributes>> decompressed_;  ///< Their indices and attributes.
    /// By their topology, the number of their morph targets, their indices, and the accessor of each stream.
    std::map<std::tuple<Topology, size_t, const Accessor*, std::vector<const Accessor*>>, Shape> shapes_;
};

}  // namespace tessera::gltf
