// The frame runs once, with a pause after each command.
#include <charconv>

#include <tessera/golden/inspect.h>

#include "core/parallel/float_environment.h"
#include "core/support/file.h"
#include "core/support/spelling.h"
#include "golden/inspector/description.h"
#include "golden/inspector/dump_folder.h"
#include "golden/inspector/film.h"
#include "golden/inspector/findings.h"
#include "golden/inspector/shader_traces.h"
#include "golden/inspector/text.h"
#include "golden/inspector/undefined.h"
#include "golden/output/shell_words.h"
#include "golden/pages/page.h"

namespace tessera {
namespace {

using Descriptions = std::map<size_t, OrderedJson>;

/// One past the last command to run.
size_t end_of_run(const CommandList& list, const std::string& until) {
    const std::vector<Command>& commands = list.commands();
    if (until.empty()) return commands.size();
    size_t end = 0;
    std::vector<std::string> open, known;
    for (size_t index = 0; index < commands.size(); ++index) {
        if (const auto* begin = std::get_if<command::BeginSample>(&commands[index])) open.push_back(list[begin->name]);
        if (!std::holds_alternative<command::EndSample>(commands[index])) continue;
        if (open.back() == until) end = index + 1;
        if (std::ranges::count(known, open.back()) == 0) known.push_back(open.back());
        open.pop_back();
    }
    if (end > 0) return end;
    const char* const text_end = until.data() + until.size();
    const auto [number_end, error] = std::from_chars(&until[until.starts_with('#') ? 1 : 0], text_end, end);
    if (error != std::errc() || number_end != text_end) {
        const bool is_event = std::ranges::count(event_names(), until) > 0;
        throw Error({{}, "--until"}, is_event ? fmt::format(R"(this frame does not have the event "{}")", until)
                                              : unknown_name("event or command buffer", until, known));
    }
    if (end >= commands.size())
        throw Error({{}, "--until"}, fmt::format("the frame has only {} commands", commands.size()));
    return end + 1;
}

OrderedJson frame_tree(const CommandList& list, size_t end, const Descriptions& described) {
    std::vector<OrderedJson> open(1);
    open[0]["children"] = OrderedJson::array();
    const auto close = [&] {
        OrderedJson sample = std::move(open.back());
        open.pop_back();
        open.back()["children"].push_back(std::move(sample));
    };
    for (size_t index = 0; index < end; ++index) {
        const Command& command = list.commands()[index];
        if (const auto* begin = std::get_if<command::BeginSample>(&command))
            open.push_back({{"name", list[begin->name]}, {"children", OrderedJson::array()}});
        if (std::holds_alternative<command::EndSample>(command)) close();
        if (described.contains(index)) open.back()["children"].push_back(described.at(index));
    }
    while (open.size() > 1) close();
    return std::move(open.back()["children"]);
}

/// Fragments are counted in the targets of this size. A frame whose result is a buffer goes by its last image.
ImageDesc overdraw_desc(const Frame& frame, const std::vector<FramePass>& passes) {
    const Image* image = frame.image.get();
    for (auto pass = passes.rbegin(); image == nullptr && pass != passes.rend(); ++pass) {
        if (!pass->written.empty()) image = &frame.commands[pass->written[0].image];
    }
    return {.format = Format::r32f, .width = image ? image->width() : 1, .height = image ? image->height() : 1};
}

class Inspector {
public:
    Inspector(const Frame& frame, const InspectOptions& options, const RunFiles& run_files)
        : frame_(frame),
          list_(frame.commands),
          options_(options),
          steps_(steps_of(list_)),
          passes_(passes_of(list_)),
          end_(end_of_run(list_, options.until)),
          watch_{Image(overdraw_desc(frame, passes_)), options.pixel},
          film_(list_, watch_.overdraw),
          traces_(options, run_files) {
        const Rect whole{0, 0, watch_.overdraw.width(), watch_.overdraw.height()};
        if (options.pixel && intersection(whole, {options.pixel->x, options.pixel->y, 1, 1}).empty()) {
            throw Error({{}, "--pixel"},
                        fmt::format("it lies outside the image, which is {}x{}", whole.width, whole.height));
        }
        if (options.traces_lines) traces_.follow_fragments(watch_);
        std::erase_if(steps_, [&](const FrameStep& step) { return step.command >= end_; });
        CommandDescriber describer(list_, inputs_);
        for (const FrameStep& step : steps_) described_[step.command] = describer.describe(step);
    }

