#include "golden/inspector/undefined.h"

#include "golden/inspector/invocations.h"
#include "golden/inspector/passes.h"
#include "raster/spirv/debug/taint.h"
#include "raster/spirv/variants.h"

namespace tessera {
namespace {

void run_tainted(const CommandList& list, std::span<const FrameStep> steps, spirv::TaintSearch& search) {
    const auto is_draw = [&](const FrameStep& step) {
        return std::holds_alternative<command::Draw>(list.commands()[step.command]);
    };
    Breakpoints pauses;
    for (const FrameStep& step : steps) pauses.after.push_back(step.command);
    search.command = steps.front().command;
    pauses.reached = [&](size_t command, const WorkCounts&) {
        const FrameStep& step = steps.front();
        steps = steps.subspan(1);
        search.ledger.end_command(command);
        if (is_draw(step)) {
            const Attachment& target = step.written.front();
            search.pixels.end_draw(list[target.image].plane(target.part), list[target.image].desc().samples);
            if (steps.empty() || !is_draw(steps.front()) || steps.front().targets != step.targets)
                search.pixels.end_pass(search.ledger, name_of_part(list, target, command));
        }
        if (!steps.empty()) search.command = steps.front().command;
        return !steps.empty();
    };
    Watch watch{Image({.format = Format::r32f})};
    watch.on_merge = [&](const MergedBatch& batch) { search.pixels.merge(batch); };
    run_watched(list, {}, pauses, watch);
}

OrderedJson json_of_finding(const spirv::Cause& cause, const spirv::Tally& tally) {
    constexpr const char* kinds[] = {"uninitialised_read",  "index_out_of_range",   "outside_domain",
                                     "reversed_smoothstep", "divergent_derivative", "data_race",
                                     "large_sine",          "magnified_sine"};
    OrderedJson json = json_of_line(cause.line);
    json.update({{"kind", kinds[static_cast<size_t>(cause.kind)]}, {"what", cause.what}, {"count", tally.count}});
    json.update(json_of_invocation(cause.stage, tally.first));
    json.update(tally.command ? OrderedJson{{"command", *tally.command}} : OrderedJson{{"target", tally.target}});
    return json;
}

}  // namespace

OrderedJson find_undefined(const CommandList& list, size_t end) {
    spirv::TaintSearch search;
    CommandList tainted = list;
    bool has_source_shader = false;
    tainted.replace_programs([&](const std::shared_ptr<const Program>& program) {
        if (!program->source) return program;
        has_source_shader = true;
        return spirv::variant_of(*program, [&](SpirvModule& module, spv::ExecutionModel stage) {
            module.observer = spirv::taint_observer(search, stage);
        });
    });
    std::vector<FrameStep> steps = steps_of(list);
    std::erase_if(steps, [&](const FrameStep& step) { return step.command >= end; });

    for (bool goes_on = has_source_shader && !steps.empty(); goes_on;) {
        run_tainted(tainted, steps, search);
        const bool has_new_races = !std::exchange(search.knows_races, true) && search.has_races;
        if (has_new_races) search.ledger.start_again();
        goes_on = search.ledger.end_round() || has_new_races;
    }
    OrderedJson findings = OrderedJson::array();
    for (const auto& [cause, tally] : search.ledger.tallies()) findings.push_back(json_of_finding(cause, tally));
    return findings;
}

std::string undefined_text(const OrderedJson& findings) {
    std::string text;
    for (const OrderedJson& finding : findings) {
        std::string kind = finding["kind"];
        std::ranges::replace(kind, '_', ' ');
        const uint64_t count = finding["count"];
        const char* const unit = finding.contains("pixel")    ? (count == 1 ? "pixel" : "pixels")
                                 : finding.contains("vertex") ? (count == 1 ? "vertex" : "vertices")
                                                              : (count == 1 ? "invocation" : "invocations");
        text += fmt::format("{}: {}: {}; {} {}, first {} {}\n", line_text(finding), kind,
                            finding["what"].get<std::string>(), count, unit, invocation_text(finding),
                            finding.contains("target") ? "of " + finding["target"].get<std::string>()
                                                       : "in #" + json_text(finding["command"]));
    }
    return text;
}

}  // namespace tessera
