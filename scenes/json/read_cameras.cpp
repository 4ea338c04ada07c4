// How cameras are written in a scene file, with the features and command buffers that hang on them.
#include <fmt/core.h>

#include "core/support/spelling.h"
#include "pipeline/frame/camera_view.h"
#include "scenes/json/read_commands.h"
#include "scenes/json/read_model.h"
#include "scenes/json/read_values.h"
#include "scenes/json/read_world.h"

namespace tessera {
namespace {

float read_far(const Node& node) {
    if (!node.is_text()) return node.real();
    node.expect(node.text() == "infinite", R"(a number, or "infinite")");
    return std::numeric_limits<float>::infinity();
}

/// A matrix that was made for another API is turned into Tessera's.
Mat4f read_projection(const Node& node) {
    if (!node.is_object()) return read_matrix(node);
    Mat4f matrix;
    auto conventions = Conventions::direct3d;
    bool reversed = false;
    node.read({parsed_field("matrix", "matrix", "Column by column", matrix, read_matrix, Field::required),
               choice_field("conventions", "The API whose clip space it leads to", conventions,
                            {"direct3d", "vulkan", "opengl"}),
               boolean_field("reversed_z", "Whether its near plane has the greatest depth", reversed)});
    for (Vec4f& column : matrix.column) {
        if (conventions == Conventions::vulkan) column.y = -column.y;
        if (conventions == Conventions::opengl) column.z = (column.z + column.w) / 2;
    }
    return reversed ? with_reversed_depth(matrix) : matrix;
}

constexpr const char* same_view_key = "same_view_as";

void copy_pose_and_lens(const Camera& from, Camera& to) {
    const auto view_in = [](auto& it) {
        return std::tie(it.position, it.rotation, it.look_at, it.up, it.parent, it.view, it.fov, it.orthographic_size,
                        it.near, it.far, it.projection, it.frame_width, it.keys);
    };
    view_in(to) = view_in(from);
}

}  // namespace

Camera WorldReader::model_camera(const Node& choice) const {
    if (model_cameras_.empty()) choice.fail("no model in the scene has a camera");
    std::vector<std::string> names(model_cameras_.size());
    std::ranges::transform(model_cameras_, names.begin(), &Camera::name);
    return model_cameras_[read_name_or_number(choice, names, "camera")];
}

Fields WorldReader::matrix_fields(Camera& camera) {
    const auto read_plane = [this](const Node& node) {
        WorldPlane plane;
        node.read({parsed_field("point", "vec3", "Any point of it; by default the origin", plane.point, &Node::vec3),
                   parsed_field("normal", "vec3", "To either side; by default +y", plane.normal, &Node::vec3),
                   parent_field(plane.parent)});
        if (plane.normal == Vec3f()) node.at("normal").fail("this must not be zero");
        return plane;
    };
    return {parsed_field("view", "matrix", "From the world to view space; replaces the pose", camera.view, read_matrix),
            parsed_field("projection", "matrix|object", "From view to clip space; replaces the lens", camera.projection,
                         read_projection),
            parsed_field("mirror", "object", "It shows what a mirror in this plane would", camera.mirror, read_plane),
            parsed_field("clip_plane", "object", "Becomes its near plane", camera.clip_plane, read_plane),
            known_key(same_view_key, "text", "The name of a camera whose pose and lens it takes")};
}

void WorldReader::read_only_camera(const Node& node) {
    read_camera(node);
    if (node.find(same_view_key)) node.at(same_view_key).fail(R"(this needs another camera, in "cameras")");
}

void WorldReader::read_cameras(const Node& list) {
    list.for_each([&](const Node& camera) { read_camera(camera); });
    std::vector<std::string> names(scene_.cameras.size());
    std::ranges::transform(scene_.cameras, names.begin(), &Camera::name);
    for (size_t index = 0; index < names.size(); ++index) {
        const std::optional<Node> name = list[index].find(same_view_key);
        if (!name) continue;
        const size_t other = name->choice("camera", names);
        if (std::ranges::count(names, names[other]) > 1) name->fail("several cameras have this name");
        if (list[other].find(same_view_key)) name->fail("that camera has no view of its own");
        copy_pose_and_lens(scene_.cameras[other], scene_.cameras[index]);
    }
}

void WorldReader::read_camera(const Node& node) {
    Camera& camera = scene_.cameras.emplace_back();
    node.read(Fields{parsed_field("from_model", "text|integer", "Starts from one of a model's cameras", camera,
                                  [&](const Node& choice) { return model_camera(choice); }),
                     text_field("name", "For people", camera.name), position_field(camera.position),
                     rotation_field(camera.rotation),
                     parsed_field("look_at", "vec3|keyframes", "The point in the middle of the image", camera.look_at,
                                  read_animated_vector),
                     parsed_field("up", "vec3", "For look_at", camera.up, &Node::vec3), parent_field(camera.parent),
                     known_key("frame_from", "vec2", "Yaw and pitch: places it so that the objects fill the image"),
                     known_key("frame_times", "number[]", "The moments at which they must fit; by default all"),
                     parsed_field("fov", "number|keyframes", "The vertical angle, in degrees", camera.fov,
                                  read_animated_number),
                     parsed_field("orthographic_size", "number", "Half the height that it sees; replaces fov",
                                  camera.orthographic_size, &Node::real),
                     known_key("near", "number", "The nearest distance that it sees"),
                     known_key("far", "number|infinite", "The farthest"),
                     parsed_field("background", "color", "Where nothing is drawn", camera.background,
                                  [&](const Node& value) { return read_color(value, assets_.color_space()); }),
                     choice_field("clear", "What it does not keep from earlier cameras", camera.clear,
                                  {"all", "depth", "nothing"}),
                     parsed_field("layers", "integer[]", "Those that it sees", camera.layers, read_layers),
                     parsed_field("viewport", "rect", "In fractions of the image", camera.viewport,
                                  [](const Node& value) { return value.numbers(4, 4); }),
                     text_field("target", "One of the targets, in place of the image", camera.target)} +
              matrix_fields(camera) + extension_fields(scene_.cameras.size() - 1));
    node.allow_one_of({"rotation", "look_at"});
    for (const char* key : {"position", "rotation", "look_at", "up", "parent", "frame_from"})
        node.allow_one_of({"view", same_view_key, key});
    for (const char* key : {"fov", "orthographic_size", "frame_from"})
        node.allow_one_of({"projection", same_view_key, key});
    for (const char* key : {"near", "far", "from_model"}) node.allow_one_of({same_view_key, key});
    if (camera.up == Vec3f()) node.at("up").fail("this must not be zero");
    const auto is_given = [&](const char* key) { return node.find(key).has_value(); };
    const bool lens_is_the_models =
        is_given("from_model") &&
        std::ranges::none_of(std::array{"fov", "orthographic_size", "near", "far", "frame_from", "projection"},
                             is_given);
    // It is checked now, while the camera's place is still in the model's file.
    if (lens_is_the_models) at_place(camera.place, [&] { check_lens(camera, 0); });
    camera.place = node.place();

    // What the scene says of the lens replaces what a model's camera brought.
    if (is_given("fov") || is_given("orthographic_size") || is_given("frame_from")) {
        camera.frame_width.reset();
        camera.keys.orthographic_size.reset();
    }
    if (is_given("near") || is_given("frame_from")) camera.keys.near.reset();
    if (is_given("far") || is_given("frame_from")) camera.keys.far.reset();
    if (is_given("frame_from")) frame(camera, node);
    if (is_given("frame_times") && !is_given("frame_from")) node.at("frame_times").fail(R"(this needs "frame_from")");
    if (scene_.left_handed) camera.viewport.y = std::max(0.0f, 1 - camera.viewport.y - camera.viewport.w);
    if (const std::optional<Node> near = node.find("near")) camera.near = near->real();
    if (const std::optional<Node> far = node.find("far")) camera.far = read_far(*far);
}

void WorldReader::frame(Camera& camera, const Node& node) {
    const auto target = scene_.targets.find(camera.target);
    const Vec2f size = Vec2f(target != scene_.targets.end() ? target->second.size.value_or(scene_.size) : scene_.size) *
                       camera.viewport.zw();
    Framing framing{.angles = node.at("frame_from").vec2(),
                    .aspect = size.x / size.y,
                    .has_position = node.find("position").has_value(),
                    .has_direction = node.find("rotation") || node.find("look_at"),
                    .has_near = node.find("near").has_value(),
                    .has_far = node.find("far").has_value()};
    if (const std::optional<Node> times = node.find("frame_times"))
        times->for_each([&](const Node& time) { framing.times.push_back(time.number()); });
    frame_objects(camera, scene_, framing);
    file_.framings[scene_.cameras.size() - 1] = framing;
}

Fields WorldReader::extension_fields(size_t first_camera) {
    const auto attach = [this, first_camera](const Node& node, Camera::Extension extension) {
        const std::span cameras = std::span(scene_.cameras).subspan(first_camera);
        if (cameras.empty()) node.fail("this needs a camera");
        extension.place = node.place();
        for (Camera& camera : cameras) camera.extensions.push_back(extension);
    };
    const auto read_feature = [this, attach](const Node& node) { attach(node, assets_.extension(node)); };
    const auto read_buffer = [this, attach](const Node& node) {
        const auto buffer = std::make_shared<CommandBuffer>();
        Event event{};
        const OwnShaders own_shaders = [&](const Node& name) { return shaders_of(name); };
        const auto read_event = [&](const Node& name) {
            const auto found = std::ranges::find(event_names(), name.text());
            if (found != event_names().end()) return static_cast<Event>(found - event_names().begin());
            name.fail(fmt::format(R"(in the command buffer "{}": {})", buffer->name,
                                  unknown_name("event", name.text(), event_names())));
        };
        node.read({text_field("name", "Shows in errors, statistics and the frame debugger", buffer->name),
                   parsed_field("event", "event", "When it runs", event, read_event, Field::required),
                   {"commands", "command[]", "They run in order",
                    [&](const Node& list) { read_commands(list, assets_, *buffer, own_shaders); }, Field::required}});
        attach(node, {.commands = buffer, .event = event});
    };
    return {{"features", "feature[]", "Effects that add passes to the frame",
             [=](const Node& list) { list.for_each(read_feature); }},
            {"command_buffers", "object[]", "Commands that run at an event",
             [=](const Node& list) { list.for_each(read_buffer); }}};
}

}  // namespace tessera
