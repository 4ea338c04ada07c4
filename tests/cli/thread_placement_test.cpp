#include "cli/thread_placement.h"

#include <thread>

#include <doctest/doctest.h>
#include <sched.h>

#include "support/skipping.h"

namespace tessera::test {
namespace {

cpu_set_t allowed_cores() {
    cpu_set_t cores;
    REQUIRE(sched_getaffinity(0, sizeof cores, &cores) == 0);
    return cores;
}

TEST_CASE("a thread leaves the core that it is told to, and keeps the cores that it was allowed") {
    const cpu_set_t all = allowed_cores();
    if (CPU_COUNT(&all) < 2) return note_skipped("there is only one core");
    // The system may move the thread too, but hardly ever in the moment between two calls.
    constexpr int tries = 20;
    int departures = 0;
    std::thread([&] {
        for (int i = 0; i < tries; ++i) {
            const int core = sched_getcpu();
            cli::leave_core(core);
            departures += sched_getcpu() != core ? 1 : 0;
            const cpu_set_t after = allowed_cores();
            CHECK(CPU_EQUAL(&all, &after));
        }
    }).join();
    CHECK(departures > tries / 2);
}

}  // namespace
}  // namespace tessera::test
