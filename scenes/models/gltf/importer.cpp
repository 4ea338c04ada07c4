// A glTF file's default scene as objects: one for each node, and below it one for each primitive of its mesh.
#include <numbers>

#include <fmt/core.h>

#include "raster/work/topology.h"
#include "scenes/models/gltf/animation.h"
#include "scenes/models/gltf/extensions.h"
#include "scenes/models/gltf/materials.h"
#include "scenes/models/importers.h"

namespace tessera {
namespace {

Topology topology_of(int mode) {
    constexpr Topology by_mode[] = {Topology::points,      Topology::lines,     Topology::line_loop,
                                    Topology::line_strip,  Topology::triangles, Topology::triangle_strip,
                                    Topology::triangle_fan};
    if (mode < 0 || mode >= static_cast<int>(std::size(by_mode)))
        throw Error(fmt::format("there is no primitive mode {}", mode));
    return by_mode[mode];
}

template <size_t Count>
std::array<float, Count> numbers_of(const std::vector<double>& values) {
    std::array<float, Count> numbers{};
    for (size_t i = 0; i < Count; ++i) numbers[i] = static_cast<float>(values.at(i));
    return numbers;
}

void place_node(const tinygltf::Node& node, Object& object) {
    if (!node.matrix.empty()) object.matrix = std::bit_cast<Mat4f>(numbers_of<16>(node.matrix));
    if (!node.translation.empty()) object.position = std::bit_cast<Vec3f>(numbers_of<3>(node.translation));
    if (!node.rotation.empty()) object.rotation = std::bit_cast<Quaternion>(numbers_of<4>(node.rotation));
    if (!node.scale.empty()) object.scale = std::bit_cast<Vec3f>(numbers_of<3>(node.scale));
}

Camera camera_of(const tinygltf::Camera& source) {
    Camera camera;
    if (source.type == "orthographic") {
        camera.orthographic_size = static_cast<float>(std::abs(source.orthographic.ymag));
        camera.near = static_cast<float>(source.orthographic.znear);
        camera.far = static_cast<float>(source.orthographic.zfar);
    } else {
        camera.fov = source.perspective.yfov * (180 / std::numbers::pi);
        camera.near = static_cast<float>(source.perspective.znear);
        camera.far = source.perspective.zfar > 0 ? static_cast<float>(source.perspective.zfar)
                                                 : std::numeric_limits<float>::infinity();
    }
    return camera;
}

class Importer {
public:
    Importer(const GltfDocument& document, const Import& context)
        : document_(document),
          source_(document.model()),
          budget_(context.budget),
          materials_(document, context.registry, context.options.color_space),
          nodes_(source_.nodes.size()) {}

    Model run() {
        std::vector<Pending> pending;
        push(pending, root_nodes(), {});
        while (!pending.empty()) {
            const Pending next = pending.back();
            pending.pop_back();
            at_place(document_.place("nodes", next.node), [&] {
                const size_t object = add_node(next);
                push(pending, source_.nodes[next.node].children, object);
            });
        }
        add_skins();
        add_cameras();
        for (size_t index = 0; index < source_.animations.size(); ++index) {
            model_.animations.push_back(at_place(document_.place("animations", index), [&] {
                return animation_of(document_, source_.animations[index], nodes_, model_.objects);
            }));
        }
        return std::move(model_);
    }

private:
    struct Pending {
        int node;
        std::optional<size_t> parent;
    };

    std::vector<int> root_nodes() const {
        if (!source_.scenes.empty()) {
            return at_place({document_.place("scenes", 0).file, "/scene"}, [&] {
                return document_.entry(source_.scenes, std::max(source_.defaultScene, 0), "scenes").nodes;
            });
        }
        // A file without scenes is a library of parts. Showing them all is more use than showing nothing.
        std::vector<bool> is_child(source_.nodes.size());
        for (const tinygltf::Node& node : source_.nodes) {
            for (const int child : node.children)
                is_child[&document_.entry(source_.nodes, child, "nodes") - source_.nodes.data()] = true;
        }
        std::vector<int> roots;
        for (size_t node = 0; node < is_child.size(); ++node) {
            if (!is_child[node]) roots.push_back(static_cast<int>(node));
        }
        return roots;
    }

    void push(std::vector<Pending>& pending, const std::vector<int>& nodes, std::optional<size_t> parent) const {
        for (const int node : nodes) {
            document_.entry(source_.nodes, node, "nodes");
            pending.push_back({node, parent});
        }
        // The last is taken first.
        std::reverse(pending.end() - std::ssize(nodes), pending.end());
    }

