#include <set>
#include <sstream>

#include "core/file.h"
#include "core/float_environment.h"
#include "pipeline/deformation.h"
#include "raster/topology.h"
#include "scenes/importers.h"

namespace tessera {
namespace {

void append_part(MeshData& merged, const Mesh& mesh, const Mat4f& to_world) {
    const MeshData& part = mesh.data();
    const auto first = static_cast<uint32_t>(merged.positions.size());
    const Mat4f normals_to_world = normal_matrix(to_world);
    const bool mirrored = is_mirroring(to_world);
    for (size_t i = 0; i < mesh.vertex_count(); ++i) {
        const auto attribute = [&](const VertexStream& stream, Vec4f otherwise) {
            return stream.empty() ? otherwise : stream[i];
        };
        const Vec4f tangent = attribute(part.tangents, {0, 0, 0, 1});
        merged.positions.push_back(transform_point(to_world, part.positions[i].xyz()));
        merged.normals.push_back(transform_direction(normals_to_world, attribute(part.normals, {}).xyz()));
        merged.tangents.push_back(
            Vec4f{transform_direction(to_world, tangent.xyz()), mirrored ? -tangent.w : tangent.w});
        merged.colors.push_back(attribute(part.colors, {1, 1, 1, 1}));
        merged.uvs.push_back(attribute(part.uvs, {}).xy());
    }
    for (uint32_t i = 0; i < primitive_count(part.topology, mesh.element_count()); ++i) {
        auto elements = corner_elements(part.topology, i, mesh.element_count());
        if (mirrored) std::swap(elements[1], elements[2]);
        for (const uint32_t element : elements)
            merged.indices.push_back(first + (part.indices.empty() ? element : part.indices[element]));
    }
}

}  // namespace

bool is_model_file(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".gltf" || extension == ".glb" || extension == ".obj";
}

Model load_model(const std::filesystem::path& path, const Registry& registry, const ModelOptions& options) {
    MemoryBudget budget(options.max_memory);
    return import_model(path, {registry, options, budget});
}

std::shared_ptr<const Mesh> make_mesh(MeshData data, MemoryBudget& budget) {
    size_t words = data.indices.size();
    for (const VertexStream* stream :
         {&data.positions, &data.normals, &data.tangents, &data.colors, &data.uvs, &data.second_uvs})
        words += stream->values.size();
    budget.charge(words * sizeof(float));
    return std::make_shared<const Mesh>(std::move(data));
}

Model import_model(const std::filesystem::path& path, const Import& context) {
    const DefaultFloatEnvironment environment;
    return at_place({path.string()}, [&] {
        if (!is_model_file(path)) throw Error("a model's name must end in .gltf, .glb or .obj");
        return extension_of(path) == ".obj" ? import_obj(path, context) : import_gltf(path, context);
    });
}

void play_animation(Model& model, size_t animation, bool loop) {
    using Path = ModelAnimation::Path;
    if (animation >= model.animations.size()) throw Error("the model has no such animation");
    for (const ModelAnimation::Channel& channel : model.animations[animation].channels) {
        const Keyframes keys = loop ? channel.keys.repeated(model.animations[animation].duration) : channel.keys;
        Object& object = model.objects.at(channel.object);
        switch (channel.path) {
            case Path::position: object.position = keys; break;
            case Path::rotation: object.rotation = AnimatedRotation::of_quaternions(keys); break;
            case Path::scale: object.scale = keys; break;
            case Path::morph_weight: object.morph_weights.at(channel.morph_target) = keys; break;
        }
    }
}

std::vector<Camera> add_model(Scene& scene, const Model& model, std::optional<size_t> parent) {
    const size_t first = scene.objects.size();
    const auto adopt = [&](auto part) {
        part.parent = part.parent ? *part.parent + first : parent;
        return part;
    };
    for (const Object& object : model.objects) {
        for (Joint& joint : scene.objects.emplace_back(adopt(object)).skin) joint.object += first;
    }
    std::ranges::transform(model.lights, std::back_inserter(scene.lights), adopt);
    std::vector<Camera> cameras(model.cameras.size());
    std::ranges::transform(model.cameras, cameras.begin(), adopt);
    return cameras;
}

MeshData merged_mesh(const Model& model) {
    const std::vector<Mat4f> world = world_matrices(model.objects, 0);
    MeshData merged;
    for (size_t i = 0; i < model.objects.size(); ++i) {
        const Object& object = model.objects[i];
        if (!object.mesh || corner_count(object.mesh->data().topology) != 3) continue;
        const PlacedObject placed = place_mesh(object, i, world[i], world, 0);
        append_part(merged, *placed.mesh, placed.to_world);
    }
    return merged;
}

void set_surface_state(Material& material, bool blended, bool double_sided) {
    if (blended) material.queue = queue::transparent;
    material.state = [=](RenderState& state) {
        if (double_sided) state.cull = Cull::none;
        if (blended) state.set_blend(Blend::over());
        state.depth_write = !blended;
    };
}

void pass_on_warnings(const std::string& lines, const std::filesystem::path& path, const WarningHandler& warn) {
    constexpr size_t most = 10;
    std::set<std::string> told;
    std::istringstream stream(lines);
    for (std::string line; std::getline(stream, line) && told.size() < most;) {
        if (!line.empty() && told.insert(line).second) warn(path.string() + ": " + line);
    }
}

}  // namespace tessera
