#include "core/parallel/thread_placement.h"

#include <doctest/doctest.h>

namespace tessera::test {
namespace {

cpu_set_t allowed_cores() {
    cpu_set_t cores;
    REQUIRE(sched_getaffinity(0, sizeof cores, &cores) == 0);
    return cores;
}

void allow(const cpu_set_t& cores) { REQUIRE(sched_setaffinity(0, sizeof cores, &cores) == 0); }

TEST_CASE("a thread that finds itself on the starter's core keeps the cores that it was allowed") {
    const cpu_set_t all = allowed_cores();
    cpu_set_t only_this{};
    CPU_SET(sched_getcpu(), &only_this);
    allow(only_this);
    const ThreadPlacement placement;
    for (const cpu_set_t& before : {all, only_this}) {
        cpu_set_t after{};
        std::thread([&] {
            allow(before);
            placement.settle();
            after = allowed_cores();
        }).join();
        CHECK(CPU_EQUAL(&before, &after));
    }
    allow(all);
}

}  // namespace
}  // namespace tessera::test