    Inspection run(const RunFiles& run_files) {
        const bool dumps = !options_.dump_folder.empty();
        const OrderedJson input_files = dumps ? dump_inputs(run_files) : OrderedJson();
        // This has runs of its own, and comes first so that the targets are left as an ordinary frame leaves them.
        const OrderedJson undefined = options_.finds_undefined ? find_undefined(list_, end_) : OrderedJson();
        const std::optional<CommandList> with_probes =
            traces_.follows_invocations() ? std::optional(traces_.with_probes(list_)) : std::nullopt;
        if (!steps_.empty()) {
            run_watched(with_probes ? *with_probes : list_, options_.device,
                        pauses([&](size_t index, const WorkCounts& counts) {
                            after_step(index, counts);
                            return true;
                        }),
                        watch_);
        }
        Inspection inspection;
        if (!steps_.empty() && !steps_.back().written.empty()) {
            inspection.last_target =
                std::make_shared<Image>(snapshot(list_[steps_.back().written[0].image], steps_.back().written[0].part));
        }
        if (!steps_.empty() && !steps_.back().written_buffers.empty())
            inspection.last_buffer = std::make_shared<Buffer>(list_[steps_.back().written_buffers[0]]);
        if (suspect_pass_) find_first_not_finite(*suspect_pass_);

        OrderedJson json{{"frame", frame_tree(list_, end_, described_)},
                         {"first_not_finite", first_not_finite_},
                         {"overdraw", overdraw_summary(watch_.overdraw)}};
        if (options_.bounds)
            json["bounds"] = {{"min", json_of(options_.bounds->low)}, {"max", json_of(options_.bounds->high)}};
        if (options_.pixel) json.update({{"pixel", json_of(*options_.pixel)}, {"history", history()}});
        if (with_probes) json["traces"] = traced_;
        if (options_.finds_undefined) json["undefined"] = undefined;
        inspection.undefined_count = undefined.size();
        const bool shows_tree = !options_.pixel && !with_probes && !options_.finds_undefined;
        inspection.text = (shows_tree ? tree_text(json["frame"]) : "") + findings_text(json);
        inspection.json = json_text(json, 1) + '\n';
        inspection.overdraw_picture = std::make_shared<Image>(overdraw_picture(watch_.overdraw));
        if (dumps) {
            const OrderedJson manifest{{"version", dump_format_version},
                                       {"inputs", input_files},
                                       {"passes", dumped_},
                                       {"frame", json["frame"]}};
            ResultFolder(options_.dump_folder).write(manifest_name, json_text(manifest, 1) + '\n');
        }
        if (!options_.html_file.empty()) write_page(json);
        inspection.overdraw = std::make_shared<Image>(std::move(watch_.overdraw));
        return inspection;
    }

private:
    OrderedJson history() const {
        OrderedJson entries = pixel_history(watch_, described_);
        for (size_t index = 0; index < entries.size(); ++index) {
            const TracedFragment& fragment = watch_.fragments[index];
            const FrameStep& step = *std::ranges::lower_bound(steps_, fragment.command, {}, &FrameStep::command);
            entries[index].update(named_ports(fragment, frame_, step, options_.color_space));
            if (fragment.trace) entries[index].update(traces_.fragment(*fragment.trace));
        }
        return entries;
    }

    /// Begins the dump. Returns the manifest's table of the inputs.
    OrderedJson dump_inputs(const RunFiles& run_files) const {
        OrderedJson table;
        const std::vector<InputFile> files = inputs_.files(table);
        std::vector<std::string> names{manifest_name};
        for (const InputFile& file : files) names.push_back(file.name);
        for (const FramePass& pass : passes_) {
            if (pass.first < end_) std::ranges::move(dump_names(list_, pass), std::back_inserter(names));
        }
        begin_dump(options_.dump_folder, names, run_files);
        const ResultFolder folder(options_.dump_folder);
        for (const InputFile& file : files) folder.write(file.name, file.bytes());
        return table;
    }

    /// After each step, until the last or until `reached` returns false. It is given the step's index.
    Breakpoints pauses(const std::function<bool(size_t, const WorkCounts&)>& reached) const {
        Breakpoints breakpoints;
        for (const FrameStep& step : steps_) breakpoints.after.push_back(step.command);
        breakpoints.reached = [this, reached, next = size_t{0}](size_t, const WorkCounts& counts) mutable {
            return reached(next++, counts) && next < steps_.size();
        };
        return breakpoints;
    }

