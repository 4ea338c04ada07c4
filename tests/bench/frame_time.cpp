// Prints the milliseconds that one workload's frame takes, warm. Without an argument it lists the workloads.
// against_release.sh builds it on two libraries, so it keeps to what 0.1.0 has.
#include <iostream>

#include <tessera/effects/effects.h>
#include <tessera/pipeline/renderer.h>

#include "bench/timings.h"
#include "bench/workloads.h"

int main(int argc, char** argv) {
    using namespace tessera;
    try {
        for (const bench::Workload& workload : bench::workloads()) {
            if (argc == 1) {
                std::cout << workload.name << '\n';
            } else if (workload.name == argv[1]) {
                const Frame frame = Renderer().record(workload.build(built_in_registry(), {1920, 1080}));
                Device device;
                device.run(frame.commands);
                std::cout << bench::median_time(3, [&] { device.run(frame.commands); }) << '\n';
            }
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
