#include <charconv>
#include <iostream>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include <tessera/core/image_file.h>
#include <tessera/core/threads.h>
#include <tessera/golden/buffers.h>
#include <tessera/pipeline/renderer.h>

#include "commands.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

Vec2i parse_frames(const RenderArguments& arguments) {
    if (arguments.frames.empty()) return {0, 0};
    const Vec2i range = parse_pair("--frames", arguments.frames, ":", "FIRST:LAST, such as 0:59");
    if (range.x < 0 || range.y < range.x)
        throw Error({{}, "--frames"}, "the first must be 0 or more, and the last no less");
    if (arguments.output.find('#') == std::string::npos) {
        throw Error({{}, "--frames"},
                    "the output's name needs a run of # for the frame's number, as in frame_####.png");
    }
    return range;
}

/// Puts the number, padded with zeros, in place of the last run of #.
std::string numbered(std::string name, int64_t frame) {
    const size_t end = name.rfind('#') + 1, start = name.find_last_not_of('#', end - 1) + 1;
    return name.replace(start, end - start, fmt::format("{:0{}}", frame, end - start));
}

/// Only a file that exists can be lost. So it looks through the folder, and not through the frames, which may be
/// endless.
void check_frames(const std::string& pattern, Vec2i frames, RunFiles& files) {
    const size_t number_start = pattern.find_last_not_of('#', pattern.rfind('#')) + 1;
    const size_t name_start = pattern.rfind('/', number_start) + 1;
    const size_t number_at = number_start - name_start;
    std::error_code ignored;
    for (const fs::path& entry : fs::directory_iterator(pattern.substr(0, name_start) + ".", ignored)) {
        const std::string name = entry.filename();
        // Digits of the pattern's own may follow the number, so it may end anywhere.
        for (size_t end = number_at + 1; end <= name.size(); ++end) {
            int frame = -1;
            if (std::from_chars(&name[number_at], name.data() + end, frame).ptr != name.data() + end) break;
            if (frame >= frames.x && frame <= frames.y) files.check_output(numbered(pattern, frame));
        }
    }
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

}  // namespace

int render(const Engine& engine, RenderArguments arguments, RunFiles& files) {
    if (arguments.scene.turntable > 0 && arguments.frames.empty() && arguments.output.find('#') != std::string::npos)
        arguments.frames = fmt::format("0:{}", arguments.scene.turntable - 1);
    check_output_extension(arguments.output);
    const Vec2i frames = parse_frames(arguments);
    const SceneArguments& given = arguments.scene;
    const Scene scene = load(engine, given);
    arguments.frames.empty() ? files.claim_output(arguments.output) : check_frames(arguments.output, frames, files);

    ProgressLine progress;
    int64_t frame = frames.x;
    const auto show_progress = [&](double done) {
        progress.show((static_cast<double>(frame - frames.x) + done) / (1.0 + frames.y - frames.x));
    };
    Renderer renderer({.tile_size = engine.tile_size, .progress = show_progress});
    Sequence sequence(scene);
    Rendering drawn, finished;
    const auto draw = [&] {
        const FrameOptions options{given.time + static_cast<double>(frame) / given.fps, given.fps, given.target};
        drawn = at_place({given.input}, [&] { return renderer.render(sequence, options); });
        check_output_kind(arguments.output, drawn.buffer != nullptr);
    };
    const auto write_finished = [&] {
        const std::string file = arguments.frames.empty() ? arguments.output : numbered(arguments.output, frame - 1);
        finished.buffer ? save_buffer(*finished.buffer, file) : save_image(*finished.image, file);
    };
    for (; frame <= frames.y; ++frame) {
        // A frame is written while the next is drawn.
        frame > frames.x ? run_together(write_finished, draw) : draw();
        finished = std::exchange(drawn, {});
        if (!arguments.stats) continue;
        progress.wipe();
        if (!arguments.frames.empty()) std::cout << "frame " << frame << '\n';
        print_statistics(finished.statistics);
    }
    run_together(write_finished, [&] { renderer = Renderer(); });  // Freeing the targets takes a while too.
    return exit_success;
}

}  // namespace tessera::cli
