// Source shaders under the frame debugger.
#pragma once

#include <nlohmann/json.hpp>

#include <tessera/golden/inspect.h>
#include <tessera/scenes/glsl.h>

#include "support/canvas.h"

namespace tessera::test {

inline nlohmann::json inspection_of(const Frame& frame, const InspectOptions& options) {
    return nlohmann::json::parse(inspect_frame(frame, options).json);
}

inline nlohmann::json undefined_in(const Frame& frame) {
    return inspection_of(frame, {.finds_undefined = true})["undefined"];
}

/// `code` starts in line 2, and has `x` and `y`, the pixel's whole numbers from the top left, and the output `color`.
inline std::shared_ptr<const Program> covering_program(const std::string& code) {
    return make_program(
        compile_screen_glsl({.fragment = {{"test.frag", "#version 450\nlayout(location = 0) out vec4 color; " + code}},
                             .defines = {{"x", "floor(gl_FragCoord[0])"}, {"y", "floor(gl_FragCoord[1])"}},
                             .conventions = Conventions::vulkan}));
}

/// Of 8x4 pixels.
inline Frame covered_frame(const std::shared_ptr<const Program>& program, const PropertyValues& values = {}) {
    Canvas canvas({8, 4});
    canvas.draw(full_screen(), two_sided(), program, values);
    return {canvas.list, canvas.color};
}

/// `code` starts in line 2, and has 32 invocations in each group, their local `i` and global `g`, and `data[64]`.
inline Frame kernel_frame(const std::string& code, int groups = 1, PropertyValues values = {}) {
    const std::string start =
        "#version 450\nlayout(local_size_x = 32) in; layout(binding = 0) buffer Data { uint data[]; }; ";
    const auto program =
        make_program(compile_glsl({.compute = {{"test.comp", start + code}},
                                   .defines = {{"i", "gl_LocalInvocationIndex"}, {"g", "gl_GlobalInvocationID.x"}},
                                   .conventions = Conventions::vulkan}));
    Frame frame;
    frame.buffer = std::make_shared<Buffer>(std::vector<uint32_t>(64));
    values["Data"] = frame.buffer;
    frame.commands.record(command::Dispatch{frame.commands.add(program, values), {groups, 1, 1}});
    return frame;
}

}  // namespace tessera::test
