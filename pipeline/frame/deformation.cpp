// Morph targets and linear blend skinning, as in glTF. A mesh is deformed once, before any pass, so every shader draws
// it without knowing, and its bounds are exact.
#include "pipeline/frame/deformation.h"

#include <fmt/core.h>

#include "core/parallel/parallel.h"

namespace tessera {
namespace {

void check_length(const VertexStream& stream, const MeshData& mesh, const char* what) {
    if (stream.size() == mesh.positions.size()) return;
    throw Error(
        fmt::format("the mesh has {} vertices, but there are {} {}", mesh.positions.size(), stream.size(), what));
}

void set_xyz(VertexStream& stream, size_t vertex, Vec3f value) {
    for (int c = 0; c < std::min(3, stream.components); ++c) stream.values[vertex * stream.components + c] = value[c];
}

void morph(MeshData& mesh, const Deformation::MorphTarget& target, float weight) {
    const auto add = [&](VertexStream& stream, const VertexStream& change) {
        if (stream.empty() || change.empty()) return;
        check_length(change, mesh, "in a morph target");
        const int components = std::min(stream.components, change.components);
        for (size_t i = 0; weight != 0 && i < stream.size(); ++i) {
            for (int c = 0; c < components; ++c) stream.values[i * stream.components + c] += change[i][c] * weight;
        }
    };
    for (const StandardStream& stream : standard_streams) add(mesh.*stream.member, target.*stream.member);
}

Mat4f blended_joints(const Deformation& deformation, std::span<const Mat4f> joints, size_t vertex) {
    Mat4f sum{{{}, {}, {}, {}}};
    float total = 0;
    for (const Deformation::Influences& set : deformation.influences) {
        for (int i = 0; i < std::min(set.joints.components, set.weights.components); ++i) {
            const float joint = set.joints[vertex][i], weight = set.weights[vertex][i];
            if (weight == 0) continue;
            if (!(joint >= 0 && joint < static_cast<float>(joints.size()))) {
                throw Error(
                    fmt::format("vertex {} follows joint {}, but the skin has {}", vertex, joint, joints.size()));
            }
            for (int c = 0; c < 4; ++c) sum.column[c] += joints[static_cast<size_t>(joint)].column[c] * weight;
            total += weight;
        }
    }
    // Weights that miss 1 would pull the vertex towards the world's origin. Without any it follows the first joint.
    if (total == 0) return joints.front();
    if (std::abs(total - 1) > 1e-6f) {
        for (Vec4f& column : sum.column) column /= total;
    }
    return sum;
}

void skin(MeshData& mesh, const Deformation& deformation, std::span<const Mat4f> joints) {
    for (const Deformation::Influences& set : deformation.influences) {
        check_length(set.joints, mesh, "sets of joints");
        check_length(set.weights, mesh, "sets of weights");
    }
    constexpr size_t vertices_per_task = 4096;
    parallel_ranges(mesh.positions.size(), vertices_per_task, [&](size_t first, size_t end) {
        for (size_t i = first; i < end; ++i) {
            const Mat4f matrix = blended_joints(deformation, joints, i);
            set_xyz(mesh.positions, i, transform_point(matrix, mesh.positions[i].xyz()));
            if (!mesh.normals.empty())
                set_xyz(mesh.normals, i, transform_direction(normal_matrix(matrix), mesh.normals[i].xyz()));
            if (!mesh.tangents.empty()) set_xyz(mesh.tangents, i, transform_direction(matrix, mesh.tangents[i].xyz()));
        }
    });
}

MeshData deformed(MeshData mesh, const Deformation& deformation, std::span<const float> weights,
                  std::span<const Mat4f> joints) {
    for (size_t i = 0; i < weights.size(); ++i) morph(mesh, deformation.morph_targets[i], weights[i]);
    const auto has_colors = [](const Deformation::MorphTarget& target) { return !target.colors.empty(); };
    if (std::ranges::any_of(deformation.morph_targets, has_colors)) {
        for (float& channel : mesh.colors.values) channel = std::clamp(channel, 0.0f, 1.0f);
    }
    if (!joints.empty()) skin(mesh, deformation, joints);
    return mesh;
}

template <class T>
std::vector<uint32_t> bits_of(std::span<const T> values) {
    std::vector<uint32_t> bits(values.size_bytes() / sizeof(uint32_t));
    std::ranges::copy(std::as_bytes(values), std::as_writable_bytes(std::span(bits)).begin());
    return bits;
}

}  // namespace

PlacedObject DeformedMeshes::place(const Object& object, size_t index, const Mat4f& to_world,
                                   std::span<const Mat4f> world, double time) {
    if (!object.deformation || !object.mesh) return {Placement::of(to_world), object, index};
    const Deformation& deformation = *object.deformation;
    std::vector<float> weights(std::min(deformation.morph_targets.size(), object.morph_weights.size()));
    for (size_t i = 0; i < weights.size(); ++i) weights[i] = object.morph_weights[i].at(time);
    if (object.skin.empty() || deformation.influences.empty())
        return {Placement::of(to_world), object, index, posed(object, weights, {})};

    // Of the object's own transform only a mirroring is kept, which flips the front face. The joints undo it.
    const Mat4f mirror = Transform{.scale = {is_mirroring(to_world) ? -1.0f : 1.0f, 1, 1}}.matrix();
    std::vector<Mat4f> joints;
    for (const Joint& joint : object.skin) {
        if (joint.object >= world.size()) throw Error("a joint of the skin does not exist");
        joints.push_back(mirror * world[joint.object] * joint.inverse_bind_matrix);
    }
    return {Placement::of(mirror), object, index, posed(object, weights, joints)};
}

std::shared_ptr<const Mesh> DeformedMeshes::posed(const Object& object, std::span<const float> weights,
                                                  std::span<const Mat4f> joints) {
    std::unique_lock lock(mutex_);
    const auto [entry, is_new] =
        meshes_.try_emplace({object.mesh, object.deformation, {bits_of(weights), bits_of(joints)}});
    if (entry->second) return entry->second;
    if (is_new) budget_.charge(object.mesh->data().bytes());

    // Skinning is itself parallel, so no thread may wait for it. Two may make the same mesh, and the first one's stays.
    lock.unlock();
    auto mesh = std::make_shared<const Mesh>(deformed(object.mesh->data(), *object.deformation, weights, joints));
    lock.lock();
    if (!entry->second) entry->second = std::move(mesh);
    return entry->second;
}

}  // namespace tessera
