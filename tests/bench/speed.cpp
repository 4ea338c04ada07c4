// Tessera and llvmpipe run the same command lists, turn by turn in one process, on the same number of threads.
#include <cmath>

#include <fmt/os.h>

#include <tessera/core/image_file.h>
#include <tessera/core/version.h>
#include <tessera/effects/effects.h>
#include <tessera/golden/compare.h>
#include <tessera/pipeline/renderer.h>

#include "bench/parts.h"
#include "bench/timings.h"
#include "golden/port/runner.h"

namespace tessera::bench {
namespace {

void check_agreement(const std::string& name, const Image& peers, const Image& ours) {
    // llvmpipe filters and blends in 8 bits, so it strays by a few steps. A wrong frame would stray by far more.
    const Comparison comparison =
        compare_images(peers, ours, {.tolerance = 8, .max_pixels = image_size.x * image_size.y / 50});
    if (comparison.matches) return;
    save_image(peers, "bench_llvmpipe.png");
    save_image(ours, "bench_tessera.png");
    throw Error({name}, "bench_llvmpipe.png and bench_tessera.png disagree: " + comparison.summary());
}

using Rows = std::vector<std::vector<std::string>>;

/// Runs Tessera beside each Mesa, after a shell's variables. For each workload, the lowest ratio counts.
struct Contest {
    struct Result {
        std::string name, ours, theirs, target, peer;
        double speed;
    };
    std::vector<Result> results;
    std::string instruction_set;

    Contest(const Settings& settings, const std::string& variables) {
        for (const std::string& mesa : settings.mesas()) {
            const Rows rows = run_part(fmt::format("{} {}", variables, mesa), "beside-peer");
            instruction_set = rows[0][1];
            for (size_t i = 0; i + 1 < rows.size(); ++i) {
                const std::vector<std::string>& row = rows[i + 1];
                const Result result{row[0], row[1], row[2], row[4], rows[0][0], std::stod(row[3])};
                if (i == results.size()) results.push_back(result);
                if (result.speed < results[i].speed) results[i] = result;
            }
        }
    }
};

using Speeds = std::vector<std::pair<std::string, double>>;

void write_chart(const std::string& file, const Speeds& speeds) {
    constexpr int left = 160, row = 20, per_unit = 48;
    const size_t height = row * (speeds.size() + 2);
    auto svg = fmt::output_file(file);
    svg.print(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{}" font-family="sans-serif" font-size="12">)"
        "\n"
        R"(<rect width="100%" height="100%" fill="white"/>)"
        "\n",
        height);
    for (size_t i = 0; i < speeds.size(); ++i) {
        const auto& [name, speed] = speeds[i];
        const size_t y = row * (i + 1);
        const double width = std::min(speed, 9.0) * per_unit;
        svg.print(
            R"(<text x="{}" y="{}" text-anchor="end">{}</text><rect x="{}" y="{}" width="{:.0f}" height="14" fill="#3b7dc4"/>)"
            R"(<text x="{:.0f}" y="{}">{:.1f}x</text>)"
            "\n",
            left - 8, y, name, left, y - 11, width, left + width + 5, y, speed);
    }
    svg.print(
        R"(<path d="M{0} 4V{1}" stroke="#222" stroke-dasharray="3"/><text x="{0}" y="{2}" text-anchor="middle">llvmpipe's speed</text>)"
        "\n</svg>\n",
        left + per_unit, height - 30, height - 14);
}

}  // namespace

/// The peer's name and Tessera's instruction set, and then for each workload: its name, both times, the ratio and the
/// target.
void print_rows_beside_peer(const Settings& settings) {
    const port::Context context(port::Context::Driver::software);
    fmt::print("{}\t{}\n", context.description().substr(context.description().rfind("Mesa")), instruction_set());
    for (const Workload& workload : settings.chosen_workloads()) {
        const Frame frame = Renderer().record(workload.build(built_in_registry(), image_size));
        // The peer uploads before Tessera draws, so that it cannot inherit a finished image.
        port::Runner peer(frame.commands);
        Device device;
        for (int warm_up = 0; warm_up < 2; ++warm_up) {
            peer.run();
            device.run(frame.commands);
        }
        check_agreement(workload.name, peer.read_back(*frame.image), *frame.image);

        Timings ours, theirs;
        for (int round = 0; round < settings.rounds; ++round) {
            ours.measure([&] { device.run(frame.commands); });
            theirs.measure([&] { peer.run(); });
        }
        fmt::print("{}\t{}\t{}\t{}\t{}\n", workload.name, ours.text(), theirs.text(), theirs.median() / ours.median(),
                   workload.target);
    }
    print_start_row(settings);
}

void print_rows_alone(const Settings& settings) {
    fmt::print("{}\n", instruction_set());
    for (const Workload& workload : settings.chosen_workloads()) {
        const Frame frame = Renderer().record(workload.build(built_in_registry(), image_size));
        Device device;
        device.run(frame.commands);
        fmt::print("{:.0f}\n", median_time((settings.rounds + 2) / 3, [&] { device.run(frame.commands); }));
    }
}

void print_speed(const Settings& settings) {
    const Contest best(settings, ""),
        avx2(settings, fmt::format("GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F ROUNDS={}", (settings.rounds + 2) / 3));
    const Rows baseline = run_part("GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2", "alone");

    fmt::print("Tessera {}, {}x{}, {} threads; milliseconds as the median (and quartiles) of {} rounds\n\n", version(),
               image_size.x, image_size.y, settings.threads, settings.rounds);
    fmt::print(
        "| Work | {} | llvmpipe | Faster peer | Speed | Target | {} | Its speed | {} |\n"
        "|---|--:|--:|---|--:|--:|--:|--:|--:|\n",
        best.instruction_set, avx2.instruction_set, baseline[0][0]);
    const std::vector<Workload> chosen = settings.chosen_workloads();
    Speeds speeds;
    double product = 1, avx2_product = 1, frames = 0;
    for (size_t i = 0; i < best.results.size(); ++i) {
        const Contest::Result &row = best.results[i], &of_avx2 = avx2.results[i];
        const bool is_workload = i < chosen.size();
        fmt::print("| {} | {} | {} | {} | {:.2f}x | {}x | {:.0f} | {:.2f}x | {} |\n", row.name, row.ours, row.theirs,
                   row.peer, row.speed, row.target, std::stod(of_avx2.ours), of_avx2.speed,
                   is_workload ? baseline[i + 1][0] : "");
        if (is_workload) speeds.emplace_back(row.name, row.speed);
        if (is_workload && chosen[i].whole_frame) product *= row.speed, avx2_product *= of_avx2.speed, ++frames;
    }
    if (frames > 1) {
        fmt::print("| whole frames, geometric mean | | | | {:.2f}x | 2.5x | | {:.2f}x | |\n",
                   std::pow(product, 1 / frames), std::pow(avx2_product, 1 / frames));
    }
    if (!settings.chart.empty()) write_chart(settings.chart, speeds);
}

}  // namespace tessera::bench
