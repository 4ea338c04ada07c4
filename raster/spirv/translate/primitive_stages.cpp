#include "raster/spirv/translate/primitive_stages.h"

#include <fmt/core.h>

#include "raster/spirv/code/optimizer.h"
#include "raster/spirv/translate/linking.h"

namespace tessera::spirv {
namespace {

constexpr uint32_t outer_levels = 4, all_levels = 6;

template <class T>
using ModeTable = std::initializer_list<std::pair<spv::ExecutionMode, T>>;

/// What the first of these modes that either stage has stands for. `other` may be null.
template <class T>
std::optional<T> chosen_mode(const StageTranslator& stage, const StageTranslator* other, ModeTable<T> table) {
    for (const auto& [mode, meaning] : table) {
        if (stage.mode(mode) != nullptr || (other != nullptr && other->mode(mode) != nullptr)) return meaning;
    }
    return std::nullopt;
}

template <class T>
T required(const std::optional<T>& value, const char* what) {
    if (!value) throw Error(fmt::format("it does not say {}", what));
    return *value;
}

std::optional<int> number_of_mode(const StageTranslator& stage, spv::ExecutionMode mode) {
    if (stage.mode(mode) == nullptr) return std::nullopt;
    return static_cast<int>(std::min<uint32_t>((*stage.mode(mode))[2], INT32_MAX));
}

Tessellation tessellation_of(const StageTranslator& evaluation, const StageTranslator* control) {
    const std::optional domain = chosen_mode<Domain>(evaluation, control,
                                                     {{spv::ExecutionModeTriangles, Domain::triangles},
                                                      {spv::ExecutionModeQuads, Domain::quads},
                                                      {spv::ExecutionModeIsolines, Domain::isolines}});
    const std::optional spacing =
        chosen_mode<Spacing>(evaluation, control,
                             {{spv::ExecutionModeSpacingFractionalEven, Spacing::fractional_even},
                              {spv::ExecutionModeSpacingFractionalOdd, Spacing::fractional_odd}});
    const auto has = [&](spv::ExecutionMode mode) {
        return chosen_mode<bool>(evaluation, control, {{mode, true}}).has_value();
    };
    // Only in OpenGL does v point up, and a winding that is judged with v pointing down is the other one.
    const bool v_points_up = evaluation.t.is_opengl() && !evaluation.t.module.is_from_hlsl();
    return {required(domain, "whether its domain is of triangles, quads or isolines"), spacing.value_or(Spacing::equal),
            has(spv::ExecutionModeVertexOrderCw) == v_points_up ? FrontFace::cw : FrontFace::ccw,
            has(spv::ExecutionModePointMode)};
}

uint32_t control_invocations(const StageTranslator& control, const StageTranslator& evaluation) {
    return at_place({control.t.module.file()}, [&] {
        const std::optional<int> own = number_of_mode(control, spv::ExecutionModeOutputVertices);
        const int count = required(own ? own : number_of_mode(evaluation, spv::ExecutionModeOutputVertices),
                                   "how many vertices it puts out");
        if (count < 1 || count > max_patch_size)
            throw Error(fmt::format("a patch must have 1 to {} vertices, not {}", max_patch_size, count));
        return static_cast<uint32_t>(count);
    });
}

void check_vertex_numbers(const WantedInputs& wanted) {
    if (wanted.numbers.size() > max_vertex_numbers)
        throw Error(fmt::format("it reads over {} numbers of each vertex", max_vertex_numbers));
}

/// For a finished stage whose inputs are some vertices in a row. It wants each number that it reads of any of them.
WantedInputs place_vertex_inputs(StageTranslator& stage) {
    WantedInputs wanted{stage.t.module.file()};
    std::vector<Words> in_each_vertex;
    for (const auto& [port, words] : stage.inputs) {
        for (uint32_t index = 0; index < port.size; ++index) {
            Words same;
            for (size_t word = index; word < words.size(); word += port.size) same.push_back(words[word]);
            if (!stage.is_read({port, same})) continue;
            wanted.numbers.push_back({port, index});
            in_each_vertex.push_back(std::move(same));
        }
    }
    check_vertex_numbers(wanted);
    for (size_t number = 0; number < in_each_vertex.size(); ++number) {
        for (size_t vertex = 0; vertex < in_each_vertex[number].size(); ++vertex)
            stage.place(in_each_vertex[number][vertex], vertex * wanted.numbers.size() + number);
    }
    return wanted;
}

/// The six levels, and then what the evaluation stage wants.
WantedInputs after_levels(const WantedInputs& wanted) {
    WantedInputs all{wanted.file};
    for (uint32_t level = 0; level < all_levels; ++level) {
        const bool is_outer = level < outer_levels;
        all.numbers.push_back({{.name = {},
                                .built_in = is_outer ? spv::BuiltInTessLevelOuter : spv::BuiltInTessLevelInner,
                                .element = is_outer ? level : level - outer_levels,
                                .is_per_patch = true}});
    }
    all.numbers.insert(all.numbers.end(), wanted.numbers.begin(), wanted.numbers.end());
    return all;
}

}  // namespace

void translate_vertex_outputs(StageTranslator& stage, const WantedInputs& wanted, bool is_last,
                              ProgramInterface& interface) {
    stage.run();
    is_last ? RasterLink(stage, wanted, interface).write() : Link(stage, wanted).write();
    interface.vertex_writes_memory |= stage.finish();
}

WantedInputs translate_geometry(StageTranslator& stage, const WantedInputs& varyings, ProgramInterface& interface) {
    GeometryInterface& geometry = interface.geometry.emplace();
    geometry.input_vertices = required(chosen_mode<int>(stage, nullptr,
                                                        {{spv::ExecutionModeInputPoints, 1},
                                                         {spv::ExecutionModeInputLines, 2},
                                                         {spv::ExecutionModeTriangles, 3},
                                                         {spv::ExecutionModeInputLinesAdjacency, 4},
                                                         {spv::ExecutionModeInputTrianglesAdjacency, 6}}),
                                       "which primitives it takes");
    geometry.output = {
        required(chosen_mode<Topology>(stage, nullptr,
                                       {{spv::ExecutionModeOutputPoints, Topology::points},
                                        {spv::ExecutionModeOutputLineStrip, Topology::line_strip},
                                        {spv::ExecutionModeOutputTriangleStrip, Topology::triangle_strip}}),
                 "which primitives it emits"),
        required(number_of_mode(stage, spv::ExecutionModeOutputVertices), "how many vertices it emits"),
        number_of_mode(stage, spv::ExecutionModeInvocations).value_or(1)};

    stage.given_vertices = geometry.input_vertices;
    stage.declare();
    const RasterLink link(stage, varyings, interface);
    stage.t.write_vertex = [&] { link.write(); };
    stage.run();
    stage.t.write_vertex = nullptr;
    interface.vertex_writes_memory |= stage.finish();
    WantedInputs wanted = place_vertex_inputs(stage);
    geometry.vertex_numbers = static_cast<int>(wanted.numbers.size());
    return wanted;
}

WantedInputs translate_evaluation(StageTranslator& stage, const StageTranslator* control, const WantedInputs& wanted,
                                  ProgramInterface& interface) {
    TessellationInterface& tessellation = interface.tessellation.emplace();
    tessellation.mode = tessellation_of(stage, control);
    if (control != nullptr) stage.given_vertices = control_invocations(*control, stage);
    stage.declare();
    translate_vertex_outputs(stage, wanted, !interface.geometry, interface);

    WantedInputs own{stage.t.module.file()};
    for (const auto& [port, words] : stage.inputs) {
        for (uint32_t word = 0; word < words.size(); ++word) {
            if (!stage.is_read(words[word])) continue;
            stage.place(words[word], all_levels + own.numbers.size());
            own.numbers.push_back({port, word % port.size, word / port.size});
        }
    }
    tessellation.patch_numbers = static_cast<int>(all_levels + own.numbers.size());
    if (tessellation.patch_numbers > max_patch_numbers)
        throw Error(fmt::format("it reads over {} numbers of each patch", max_patch_numbers));
    return own;
}

WantedInputs translate_control(StageTranslator& stage, const WantedInputs& wanted, ProgramInterface& interface) {
    stage.declare();
    stage.run();
    // Once all invocations have finished, the first gathers the patch from their outputs.
    Builder& builder = stage.t.builder;
    builder.barrier();
    builder.begin_skip(same_bits(builder.input(Area::frame, exchange::batch), 0U));
    const WantedInputs patch = after_levels(wanted);
    Link(stage, patch).write();
    builder.end_skip();
    interface.vertex_writes_memory |= stage.finish();

    WantedInputs own = place_vertex_inputs(stage);
    interface.tessellation->vertex_numbers = static_cast<int>(own.numbers.size());
    // GLSL's inputs have room for the largest patch, and so take any. Other languages say which size they take.
    uint32_t declared = 0;
    for (const StageTranslator::Input& input : stage.inputs) declared = std::max(declared, input.port.vertex_count);
    interface.tessellation->patch_size = declared < max_patch_size ? static_cast<int>(declared) : 0;
    return own;
}

WantedInputs build_default_control(Builder& builder, StageTranslator& evaluation, const WantedInputs& wanted,
                                   ProgramInterface& interface) {
    const uint32_t outer = add_float_array(evaluation.t, "default_outer_levels", outer_levels, 1, 1);
    const uint32_t inner = add_float_array(evaluation.t, "default_inner_levels", all_levels - outer_levels, 1, 1);

    WantedInputs own{wanted.file};
    std::map<std::pair<const Instruction*, uint32_t>, uint32_t> numbers;  // By their variable, and their place in that.
    const auto number_of = [&](const Wanted& it) {
        const auto [known, is_new] =
            numbers.try_emplace({it.port.variable, it.port.place_of(it.index)}, own.numbers.size());
        if (is_new) own.numbers.push_back({it.port, it.index});
        return known->second;
    };
    for (const Wanted& it : wanted.numbers) {
        if (!it.port.is_per_patch) {
            number_of(it);
        } else if (!it.port.built_in) {
            throw Error(
                fmt::format(R"(it reads the input "{}" of a patch, but there is no control stage)", it.port.name));
        }
    }
    check_vertex_numbers(own);
    const int each = interface.tessellation->vertex_numbers = static_cast<int>(own.numbers.size());

    for (uint32_t next = 0; const Wanted& it : after_levels(wanted).numbers) {
        const uint32_t level = (it.port.built_in == spv::BuiltInTessLevelOuter ? outer : inner) + 4 * it.port.element;
        builder.output(Area::outputs, next++,
                       it.port.is_per_patch ? builder.load(region::uniforms, builder.bits(0), level, true)
                                            : builder.input(Area::inputs, it.vertex * each + number_of(it)));
    }
    optimize(builder.code());
    return own;
}

}  // namespace tessera::spirv
