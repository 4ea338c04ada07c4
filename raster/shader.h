// Writing a shader. A shader is a plain struct whose members are its properties, and whose functions run 16 lanes
// at once:
//
//     struct Tint {
//         Vec4f color{1, 1, 1, 1};
//         static void declare(Properties<Tint>& p) { p.add("color", &Tint::color, "Multiplies the vertex colour"); }
//
//         struct Varyings { Vec4 color; };
//         Projected<Varyings> vertex(const Vertex& in) const { return {in.position, {in.color}}; }
//         Vec4 fragment(const Fragment&, const Varyings& in) const { return in.color * color; }
//     };
//
// `fragment` returns a Vec4, a Uint for an integer target, or a struct or array of those with perhaps a Depth. One
// that discards takes a `Fragment&`, and may have `bool discards() const` to say when its properties make it do so.
// A compute kernel has `static constexpr Vec3i group_size` and `void kernel(const Invocation&) const` instead.
#pragma once

#include <new>

#include <tessera/core/intrinsics.h>
#include <tessera/raster/shader_resources.h>

namespace tessera {
inline namespace TESSERA_ISA {

/// What the mesh lacks has the value given here, or else is zero.
struct Vertex {
    Vec4 position{0, 0, 0, 1};
    Vec3 normal;
    Vec4 tangent{0, 0, 0, 1};
    Vec4 color{1, 1, 1, 1};
    Vec2 uv;
    Vec3 uvw;  ///< The same with its third number, for cube maps and volumes.
    Vec2 second_uv;
    Int vertex_id = 0;
    Int instance_id = 0;  ///< Counts from the draw's first instance.
};

template <class Varyings>
struct Projected {
    Vec4 position;  ///< In clip space: x and y in -w..w with +y up, z in 0..w.
    Varyings varyings;
};

/// A varying that takes its primitive's first vertex's value. Integers must be flat.
template <class T>
struct Flat : T {
    using T::T;
    Flat(const T& value) : T(value) {}
};

/// A varying that is interpolated without perspective correction.
template <class T>
struct ScreenLinear : T {
    using T::T;
    ScreenLinear(const T& value) : T(value) {}
};

/// As a member of a fragment shader's result, it replaces the fragment's depth.
struct Depth {
    Float value;
};

/// Decodes a texel of a normal map: green is up.
TESSERA_INLINE Vec3 unpack_normal(const Vec4& texel) { return texel.xyz() * 2.0f - 1.0f; }

namespace reflection {

/// Converts to any type, and tells `visit` which. Initialising a struct with these walks its members in order.
template <class Visit>
struct Probe {
    Visit& visit;

    template <class Member>
    operator Member() const {
        visit(static_cast<const Member*>(nullptr));
        return Member{};
    }
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
template <class Struct, class Visit, class... Probes>
void for_each_member_type(Visit& visit, const Probes&... probes) {
    if constexpr (requires { Struct{probes..., Probe<Visit>{visit}}; }) {
        for_each_member_type<Struct>(visit, probes..., Probe<Visit>{visit});
    } else {
        [[maybe_unused]] const Struct walked{probes...};
    }
}
#pragma GCC diagnostic pop

template <class T>
inline constexpr int wide_count = std::is_empty_v<T> ? 0 : static_cast<int>(sizeof(T) / sizeof(Float));

template <class T, template <class> class Wrapper>
inline constexpr bool is_a = false;
template <class T, template <class> class Wrapper>
inline constexpr bool is_a<Wrapper<T>, Wrapper> = true;

template <class Varyings>
void describe_varyings(ProgramCode& code) {
    static_assert(wide_count<Varyings> <= max_varyings, "A shader has at most 32 numbers of varyings");
    auto visit = [&]<class T>(const T*) {
        static_assert(alignof(T) == alignof(Float), "Varyings are wide: Float or Vec3, not float or Vec3f");
        static_assert(is_a<T, Flat> || std::is_base_of_v<Float, T> || std::is_base_of_v<Vec2, T> ||
                          std::is_base_of_v<Vec3, T> || std::is_base_of_v<Vec4, T>,
                      "A varying is a Float, Vec2, Vec3 or Vec4; anything else must be Flat<...>");
        const auto bits = static_cast<uint32_t>(((uint64_t{1} << wide_count<T>)-1) << code.varying_count);
        if (is_a<T, Flat>) code.flat_varyings |= bits;
        if (is_a<T, ScreenLinear>) code.screen_linear_varyings |= bits;
        code.varying_count += wide_count<T>;
    };
    for_each_member_type<Varyings>(visit);
}

template <class Outputs>
void describe_outputs(ProgramCode& code) {
    static_assert(wide_count<Outputs> <= 4 * max_color_targets + 1, "A shader writes at most 8 colours and a depth");
    int offset = 0;
    auto visit = [&]<class T>(const T*) {
        if constexpr (std::is_same_v<T, Depth>) {
            code.depth_offset = offset;
        } else {
            static_assert(std::is_same_v<T, Vec4> || std::is_same_v<T, Uint>, "An output is a Vec4, a Uint or a Depth");
            if (code.color_count < max_color_targets) {
                if (std::is_same_v<T, Uint>) code.integer_colors |= 1U << code.color_count;
                code.color_offsets[code.color_count++] = offset;
            }
        }
        offset += wide_count<T>;
    };
    if constexpr (std::is_aggregate_v<Outputs>) {
        for_each_member_type<Outputs>(visit);
    } else {
        visit(static_cast<const Outputs*>(nullptr));
    }
}

template <class Shader>
[[gnu::flatten]] void run_vertex(const void* constants, const void* vertex, void* projected) {
    new (projected) Projected<typename Shader::Varyings>(
        static_cast<const Shader*>(constants)->vertex(*static_cast<const Vertex*>(vertex)));
}

template <class Shader>
auto shade(const Shader& shader, Fragment& at, const typename Shader::Varyings& in) {
    return shader.fragment(at, in);
}

template <class Shader>
using OutputsOf = std::invoke_result_t<decltype(shade<Shader>), Shader, Fragment&, typename Shader::Varyings>;

template <class Shader>
[[gnu::flatten]] void run_fragment(const void* constants, void* fragment, const void* varyings, void* outputs) {
    new (outputs) OutputsOf<Shader>(shade(*static_cast<const Shader*>(constants), *static_cast<Fragment*>(fragment),
                                          *static_cast<const typename Shader::Varyings*>(varyings)));
}

template <class Shader>
bool discards([[maybe_unused]] const void* constants) {
    if constexpr (requires(const Shader& shader) { shader.discards(); }) {
        return static_cast<const Shader*>(constants)->discards();
    } else {
        return !requires(const Shader& shader, const Fragment& at, const typename Shader::Varyings& in) {
            shader.fragment(at, in);
        };
    }
}

template <class Shader>
[[gnu::flatten]] void run_kernel(const void* constants, const void* invocation) {
    static_cast<const Shader*>(constants)->kernel(*static_cast<const Invocation*>(invocation));
}

}  // namespace reflection

/// The result of a fragment shader that writes no colour, as in a depth-only pass.
struct NoOutputs {};

template <class Shader>
std::shared_ptr<const Program> make_program(std::string name) {
    static_assert(std::is_trivially_copyable_v<Shader> && alignof(Shader) <= alignof(void*),
                  "A shader's members are plain values (float, Vec3f, Mat4f), textures and buffers; never wide types");
    ProgramCode code;
    if constexpr (requires { &Shader::kernel; }) {
        code.kernel = reflection::run_kernel<Shader>;
        code.group_size = Shader::group_size;
    } else {
        static_assert(
            requires { typename Shader::Varyings; }, "A shader needs `struct Varyings { ... };`, even an empty one");
        code.vertex = reflection::run_vertex<Shader>;
        code.fragment = reflection::run_fragment<Shader>;
        code.discards = reflection::discards<Shader>;
        reflection::describe_varyings<typename Shader::Varyings>(code);
        reflection::describe_outputs<reflection::OutputsOf<Shader>>(code);
    }
    const Shader prototype = Shader();
    const auto* bytes = reinterpret_cast<const std::byte*>(&prototype);
    return std::make_shared<const Program>(
        Program{std::move(name), code, declared_properties(prototype), {bytes, bytes + sizeof prototype}});
}

}  // namespace TESSERA_ISA

namespace detail {
template <class T>
inline constexpr int component_count<Flat<T>> = component_count<T>;
template <class T>
inline constexpr int component_count<ScreenLinear<T>> = component_count<T>;
}  // namespace detail

}  // namespace tessera
