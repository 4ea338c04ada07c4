// The vertex stage for a fragment stage that stands alone. It is written in GLSL, to fit that stage's inputs.
#include <algorithm>

#include <fmt/format.h>

#include "scenes/shaders/glsl/spirv_words.h"
#include "scenes/shaders/glsl/unit.h"

namespace tessera {
namespace glsl {
namespace {

/// A number, a vector, or an array of either.
struct InputType {
    std::string scalar = "float";
    uint32_t components = 1, elements = 0;

    bool is_real() const { return scalar == "float"; }
    std::string name() const {
        return components == 1 ? scalar : fmt::format("{}vec{}", scalar.substr(0, is_real() ? 0 : 1), components);
    }
};

struct FragmentInput {
    std::string name{};
    std::optional<uint32_t> location{};
    std::optional<InputType> type{};  ///< Only a variable that is an input, and not built in, has one.
};

/// By their ids. The module is not validated yet, so nothing in it is relied on.
std::map<uint32_t, FragmentInput> inputs_of(const SpirvModule& fragment) {
    std::map<uint32_t, FragmentInput> inputs;
    std::map<uint32_t, InputType> types;
    std::map<uint32_t, uint32_t> constants;
    std::vector<uint32_t> built_ins;
    for (Instruction& instruction : instructions_of(fragment.words)) {
        if (instruction.op == spv::OpName && !instruction.operands.empty())
            inputs[instruction.operands[0]].name = instruction.text(1);
        instruction.operands.resize(3);
        const uint32_t a = instruction.operands[0], b = instruction.operands[1], c = instruction.operands[2];
        const spv::Op op = instruction.op;
        if (op == spv::OpDecorate && b == spv::DecorationLocation) inputs[a].location = c;
        if (op == spv::OpDecorate && b == spv::DecorationBuiltIn) built_ins.push_back(a);
        if (op == spv::OpConstant) constants[b] = c;
        if (op == spv::OpTypeFloat) types[a] = {};
        if (op == spv::OpTypeInt) types[a] = {c != 0 ? "int" : "uint"};
        if (op == spv::OpTypeVector && types.contains(b) && c >= 2 && c <= 4) types[a] = {types[b].scalar, c};
        if (op == spv::OpTypeArray && types.contains(b) && types[b].elements == 0 && constants[c] <= max_varyings)
            types[a] = {types[b].scalar, types[b].components, constants[c]};
        if (op == spv::OpTypePointer && types.contains(c)) types[a] = types[c];
        if (op == spv::OpVariable && c == spv::StorageClassInput && types.contains(a)) inputs[b].type = types[a];
    }
    for (const uint32_t id : built_ins) inputs.erase(id);
    return inputs;
}

std::string_view value_of(const FragmentInput& input, const InputType& type, std::string_view otherwise) {
    if (!type.is_real()) return otherwise;
    if (type.components == 2) return "tessera_uv";
    if (input.name == "v_position") return "gl_Position";
    if (input.name == "v_normal") return "vec4(0, 0, 1, 0)";
    if (input.name == "v_color" || input.name == "gl_FrontColor") return "vec4(1)";
    return input.name == "gl_TexCoord" ? "vec4(tessera_uv, 0, 1)" : otherwise;
}

}  // namespace
}  // namespace glsl

SpirvModule covering_vertex_stage(const SpirvModule& fragment, Conventions conventions, bool zeroes_the_rest) {
    std::string declarations, assignments;
    for (const auto& [id, input] : at_place({fragment.file}, [&] { return glsl::inputs_of(fragment); })) {
        // Any other input is left to the error about stages that do not fit together.
        const std::string_view value = input.type ? value_of(input, *input.type, zeroes_the_rest ? "0" : "") : "";
        if (!input.type || value.empty() || (!input.location && !fragment.is_trusted)) continue;
        const glsl::InputType& type = *input.type;
        const std::string name =
            input.location ? fmt::format("input_{}", id) : fmt::format("{}{}", glsl::renamed_prefix, input.name);
        if (input.location) declarations += fmt::format("layout(location = {}) ", *input.location);
        declarations +=
            fmt::format("out {} {}{};", type.name(), name, type.elements > 0 ? fmt::format("[{}]", type.elements) : "");
        for (uint32_t i = 0; i < std::max(type.elements, 1u); ++i) {
            assignments += fmt::format("{}{} = {}({});", name, type.elements > 0 ? fmt::format("[{}]", i) : "",
                                       type.name(), value);
        }
    }
    // The triangle is anticlockwise on the image, and any further vertices fall on its last corner.
    const std::string text = fmt::format(R"(#version 410
        {}
        void main() {{
            vec2 tessera_corner = vec2(gl_VertexID == 1 ? 3 : -1, gl_VertexID >= 2 ? 3 : -1);
            gl_Position = vec4(tessera_corner * vec2(1, {}), 0, 1);
            vec2 tessera_uv = tessera_corner * vec2(0.5, {}) + 0.5;
            {}
        }})",
                                         declarations, clip_y_is_down(conventions) ? -1 : 1,
                                         counts_rows_upwards(conventions) ? "0.5" : "-0.5", assignments);
    return compile_glsl({.vertex = {{fragment.file, text}}, .conventions = conventions}).vertex.value_or(SpirvModule{});
}

}  // namespace tessera
