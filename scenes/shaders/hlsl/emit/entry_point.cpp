#include "scenes/shaders/hlsl/emit/entry_point.h"

#include <fmt/format.h>

#include "scenes/shaders/hlsl/emit/emitter.h"

namespace tessera::hlsl {
namespace {

using Modes = std::map<std::string_view, spv::ExecutionMode>;

struct InputPrimitive {
    std::string_view modifier;
    uint32_t vertices;
    spv::ExecutionMode mode;
};

constexpr InputPrimitive input_primitives[] = {{"point", 1, spv::ExecutionModeInputPoints},
                                               {"line", 2, spv::ExecutionModeInputLines},
                                               {"triangle", 3, spv::ExecutionModeTriangles},
                                               {"lineadj", 4, spv::ExecutionModeInputLinesAdjacency},
                                               {"triangleadj", 6, spv::ExecutionModeInputTrianglesAdjacency}};

class EntryPoint {
public:
    EntryPoint(CheckedStage& checked, const StageOptions& options)
        : checked_(checked),
          entry_(*checked.entry),
          options_(options),
          values_(writer_, checked.types),
          emitter_(values_, checked, options.blocks),
          interface_(values_, checked.stage, options.before, options.feeds_rasterizer) {}

    EmittedStage emit() {
        writer_.where = entry_.where();
        const spv::ExecutionModel model = set_modes();
        const Id main = writer_.new_id();
        writer_.begin_function(main, values_.type_id(checked_.types.none()), {});
        declare_outputs();
        emitter_.initialize_globals();
        run(entry_);
        if (checked_.stage == Stage::hull) run_patch_function();
        writer_.end_block(spv::OpReturn);
        writer_.end_function();
        emitter_.finish();
        return {writer_.finish(model, main, entry_.name()), std::move(interface_.link),
                std::move(interface_.attributes)};
    }

private:
    const Attribute& attribute(const std::string& name, size_t numbers, std::string_view example) const {
        const auto found = checked_.attributes.find(name);
        if (found == checked_.attributes.end() || found->second.numbers.size() != numbers)
            fail(entry_.where(), "the {} stage `{}` needs an attribute such as [{}({})]", name_of(checked_.stage),
                 entry_.name(), name, example);
        return found->second;
    }

    const Words& counts(const std::string& name, size_t numbers, std::string_view example, uint32_t most) const {
        const Words& given = attribute(name, numbers, example).numbers;
        if (std::ranges::any_of(given, [&](uint32_t count) { return count < 1 || count > most; }))
            fail(entry_.where(), "[{}] takes numbers from 1 to {}", name, most);
        return given;
    }

    void choose_mode(const std::string& name, const Modes& modes) {
        const std::string& text = attribute(name, 0, fmt::format(R"("{}")", modes.begin()->first)).text;
        if (!modes.contains(text)) fail(entry_.where(), R"([{}("{}")] is not supported)", name, text);
        if (modes.at(text) != spv::ExecutionModeMax) writer_.execution_mode(modes.at(text));
    }

    spv::ExecutionModel set_modes() {
        switch (checked_.stage) {
            case Stage::vertex: return spv::ExecutionModelVertex;
            case Stage::hull:
                writer_.execution_mode(spv::ExecutionModeOutputVertices, counts("outputcontrolpoints", 1, "3", 32));
                // Direct3D's hardware divides evenly under `pow2` too.
                choose_mode("partitioning", {{"integer", spv::ExecutionModeSpacingEqual},
                                             {"pow2", spv::ExecutionModeSpacingEqual},
                                             {"fractional_even", spv::ExecutionModeSpacingFractionalEven},
                                             {"fractional_odd", spv::ExecutionModeSpacingFractionalOdd}});
                choose_mode("outputtopology", {{"point", spv::ExecutionModePointMode},
                                               {"line", spv::ExecutionModeMax},
                                               {"triangle_cw", spv::ExecutionModeVertexOrderCw},
                                               {"triangle_ccw", spv::ExecutionModeVertexOrderCcw}});
                [[fallthrough]];
            case Stage::domain:
                writer_.require(spv::CapabilityTessellation);
                choose_mode("domain", {{"tri", spv::ExecutionModeTriangles},
                                       {"quad", spv::ExecutionModeQuads},
                                       {"isoline", spv::ExecutionModeIsolines}});
                return checked_.stage == Stage::hull ? spv::ExecutionModelTessellationControl
                                                     : spv::ExecutionModelTessellationEvaluation;
            case Stage::geometry:
                writer_.require(spv::CapabilityGeometry);
                writer_.execution_mode(spv::ExecutionModeOutputVertices, counts("maxvertexcount", 1, "3", 1024));
                writer_.execution_mode(spv::ExecutionModeInvocations, checked_.attributes.contains("instance")
                                                                          ? counts("instance", 1, "2", 32)
                                                                          : Words{1});
                return spv::ExecutionModelGeometry;
            case Stage::pixel:
                writer_.execution_mode(spv::ExecutionModeOriginUpperLeft);
                if (checked_.attributes.contains("earlydepthstencil"))
                    writer_.execution_mode(spv::ExecutionModeEarlyFragmentTests);
                return spv::ExecutionModelFragment;
            case Stage::compute: break;
        }
        writer_.execution_mode(spv::ExecutionModeLocalSize, counts("numthreads", 3, "8, 8, 1", 1024));
        return spv::ExecutionModelGLCompute;
    }

