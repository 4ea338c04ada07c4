// Targets and buffers that keep their contents: what they hold, and that every way to frame n gives the same bits.
#include <cstring>

#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

/// Buffer A counts the frames and sums their numbers. B is drawn first, and so sees the A of the frame before.
const char* const counters = R"({"size": [4, 4], "output": "a",
    "targets": {"a": {"format": "rgba32f", "persistent": true}, "b": {"format": "rgba32f", "persistent": true}},
    "commands": [
        {"op": "blit", "source": "a", "dest": "b"},
        {"op": "blit", "dest": "a", "material": {"properties": {"iChannel0": "a"}, "shader": {"fragment": {"source":
         "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + vec4(1, iFrame, p.y, iTime); }"}}}}]})";

/// A camera adds its middle pixel to a buffer, whose sum tints what it draws next.
const char* const feedback = R"({"size": [16, 16], "camera": {"position": [0, 0, 2]},
    "buffers": {"sum": {"floats": [0.1], "persistent": true}},
    "objects": [{"mesh": "quad", "rotation": {"keyframes": [[0, [0, 0, 0]], [1, [0, 0, 300]]]},
                 "material": {"properties": {"Sum": "sum"}, "shader": {
        "vertex": {"source": "#version 430\nin vec4 position; uniform mat4 object_to_clip; void main() { gl_Position = object_to_clip * position; }"},
        "fragment": {"source": "#version 430\nreadonly buffer Sum { float sum; }; out vec4 c; void main() { c = vec4(fract(sum), 0, 1, 1); }"}}}}],
    "command_buffers": [{"event": "after_everything", "commands": [{"op": "dispatch_compute", "groups": [1],
        "material": {"properties": {"Sum": "sum", "seen": "camera_target"}, "shader": {"compute": {"source":
        "#version 430\nlayout(local_size_x = 1) in; buffer Sum { float sum; }; uniform sampler2D seen; void main() { sum += texelFetch(seen, ivec2(8), 0).r; }"}}}}]}]})";

FrameOptions frame(int number, const std::string& target = "") { return {number / 60.0, 60, target}; }

float first_float(const Buffer& buffer) {
    float value = 0;
    std::memcpy(&value, buffer.bytes().data(), sizeof value);
    return value;
}

Pixels drawn(const Frame& recorded) {
    Device().run(recorded.commands);
    return Pixels(*recorded.image);
}

TEST_CASE("a persistent target sums what every frame from 0 on adds, as Shadertoy's buffers do") {
    CHECK(render(counters, {}, frame(0))(0, 3) == Vec4f{1, 0, 0.5f, 0});
    CHECK(distance(render(counters, {}, frame(9))(0, 0), {10, 45, 35, 0.75f}) < 1e-6);
    CHECK(render(counters, {}, frame(9, "b"))(0, 3).xy() == Vec2f{9, 36});
    CHECK(render(counters, {}, {.time = 1, .fps = 4})(0, 0).xy() == Vec2f{5, 10});
    CHECK(render(counters, {}, frame(-3))(0, 0).xy() == Vec2f{1, -3});
    CHECK(render(counters, {}, {.time = 9.4 / 60}).differences(render(counters, {}, frame(9))) == 0);

    const std::string from_itself = "/commands/1/source=a";
    CHECK(render(counters, {from_itself, "/commands/1/material/properties={}"}, frame(9))(0, 0).x == 10);
    CHECK_ERROR(render(counters, {from_itself, "/targets/a/persistent=false"}), "also the destination");
}

TEST_CASE("a shader by itself takes other shaders as its channels, which are then Shadertoy's buffers") {
    const ScratchFolder folder;
    const auto shader = [&](const char* name, const std::string& color) {
        return folder
            .write(name,
                   "vec4 at(sampler2D s) { return texelFetch(s, ivec2(0), 0); }\n"
                   "void mainImage(out vec4 c, vec2 p) { c = " +
                       color + "; }")
            .string();
    };
    // A counts the frames in its alpha, and copies B's red from the frame before. B copies this frame's count.
    const std::vector<std::string> channels{
        "0=" + shader("a.frag", "vec4(at(iChannel1).r, 0, 0, at(iChannel0).a + 1.)"),
        "1=" + shader("b.frag", "at(iChannel0).aaaa")};
    const Scene scene = load_scene(shader("image.frag", "vec4(at(iChannel0).ra, at(iChannel1).r, 0) / 255."),
                                   registry(), {.size = Vec2i{2, 2}, .channels = channels});
    CHECK(distance(render(scene, frame(9))(1, 1) * 255.0f, {9, 10, 10, 255}) < 1e-3);
}

TEST_CASE("a persistent buffer starts from its own contents, which stay as they are") {
    const Scene scene = scene_of(feedback, {"/pipeline/hdr=true"});
    CHECK(first_float(*Renderer().render(scene, frame(2, "sum")).buffer) == doctest::Approx(0.8).epsilon(1e-3));
    CHECK(first_float(*scene.buffers.at("sum")) == 0.1f);
}

