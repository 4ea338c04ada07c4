#include "golden/inspector/shader_traces.h"

#include <sstream>

#include "core/support/file.h"
#include "golden/inspector/findings.h"
#include "golden/inspector/invocations.h"
#include "raster/spirv/variants.h"

namespace tessera {
namespace {

/// A matrix is a list of its columns.
OrderedJson json_of_variable(const spirv::TracedVariable& variable) {
    const std::span words(variable.words);
    if (words.size() == variable.rows) return json_of_words(words, variable.type);
    OrderedJson columns;
    for (size_t first = 0; first < words.size(); first += variable.rows)
        columns.push_back(json_of_words(words.subspan(first, variable.rows), variable.type));
    return columns;
}

/// Null for a stage that is not to be followed.
spirv::LineTracer::Wanted wanted_of(const InspectOptions& options, spv::ExecutionModel stage) {
    const auto only = [](Vec3i wanted) {
        return [=](const spirv::InvocationId& id) { return Vec3i(Vector<uint32_t, 3>{id[0], id[1], id[2]}) == wanted; };
    };
    switch (stage) {
        case spv::ExecutionModelVertex:
            if (options.vertex) return only({options.vertex->x, options.vertex->y, 0});
            break;
        case spv::ExecutionModelGLCompute:
            if (options.invocation) return only(*options.invocation);
            break;
        case spv::ExecutionModelFragment: break;
        default:
            if (options.primitive)
                return [wanted = *options.primitive](const spirv::InvocationId& id) {
                    return std::cmp_equal(id[0], wanted);
                };
    }
    return nullptr;
}

}  // namespace

CommandList ShaderTraces::with_probes(CommandList list) {
    list.replace_programs([&](const std::shared_ptr<const Program>& program) {
        if (!program->source) return program;
        return spirv::variant_of(*program, [&](SpirvModule& module, spv::ExecutionModel stage) {
            if (const auto wanted = wanted_of(options_, stage)) module.observer = invocations_.observer(stage, wanted);
        });
    });
    return list;
}

OrderedJson ShaderTraces::take_invocations() {
    OrderedJson traces = OrderedJson::array();
    for (const spirv::LineTrace& trace : invocations_.take()) {
        traces.push_back(json_of_invocation(trace.stage, trace.id));
        traces.back().update(json_of_lines(trace));
    }
    return traces;
}

void ShaderTraces::follow_fragments(Watch& watch) {
    watch.traced_variant = [this](const Program& program) -> const Program& {
        if (!program.source || !program.fragment.module) return program;
        std::shared_ptr<const Program>& variant = for_fragments_[&program];
        const auto add_probes = [&](SpirvModule& module, spv::ExecutionModel stage) {
            // The pixel is the only live lane.
            if (stage == spv::ExecutionModelFragment)
                module.observer = fragments_.observer(stage, [](const spirv::InvocationId&) { return true; });
        };
        if (!variant) variant = spirv::variant_of(program, add_probes);
        return *variant;
    };
    watch.trace_lines = [this](const std::function<void()>& shade) -> std::optional<size_t> {
        fragments_.take();
        shade();
        const std::vector<spirv::LineTrace> traces = fragments_.take();
        if (traces.empty()) return std::nullopt;
        of_fragments_.push_back(json_of_lines(traces.front()));
        return of_fragments_.size() - 1;
    };
}

OrderedJson ShaderTraces::json_of_lines(const spirv::LineTrace& trace) {
    OrderedJson json{{"trace", OrderedJson::array()}};
    for (const spirv::TracedLine& line : trace.lines) {
        OrderedJson entry = json_of_line(line.line);
        if (!line.function.empty()) entry["function"] = line.function;
        if (const std::string text = text_of(line.line); !text.empty()) entry["text"] = text;
        for (const spirv::TracedVariable& variable : line.variables)
            entry[variable.is_written ? "wrote" : "read"][variable.name] = json_of_variable(variable);
        if (line.discards) entry["discards"] = true;
        json["trace"].push_back(std::move(entry));
    }
    if (trace.is_cut_short) json["trace_is_cut_short"] = true;
    return json;
}

std::string ShaderTraces::text_of(const spirv::SourceLine& line) {
    const auto [source, is_new] = sources_.try_emplace(line.file);
    std::vector<std::string>& lines = source->second;
    // A module may name any file at all, and the lines of a source within a scene are not that file's.
    const std::string extension = extension_of(line.file);
    if (is_new && run_files_.has_read(line.file) && extension != ".json" && extension != ".spv") {
        std::istringstream text(read_file(line.file));
        for (std::string next; std::getline(text, next);) {
            next.erase(0, next.find_first_not_of(" \t"));
            next.erase(next.find_last_not_of(" \t\r") + 1);
            constexpr size_t longest = 160;
            lines.push_back(next.size() > longest ? next.substr(0, longest) + "..." : next);
        }
    }
    return line.line - size_t{1} < lines.size() ? lines[line.line - 1] : "";
}

}  // namespace tessera
