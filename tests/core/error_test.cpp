#include "core/support/memory_budget.h"
#include "support/support.h"

namespace tessera::test {
namespace {

TEST_CASE("an error names no flag of the command line, and keeps its remedy when it gets a place") {
    MemoryBudget budget(10);
    Error caught("none");
    try {
        at_place({"scene.json", "/size"}, [&] { budget.charge(11); });
    } catch (const Error& error) {
        caught = error;
    }
    CHECK(std::string(caught.what()) ==
          "scene.json: /size: this needs 11 bytes, but only 10 bytes are left of the memory limit");
    CHECK(caught.remedy() == Remedy::raise_memory_limit);
}

}  // namespace
}  // namespace tessera::test
