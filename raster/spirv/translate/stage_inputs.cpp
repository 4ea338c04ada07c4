#include "raster/spirv/translate/stage_inputs.h"

#include <cstddef>

#include <tessera/raster/primitive_stages.h>

#include "core/support/spelling.h"
#include "raster/work/draw.h"

namespace tessera::spirv {
namespace {

/// A word of the Fragment, the Invocation or the like.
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

/// The centre, or the sample that is being shaded, from the pixel's top left.
Words place_in_pixel(Translation& t) {
    return each([](Word place) { return place - to_float(to_int(place)); }, fragment_position(t, false));
}

Words upwards_in_opengl(Translation& t, const Words& place) {
    return {place[0], t.counts_upwards() ? 1.0f - place[1] : place[1]};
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
            const bool asks_for_top = t.is_opengl() && t.module.is_trusted() &&
                                      t.module.mode(t.entry, spv::ExecutionModeOriginUpperLeft) != nullptr;
            Words position = fragment_position(t, t.counts_upwards() && !asks_for_top);
            if (t.module.mode(t.entry, spv::ExecutionModePixelCenterInteger) != nullptr)
                position = each([](Word x) { return x - 0.5f; }, position);
            t.builder.note_computed(built_in_at(t, offsetof(Fragment, depth)));
            return joined(position, {t.turned_depth(built_in_at(t, offsetof(Fragment, depth))),
                                     1.0f / built_in_at(t, offsetof(Fragment, clip_w))});
        }
        case spv::BuiltInFrontFacing: return Words{built_in_at(t, offsetof(Fragment, front_facing))};
        case spv::BuiltInPrimitiveId: return Words{built_in_at(t, offsetof(Fragment, primitive_id))};
        case spv::BuiltInPointCoord:
            // It starts at the top in every API.
            return Words{built_in_at(t, offsetof(Fragment, point_coord)),
                         built_in_at(t, offsetof(Fragment, point_coord), 1)};
        case spv::BuiltInSampleId: return Words{built_in_at(t, offsetof(Fragment, sample_id))};
        case spv::BuiltInSamplePosition: return upwards_in_opengl(t, place_in_pixel(t));
        case spv::BuiltInSampleMask: return Words{built_in_at(t, offsetof(Fragment, sample_mask))};
        case spv::BuiltInViewportIndex: return Words{t.builder.bits(0)};
        case spv::BuiltInHelperInvocation: return Words{~t.builder.input(Area::frame, exchange::live)};
        default: return std::nullopt;
    }
}

std::optional<Words> control_built_in(Translation& t, uint32_t built_in) {
    switch (built_in) {
        case spv::BuiltInPrimitiveId: return Words{built_in_at(t, offsetof(PatchInvocation, primitive_id))};
        case spv::BuiltInPatchVertices: return Words{built_in_at(t, offsetof(PatchInvocation, vertex_count))};
        case spv::BuiltInInvocationId: return Words{t.builder.input(Area::frame, exchange::batch)};
        default: return std::nullopt;
    }
}

std::optional<Words> evaluation_built_in(Translation& t, uint32_t built_in) {
    const auto coordinate = [&](uint32_t axis) { return built_in_at(t, offsetof(DomainPoint, uvw), axis); };
    switch (built_in) {
        case spv::BuiltInPrimitiveId: return Words{built_in_at(t, offsetof(DomainPoint, primitive_id))};
        case spv::BuiltInPatchVertices: return Words{built_in_at(t, offsetof(DomainPoint, vertex_count))};
        case spv::BuiltInTessCoord: return Words{coordinate(0), coordinate(1), coordinate(2)};
        default: return std::nullopt;
    }
}

std::optional<Words> geometry_built_in(Translation& t, uint32_t built_in) {
    switch (built_in) {
        case spv::BuiltInPrimitiveId: return Words{built_in_at(t, offsetof(GeometryInvocation, primitive_id))};
        case spv::BuiltInInvocationId: return Words{built_in_at(t, offsetof(GeometryInvocation, invocation))};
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
    switch (translation.model) {
        case spv::ExecutionModelVertex: return vertex_built_in(translation, built_in);
        case spv::ExecutionModelTessellationControl: return control_built_in(translation, built_in);
        case spv::ExecutionModelTessellationEvaluation: return evaluation_built_in(translation, built_in);
        case spv::ExecutionModelGeometry: return geometry_built_in(translation, built_in);
        case spv::ExecutionModelFragment: return fragment_built_in(translation, built_in);
        default: return compute_built_in(translation, built_in, group_size);
    }
}

uint32_t place_of_discarded() { return offsetof(Fragment, discarded) / sizeof(Float); }

Words pixel_of_fragment(Translation& translation) {
    if (translation.model != spv::ExecutionModelFragment)
        throw Error("only a fragment stage can read a subpass's input");
    return each(to_int, fragment_position(translation, translation.counts_upwards()));
}

Word sample_count(Translation& t) { return launch_fact(t, offsetof(LaunchFacts, samples)); }

Words centroid_offset(Translation& t) {
    return {built_in_at(t, offsetof(Fragment, centroid)), built_in_at(t, offsetof(Fragment, centroid), 1)};
}

Words sample_offset(Translation& t, Word sample) {
    const Word samples = sample_count(t);
    Words offset(2, t.builder.number(0));
    for (const int count : {2, 4, 8}) {
        for (int index = 0; index < count; ++index) {
            const Word chosen = same_bits(samples, t.builder.bits(count)) & same_bits(sample, t.builder.bits(index));
            const Vec2f own = Vec2f(sample_position(count, index) - half_pixel) / one_pixel;
            for (int axis = 0; axis < 2; ++axis)
                offset[axis] = select(chosen, t.builder.number(own[axis]), offset[axis]);
        }
    }
    return offset;
}

Words interpolated_at(Translation& t, const Words& inputs, const Words& offset) {
    if (!t.interpolates) throw Error("only a fragment stage can interpolate");
    const auto moved = [&](Word linear, const Words& by) {
        return linear + apply(Function::fine_ddx, linear) * by[0] + apply(Function::fine_ddy, linear) * by[1];
    };
    // Divided by w, an input is linear on the screen. A stage that runs for each sample is given w at that sample.
    const Words to_center = each([](Word place) { return 0.5f - place; }, place_in_pixel(t));
    const Word inverse_w = moved(1.0f / built_in_at(t, offsetof(Fragment, clip_w)), to_center);
    return each(
        [&](Word input) {
            // One that was chosen by an index at run time is not known here, and is taken for an ordinary one.
            const auto found = t.interpolants.find(input.ref);
            const auto [at_center, is_screen_linear] =
                found != t.interpolants.end() ? found->second : Translation::Interpolant{input, false};
            return is_screen_linear ? moved(at_center, offset)
                                    : moved(at_center * inverse_w, offset) / moved(inverse_w, offset);
        },
        inputs);
}

bool reads_coverage(const WideCode& code) {
    return std::ranges::any_of(code.order, [&](Ref ref) {
        const Operation& operation = code.operations[ref];
        return operation.op == Op::input && operation.region == static_cast<uint16_t>(Area::built_ins) &&
               operation.immediate >= offsetof(Fragment, sample_mask) / sizeof(Float);
    });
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