    void after_step(size_t index, const WorkCounts& counts) {
        const FrameStep& step = steps_[index];
        described_[step.command]["counts"] = {{"primitives", counts.primitives},
                                              {"fragments", counts.fragments},
                                              {"shaded", counts.shaded},
                                              {"bytes", counts.bytes}};
        for (const OrderedJson& trace : traces_.take_invocations()) {
            traced_.push_back({{"command", step.command}, {"title", described_[step.command]["title"]}});
            traced_.back().update(trace);
        }
        if (!step.writes()) return;
        const bool ends_pass = step.command == passes_[step.pass].last || index + 1 == steps_.size();
        if (ends_pass && !options_.dump_folder.empty()) dump_after(step);
        if (step.written.empty()) return;

        // Searching the targets after every draw would take too long, so the pass that has one is run again.
        const uint32_t from_shader = watch_.not_finite_at.exchange(Watch::nowhere);
        if (!suspect_pass_ && from_shader != Watch::nowhere) {
            suspect_pass_ = step.pass;
            note_not_finite(step, step.written[0],
                            {static_cast<int>(from_shader & 0xffff), static_cast<int>(from_shader >> 16)});
        }
        if (!suspect_pass_ && ends_pass && holds_not_finite(step)) suspect_pass_ = step.pass;

        if (!options_.html_file.empty()) film_.shoot(step, watch_.drawn.take(), ends_pass);
    }

    void dump_after(const FrameStep& step) {
        const auto as_it_is = [](const Buffer& buffer) { return buffer; };
        const FramePass& pass = passes_[step.pass];
        dumped_.push_back({{"pass", pass.number},
                           {"name", pass.name},
                           {"first_command", pass.first},
                           {"last_command", step.command},
                           {"files", dump_pass(list_, pass, options_.dump_folder, snapshot, as_it_is)}});
    }

    void note_not_finite(const FrameStep& step, const Attachment& target, Vec2i pixel) {
        first_not_finite_ = {{"command", step.command},
                             {"title", described_[step.command]["title"]},
                             {"target", name_of_part(list_, target, step.command)},
                             {"pixel", json_of(pixel)}};
    }

    bool holds_not_finite(const FrameStep& step) {
        return std::ranges::any_of(step.written, [&](const Attachment& target) {
            const std::optional<Vec2i> pixel = find_not_finite(list_[target.image], target.part);
            if (pixel) note_not_finite(step, target, *pixel);
            return pixel.has_value();
        });
    }

    /// It runs on to the same end, so that the targets are left as they were.
    void find_first_not_finite(size_t pass) {
        const size_t latest = first_not_finite_["command"];
        bool found = false;
        Device(options_.device).run(list_, pauses([&](size_t index, const WorkCounts&) {
                                        const FrameStep& step = steps_[index];
                                        found = found ||
                                                (step.pass == pass && step.command <= latest && holds_not_finite(step));
                                        return true;
                                    }));
    }

    void write_page(const OrderedJson& inspection) {
        OrderedJson data = std::move(film_).json();
        data.update({{"scene", options_.title},
                     {"frame", inspection["frame"]},
                     {"notes", findings_text(inspection)},
                     {"not_finite", first_not_finite_},
                     {"is_linear", options_.color_space == ColorSpace::linear},
                     {"command", shell_command(options_.command)}});
        write_file(options_.html_file, page_html(Page::inspector, data));
    }

    const Frame& frame_;
    const CommandList& list_;
    const InspectOptions& options_;
    std::vector<FrameStep> steps_;
    std::vector<FramePass> passes_;
    size_t end_;
    Watch watch_;
    Film film_;
    ShaderTraces traces_;
    FrameInputs inputs_;
    Descriptions described_;
    OrderedJson dumped_ = OrderedJson::array(), traced_ = OrderedJson::array(), first_not_finite_;
    std::optional<size_t> suspect_pass_;
};

}  // namespace

Inspection inspect_frame(const Frame& frame, const InspectOptions& options, const RunFiles& run_files) {
    const DefaultFloatEnvironment environment;
    return Inspector(frame, options, run_files).run(run_files);
}

}  // namespace tessera
