// Cameras that draw over one another, against one camera that sees it all.
#include "support/support.h"

namespace tessera::test {
namespace {

/// The tilted square is in layer 1, and lies within the image's left half.
const char* const two_layers = R"({
    "size": [32, 16], "pipeline": {"hdr": true}, "features": [{"type": "tone_mapping", "curve": "reinhard"}],
    "cameras": [{"orthographic_size": 1, "background": [1, 3, 0.25]}],
    "objects": [{"mesh": "quad", "position": [1, 0, -2], "rotation": [0, 0, 20], "material": {"shader": "unlit"}},
                {"mesh": "quad", "position": [-1, 0, -1], "rotation": [0, 0, 10], "layer": 1,
                 "material": {"shader": "unlit", "properties": {"color": [4, 0, 0]}}}]})";

const std::string whole_overlay = R"(/cameras/1={"orthographic_size": 1, "layers": [1], "clear": "depth"})";
const std::string left_overlay = R"(/cameras/1={"orthographic_size": 1, "position": [-1, 0, 0], "layers": [1],
                                               "clear": "nothing", "viewport": [0, 0, 0.5, 1]})";

TEST_CASE("the filters that a camera and its overlay share meet each pixel once") {
    const std::string tint = R"(/command_buffers=[{"event": "before_image_effects", "commands": [
        {"op": "get_temporary", "name": "copy"}, {"op": "blit", "source": "camera_target", "dest": "copy"},
        {"op": "blit", "source": "copy", "dest": "camera_target", "material": {"shader": "unlit", "properties": {"color": [0.5, 1, 2]}}}]}])";
    for (const std::string& more : {std::string("/name=alone"), std::string("/features/1=fxaa"), tint}) {
        const Pixels one_camera = render(two_layers, {more});
        for (const std::string& overlay : {whole_overlay, left_overlay}) {
            INFO(more, overlay);
            CHECK(render(two_layers, {more, "/cameras/0/layers=[0]", overlay}).differences(one_camera) == 0);
        }
    }
    CHECK(render(two_layers, {whole_overlay}, {.target = target::camera})(0, 0).y == 0.75f);
}

TEST_CASE("a camera's own features stay its own, and so do cameras side by side") {
    const Pixels own = render(two_layers,
                              {"/features=[]", "/cameras/0/layers=[0]", whole_overlay,
                               R"(/cameras/0/features=[{"type": "tone_mapping", "curve": "reinhard"}])"},
                              {.target = target::camera});
    CHECK(own(0, 0).y == 0.75f);
    CHECK(own(8, 8).x == 4);

    const Scene split = scene_of(two_layers, {"/cameras/0/viewport=[0.5, 0, 0.5, 1]", left_overlay});
    CHECK(render(split, {.target = target::camera}).width == 16);
}

TEST_CASE("a shared buffer that draws, or that needs a camera's depth, runs for each camera") {
    const auto draws_added_by = [](const std::string& command) {
        const std::string buffer = R"(/command_buffers=[{"event": "after_everything", "commands": [)" + command + "]}]";
        return count_commands<command::Draw>(scene_of(two_layers, {whole_overlay, buffer})) -
               count_commands<command::Draw>(scene_of(two_layers, {whole_overlay}));
    };
    CHECK(draws_added_by(R"({"op": "blit", "dest": "camera_target", "material": {"shader": "unlit"}})") == 1);
    CHECK(draws_added_by(R"({"op": "draw_mesh", "mesh": "quad", "material": {"shader": "unlit"}})") == 2);
    CHECK(draws_added_by(R"({"op": "blit", "source": "camera_depth", "dest": "camera_target"})") == 2);
}

}  // namespace
}  // namespace tessera::test
