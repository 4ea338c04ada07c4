#include "raster/spirv/translate/stage_inputs.h"

#include <cstddef>

#include <tessera/raster/shader_resources.h>

#include "core/support/spelling.h"

namespace tessera::spirv {
namespace {

/// A word of the Fragment or the Invocation.
Word built_in_at(Translation& t, size_t bytes, uint32_t component = 0) {
    return t.builder.input(Area::built_ins, static_cast<uint32_t>(bytes / sizeof(Float)) + component);
}

Word launch_fact(Translation& t, size_t bytes, uint32_t component = 0) {
    return t.builder.load(region::launch, t.builder.bits(0), static_cast<uint32_t>(bytes) + 4 * component, true);
}

Words fragment_position(Translation& t, bool counts_upwards) {
    const Word x = built_in_at(t, offsetof(Fragment, position)), y = built_in_at(t, offsetof(Fragment, position), 1);
    return {x, counts_upwards ? to_float(launch_fact(t, offsetof(LaunchFacts, target_size), 1)) - y : y};
}

std::optional<Words> vertex_built_in(Translation& t, uint32_t built_in) {
    const Word first_instance = launch_fact(t, offsetof(LaunchFacts, first_instance)),
               instance = t.builder.input(Area::inputs, 1);
    switch (built_in) {
        case spv::BuiltInVertexId:
        case spv::BuiltInVertexIndex: return Words{t.builder.input(Area::inputs, 0)};
        case spv::BuiltInInstanceIndex: return Words{instance};
        case spv::BuiltInInstanceId: return Words{minus(instance, first_instance)};
        case spv::BuiltInBaseVertex: return Words{launch_fact(t, offsetof(LaunchFacts, base_vertex))};
        case spv::BuiltInBaseInstance: return Words{first_instance};
        case spv::BuiltInDrawIndex: return Words{t.builder.bits(0)};
        default: return std::nullopt;
    }
}

std::optional<Words> fragment_built_in(Translation& t, uint32_t built_in) {
    switch (built_in) {
        case spv::BuiltInFragCoord: {
            // Vulkan's dialect of GLSL always declares the upper left, so only OpenGL's own can ask for it.
            const bool asks_for_top =
                t.module.is_trusted() && t.module.mode(t.entry, spv::ExecutionModeOriginUpperLeft) != nullptr;
            Words position = fragment_position(t, t.is_opengl() && !asks_for_top);
            if (t.module.mode(t.entry, spv::ExecutionModePixelCenterInteger) != nullptr)
                position = each([](Word x) { return x - 0.5f; }, position);
            t.builder.note_computed(built_in_at(t, offsetof(Fragment, depth)));
            return joined(position, {built_in_at(t, offsetof(Fragment, depth)),
                                     1.0f / built_in_at(t, offsetof(Fragment, clip_w))});
        }
        case spv::BuiltInFrontFacing: return Words{built_in_at(t, offsetof(Fragment, front_facing))};
        case spv::BuiltInPrimitiveId: return Words{built_in_at(t, offsetof(Fragment, primitive_id))};
        case spv::BuiltInHelperInvocation: return Words{~t.builder.input(Area::frame, exchange::live)};
        default: return std::nullopt;
    }
}

std::optional<Words> compute_built_in(Translation& t, uint32_t built_in, Vec3i group_size) {
    Words global, group, local, groups;
    for (int axis = 0; axis < 3; ++axis) {
        const Word size = t.builder.bits(group_size[axis]);
        global.push_back(built_in_at(t, offsetof(Invocation, id), axis));
        group.push_back(apply(Function::uint_divide, global[axis], size));
        local.push_back(minus(global[axis], times(group[axis], size)));
        groups.push_back(launch_fact(t, offsetof(LaunchFacts, groups), axis));
    }
    const auto size = [&](int axis) { return static_cast<uint32_t>(group_size[axis]); };
    switch (built_in) {
        case spv::BuiltInGlobalInvocationId: return global;
        case spv::BuiltInWorkgroupId: return group;
        case spv::BuiltInLocalInvocationId: return local;
        case spv::BuiltInNumWorkgroups: return groups;
        case spv::BuiltInLocalInvocationIndex:
            return Words{plus(times(plus(times(local[2], size(1)), local[1]), size(0)), local[0])};
        default: return std::nullopt;
    }
}

}  // namespace

std::optional<Words> built_in_input(Translation& translation, uint32_t built_in, Vec3i group_size) {
    if (translation.model == spv::ExecutionModelVertex) return vertex_built_in(translation, built_in);
    if (translation.model == spv::ExecutionModelFragment) return fragment_built_in(translation, built_in);
    return compute_built_in(translation, built_in, group_size);
}

uint32_t place_of_discarded() { return offsetof(Fragment, discarded) / sizeof(Float); }

Words pixel_of_fragment(Translation& translation) {
    if (translation.model != spv::ExecutionModelFragment)
        throw Error("only a fragment stage can read a subpass's input");
    return each(to_int, fragment_position(translation, translation.is_opengl()));
}

Word interpolated_at(Translation& t, Word input, const Words& offset) {
    if (!t.has_derivatives) throw Error("only a fragment stage can interpolate");
    const Word down = t.is_opengl() ? -offset[1] : offset[1];
    const auto moved = [&](Word linear) {
        return linear + apply(Function::fine_ddx, linear) * offset[0] + apply(Function::fine_ddy, linear) * down;
    };
    if (!t.in_perspective.contains(input.ref)) return moved(input);
    // Divided by w, it is linear on the screen.
    const Word inverse_w = 1.0f / built_in_at(t, offsetof(Fragment, clip_w));
    return moved(input * inverse_w) / moved(inverse_w);
}

std::string stream_for(const std::string& input) {
    static const std::map<std::string, std::string, std::less<>> streams = {{"position", "position"},
                                                                            {"position0", "position"},
                                                                            {"pos", "position"},
                                                                            {"vertex", "position"},
                                                                            {"normal", "normal"},
                                                                            {"normal0", "normal"},
                                                                            {"tangent", "tangent"},
                                                                            {"tangent0", "tangent"},
                                                                            {"color", "color"},
                                                                            {"color0", "color"},
                                                                            {"colour", "color"},
                                                                            {"uv", "uv"},
                                                                            {"uv0", "uv"},
                                                                            {"texcoord", "uv"},
                                                                            {"texcoords", "uv"},
                                                                            {"texcoord0", "uv"},
                                                                            {"texturecoord", "uv"},
                                                                            {"multitexcoord0", "uv"},
                                                                            {"seconduv", "second_uv"},
                                                                            {"uv1", "second_uv"},
                                                                            {"uv2", "second_uv"},
                                                                            {"texcoord1", "second_uv"},
                                                                            {"multitexcoord1", "second_uv"}};
    std::string name = lower_case(input.substr(input.rfind('.') + 1));
    std::erase(name, '_');
    for (const std::string_view prefix : {"", "a", "i", "in", "v", "gl", "attr", "vertex", "avertex"}) {
        const auto found = name.starts_with(prefix) ? streams.find(name.substr(prefix.size())) : streams.end();
        if (found != streams.end()) return found->second;
    }
    return input;
}

}  // namespace tessera::spirv