TEST_CASE("frame n has the same bits alone, in a sequence in any order, and from either kind of command list") {
    const Scene scenes[] = {
        scene_of(counters), scene_of(feedback), scene_of(feedback, {R"(/features=[{"type": "taa", "frames": 3}])"}),
        scene_of(counters, {"/targets/a/samples=4"}), scene_of(counters, {"/targets/a/mipmaps=true"})};
    Renderer renderer;
    for (const Scene& scene : scenes) {
        Sequence sequence(scene);
        std::vector<std::pair<std::shared_ptr<Image>, Pixels>> held;
        for (const int number : {0, 1, 2, 2, 6, 7, 3, -1, 0, 4}) {
            CAPTURE(number);
            const Pixels alone = render(scene, frame(number));
            held.emplace_back(renderer.render(sequence, frame(number)).image, alone);
            CHECK(drawn(renderer.record(scene, frame(number))).differences(alone) == 0);
            const Frame last = renderer.simulate_and_record(scene, frame(number));
            CHECK(drawn(last).differences(alone) == 0);
            CHECK(drawn(last).differences(alone) == 0);
        }
        for (const auto& [image, alone] : held) CHECK(Pixels(*image).differences(alone) == 0);
        const FrameOptions slower{.time = 0.2, .fps = 30};
        CHECK(Pixels(*renderer.render(sequence, slower).image).differences(render(scene, slower)) == 0);
        CHECK(held[4].second.differences(held[5].second) > 0);
    }
}

TEST_CASE("a sequence draws each frame once") {
    const Scene scene = scene_of(counters);
    Renderer renderer;
    Sequence sequence(scene);
    renderer.render(sequence, frame(20));
    // Were the earlier frames drawn again, they would undo this.
    renderer.render(sequence, frame(21)).image->write_row(0, std::vector<Vec4f>(4, Vec4f(100)));
    CHECK(Pixels(*renderer.render(sequence, frame(22)).image)(0, 0).x == 101);
}

TEST_CASE("earlier frames leave out the cameras, unless those write something persistent") {
    const auto draws = [](const Scene& scene, int number) {
        const Frame recorded = Renderer().record(scene, frame(number));
        return std::ranges::count_if(recorded.commands.commands(),
                                     [](const Command& it) { return std::holds_alternative<command::Draw>(it); });
    };
    Scene scene = scene_of(counters, {"/camera={}", R"(/objects=[{"mesh": "cube", "position": [0, 0, -3]}])"});
    CHECK(draws(scene, 5) == draws(scene, 0) + 5);

    // This one writes only in frame 2.
    struct Stamp : Feature {
        void add_passes(FeatureContext& context) const override {
            if (context.view().time != 2 / 60.0) return;
            CommandBuffer& commands = context.add_commands(Event::after_everything, "stamp");
            commands.add(op::SetRenderTarget{{"a"}});
            commands.add(op::Clear{Vec4f(50)});
        }
    };
    scene.cameras[0].add_feature(std::make_shared<Stamp>());
    CHECK(render(scene, frame(5))(0, 0).x == 53);
}

TEST_CASE("TAA's frame 0 is as without persistent state, and its history then carries on") {
    const std::string taa = R"(/features=[{"type": "taa", "frames": 4}])", still = "/objects/0/rotation=[0, 0, 20]";
    const std::vector<std::string> plain{taa, still, "/command_buffers=[]", "/buffers/sum/persistent=false"};
    const std::vector<std::string> kept{taa, still, "/command_buffers=[]"};
    CHECK(render(feedback, kept).differences(render(feedback, plain)) == 0);
    const Pixels later = render(feedback, kept, frame(11)), mean = render(feedback, plain, frame(11));
    CHECK(later.worst([&](int x, int y) { return distance(later(x, y), mean(x, y)); }) < 0.2);
    CHECK(later.count([&](int x, int y) { return later(x, y).z > 0.2 && later(x, y).z < 0.95; }) > 10);
}

TEST_CASE("a camera that does not clear its colour leaves a trail in a persistent target") {
    const char* const trail = R"({"size": [8, 1], "output": "trail", "targets": {"trail": {"persistent": true}},
        "camera": {"target": "trail", "clear": "depth", "orthographic_size": 0.5, "position": [4, 0, 1]},
        "objects": [{"mesh": "quad", "material": {"shader": "unlit"},
                     "position": {"keyframes": [[0, [0.5, 0, 0]], [1, [60.5, 0, 0]]]}}]})";
    CHECK(render(trail, {}, frame(4)).count(white) == 5);
    CHECK(render(trail, {}, frame(4)).count(black) == 3);
    CHECK(render(trail, {"/camera/clear=all"}, frame(4)).count(white) == 1);
}

TEST_CASE("persistent state past its limits is refused at once") {
    CHECK_ERROR(render(counters, {}, frame(max_simulated_frames + 1)), "persistent", "131072");
    CHECK_ERROR(render(counters, {}, {.time = 1e300}), "too far from 0");
    CHECK_ERROR(Renderer().record(scene_of(counters), frame(max_recorded_frames + 1)), "4096");
    Scene scene = scene_of(counters, {"/size=[512, 512]"});
    scene.max_memory = 10 << 20;
    CHECK_ERROR(render(scene), "memory");
    scene = scene_of(counters);
    scene.commands.add(op::GetTemporary{"scratch", {.persistent = true}});
    CHECK_ERROR(render(scene), "a temporary cannot be persistent");
}

}  // namespace
}  // namespace tessera::test
