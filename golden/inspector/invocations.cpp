#include "golden/inspector/invocations.h"

#include <bit>

namespace tessera {

OrderedJson json_of_line(const spirv::SourceLine& line) {
    return {{"file", line.file}, {line.line != 0 ? "line" : "word", line.line != 0 ? line.line : line.word}};
}

std::string line_text(const OrderedJson& holder) {
    const std::string file = holder["file"];
    return holder.contains("line") ? fmt::format("{}:{}", file, holder["line"].get<uint32_t>())
                                   : fmt::format("{}: word {}", file, holder["word"].get<uint32_t>());
}

OrderedJson json_of_invocation(spv::ExecutionModel stage, const spirv::InvocationId& id) {
    switch (stage) {
        case spv::ExecutionModelVertex: return {{"stage", "vertex"}, {"vertex", id[0]}, {"instance", id[1]}};
        case spv::ExecutionModelTessellationControl:
            return {{"stage", "tess_control"}, {"primitive", id[0]}, {"invocation", id[1]}};
        case spv::ExecutionModelTessellationEvaluation:
            return {{"stage", "tess_evaluation"},
                    {"primitive", id[0]},
                    {"at", json_of(Vec2f{std::bit_cast<float>(id[1]), std::bit_cast<float>(id[2])})}};
        case spv::ExecutionModelGeometry: return {{"stage", "geometry"}, {"primitive", id[0]}, {"invocation", id[1]}};
        case spv::ExecutionModelFragment: return {{"stage", "fragment"}, {"pixel", {id[0], id[1]}}};
        default: return {{"stage", "compute"}, {"invocation", id}};
    }
}

std::string invocation_text(const OrderedJson& holder) {
    std::string text;
    for (const char* key : {"pixel", "vertex", "instance", "primitive", "invocation", "at"}) {
        if (!holder.contains(key)) continue;
        std::string numbers = json_text(holder[key]);
        std::erase_if(numbers, [](char c) { return c == '[' || c == ']'; });
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", key, numbers);
    }
    return text;
}

}  // namespace tessera