    std::vector<Slot> output_slots(const Function& function) {
        std::vector<Slot> slots = slots_of(checked_.types, Port::result_of(function));
        for (const Variable* parameter : function.parameters) {
            if (parameter->direction != Direction::in)
                std::ranges::copy(slots_of(checked_.types, Port::of(*parameter)), std::back_inserter(slots));
        }
        return slots;
    }

    void declare_outputs() {
        if (checked_.stage == Stage::geometry) {
            declare_stream();
        } else {
            interface_.declare_outputs(
                output_slots(entry_),
                checked_.stage == Stage::hull ? checked_.attributes.at("outputcontrolpoints").numbers[0] : 0);
        }
        if (options_.feeds_rasterizer && !interface_.has_position())
            fail(entry_.where(), "`{}` is the last stage before the pixels, so it needs an output SV_Position",
                 entry_.name());
    }

    void declare_stream() {
        const auto is_stream = [](const Variable* parameter) { return parameter->type->is(Object::Family::stream); };
        if (std::ranges::count_if(entry_.parameters, is_stream) != 1 || !output_slots(entry_).empty())
            fail(entry_.where(),
                 "a geometry stage must have one stream as its only output, such as `inout TriangleStream<Vertex>`");
        const Variable& stream = **std::ranges::find_if(entry_.parameters, is_stream);
        const std::string_view kind = stream.type->object->name;
        writer_.execution_mode(kind == "PointStream"  ? spv::ExecutionModeOutputPoints
                               : kind == "LineStream" ? spv::ExecutionModeOutputLineStrip
                                                      : spv::ExecutionModeOutputTriangleStrip);
        const Port vertex = Port::of(stream).element();
        interface_.declare_outputs(slots_of(checked_.types, vertex));
        emitter_.write_vertex = [this, vertex](Value value) {
            if (value.type != vertex.type) fail(writer_.where, "the stage's stream holds `{}`", vertex.type->name);
            interface_.write(vertex, value);
        };
    }

    Value argument_for(const Function& function, const Variable& parameter) {
        const Port port = Port::of(parameter);
        const Type& type = *parameter.type;
        if (const std::optional<Value> uniform = emitter_.uniform_for(parameter))
            return port.modifiers.has("uniform") || type.objects == type.components
                       ? *uniform
                       : interface_.read(port, values_.components_of(*uniform));
        if (parameter.direction == Direction::out || type.is(Object::Family::stream)) return values_.zero(&type);
        for (const InputPrimitive& primitive : input_primitives) {
            if (checked_.stage != Stage::geometry || !port.modifiers.has(primitive.modifier)) continue;
            if (type.kind != Type::Kind::array || type.count != primitive.vertices ||
                std::exchange(has_primitive_, true))
                fail(port.where, "a `{}` must be the stage's one array of {} vertices", primitive.modifier,
                     primitive.vertices);
            writer_.execution_mode(primitive.mode);
            return interface_.read_vertices(port);
        }
        if (!type.is(Object::Family::patch)) return interface_.read(port);
        const bool is_output = type.object->name == "OutputPatch";
        if (is_output && &function == checked_.patch_function) return interface_.read_control_points(port);
        if (checked_.stage != (is_output ? Stage::domain : Stage::hull))
            fail(port.where, "a {} stage cannot take an {}", name_of(checked_.stage), type.object->name);
        return interface_.read_vertices(port);
    }

    void run(const Function& function) {
        writer_.where = function.where();
        ValueList arguments;
        for (const Variable* parameter : function.parameters) arguments.push_back(argument_for(function, *parameter));
        if (checked_.stage == Stage::geometry && !has_primitive_)
            fail(function.where(), "a geometry stage needs a parameter such as `triangle Vertex vertices[3]`");
        const Value result = emitter_.call(function, arguments);
        const bool is_of_patch = &function != &entry_;
        interface_.write(Port::result_of(function), result, is_of_patch);
        for (size_t index = 0; index < arguments.size(); ++index) {
            const Variable& parameter = *function.parameters[index];
            if (parameter.direction != Direction::in)
                interface_.write(Port::of(parameter), arguments[index], is_of_patch);
        }
    }

    /// It runs once for the patch, when all its control points are written.
    void run_patch_function() {
        attribute("patchconstantfunc", 0, R"("NAME")");
        const Function& function = *checked_.patch_function;
        const std::vector<Slot> slots = output_slots(function);
        if (std::ranges::count(slots, Semantic{"SV_TESSFACTOR"}, &Slot::semantic) == 0)
            fail(function.where(), "`{}` needs an output SV_TessFactor", function.name());
        interface_.declare_outputs(slots, 0, true);
        writer_.add(spv::OpControlBarrier, {values_.uint(spv::ScopeWorkgroup).id, values_.uint(spv::ScopeInvocation).id,
                                            values_.uint(spv::MemorySemanticsMaskNone).id});
        const Value invocation =
            interface_.built_in_input(spv::BuiltInInvocationId, checked_.types.scalar(Scalar::signed_int));
        writer_.when(values_.binary("==", invocation, values_.zero(invocation.type)).id, [&] { run(function); });
    }

    CheckedStage& checked_;
    const Function& entry_;
    const StageOptions& options_;
    Writer writer_;
    Values values_;
    Emitter emitter_;
    Interface interface_;
    bool has_primitive_ = false;
};

}  // namespace

EmittedStage emit_stage(CheckedStage& checked, const StageOptions& options) {
    return EntryPoint(checked, options).emit();
}

}  // namespace tessera::hlsl
