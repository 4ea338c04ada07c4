// The order of the frame, and what can be attached to it.
#include "support/support.h"

namespace tessera::test {
namespace {

const char* const cube_scene = R"({
    "size": [16, 16], "camera": {"position": [0, 0, 5], "orthographic_size": 1},
    "materials": {"red": {"shader": "unlit", "properties": {"color": [1, 0, 0]}}},
    "objects": [{"name": "square", "mesh": "quad", "material": "red"}]})";

const std::string blue_sky =
    R"(/sky={"type": "gradient", "zenith": [0, 0, 1], "horizon": [0, 0, 1], "ground": [0, 0, 1]})";

std::shared_ptr<CommandBuffer> buffer_of(std::string name, const std::vector<Operation>& operations = {}) {
    auto buffer = std::make_shared<CommandBuffer>(CommandBuffer{std::move(name)});
    for (const Operation& operation : operations) buffer->add(operation);
    return buffer;
}

/// The names of the command buffers that start with "#", in the order in which they run.
std::string marks_of(const Scene& scene) {
    const Frame frame = Renderer().record(scene);
    std::string marks;
    for (const Command& command : frame.commands.commands()) {
        const auto* begin = std::get_if<command::BeginSample>(&command);
        if (begin != nullptr && frame.commands[begin->name].starts_with('#'))
            marks += frame.commands[begin->name].substr(1) + " ";
    }
    return marks;
}

struct Marker : Feature {
    std::variant<Event, ImageEffect> moment;
    std::string mark;

    Marker(std::variant<Event, ImageEffect> moment_, std::string mark_) : moment(moment_), mark(std::move(mark_)) {}
    void add_passes(FeatureContext& frame) const override {
        std::visit([&](auto when) { frame.add_commands(when, "#" + mark); }, moment);
    }
};

TEST_CASE("the forward path fires its events in order, even with nothing to draw") {
    Scene scene = scene_of(R"({"camera": {}})");
    for (size_t index = event_names().size(); index-- > 0;) {
        const auto event = static_cast<Event>(index);
        if (event < Event::before_gbuffer || event > Event::after_final_pass)
            scene.cameras[0].add_command_buffer(event, buffer_of("#" + event_names()[index]));
    }
    for (const auto& [step, mark] : {std::pair{ImageEffect::anti_aliasing, "FXAA"},
                                     {ImageEffect::tone_mapping, "TONE"},
                                     {ImageEffect::motion_blur, "BLUR"},
                                     {ImageEffect::temporal_anti_aliasing, "TAA"}}) {
        scene.cameras[0].add_feature(std::make_shared<Marker>(step, mark));
    }
    CHECK(marks_of(scene) ==
          "before_depth_texture after_depth_texture before_depth_normals_texture after_depth_normals_texture "
          "before_shadows after_shadows "
          "before_forward_opaque after_forward_opaque before_skybox after_skybox before_motion_vectors "
          "after_motion_vectors "
          "before_image_effects_opaque after_image_effects_opaque before_forward_alpha after_forward_alpha "
          "before_image_effects "
          "TAA BLUR after_motion_blur TONE FXAA after_image_effects after_everything ");
}

TEST_CASE("buffers and features at one event run as they were attached, until they are removed") {
    Scene scene = scene_of(R"({"camera": {}})");
    Camera& camera = scene.cameras[0];
    const auto first = buffer_of("#a");
    const auto second = std::make_shared<Marker>(Event::after_skybox, "b");
    camera.add_command_buffer(Event::after_skybox, first);
    camera.add_feature(second);
    camera.add_command_buffer(Event::after_skybox, buffer_of("#c"));
    camera.add_command_buffer(Event::after_everything, first);
    CHECK(marks_of(scene) == "a b c a ");
    camera.remove_command_buffer(Event::after_skybox, first);
    camera.remove_feature(second);
    CHECK(marks_of(scene) == "c a ");
}

TEST_CASE("the sky comes between the queues 2500 and 2501, only where no depth was written") {
    const auto with = [](const std::string& queue, const std::string& depth_write) {
        return render(cube_scene,
                      {blue_sky, "/materials/red/queue=" + queue, "/materials/red/state/depth_write=" + depth_write});
    };
    CHECK(with("2500", "true").count(red) == 64);
    CHECK(with("2500", "true").count(blue) == 192);
    CHECK(with("2500", "false").count(blue) == 256);
    CHECK(with("2501", "false").count(red) == 64);
}

TEST_CASE("each event sees the stages before it") {
    const auto seen_at = [](Event event) {
        Scene scene = scene_of(cube_scene, {blue_sky, R"(/objects/1={"mesh": "quad", "position": [1, 1, 0],
            "material": {"shader": "unlit", "queue": 3000, "properties": {"color": [0, 1, 0]}}})"});
        scene.cameras[0].add_command_buffer(
            event, buffer_of("copy", {op::GetTemporary{"seen"}, op::Blit{target::camera, "seen"}}));
        const Pixels seen = render(scene, {.target = "seen"});
        return Vec3i{seen.count(red), seen.count(blue), seen.count(green)};
    };
    CHECK(seen_at(Event::before_forward_opaque) == Vec3i{0, 0, 0});
    CHECK(seen_at(Event::before_skybox) == Vec3i{64, 0, 0});
    CHECK(seen_at(Event::before_forward_alpha) == Vec3i{64, 192, 0});
    CHECK(seen_at(Event::after_forward_alpha) == Vec3i{64, 176, 16});
}

