// Runs small GLSL shaders on the device.
#pragma once

#include <tessera/raster/device.h>
#include <tessera/scenes/glsl.h>

#include "support/support.h"

namespace tessera::test {

inline GlslShader fragment_shader(std::string text) { return {.fragment = {{"test.frag", std::move(text)}}}; }

/// Draws one triangle that covers a target of floats. A vertex stage gets its corners as positions.
inline Pixels draw(const std::shared_ptr<const Program>& program, const PropertyValues& values = {},
                   Vec2i size = {4, 2}) {
    const auto target = std::make_shared<Image>(ImageDesc{Format::rgba32f, size.x, size.y});
    CommandList list;
    list.record(command::SetTargets{.colors = {Attachment{list.add(target)}}});
    list.record(command::Draw{
        .constants = list.add(program, values),
        .state = list.add(RenderState{}),
        .mesh = list.add(std::make_shared<const Mesh>(MeshData{.positions = {2, {-1, -1, 3, -1, -1, 3}}})),
        .range = {3}});
    Device().run(list);
    return Pixels(*target);
}

inline Pixels draw(const GlslShader& shader, const PropertyValues& values = {}) {
    return draw(make_program(shader.vertex.empty() ? compile_screen_glsl(shader) : compile_glsl(shader)), values);
}

inline Vec4f color_of(std::string fragment, const PropertyValues& values = {}) {
    return draw(fragment_shader(std::move(fragment)), values)(0, 0);
}

inline SpirvSource compiled(std::string fragment) { return compile_glsl(fragment_shader(std::move(fragment))); }

inline std::string repeated(std::string_view text, int count) {
    std::string result;
    for (int i = 0; i < count; ++i) result += text;
    return result;
}

}  // namespace tessera::test
