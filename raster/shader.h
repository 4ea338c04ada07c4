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
// For a mesh's further attributes, declare `struct Attributes { Vec3 wind; }` and `static constexpr std::array
// attribute_names{"wind"}`, and give `vertex` a second parameter of that type.
//
// For tessellation or a geometry stage, `vertex` returns any struct of wide numbers, and the last stage the varyings:
//
//     static constexpr Tessellation tessellation{Domain::triangles, Spacing::equal};
//     Patch<Data> tess_control(const PatchInvocation&, const std::array<Point, 3>& vertices) const;
//     Projected<Varyings> tess_evaluation(const DomainPoint& at, const Patch<Data>& patch) const;
//
//     static constexpr GeometryOutput geometry_output{Topology::triangle_strip, 4};
//     void geometry(const GeometryInvocation&, const std::array<Point, 1>& vertices, VertexEmitter<Varyings>&) const;
//
// A compute kernel has `static constexpr Vec3i group_size` and `void kernel(const Invocation&) const` instead, or
// takes a Workgroup: see workgroup.h.
#pragma once

#include <cstddef>
#include <new>

#include <tessera/core/error.h>
#include <tessera/core/intrinsics.h>
#include <tessera/raster/member_names.h>
#include <tessera/raster/primitive_stages.h>
#include <tessera/raster/workgroup.h>

