// How objects, lights and fog are written in a scene file. Cameras are in read_cameras.cpp.
#include "scenes/json/read_world.h"

#include <fmt/core.h>

#include "core/support/spelling.h"
#include "scenes/json/read_model.h"
#include "scenes/json/read_values.h"

namespace tessera {
namespace {

/// The passes of several objects' shaders as one, which has the properties of them all.
struct JoinedShaders {
    Shader joined;
    std::set<const Shader*> seen;

    void add(const Object& object) {
        for (const std::shared_ptr<const Material>& material : object.all_materials()) {
            if (seen.insert(material->shader.get()).second)
                std::ranges::copy(material->shader->passes, std::back_inserter(joined.passes));
        }
    }
};

Bounds read_bounds(const Node& node) {
    Bounds bounds;
    node.read({parsed_field("min", "vec3", "Its lowest corner", bounds.low, &Node::vec3, Field::required),
               parsed_field("max", "vec3", "Its highest corner", bounds.high, &Node::vec3, Field::required)});
    if (bounds.empty()) node.fail(R"(no part of "min" may be above that of "max")");
    return bounds;
}

ProceduralGeometry read_procedural(const Node& node) {
    ProceduralGeometry geometry;
    node.read({integer_field("vertex_count", "How many vertices each instance has", geometry.vertex_count, 0, INT_MAX,
                             Field::required),
               topology_field(geometry.topology), patch_size_field(geometry.topology)});
    return geometry;
}

Animated<float> read_visibility(const Node& node) {
    if (!is_keyframed(node)) return node.boolean() ? 1 : 0;
    const Keyframes given = read_keyframes(node, [](const Node& value) { return Vec4f(value.boolean() ? 1 : 0); });
    return Keyframes({given.keys().begin(), given.keys().end()}, Interpolation::step, given.period() > 0);
}

}  // namespace

void WorldReader::read_objects(const Node& list) {
    list.for_each([&](const Node& object) { read_object(object, {}); });
    for (size_t index = 0; index < scene_.objects.size(); ++index) {
        if (!scene_.objects[index].name.empty()) objects_by_name_.emplace(scene_.objects[index].name, index);
    }
    for (const auto& [child, name] : named_parents_) scene_.objects[child].parent = object_named(name);
}

size_t WorldReader::object_named(const Node& name) {
    const size_t count = objects_by_name_.count(name.text());
    if (count == 0) name.fail(unknown_name("object", name.text(), keys_of(objects_by_name_)));
    if (count > 1) name.fail(fmt::format(R"({} objects are called "{}")", count, name.text()));
    return objects_by_name_.find(name.text())->second;
}

Field WorldReader::position_field(Animated<Vec3f>& position) {
    return parsed_field("position", "vec3|keyframes", "Where it is, within its parent", position, read_animated_vector);
}

Field WorldReader::rotation_field(AnimatedRotation& rotation) {
    return parsed_field("rotation", "vector|keyframes",
                        "Degrees about x, y and z, turned z first, then x, then y; or a quaternion", rotation,
                        read_animated_rotation);
}

Field WorldReader::parent_field(std::optional<size_t>& parent) {
    return parsed_field("parent", "text", "The name of the object that it moves with", parent,
                        [this](const Node& name) { return object_named(name); });
}

void WorldReader::read_object(const Node& node, std::optional<size_t> parent) {
    const size_t index = scene_.objects.size();
    Object object{.parent = parent, .place = node.place()};
    const auto read_parent = [&](const Node& name) {
        if (parent) name.fail(R"(one of "children" cannot name another parent)");
        named_parents_.emplace_back(index, name);
    };
    const auto read_particles = [&](const Node& settings) {
        ParticleSystem system;
        settings.read(property_fields(declared_properties(system), &system, {assets_.color_space()}));
        // Each frame charges its own particles. This only refuses too many early.
        MemoryBudget(assets_.budget().left()).charge(particle_bytes_ += system.mesh_bytes());
        return std::make_shared<const ParticleSystem>(system);
    };
    node.read(
        Fields{text_field("name", "For parents and commands", object.name),
               parsed_field("mesh", "text|mesh", "A generator's name, a name among the meshes, or a mesh", object.mesh,
                            [&](const Node& value) { return assets_.mesh(value); }),
               parsed_field("material", "text|material", "By default plain blinn_phong, or a model's own",
                            object.material, [&](const Node& value) { return assets_.material(value); }),
               known_key("properties", "table", "Override the material's"),
               parsed_field("particles", "object", "Quads that face the camera", object.particles, read_particles),
               position_field(object.position),
               rotation_field(object.rotation),
               parsed_field("scale", "number|vec3|keyframes", "Along each axis", object.scale,
                            [](const Node& value) { return read_animated(value, read_scale); }),
               parsed_field("matrix", "matrix", "Replaces position, rotation and scale", object.matrix, read_matrix),
               {"parent", "text", "The name of the object that it moves with", read_parent},
               integer_field("layer", "For cameras and commands that pick objects", object.layer, 0, layer_count - 1),
               boolean_field("frustum_culling", "Turn it off if a hand-written vertex shader leaves the mesh's bounds",
                             object.frustum_culling),
               boolean_field("cast_shadows", "True by default", object.cast_shadows),
               parsed_field("visible", "boolean|keyframes", "If not, it is left out with all that moves with it",
                            object.visible, read_visibility),
               known_key("children", "scene_object[]", "Objects that move with it")} +
        geometry_fields(object) + model_fields());
    node.allow_one_of({"mesh", "model", "particles", "procedural"});
    node.allow_one_of({"material", "materials"});
    for (const char* key : {"materials", "instances", "bounds"}) {
        if (node.find(key) && !object.mesh && !object.procedural)
            node.at(key).fail(R"(this needs a "mesh", which may be {"file": ...}, or "procedural")");
    }
    if (object.procedural && object.all_materials().empty())
        node.at("procedural").fail(R"(this needs a "material" whose shader places the vertices)");
    for (const char* key : {"position", "rotation", "scale"}) node.allow_one_of({"matrix", key});
    if (object.has_geometry() && object.all_materials().empty()) {
        if (!default_material_) default_material_ = make_material(assets_.registry().shader("blinn_phong"));
        object.material = default_material_;
    }
    if (object.material && !object.has_geometry() && !node.find("model"))
        assets_.warn(node.at("material"), R"(this is not used without a "mesh", a "model" or "particles")");
    scene_.objects.push_back(std::move(object));

    if (node.find("model")) add_model_below(index, node);
    if (const std::optional<Node> values = node.find("properties")) read_properties(*values, index);
    for (const Field& field : model_fields()) {
        if (node.find(field.key) && !node.find("model")) node.at(field.key).fail(R"(this needs a "model")");
    }
    if (const std::optional<Node> children = node.find("children")) {
        children->for_each([&](const Node& child) { read_object(child, index); });
    }
}

Fields WorldReader::geometry_fields(Object& object) {
    const auto read_materials = [this, &object](const Node& list) {
        list.expect(list.size() > 0, "at least one material");
        list.for_each([&](const Node& material) { object.materials.push_back(assets_.material(material)); });
    };
    return {
        {"materials", "material_or_name[]", "One for each submesh; further ones draw the last again", read_materials},
        parsed_field("instances", "object", "Copies of it, in one draw", object.instances,
                     [this](const Node& value) { return read_instances(value); }),
        parsed_field("procedural", "object", "Vertices that have only their ids, in place of a mesh", object.procedural,
                     read_procedural),
        parsed_field("bounds", "object", "In its own space, a box around all that is drawn of it", object.bounds,
                     read_bounds)};
}

std::shared_ptr<const Instances> WorldReader::read_instances(const Node& node) {
    Instances instances;
    const auto read_transforms = [&](const Node& value) {
        if (!value.is_array()) {
            instances.buffer = assets_.buffer(value);
            return;
        }
        value.for_each([&](const Node& element) {
            if (is_mirroring(instances.transforms.emplace_back(read_transform(element))))
                assets_.warn(element, "this mirrors, but one draw has one winding; make it an object of its own");
        });
    };
    node.read({{"transforms", "transform[]|text|buffer", "One for each instance", read_transforms},
               parsed_field("count", "integer", "How many there are; by default one for each transform",
                            instances.count, [](const Node& value) { return static_cast<uint32_t>(value.integer(0)); }),
               parsed_field("arguments", "text|buffer",
                            "For each submesh, five integers: count, instances, first, base vertex, first instance",
                            instances.arguments, [&](const Node& value) { return assets_.buffer(value); }),
               integer_field("offset", "Of the arguments, in bytes", instances.arguments_offset, 0)});
    node.allow_one_of({"count", "arguments"});
    if (!node.find("transforms") && !instances.count && !instances.arguments)
        node.fail(R"(instances need "transforms", a "count" or "arguments")");
    return std::make_shared<const Instances>(std::move(instances));
}

/// What the root says of material, layer, culling and shadows holds for all the model's parts.
void WorldReader::add_model_below(size_t root, const Node& node) {
    Vector<double, 3> origin;
    Model model = read_model(node, assets_, moves_origin_ ? &origin : nullptr);
    scene_.origin += transform_direction(scene_.objects[root].local_matrix(0), origin);
    file_.has_model = true;
    if (!file_.model_environment) file_.model_environment = model.environment;
    size_t parent = root;
    if (scene_.left_handed) {
        // Unity's importers mirror x.
        parent = scene_.objects.size();
        scene_.objects.push_back({.scale = Vec3f{-1, 1, 1}, .parent = root});
        for (Camera& camera : model.cameras) camera.rotation = euler_rotation({0, 180, 0});
    }
    std::ranges::move(add_model(scene_, model, parent), std::back_inserter(model_cameras_));
    const Object& whole = scene_.objects[root];
    for (Object& part : std::span(scene_.objects).subspan(root + 1)) {
        if (whole.material) part.material = whole.material;
        part.layer = whole.layer;
        part.cast_shadows = whole.cast_shadows;
        part.frustum_culling = whole.frustum_culling;
    }
}

/// They hold for the object at `first` and, if that is a model, for its parts, which are all the objects after it.
void WorldReader::read_properties(const Node& values, size_t first) {
    const std::span objects = std::span(scene_.objects).subspan(first);
    JoinedShaders shaders;
    for (const Object& object : objects) shaders.add(object);
    if (shaders.joined.passes.empty()) values.fail(R"(properties need a "mesh", a "model" or "particles")");
    const PropertyValues properties = assets_.properties(values, shaders.joined);
    for (Object& object : objects) object.properties = properties;
}

Shader WorldReader::shaders_of(const Node& name) {
    if (!drawn_names_) drawn_names_.emplace(scene_.objects);
    JoinedShaders shaders;
    for (const size_t index : at_place(name.place(), [&] { return drawn_names_->find(name.text()); }))
        shaders.add(scene_.objects[index]);
    return shaders.joined;
}

void WorldReader::read_light(const Node& node) {
    Light light;
    light.place = node.place();
    const auto read_light_color = [&](const Node& value) {
        return read_animated(value, [&](const Node& color) { return read_color(color, assets_.color_space()).rgb(); });
    };
    node.read(
        {text_field("name", "For people", light.name),
         choice_field("type", "Which kind of light it is", light.type, {"directional", "point", "spot"},
                      Field::required),
         parsed_field("position", "vec3|keyframes", "Where it is, within its parent", light.position,
                      read_animated_vector),
         parsed_field("direction", "vec3|keyframes", "The way its light travels", light.direction,
                      read_animated_vector),
         parsed_field("rotation", "vector", "In place of a direction: it shines the way a camera so turned looks",
                      light.direction,
                      [&](const Node& value) {
                          return transform_direction(Transform{.rotation = read_rotation(value)}.matrix(),
                                                     Vec3f{0, 0, scene_.left_handed ? 1.0f : -1.0f});
                      }),
         parsed_field("color", "color|keyframes", "White by default", light.color, read_light_color),
         parsed_field("intensity", "number|keyframes", "Multiplies the colour", light.intensity, read_animated_number),
         real_field("range", "Where a point or spot light ends", light.range),
         choice_field("falloff", "As in Unity, or as in glTF", light.falloff, {"relative", "inverse_square"}),
         real_field("angle", "A spot's full opening, in degrees", light.angle),
         real_field("inner_angle", "From here outwards a spot fades, as in glTF", light.inner_angle),
         parsed_field("cookie", "text|texture|placed_texture", "Its alpha multiplies the light", light.cookie,
                      [&](const Node& value) { return assets_.cookie(value, light.type); }),
         real_field("cookie_size", "A directional light's cookie repeats after this distance", light.cookie_size),
         choice_field("shadows", "None by default", light.shadows, {"none", "hard", "soft"}),
         real_field("shadow_strength", "0 to 1", light.shadow_strength),
         real_field("shadow_bias", "Towards the light, in shadow texels", light.shadow_bias),
         real_field("shadow_normal_bias", "Along the normal, in shadow texels", light.shadow_normal_bias),
         parent_field(light.parent)});
    node.allow_one_of({"direction", "rotation"});
    const auto warn_unless = [&](bool used, std::initializer_list<const char*> keys, const char* need) {
        for (const char* key : keys) {
            if (!used && node.find(key)) assets_.warn(node.at(key), fmt::format("this is not used without {}", need));
        }
    };
    warn_unless(node.find("shadows").has_value(), {"shadow_strength", "shadow_bias", "shadow_normal_bias"},
                R"("shadows")");
    warn_unless(node.find("cookie").has_value(), {"cookie_size"}, R"(a "cookie")");
    scene_.lights.push_back(std::move(light));
}

Fog WorldReader::read_fog(const Node& node) const {
    const bool has_span = node.find("start") || node.find("end"), has_density = node.find("density").has_value();
    Fog fog{.mode = has_density && !has_span ? FogMode::exponential : FogMode::linear};
    node.read({choice_field("mode", "How it thickens with the eye depth; by default as the other keys suggest",
                            fog.mode, {"none", "linear", "exponential", "exponential_squared"}),
               parsed_field("color", "color", "Of the fog", fog.color,
                            [&](const Node& value) { return read_color(value, assets_.color_space()).rgb(); }),
               real_field("start", "Where linear fog starts", fog.start),
               real_field("end", "Where linear fog is complete", fog.end),
               real_field("density", "Of exponential fog", fog.density)});
    const bool is_linear = fog.mode == FogMode::linear, is_exponential = !is_linear && fog.mode != FogMode::none;
    if (is_linear && !(fog.start < fog.end)) node.fail("linear fog must start before it ends");
    if (fog.density < 0) node.at("density").fail("the density must not be negative");
    // Beside a mode and that mode's own keys, those of another do no harm: Unity's settings keep them all too.
    if (is_linear && has_density && !(has_span && node.find("mode")))
        assets_.warn(node.at("density"), R"(linear fog does not use this; the "mode" "exponential" does)");
    if (is_exponential && has_span && !has_density)
        assets_.warn(node, R"(exponential fog uses a "density", and no "start" or "end")");
    return fog;
}

}  // namespace tessera
