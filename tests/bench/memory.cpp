// How much memory a frame takes, and how near the simplest passes come to the memory's own speed.
#include <cmath>
#include <cstring>
#include <fstream>

#include <malloc.h>

#include <tessera/core/threads.h>
#include <tessera/effects/effects.h>
#include <tessera/pipeline/renderer.h>

#include "bench/parts.h"
#include "bench/timings.h"
#include "golden/port/runner.h"

namespace tessera::bench {
namespace {

constexpr double mebibyte = 1 << 20;

/// The process's largest resident size during the work, in MiB.
double peak_during(const std::function<void()>& work) {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";
    work();
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    status >> word;
    return std::stod(word) / 1024;
}

/// Visits a table of the list, up to the first handle that it refuses.
template <class T, class Visit>
void for_each_resource(const CommandList& list, Visit visit) {
    try {
        for (Handle<T> handle{0};; ++handle.index) visit(list[handle]);
    } catch (const Error&) {
        return;
    }
}

/// Of the targets, textures and meshes, in MiB.
double size_of_resources(const CommandList& list) {
    std::map<const void*, size_t> sizes;
    for_each_resource<Image>(list, [&](const Image& image) { sizes[&image] = image.desc().bytes(); });
    for_each_resource<TextureBinding>(
        list, [&](const TextureBinding& it) { sizes[it.image.get()] = it.image->desc().bytes(); });
    for_each_resource<Mesh>(list, [&](const Mesh& mesh) { sizes[&mesh] = mesh.data().bytes(); });
    double sum = 0;
    for (const auto& entry : sizes) sum += static_cast<double>(entry.second) / mebibyte;
    return sum;
}

void print_peak_row(const Scene& scene) {
    double resources = 0, time = 0;
    const double peak = peak_during([&] {
        const Frame frame = Renderer().record(scene);
        time = median_time(1, [&] { Device().run(frame.commands); });
        resources = size_of_resources(frame.commands);
    });
    fmt::print("{:.0f}\t{:.0f}\t{:.0f}\t{:.1f}\n", resources, 1.5 * resources + 64, peak, time / 1000);
}

}  // namespace

void print_own_peak(const Settings& settings) {
    print_peak_row(settings.chosen_workloads().at(0).build(built_in_registry(), image_size));
}

void print_peers_peak(const Settings& settings) {
    const port::Context context(port::Context::Driver::software);
    const Frame frame = Renderer().record(settings.chosen_workloads().at(0).build(built_in_registry(), image_size));
    const port::Runner peer(frame.commands);
    fmt::print("{:.0f}\n", peak_during([&] { peer.run(); }));
}

void print_peak_of_extremes(const Settings& /*settings*/) {
    print_peak_row(mixed_meshes(built_in_registry(), {480, 270}));
    print_peak_row(instanced_spheres(built_in_registry(), image_size, 100'000'000));
    print_peak_row(many_draws(built_in_registry(), Vec2i(max_image_size), 300));
}

void print_memory(const Settings& settings) {
    fmt::print("| Frame | Resources, MiB | Allowed | Peak | llvmpipe's peak |\n|---|--:|--:|--:|--:|\n");
    for (const Workload& workload : settings.chosen_workloads()) {
        if (!workload.whole_frame) continue;
        const std::string only = "ONLY='" + workload.name + "' ";
        const std::vector<std::string> own = run_part(only, "own-peak")[0];
        double peers = HUGE_VAL;
        for (const std::string& mesa : settings.mesas())
            peers = std::min(peers, std::stod(run_part(only + mesa, "peers-peak")[0][0]));
        fmt::print("| {} | {} | {} | {} | {} |\n", workload.name, own[0], own[1], own[2], peers);
    }
    constexpr std::array names{"mixed meshes at 480x270", "100 million instanced triangles", "16384x16384"};
    const auto extremes = run_part("", "extremes");
    for (size_t i = 0; i < extremes.size(); ++i) {
        const std::vector<std::string>& row = extremes[i];
        fmt::print("| {}, in {} s | {} | {} | {} | |\n", names.at(i), row[3], row[0], row[1], row[2]);
    }
}

void print_memory_limit(const Settings& settings) {
    const ImageDesc desc{Format::rgba8, image_size.x, image_size.y};
    const auto first = std::make_shared<Image>(desc), second = std::make_shared<Image>(desc);
    CommandList clear, copy;
    clear.record(command::SetTargets{{{{clear.add(first)}}}});
    clear.record(command::Clear{Vec4f{0.2f, 0.4f, 0.6f, 1}});
    copy.record(command::Copy{{copy.add(first)}, {copy.add(second)}, {0, 0, desc.width, desc.height}});
    const Frame blur = Renderer().record(workloads().front().build(built_in_registry(), image_size));

    fmt::print("| On one thread | MiB written | Time | memcpy of as many |\n|---|--:|--:|--:|\n");
    with_threads(1, [&] {
        Device device;
        for (const auto& work : {std::pair<const char*, const CommandList*>{"clear", &clear},
                                 {"copy", &copy},
                                 {"blur chain", &blur.commands}}) {
            size_t bytes = 0;
            for (const PassStatistics& pass : device.run(*work.second)) bytes += pass.counts.bytes;
            std::vector<char> from(bytes, 1), to(bytes, 2);
            Timings ours, plain;
            for (int round = 0; round < settings.rounds; ++round) {
                ours.measure([&] { device.run(*work.second); });
                plain.measure([&] { asm volatile("" : : "r"(std::memcpy(to.data(), from.data(), bytes)) : "memory"); });
            }
            fmt::print("| {} | {:.1f} | {:.2f} | {:.2f} |\n", work.first, static_cast<double>(bytes) / mebibyte,
                       ours.median(), plain.median());
        }
    });
}

}  // namespace tessera::bench
