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

struct Object {
    std::string name{};
    /// With neither a mesh nor particles it is only a parent for others.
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

    Mat4f local_matrix(double time) const {
        return matrix ? *matrix : Transform{position.at(time), rotation.at(time), scale.at(time)}.matrix();
    }
};

}  // namespace tessera
