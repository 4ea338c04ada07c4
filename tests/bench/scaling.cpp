// How the time changes with the threads, and with the size of the job. A frame here is recorded and then run.
#include <future>

#include <tessera/core/threads.h>
#include <tessera/effects/effects.h>
#include <tessera/pipeline/renderer.h>

#include "bench/parts.h"
#include "bench/timings.h"

namespace tessera::bench {
namespace {

/// New threads start asleep and with cold caches, so the timed frame follows an untimed one.
double time_frame(Renderer& renderer, const Scene& scene, int threads) {
    double time = 0;
    with_threads(threads, [&] {
        renderer.render(scene);
        time = median_time(1, [&] { renderer.render(scene); });
    });
    return time;
}

}  // namespace

void print_threads(const Settings& settings) {
    fmt::print(
        "| Frame | 1 thread | 2 threads | Gain | The machine's gain | Gain on all cores "
        "|\n|---|--:|--:|--:|--:|--:|\n");
    for (const Workload& workload : settings.chosen_workloads()) {
        if (!workload.whole_frame) continue;
        const Scene scene = workload.build(built_in_registry(), image_size);
        Renderer renderer, other_renderer;
        Timings one, two, gain, machines_gain, gain_on_all;
        for (int round = 0; round < settings.rounds; ++round) {
            const double on_one = time_frame(renderer, scene, 1), on_two = time_frame(renderer, scene, 2);
            one.add(on_one);
            two.add(on_two);
            gain.add(on_one / on_two);
            // Two renderers that never wait for each other show what the second core is worth at this moment.
            auto other = std::async(std::launch::async, [&] { return time_frame(other_renderer, scene, 1); });
            const double own = time_frame(renderer, scene, 1);
            machines_gain.add(on_one / own + on_one / other.get());
            gain_on_all.add(on_one / time_frame(renderer, scene, 0));
        }
        fmt::print("| {} | {:.0f} | {:.0f} | {:.2f}x | {:.2f}x | {:.2f}x |\n", workload.name, one.median(),
                   two.median(), gain.median(), machines_gain.median(), gain_on_all.median());
    }
}

void print_growth(const Settings& settings) {
    const Registry registry = built_in_registry();
    fmt::print("| From | Time | Ten times as many | Ratio |\n|---|--:|--:|--:|\n");
    const auto print_row = [&](const char* name, const Scene& small, const Scene& large, int small_frames = 1,
                               int large_frames = 1) {
        Renderer renderers[2];
        const auto draw = [&](int which) {
            for (int frame = 0; frame < (which == 0 ? small_frames : large_frames); ++frame)
                renderers[which].render(which == 0 ? small : large, {.time = frame / 60.0});
        };
        Timings times[2];
        for (const int which : {0, 1}) draw(which);
        for (int round = 0; round < 2 * settings.rounds; ++round) times[round % 2].measure([&] { draw(round % 2); });
        fmt::print("| {} | {:.1f} | {:.0f} | {:.1f} |\n", name, times[0].median(), times[1].median(),
                   times[1].median() / times[0].median());
    };
    print_row("600,000 triangles", instanced_cubes(registry, image_size, 50'000),
              instanced_cubes(registry, image_size, 500'000));
    print_row("960x540 pixels", many_draws(registry, {960, 540}, 300), many_draws(registry, {3036, 1708}, 300));
    print_row("5,000 draws", many_draws(registry, image_size, 5'000), many_draws(registry, image_size, 50'000));
    print_row("50 lights", many_lights(registry, image_size, 50), many_lights(registry, image_size, 500));
    const Scene still = many_draws(registry, {960, 540}, 300);
    print_row("3 frames", still, still, 3, 30);
}

}  // namespace tessera::bench
