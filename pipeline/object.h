#pragma once

#include <tessera/core/error.h>
#include <tessera/pipeline/material.h>
#include <tessera/pipeline/particles.h>

namespace tessera {

inline constexpr int layer_count = 32;

/// Says how a mesh's vertices follow morph weights and joints, as in glTF. Each stream is empty or has every vertex.
struct Deformation {
    /// What is added to each standard stream at a weight of 1.
    using MorphTarget = MeshData;
    /// Up to four joints for each vertex, by their number in the skin, and their weights.
    struct Influences {
        VertexStream joints{}, weights{};
    };

    std::vector<MorphTarget> morph_targets{};
    std::vector<Influences> influences{};
};

struct Joint {
    size_t object;  ///< An index into the scene's objects.
    Mat4f inverse_bind_matrix{};
};

/// Copies of an object's geometry, in one draw. Each one's transform is applied before the object's own.
struct Instances {
    std::vector<Mat4f> transforms{};
    /// In place of that list, a Mat4f for each. The frame may write them, so nothing is known of where they are.
    std::shared_ptr<Buffer> buffer{};
    /// By default one for each transform. Without any transforms, the shader places its instances by their ids.
    std::optional<uint32_t> count{};
    /// If set, each draw reads its DrawRange from here when it runs. There is one for each submesh that is drawn.
    std::shared_ptr<Buffer> arguments{};
    size_t arguments_offset = 0;
};

/// Geometry without a mesh: the vertex shader works from the vertex and instance ids.
struct ProceduralGeometry {
    uint32_t vertex_count = 3;
    Topology topology = Topology::triangles;
};

struct Object {
    std::string name{};
    /// Without a mesh, particles or procedural geometry it is only a parent for others.
    std::shared_ptr<const Mesh> mesh{};
    std::shared_ptr<const ParticleSystem> particles{};
    std::shared_ptr<const Material> material{};
    PropertyValues properties{};  ///< These override the material's.

    Animated<Vec3f> position{0, 0, 0};
    AnimatedRotation rotation{};
    Animated<Vec3f> scale{1, 1, 1};
    std::optional<Mat4f> matrix{};   ///< If set, it replaces those three.
    std::optional<size_t> parent{};  ///< An index into the scene's objects.

    std::shared_ptr<const Deformation> deformation{};
    std::vector<Animated<float>> morph_weights{};
    /// With joints, they alone place the mesh.
    std::vector<Joint> skin{};

    int layer = 0;
    bool cast_shadows = true;
    /// Turn it off if a hand-written vertex shader moves vertices out of the mesh's bounds.
    bool frustum_culling = true;
    Place place{};  ///< For errors.

    /// In place of `material`, one for each of the mesh's submeshes. Any further ones draw the last submesh again, and
    /// a submesh without one is not drawn.
    std::vector<std::shared_ptr<const Material>> materials{};
    std::shared_ptr<const Instances> instances{};
    std::optional<ProceduralGeometry> procedural{};  ///< In place of a mesh.
    /// In its own space, a box that holds all that is drawn of it. Then it is culled whatever places its vertices.
    std::optional<Bounds> bounds{};
    /// At 0 it is left out, with its descendants and their lights. Cameras still move with it.
    Animated<float> visible = 1;

    bool has_geometry() const { return mesh || particles || procedural; }
    /// `materials`, or else `material` if that is set.
    std::span<const std::shared_ptr<const Material>> all_materials() const {
        return materials.empty() ? std::span(&material, material ? 1 : 0) : std::span(materials);
    }
    Mat4f local_matrix(double time) const {
        return matrix ? *matrix : Transform{position.at(time), rotation.at(time), scale.at(time)}.matrix();
    }
};

}  // namespace tessera
