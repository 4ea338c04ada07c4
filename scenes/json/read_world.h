#pragma once

#include "pipeline/lowering/object_names.h"
#include "scenes/json/read_scene.h"

namespace tessera {

/// Reads what stands in the world: first the objects, then the lights and cameras, which may hang on those.
class WorldReader {
public:
    /// With `moves_origin`, a model that lies far off is left near the origin.
    WorldReader(SceneFile& file, Assets& assets, bool moves_origin)
        : file_(file), scene_(file.scene), assets_(assets), moves_origin_(moves_origin) {}

    void read_objects(const Node& list);
    void read_light(const Node& node);
    void read_camera(const Node& node);
    void read_only_camera(const Node& node);
    void read_cameras(const Node& list);
    Fog read_fog(const Node& node) const;
    /// The keys `features` and `command_buffers`, for the cameras from this one on.
    Fields extension_fields(size_t first_camera);

private:
    void read_object(const Node& node, std::optional<size_t> parent);
    Fields geometry_fields(Object& object);
    std::shared_ptr<const Instances> read_instances(const Node& node);
    void add_model_below(size_t root, const Node& node);
    void read_properties(const Node& values, size_t first);
    Shader shaders_of(const Node& name);
    static Field position_field(Animated<Vec3f>& position);
    static Field rotation_field(AnimatedRotation& rotation);
    Field parent_field(std::optional<size_t>& parent);
    size_t object_named(const Node& name);
    Fields matrix_fields(Camera& camera);
    Camera model_camera(const Node& choice) const;
    void frame(Camera& camera, const Node& node);

    SceneFile& file_;
    Scene& scene_;
    Assets& assets_;
    bool moves_origin_;
    std::shared_ptr<const Material> default_material_;
    std::vector<std::pair<size_t, Node>> named_parents_;
    std::multimap<std::string, size_t> objects_by_name_;
    std::vector<Camera> model_cameras_;
    std::optional<ObjectNames> drawn_names_;
    uint64_t particle_bytes_ = 0;
};

}  // namespace tessera