namespace tessera {
namespace detail {

/// The parts of `make_program` that are the same for every functor.
TESSERA_API std::shared_ptr<Program> functor_program(std::string name, std::vector<PropertyInfo> properties,
                                                     std::span<const std::byte> prototype);
TESSERA_API void describe_vertex(ProgramInterface& interface);
/// Empty if the member is not among the spellings.
TESSERA_API std::string member_name(std::span<const char* const> spellings, size_t member);

}  // namespace detail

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

/// With multisampling, a varying that is taken inside the primitive where the pixel's centre may lie outside it.
template <class T>
struct Centroid : T {
    using T::T;
    Centroid(const T& value) : T(value) {}
};

/// A varying that is taken at each sample, so that the fragment shader runs for each.
template <class T>
struct PerSample : T {
    using T::T;
    PerSample(const T& value) : T(value) {}
};

/// Among the varyings, it is the side of a point's square, in pixels.
struct PointSize : Float {
    using Float::Float;
    PointSize(const Float& pixels) : Float(pixels) {}
};

/// As a member of a fragment shader's result, it is what the `src1` blend factors take.
struct SecondColor {
    Vec4 value;
};

/// As a member of a fragment shader's result, it has a bit for each sample that the fragment may cover.
struct SampleMask {
    Uint value;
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
inline constexpr int wide_count = std::is_empty_v<T> ? 0 : static_cast<int>(sizeof(T) / sizeof(Float));  // NOLINT

template <class T, template <class> class Wrapper>
inline constexpr bool is_a = false;
template <class T, template <class> class Wrapper>
inline constexpr bool is_a<Wrapper<T>, Wrapper> = true;

template <class T>
constexpr NumberType number_type() {
    if constexpr (detail::component_count < T >> 0) {
        return number_type<std::remove_cvref_t<decltype(T::x)>>();
    } else {
        static_assert(std::is_same_v<T, Float> || std::is_same_v<T, Int> || std::is_same_v<T, Uint>,
                      "An attribute is a Float, Int or Uint, or a vector of those");
        return std::is_same_v<T, Float> ? NumberType::real
               : std::is_same_v<T, Int> ? NumberType::signed_integer
                                        : NumberType::unsigned_integer;
    }
}

/// The vertex stage's inputs are a Vertex, and then the shader's own Attributes.
template <class Shader>
void describe_attributes(ProgramInterface& interface) {
    detail::describe_vertex(interface);
    if constexpr (requires { typename Shader::Attributes; }) {
        static_assert(wide_count<Vertex> + wide_count<typename Shader::Attributes> <= max_vertex_inputs,
                      "A shader has too many attributes");
        size_t member = 0;
        auto visit = [&]<class T>(const T*) {
            if (member == std::size(Shader::attribute_names))
                throw Error("attribute_names must name every member of Attributes");
            interface.attributes.push_back({std::string(Shader::attribute_names[member++]), number_type<T>(),
                                            wide_count<T>, interface.input_count});
            interface.input_count += wide_count<T>;
        };
        for_each_member_type<typename Shader::Attributes>(visit);
    }
}

template <class T>
constexpr NumberType varying_type() {
    if constexpr (requires { T::x; }) return varying_type<decltype(T::x)>();
    if (std::is_base_of_v<Int, T>) return NumberType::signed_integer;
    return std::is_base_of_v<Uint, T> ? NumberType::unsigned_integer : NumberType::real;
}

template <class Varyings>
void describe_varyings(ProgramInterface& interface) {
    static_assert(wide_count<Varyings> <= max_varyings, "A shader has at most 128 numbers of varyings");
    auto visit = [&]<class T>(const T*) {
        static_assert(alignof(T) == alignof(Float), "Varyings are wide: Float or Vec3, not float or Vec3f");
        constexpr bool is_flat = is_a<T, Flat> || std::is_same_v<T, TargetLayer>;
        static_assert(is_flat || std::is_base_of_v<Float, T> || std::is_base_of_v<Vec2, T> ||
                          std::is_base_of_v<Vec3, T> || std::is_base_of_v<Vec4, T>,
                      "A varying is a Float, Vec2, Vec3 or Vec4; anything else must be Flat<...>");
        interface.varying_names.push_back(
            {detail::member_name(detail::member_spellings<Varyings>(), interface.varying_names.size()),
             interface.varying_count, wide_count<T>, varying_type<T>()});
        for (int i = 0; i < wide_count<T>; ++i, ++interface.varying_count) {
            interface.flat_varyings[interface.varying_count] = is_flat;
            interface.screen_linear_varyings[interface.varying_count] = is_a<T, ScreenLinear>;
            interface.centroid_varyings[interface.varying_count] = is_a<T, Centroid>;
            interface.sample_varyings[interface.varying_count] = is_a<T, PerSample>;
            interface.clip_distances[interface.varying_count] = std::is_same_v<T, ClipDistance>;
            interface.cull_distances[interface.varying_count] = std::is_same_v<T, CullDistance>;
            if (std::is_same_v<T, TargetLayer>) interface.layer_varying = interface.varying_count;
            if (std::is_same_v<T, PointSize>) interface.point_size_varying = interface.varying_count;
        }
    };
    for_each_member_type<Varyings>(visit);
    interface.runs_per_sample = interface.sample_varyings.any();
}

template <class Outputs>
void describe_outputs(ProgramInterface& interface) {
    static_assert(wide_count<Outputs> <= 4 * max_color_targets + 2,
                  "A shader writes at most 8 colours, a depth and a sample mask");
    int offset = 0;
    size_t member = 0;
    auto visit = [&]<class T>(const T*) {
        if constexpr (std::is_same_v<T, Depth>) {
            interface.depth_offset = offset;
        } else if constexpr (std::is_same_v<T, SampleMask>) {
            interface.sample_mask_offset = offset;
        } else if constexpr (std::is_same_v<T, SecondColor>) {
            interface.second_color_offset = offset;
        } else {
            constexpr bool is_single = std::is_same_v<T, Uint> || std::is_same_v<T, Int>;
            constexpr bool holds_integers = is_single || std::is_same_v<T, Uint4> || std::is_same_v<T, Int4>;
            static_assert(std::is_same_v<T, Vec4> || holds_integers,
                          "An output is a Vec4, a Uint or a Depth, or else an Int, a Uint4 or an Int4");
            if (interface.color_count < max_color_targets) {
                if (holds_integers) interface.integer_colors |= 1U << interface.color_count;
                if (is_single) interface.red_only_colors |= 1U << interface.color_count;
                interface.color_names[interface.color_count] =
                    detail::member_name(detail::member_spellings<Outputs>(), member);
                interface.color_offsets[interface.color_count++] = offset;
            }
        }
        offset += wide_count<T>;
        ++member;
    };
    if constexpr (std::is_aggregate_v<Outputs>) {
        for_each_member_type<Outputs>(visit);
    } else {
        visit(static_cast<const Outputs*>(nullptr));
    }
}

template <class Shader>
const Shader& functor_of(const StageContext& context) {
    return *reinterpret_cast<const Shader*>(context.uniforms);
}

template <class Shader>
inline constexpr bool tessellates = requires {
    &Shader::tess_evaluation;
};
template <class Shader>
inline constexpr bool has_geometry = requires {
    Shader::geometry_output;
};

template <class Shader>
auto shade_vertex(const Shader& shader, const Vertex* vertex) {
    if constexpr (requires { typename Shader::Attributes; }) {
        return shader.vertex(*vertex, *reinterpret_cast<const typename Shader::Attributes*>(vertex + 1));
    } else {
        return shader.vertex(*vertex);
    }
}

template <class Shader>
using VertexOf = std::conditional_t<tessellates<Shader> || has_geometry<Shader>,
                                    std::invoke_result_t<decltype(shade_vertex<Shader>), Shader, const Vertex*>,
                                    Projected<typename Shader::Varyings>>;

template <class Shader>
[[gnu::flatten]] void run_vertex(const void* /*module*/, const StageContext& context) {
    Vertex* vertex = static_cast<Vertex*>(context.inputs);
    vertex->uv = vertex->uvw.xy();
    new (context.outputs) VertexOf<Shader>(shade_vertex(functor_of<Shader>(context), vertex));
}

/// The size of the array of vertices that a stage's function takes, which is found by trying each.
template <class Shader, class Point, size_t N = 1>
constexpr size_t control_input_count() {
    static_assert(N <= max_patch_size, "tess_control takes a PatchInvocation, and a std::array of what vertex returns");
    if constexpr (N > max_patch_size || requires(const Shader& shader, const PatchInvocation& at,
                                                 const std::array<Point, N>& in) { shader.tess_control(at, in); }) {
        return N;
    } else {
        return control_input_count<Shader, Point, N + 1>();
    }
}

template <class Shader, class Point, size_t N = 1>
constexpr size_t geometry_input_count() {
    static_assert(N <= 6,
                  "geometry takes a GeometryInvocation, a std::array of 1, 2, 3, 4 or 6 of what the stage before it "
                  "returns, and a VertexEmitter<Varyings>&");
    if constexpr (N > 6 ||
                  (N != 5 &&
                   requires(const Shader& shader, const GeometryInvocation& at, const std::array<Point, N>& in,
                            VertexEmitter<typename Shader::Varyings>& out) { shader.geometry(at, in, out); })) {
        return N;
    } else {
        return geometry_input_count<Shader, Point, N + 1>();
    }
}

template <class Shader, class Point>
void describe_geometry(Program& program) {
    static_assert(wide_count<Point> <= max_vertex_numbers, "A stage hands on at most 144 numbers for each vertex");
    constexpr size_t count = geometry_input_count<Shader, Point>();
    program.interface.geometry = {Shader::geometry_output, count, wide_count<Point>};
    program.geometry.run = [](const void*, const StageContext& context) __attribute__((flatten)) {
        const auto& at = *static_cast<const GeometryInvocation*>(context.built_ins);
        VertexEmitter<typename Shader::Varyings> out(*at.sink, context.outputs);
        functor_of<Shader>(context).geometry(at, *static_cast<const std::array<Point, count>*>(context.inputs), out);
    };
}

template <class Shader, class Point>
void describe_tessellation(Program& program) {
    constexpr size_t count = control_input_count<Shader, Point>();
    using Points = std::array<Point, count>;
    using Controlled = decltype(std::declval<const Shader&>().tess_control({}, std::declval<const Points&>()));
    using Evaluated = decltype(std::declval<const Shader&>().tess_evaluation({}, std::declval<const Controlled&>()));
    static_assert(wide_count<Point> <= max_vertex_numbers, "A stage hands on at most 144 numbers for each vertex");
    static_assert(is_a<Controlled, Patch> && wide_count<Controlled> <= max_patch_numbers,
                  "tess_control returns a Patch<...> of at most 4,752 numbers");

    program.interface.tessellation = {Shader::tessellation, count, wide_count<Point>, wide_count<Controlled>};
    program.tess_control.run = [](const void*, const StageContext& context) __attribute__((flatten)) {
        new (context.outputs) Controlled(functor_of<Shader>(context).tess_control(
            *static_cast<const PatchInvocation*>(context.built_ins), *static_cast<const Points*>(context.inputs)));
    };
    program.tess_evaluation.run = [](const void*, const StageContext& context) __attribute__((flatten)) {
        new (context.outputs) Evaluated(functor_of<Shader>(context).tess_evaluation(
            *static_cast<const DomainPoint*>(context.built_ins), *static_cast<const Controlled*>(context.inputs)));
    };
    if constexpr (has_geometry<Shader>) {
        describe_geometry<Shader, Evaluated>(program);
    } else {
        static_assert(std::is_same_v<Evaluated, Projected<typename Shader::Varyings>>,
                      "Without a geometry stage, tess_evaluation returns a Projected<Varyings>");
    }
}

template <class Shader>
auto shade(const Shader& shader, Fragment& at, const typename Shader::Varyings& in) {
    return shader.fragment(at, in);
}

template <class Shader>
using OutputsOf = std::invoke_result_t<decltype(shade<Shader>), Shader, Fragment&, typename Shader::Varyings>;

template <class Shader>
[[gnu::flatten]] void run_fragment(const void* /*module*/, const StageContext& context) {
    new (context.outputs)
        OutputsOf<Shader>(shade(functor_of<Shader>(context), *static_cast<Fragment*>(context.built_ins),
                                *static_cast<const typename Shader::Varyings*>(context.inputs)));
}

template <class Shader>
void describe_discards(Program& program) {
    if constexpr (requires(const Shader& shader) { shader.discards(); }) {
        program.interface.may_discard = true;
        program.discards_with = [](const void* uniforms) -> bool {
            return static_cast<const Shader*>(uniforms)->discards();
        };
    } else {
        program.interface.may_discard =
            !requires(const Shader& shader, const Fragment& at, const typename Shader::Varyings& in) {
            shader.fragment(at, in);
        };
    }
}

template <class Shader, class Unit>
[[gnu::flatten]] void run_kernel(const void* /*module*/, const StageContext& context) {
    functor_of<Shader>(context).kernel(*static_cast<const Unit*>(context.built_ins));
}

}  // namespace reflection

/// The result of a fragment shader that writes no colour, as in a depth-only pass.
struct NoOutputs {};

template <class Shader>
std::shared_ptr<const Program> make_program(const std::string& name) {
    static_assert(std::is_trivially_copyable_v<Shader> && alignof(Shader) <= alignof(void*),
                  "A shader's members are plain values (float, Vec3f, Mat4f), textures and buffers; never wide types");
    const Shader prototype = Shader();
    const std::shared_ptr<Program> program =
        detail::functor_program(name, declared_properties(prototype), std::as_bytes(std::span(&prototype, 1)));
    if constexpr (requires { &Shader::kernel; }) {
        constexpr bool takes_groups = requires(const Workgroup& group) { prototype.kernel(group); };
        program->compute.run = reflection::run_kernel<Shader, std::conditional_t<takes_groups, Workgroup, Invocation>>;
        program->interface.group_size = Shader::group_size;
        program->interface.takes_whole_groups = takes_groups;
    } else {
        static_assert(
            requires { typename Shader::Varyings; }, "A shader needs `struct Varyings { ... };`, even an empty one");
        program->vertex.run = reflection::run_vertex<Shader>;
        program->fragment.run = reflection::run_fragment<Shader>;
        reflection::describe_attributes<Shader>(program->interface);
        reflection::describe_varyings<typename Shader::Varyings>(program->interface);
        reflection::describe_outputs<reflection::OutputsOf<Shader>>(program->interface);
        reflection::describe_discards<Shader>(*program);
        if constexpr (reflection::tessellates<Shader>) {
            reflection::describe_tessellation<Shader, reflection::VertexOf<Shader>>(*program);
        } else if constexpr (reflection::has_geometry<Shader>) {
            reflection::describe_geometry<Shader, reflection::VertexOf<Shader>>(*program);
        }
        detail::check_primitive_stages(*program);
        if constexpr (requires { Shader::runs_per_sample; })
            program->interface.runs_per_sample |= Shader::runs_per_sample;
        if constexpr (requires { Shader::reads_coverage; }) program->interface.reads_coverage = Shader::reads_coverage;
    }
    program->abi = shader_abi;
    return program;
}

}  // namespace TESSERA_ISA

namespace detail {
template <class T>
inline constexpr int component_count<Flat<T>> = component_count<T>;
template <class T>
inline constexpr int component_count<ScreenLinear<T>> = component_count<T>;
template <class T>
inline constexpr int component_count<Centroid<T>> = component_count<T>;
template <class T>
inline constexpr int component_count<PerSample<T>> = component_count<T>;
}  // namespace detail

}  // namespace tessera
