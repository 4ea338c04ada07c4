// CTest tells a skipped suite from a failed one by its exit status.
#include "support/skipping.h"

#include <cstdlib>

#include <sys/wait.h>

#include "support/support.h"

namespace tessera::test {
namespace {

TEST_CASE("stand-in that skips" * doctest::skip()) { note_skipped("it is meant to"); }
TEST_CASE("stand-in that fails" * doctest::skip()) { FAIL("it is meant to"); }

TEST_CASE("a test that is left out hides no failure of another") {
    const auto status_of = [](const std::string& tests) {
        const std::string program = std::filesystem::read_symlink("/proc/self/exe");
        const int status = std::system(("'" + program + "' --no-skip '-tc=" + tests + "' >/dev/null").c_str());
        return WEXITSTATUS(status);
    };
    CHECK(status_of("stand-in that skips") == 77);
    CHECK(status_of("stand-in that *") == 1);
}

}  // namespace
}  // namespace tessera::test
