#include "raster/spirv/translate/interface.h"

#include <fmt/core.h>

#include "raster/spirv/translate/stage_inputs.h"

namespace tessera::spirv {
namespace {

constexpr uint32_t most_words_of_interface = 1024;

class PortFinder {
public:
    PortFinder(const Module& module, const Instruction& variable) : module_(module), variable_(variable) {}

    std::vector<Port> ports;

    /// `outer` has what the variable, and the members on the way here, say of it.
    void add(const Type& type, Port outer, Target decorated) {
        const auto given = [&](spv::Decoration kind) { return module_.decoration(decorated, kind); };
        if (given(spv::DecorationLocation)) location_ = given(spv::DecorationLocation);
        if (given(spv::DecorationBuiltIn)) outer.built_in = given(spv::DecorationBuiltIn);
        outer.component = given(spv::DecorationComponent).value_or(outer.component);
        outer.is_per_patch = outer.is_per_patch || given(spv::DecorationPatch) ||
                             outer.built_in == spv::BuiltInTessLevelOuter ||
                             outer.built_in == spv::BuiltInTessLevelInner;
        outer.is_flat = outer.is_flat || given(spv::DecorationFlat);
        outer.is_screen_linear = outer.is_screen_linear || given(spv::DecorationNoPerspective);
        outer.is_centroid = outer.is_centroid || given(spv::DecorationCentroid);
        outer.is_per_sample = outer.is_per_sample || given(spv::DecorationSample);
        outer.is_second_color = outer.is_second_color || given(spv::DecorationIndex).value_or(0) != 0;
        add_parts(type, outer);
    }

private:
    void add_parts(const Type& type, Port port) {
        const std::string whole = port.name;
        if (type.words == 0) return;
        if (type.kind == Type::Kind::structure) {
            const bool is_outermost = !port.member;
            for (uint32_t index = 0; index < type.members.size(); ++index) {
                const std::string member = module_.name({type.id, index});
                port.name = fmt::format("{}.{}", whole, member.empty() ? std::to_string(index) : member);
                if (is_outermost) port.member = index;
                add(*type.members[index], port, {type.id, index});
            }
        } else if (type.kind == Type::Kind::array || type.kind == Type::Kind::matrix) {
            for (uint32_t index = 0; index < type.count; ++index) {
                port.name = fmt::format("{}[{}]", whole, index);
                port.element = index;
                add_parts(*type.element, port);
            }
        } else {
            if (!type.is_numeric() || port.component > 4 - type.size())
                throw Error("an input or output does not fit its location");
            if (location_ && !port.built_in) port.location = (*location_)++;
            port.type = type.number;
            port.size = type.size();
            port.variable = &variable_;
            port.first_word = ports.empty() ? 0 : ports.back().first_word + ports.back().size;
            ports.push_back(port);
        }
    }

    const Module& module_;
    const Instruction& variable_;
    std::optional<uint32_t> location_;  ///< The next.
};

/// Whether its outermost array counts the vertices of a primitive or a patch.
bool is_for_each_vertex(const Translation& t, const Instruction& variable, const Type& block) {
    const bool has_vertices =
        t.model == spv::ExecutionModelTessellationControl ||
        (variable[0] == spv::StorageClassInput &&
         (t.model == spv::ExecutionModelTessellationEvaluation || t.model == spv::ExecutionModelGeometry));
    if (!has_vertices || t.module.decoration({variable.result}, spv::DecorationPatch) ||
        t.module.decoration({block.id, 0}, spv::DecorationPatch))
        return false;
    switch (t.module.decoration({variable.result}, spv::DecorationBuiltIn).value_or(spv::BuiltInMax)) {
        case spv::BuiltInMax:
        case spv::BuiltInPosition:
        case spv::BuiltInPointSize:
        case spv::BuiltInClipDistance:
        case spv::BuiltInCullDistance: return true;
        default: return false;
    }
}

}  // namespace

std::vector<Port> ports_of(Translation& translation, const Instruction& variable) {
    const Module& module = translation.module;
    const Type& whole = *translation.types[variable.type].element;
    const Type* block = &whole;
    while (block->kind == Type::Kind::array) block = block->element;
    const bool is_block = module.decoration({block->id}, spv::DecorationBlock).has_value();
    Port outermost{module.name({is_block ? block->id : variable.result})};

    const bool has_vertices = is_for_each_vertex(translation, variable, *block);
    if (has_vertices && (whole.kind != Type::Kind::array || whole.count == 0))
        throw Error(fmt::format(R"("{}" must be an array, with an element for each vertex)", outermost.name));
    const Type& type = has_vertices ? *whole.element : whole;
    if (type.words > most_words_of_interface)
        throw Error(fmt::format("an input or output has over {} numbers", most_words_of_interface));
    outermost.vertex_count = has_vertices ? whole.count : 0;
    outermost.vertex_words = type.size();

    PortFinder finder(module, variable);
    finder.add(type, outermost, {variable.result});
    for (Port& port : finder.ports) {
        if (port.name.empty() && port.location) port.name = fmt::format("location {}", *port.location);
    }
    return std::move(finder.ports);
}

std::string stream_of(const Port& input, const SpirvSource& source) {
    for (const std::string& key : {input.name, input.location ? std::to_string(*input.location) : input.name}) {
        if (const auto given = source.inputs.find(key); given != source.inputs.end()) return given->second;
    }
    return input.name == "location 0" ? "position" : stream_for(input.name);
}

void refuse_built_in(const Translation& translation, const Port& port) {
    const auto feature = [&]() -> std::string {
        switch (*port.built_in) {
            case spv::BuiltInViewportIndex: return "a choice of viewport";
            default: return fmt::format(R"(SPIR-V's built-in {}, "{}")", *port.built_in, port.name);
        }
    };
    throw Error({translation.module.file()}, fmt::format("it needs {}, which Tessera does not support", feature()));
}

}  // namespace tessera::spirv