    size_t add_node(const Pending& pending) {
        if (nodes_[pending.node].own) throw Error("the node has two parents, or is its own ancestor");
        const tinygltf::Node& node = source_.nodes[pending.node];
        const size_t index = model_.objects.size();
        nodes_[pending.node].own = index;
        place_node(node, model_.objects.emplace_back(Object{.name = node.name, .parent = pending.parent}));
        if (std::optional<Light> light = light_of(document_, node)) {
            light->parent = index;
            model_.lights.push_back(std::move(*light));
        }
        if (node.mesh < 0) return index;

        const std::vector<Transform> instances = instances_of(document_, node);
        const size_t part_count = nodes_[pending.node].part_count = instances.size() * parts_of(node.mesh).size();
        budget_.charge(part_count * sizeof(Object));
        const std::vector<double>& weights = node.weights.empty() ? source_.meshes[node.mesh].weights : node.weights;
        for (Object part : parts_of(node.mesh)) {
            for (size_t i = 0; part.deformation && i < part.deformation->morph_targets.size(); ++i) {
                part.morph_weights.emplace_back(i < weights.size() ? weights[i] : 0);
            }
            part.parent = index;
            for (const Transform& instance : instances) model_.objects.emplace_back(part).matrix = instance.matrix();
        }
        return index;
    }

    const std::vector<Object>& parts_of(int mesh) {
        const std::vector<tinygltf::Primitive>& primitives = document_.entry(source_.meshes, mesh, "meshes").primitives;
        const auto [parts, is_new] = parts_.try_emplace(mesh);
        for (size_t index = 0; is_new && index < primitives.size(); ++index) {
            if (!primitives[index].attributes.contains("POSITION")) continue;  // The specification says to skip it.
            Place place = document_.place("meshes", mesh);
            place.location += fmt::format("/primitives/{}", index);
            parts->second.push_back(at_place(place, [&] { return part_of(primitives[index]); }));
            parts->second.back().place = place;
        }
        return parts->second;
    }

    Object part_of(const tinygltf::Primitive& primitive) {
        const auto attribute = [&](const char* name) { return document_.attribute(primitive.attributes, name); };
        MeshData data{.positions = attribute("POSITION"),
                      .normals = attribute("NORMAL"),
                      .colors = attribute("COLOR_0"),
                      .uvs = attribute("TEXCOORD_0"),
                      .second_uvs = attribute("TEXCOORD_1"),
                      .topology = topology_of(primitive.mode)};
        if (!data.normals.empty()) data.tangents = attribute("TANGENT");
        data.indices = document_.indices(primitive);
        // Lines and points without normals have no side to be lit from.
        const bool lit = !data.normals.empty() || corner_count(data.topology) == 3;
        return {.mesh = std::make_shared<const Mesh>(std::move(data)),
                .material = materials_.get(primitive.material, lit),
                .deformation = deformation_of(document_, primitive)};
    }

    void add_skins() {
        for (size_t index = 0; index < source_.nodes.size(); ++index) {
            const NodeObjects& node = nodes_[index];
            if (source_.nodes[index].skin < 0 || !node.own) continue;
            const std::vector<Joint> joints = at_place(document_.place("nodes", index), [&] {
                return joints_of(document_, source_.nodes[index].skin, nodes_);
            });
            for (Object& part : std::span(model_.objects).subspan(*node.own + 1, node.part_count)) part.skin = joints;
        }
    }

    /// In the order of their nodes in the file.
    void add_cameras() {
        for (size_t index = 0; index < source_.nodes.size(); ++index) {
            const tinygltf::Node& node = source_.nodes[index];
            if (node.camera < 0 || !nodes_[index].own) continue;
            at_place(document_.place("nodes", index), [&] {
                const tinygltf::Camera& source = document_.entry(source_.cameras, node.camera, "cameras");
                Camera& camera = model_.cameras.emplace_back(camera_of(source));
                camera.name = node.name.empty() ? source.name : node.name;
                camera.parent = nodes_[index].own;
                camera.place = document_.place("cameras", node.camera);
            });
        }
    }

    const GltfDocument& document_;
    const tinygltf::Model& source_;
    MemoryBudget& budget_;
    GltfMaterials materials_;
    std::vector<NodeObjects> nodes_;
    std::map<int, std::vector<Object>> parts_;
    Model model_;
};

}  // namespace

Model import_gltf(const std::filesystem::path& path, const Import& context) {
    const GltfDocument document(path, context.options.warn, context.budget);
    return Importer(document, context).run();
}

}  // namespace tessera