TEST_CASE("after a buffer the targets and matrices are restored, and the globals stay") {
    Scene scene = scene_of(cube_scene, {"/materials/red/properties={}"});
    scene.cameras[0].add_command_buffer(
        Event::before_forward_opaque,
        buffer_of("meddle", {op::SetViewport{{0, 0, 2, 2}}, op::GetTemporary{"other"}, op::SetRenderTarget{{"other"}},
                             op::SetViewProjection{}, op::SetGlobal{"color", green}}));
    CHECK(render(scene).count(green) == 64);
}

TEST_CASE("a shader's passes are drawn by their tags, each with its own state") {
    const auto unlit = registry().shader("unlit")->passes[0].program;
    const auto only = [](uint8_t channels) {
        RenderState state;
        state.targets[0].write_mask = channels;
        return state;
    };
    Scene scene = scene_of(cube_scene);
    scene.objects.push_back(scene.objects[0]);
    scene.objects[0].position = {1, 1, 0};
    scene.objects[1].material = make_material(std::make_shared<const Shader>(Shader{
        "three", "", {{unlit, tag::forward, only(1)}, {unlit, "extra", only(4)}, {unlit, tag::forward, only(2)}}}));
    CHECK(render(scene).count({1, 1, 0, 1}) == 64);

    const auto after = [&](const Operation& operation) {
        Scene extended = scene;
        extended.cameras[0].add_command_buffer(Event::after_skybox, buffer_of("more", {op::Clear{black}, operation}));
        const Pixels image = render(extended);
        return Vec2i{image.count(blue), image.count(red)};
    };
    CHECK(after(op::DrawObjects{"extra"}) == Vec2i{64, 0});
    CHECK(after(op::DrawObjects{.tag = "extra", .first_queue = 2001}) == Vec2i{0, 0});
    scene.objects[0].name.clear();
    CHECK(after(op::DrawObject{.object = "square", .pass = 1}) == Vec2i{64, 0});
}

TEST_CASE("errors name the buffer and the command") {
    const auto with = [](const std::string& event, const std::string& commands) {
        return render(cube_scene, {R"(/command_buffers/0={"name": "Mine", "event": ")" + event + R"(", "commands": [)" +
                                   commands + "]}"});
    };
    CHECK_ERROR(with("after_skybx", ""), "/command_buffers/0/event", "Mine", R"(did you mean "after_skybox")");
    CHECK_ERROR(with("after_gbuffer", ""), "/command_buffers/0", "Mine", "the forward path does not have");
    CHECK_ERROR(with("after_skybox", R"({"op": "draw_object", "object": "sqare"})"),
                R"(/command_buffers/0/commands/0 (draw_object in "Mine"))", R"("square")");
    CHECK_ERROR(with("after_skybox", R"({"op": "blit", "source": "current_active", "dest": "camera_target"})"),
                R"(blit in "Mine")", "also the destination");
    CHECK_ERROR(with("after_skybox", R"({"op": "release_temporary", "name": "camera_depth"})"), "not a temporary");
    CHECK_ERROR(
        with(
            "after_skybox",
            R"({"op": "draw_mesh_instanced_indirect", "mesh": "quad", "material": "red", "arguments": {"ints": [6]}})"),
        R"((draw_mesh_instanced_indirect in "Mine"))", "the buffer has 4");

    Scene scene = scene_of(cube_scene);
    scene.cameras[0].add_command_buffer(Event::after_skybox,
                                        buffer_of("Typed", {op::Clear{}, op::Blit{"nothing", target::camera}}));
    CHECK_ERROR(render(scene), R"(command 1 (blit in "Typed"))", "nothing");
}

const char* const two_cameras = R"({
    "size": [16, 16],
    "cameras": [{"position": [0, 0, 5], "orthographic_size": 1, "layers": [0], "background": [0, 0, 1]},
                {"position": [0, 0, 5], "orthographic_size": 1, "layers": [1]}],
    "objects": [{"mesh": "quad", "material": {"shader": "unlit", "properties": {"color": [1, 0, 0]}}},
                {"mesh": "quad", "layer": 1, "position": [0.5, 0.5, -1], "material": {"shader": "unlit", "properties": {"color": [0, 1, 0]}}}]})";

TEST_CASE("cameras draw in order, each with its clear, viewport and buffers") {
    for (const std::string samples : {"1", "4"}) {
        const auto with = [&](std::vector<std::string> changes) {
            changes.push_back("/pipeline/samples=" + samples);
            const Pixels image = render(two_cameras, changes);
            return Vec3i{image.count(red), image.count(green), image.count(blue)};
        };
        CHECK(with({}) == Vec3i{0, 64, 0});
        CHECK(with({"/cameras/1/clear=depth"}) == Vec3i{48, 64, 144});
        CHECK(with({"/cameras/1/clear=nothing"}) == Vec3i{64, 48, 144});
        CHECK(with({"/cameras/1/viewport=[0.5, 0, 0.5, 0.5]"}) == Vec3i{48, 16, 144});
        CHECK(with({"/cameras/1/viewport=[0.5, 0, 0.5, 0.5]", "/cameras/1/clear=depth"}) == Vec3i{64, 16, 176});
        CHECK(
            with(
                {"/cameras/1/viewport=[0, 0, 0.5, 1]",
                 R"(/cameras/1/command_buffers=[{"event": "after_everything", "commands": [{"op": "clear", "color": [0, 1, 0]}]}])"}) ==
            Vec3i{32, 128, 96});
    }
}

TEST_CASE("a camera can draw to a texture that a later one sees") {
    const Pixels image =
        render(two_cameras, {R"(/targets/screen={"size": [8, 8], "format": "rgba8_srgb"})", "/cameras/0/target=screen",
                             R"(/objects/1/material/properties={"main_tex": "screen"})"});
    CHECK(Vec2i{image.count(red), image.count(blue)} == Vec2i{16, 48});
    CHECK(image(12, 4) == red);
}

}  // namespace
}  // namespace tessera::test
