// Times Tessera and Mesa's llvmpipe on the same command lists, turn by turn in one process, on the same threads.
//
//     tessera_bench [THREADS [ROUNDS [PART OF A WORKLOAD'S NAME]]]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <thread>

#include <fmt/core.h>

#include <tessera/core/image_file.h>
#include <tessera/core/threads.h>
#include <tessera/core/version.h>
#include <tessera/effects/effects.h>
#include <tessera/golden/compare.h>
#include <tessera/pipeline/renderer.h>

#include "bench/timings.h"
#include "bench/whole_runs.h"
#include "bench/workloads.h"
#include "port/runner.h"

namespace tessera::bench {
namespace {

constexpr Vec2i image_size{1920, 1080};
/// llvmpipe filters and blends in 8 bits, so it strays by a few steps. A wrong frame would stray by far more.
const CompareOptions agreement{.tolerance = 8, .max_pixels = image_size.x * image_size.y / 50};

/// Returns how many times quicker Tessera is.
double run_workload(const Workload& workload, int rounds) {
    const Frame frame = Renderer().record(workload.build(built_in_registry(), image_size));
    // The peer uploads before Tessera draws, so that it cannot inherit a finished image.
    port::Runner peer(frame.commands);
    Device device;
    for (int warm_up = 0; warm_up < 2; ++warm_up) {
        peer.run();
        device.run(frame.commands);
    }
    const Comparison comparison = compare_images(peer.read_back(*frame.image), *frame.image, agreement);
    if (!comparison.matches) {
        save_image(peer.read_back(*frame.image), "bench_llvmpipe.png");
        save_image(*frame.image, "bench_tessera.png");
        throw Error({workload.name}, "bench_llvmpipe.png and bench_tessera.png disagree: " + comparison.summary());
    }

    Timings ours, theirs;
    for (int round = 0; round < rounds; ++round) {
        ours.measure([&] { device.run(frame.commands); });
        theirs.measure([&] { peer.run(); });
    }
    const double speed = theirs.median() / ours.median();
    fmt::print("| {:<20} | {:>20} | {:>20} | {:>6.2f}x | {}x |\n", workload.name, ours.text(), theirs.text(), speed,
               workload.target);
    return speed;
}

void run(const std::vector<std::string>& arguments) {
    const int threads =
        !arguments.empty() ? std::stoi(arguments[0]) : static_cast<int>(std::thread::hardware_concurrency());
    const int rounds = arguments.size() > 1 ? std::max(1, std::stoi(arguments[1])) : 21;
    setenv("LP_NUM_THREADS", std::to_string(threads).c_str(), 1);
    const port::Context context(port::Context::Driver::software);

    fmt::print("Tessera {} ({}) against {}\n", version(), instruction_set(), context.description());
    fmt::print("{}x{}, {} threads; milliseconds as the median (and quartiles) of {} rounds\n\n", image_size.x,
               image_size.y, threads, rounds);
    fmt::print("| Work | Tessera | llvmpipe | Speed | Target |\n|---|---:|---:|---:|---:|\n");
    const auto is_chosen = [&](const std::string& name) {
        return arguments.size() <= 2 || name.find(arguments[2]) != std::string::npos;
    };
    double product = 1, frames = 0;
    for (const Workload& workload : workloads()) {
        if (!is_chosen(workload.name)) continue;
        with_threads(threads, [&] {
            const double speed = run_workload(workload, rounds);
            product *= workload.whole_frame ? speed : 1;
            frames += workload.whole_frame ? 1 : 0;
        });
    }
    if (frames > 1)
        fmt::print("| whole frames, geometric mean | | | {:.2f}x | 2.5x |\n", std::pow(product, 1 / frames));
    if (is_chosen("start")) time_start_to_png(threads, rounds);
    if (is_chosen("own shaders")) with_threads(threads, [&] { time_own_shaders(rounds); });
}

}  // namespace
}  // namespace tessera::bench

int main(int argc, char** argv) {
    try {
        tessera::bench::run({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fputs((std::string("error: ") + error.what() + '\n').c_str(), stderr);
        return 1;
    }
}
