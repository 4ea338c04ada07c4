#include <charconv>
#include <iostream>

#include <fmt/core.h>
#include <unistd.h>

#include <tessera/core/image_file.h>
#include <tessera/core/threads.h>
#include <tessera/effects/effects.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/scene_file.h>

#include "commands.h"

namespace tessera::cli {
namespace {

/// Two whole numbers with a separator between them.
std::optional<Vec2i> parse_pair(std::string_view text, std::string_view separators) {
    const size_t split = text.find_first_of(separators);
    if (split == std::string_view::npos) return std::nullopt;
    Vec2i pair;
    const auto parse = [](std::string_view digits, int& number) {
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
        return error == std::errc() && end == digits.end();
    };
    return parse(text.substr(0, split), pair.x) && parse(text.substr(split + 1), pair.y) ? std::optional(pair)
                                                                                         : std::nullopt;
}

std::optional<Vec2i> parse_size(const std::string& text) {
    if (text.empty()) return std::nullopt;
    const std::optional<Vec2i> size = parse_pair(text, "xX");
    if (!size) throw Error({{}, "--size"}, fmt::format(R"(expected WxH, such as 1920x1080, but found "{}")", text));
    at_place({{}, "--size"}, [&] { ImageDesc{.width = size->x, .height = size->y}.validate(); });
    return size;
}

Vec2i parse_frames(const RenderArguments& arguments) {
    if (arguments.frames.empty()) return {0, 0};
    const std::optional<Vec2i> range = parse_pair(arguments.frames, ":");
    if (!range || range->x < 0 || range->y < range->x) {
        throw Error({{}, "--frames"},
                    fmt::format(R"(expected FIRST:LAST, such as 0:59, but found "{}")", arguments.frames));
    }
    if (arguments.output.find('#') == std::string::npos) {
        throw Error({{}, "--frames"},
                    "the output's name needs a run of # for the frame's number, as in frame_####.png");
    }
    return *range;
}

/// Puts the number, padded with zeros, in place of the last run of #.
std::string numbered(std::string name, int64_t frame) {
    const size_t end = name.rfind('#') + 1, start = name.find_last_not_of('#', end - 1) + 1;
    return name.replace(start, end - start, fmt::format("{:0{}}", frame, end - start));
}

void print_statistics(const std::vector<PassStatistics>& passes) {
    PassStatistics total{.sample = "", .work = "total"};
    const auto print = [](const PassStatistics& pass) {
        const WorkCounts& counts = pass.counts;
        std::cout << fmt::format("{:>9.2f} {:>7} {:>11} {:>11} {:>11} {:>12}  {}{}{}\n", pass.milliseconds,
                                 counts.draws, counts.primitives, counts.fragments, counts.shaded, counts.bytes,
                                 pass.sample, pass.sample.empty() ? "" : ": ", pass.work);
    };
    std::cout << fmt::format("{:>9} {:>7} {:>11} {:>11} {:>11} {:>12}  pass\n", "time (ms)", "draws", "triangles",
                             "fragments", "shaded", "bytes");
    for (const PassStatistics& pass : passes) {
        print(pass);
        total.milliseconds += pass.milliseconds;
        total.counts += pass.counts;
    }
    print(total);
}

/// One line on a terminal, which it wipes when it is done. Anywhere else it shows nothing.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { wipe(); }

    void show(double done) {
        const int percent = static_cast<int>(done * 100);
        if (!on_terminal_ || percent == shown_) return;
        shown_ = percent;
        std::cerr << fmt::format("\rrendering {:3}%", percent);
    }

    void wipe() {
        if (shown_ >= 0) std::cerr << "\r\033[K";
        shown_ = -1;
    }

private:
    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
    int shown_ = -1;
};

void render_frames(const RenderArguments& arguments) {
    check_image_extension(arguments.output);
    const auto [first, last] = parse_frames(arguments);
    const Registry registry = built_in_registry();
    const Scene scene = load_scene(arguments.input, registry,
                                   {parse_size(arguments.size), arguments.overrides, arguments.camera, warn});

    ProgressLine progress;
    double frames_done = 0;
    const double frame_count = 1.0 + last - first;
    Renderer renderer({.tile_size = arguments.device.tile_size,
                       .progress = [&](double done) { progress.show((frames_done + done) / frame_count); }});
    for (int64_t frame = first; frame <= last; ++frame, ++frames_done) {
        const FrameOptions options{arguments.time + static_cast<double>(frame) / arguments.fps, arguments.fps,
                                   arguments.target};
        const Rendering rendering = at_place({arguments.input}, [&] { return renderer.render(scene, options); });
        save_image(*rendering.image, arguments.frames.empty() ? arguments.output : numbered(arguments.output, frame));
        if (!arguments.stats) continue;
        progress.wipe();
        if (!arguments.frames.empty()) std::cout << "frame " << frame << '\n';
        print_statistics(rendering.statistics);
    }
}

}  // namespace

int render(const RenderArguments& arguments) {
    if (!(arguments.fps > 0)) throw Error({{}, "--fps"}, "it must be above 0");
    with_threads(arguments.device.threads, [&] { render_frames(arguments); });
    return exit_success;
}

}  // namespace tessera::cli
