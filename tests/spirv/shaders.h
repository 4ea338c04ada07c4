#pragma once

#include <cstring>

#include <tessera/core/threads.h>
#include <tessera/scenes/glsl.h>

#include "support/canvas.h"

namespace tessera::test {

inline constexpr BackEnd back_ends[] = {BackEnd::quickest, BackEnd::interpreter};

inline SpirvSource kernel_source(const std::string& text, Conventions conventions = Conventions::vulkan) {
    return compile_glsl({.compute = {{"test.comp", "#version 450\n" + text}}, .conventions = conventions});
}

inline SpirvSource screen_source(const std::string& text, Conventions conventions = Conventions::vulkan) {
    return compile_screen_glsl({.fragment = {{"test.frag", "#version 450\n" + text}}, .conventions = conventions});
}

inline SpirvSource draw_source(const std::string& vertex, const std::string& fragment, Conventions conventions) {
    return compile_glsl({.vertex = {{"test.vert", "#version 450\n" + vertex}},
                         .fragment = {{"test.frag", "#version 450\n" + fragment}},
                         .conventions = conventions});
}

inline std::shared_ptr<const Program> program_of(SpirvSource source, BackEnd back_end = BackEnd::quickest) {
    source.back_end = back_end;
    return make_program(source);
}

inline void run_kernel(const std::shared_ptr<const Program>& program, Vec3i groups, const PropertyValues& values,
                       int threads = 2) {
    CommandList list;
    list.record(command::Dispatch{list.add(program, values), groups});
    with_threads(threads, [&] { Device().run(list); });
}

template <class T>
std::vector<T> elements_of(const Buffer& buffer) {
    std::vector<T> elements(buffer.bytes().size() / sizeof(T));
    std::ranges::copy(buffer.bytes(), reinterpret_cast<std::byte*>(elements.data()));
    return elements;
}

/// Covers a target of floats with a fragment shader. Both back ends must give the same bits.
inline Pixels shaded(const SpirvSource& source, Vec2i size, const PropertyValues& values = {}) {
    std::vector<Pixels> images;
    for (const BackEnd back_end : back_ends) {
        Canvas canvas(size);
        canvas.draw(full_screen(), two_sided(), program_of(source, back_end), values);
        images.push_back(canvas.run());
    }
    CHECK(images[0].differences(images[1]) == 0);
    return images[0];
}

}  // namespace tessera::test
