// Runs small HLSL shaders on the device. Every module goes through the SPIR-V validator on its way.
#pragma once

#include <tessera/raster/device.h>
#include <tessera/scenes/hlsl.h>

#include "glsl/glsl_support.h"

namespace tessera::test {

inline ParsedHlsl parsed(std::string text) { return ParsedHlsl({{{"test.hlsl", std::move(text)}}}); }

/// The source's `main` as a pixel stage, after its `vertex` or else after one that passes the position on.
inline HlslShader pixel_shader(const std::string& text) {
    const ParsedHlsl source = parsed(text);
    const bool has_own = std::ranges::count(source.functions(), "vertex", &HlslFunction::name) > 0;
    return {.vertex = {{has_own ? source : parsed("float4 vertex(float4 at : POSITION) : SV_Position { return at; }"),
                        "vertex"}},
            .pixel = {{source}}};
}

inline std::shared_ptr<const Program> program_of(const HlslShader& shader) {
    return make_program(compile_hlsl(shader));
}

/// `body` is that of the pixel stage. The uniforms `one` and `two` keep it from being folded.
inline Vec4f result_of(const std::string& declarations, const std::string& body, const PropertyValues& values = {}) {
    const std::string text =
        "float one = 1; int two = 2; " + declarations + "\nfloat4 main() : SV_Target { " + body + " }";
    return draw(program_of(pixel_shader(text)), values)(0, 0);
}

inline void dispatch(const std::string& text, const PropertyValues& values, Vec3i groups = {1, 1, 1}) {
    CommandList list;
    list.record(command::Dispatch{list.add(program_of({.compute = {{parsed(text)}}}), values), groups});
    Device().run(list);
}

template <class Number>
std::vector<Number> numbers_in(const Buffer& buffer) {
    std::vector<Number> numbers(buffer.bytes().size() / sizeof(Number));
    std::ranges::copy(buffer.bytes(), std::as_writable_bytes(std::span(numbers)).begin());
    return numbers;
}

}  // namespace tessera::test
