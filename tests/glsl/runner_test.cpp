// The runner of piglit's files must fail what is wrong, or its count says nothing.
#include <fmt/core.h>

#include "shader_test/run_test.h"
#include "support/support.h"

namespace tessera::test {
namespace {

std::string outcome_of(const std::string& commands) {
    const ScratchFolder folder;
    const auto file = folder.write("a.shader_test", R"([require]
GLSL >= 4.30
SIZE 8 4
[vertex shader passthrough]
[fragment shader]
layout(binding = 1) buffer Counts { int count; };
uniform vec4 color;
out vec4 result;
void main() { result = color; atomicAdd(count, 1); }
[test]
ssbo 1 4
uniform vec4 color 0 1 0 1
draw rect -1 -1 1 1
)" + commands);
    Device device;
    return error_of([&] { shader_test::run_test(file, device); });
}

TEST_CASE("the runner passes right probes, and tells the line and cause of any other") {
    CHECK(outcome_of("probe rect rgba (0, 0, 4, 2) (0, 1, 0, 1)\nrelative probe rgb (1, 1) (0, 0, 0)\nprobe ssbo int 1 "
                     "0 == 8") == "no error");
    const std::pair<const char*, const char*> failures[] = {
        {"probe all rgba 0 1 0 1", "the pixel (4, 0) is 0 0 0 0"},
        {"probe rect rgb (0, 0, 4, 3) (0, 1, 0)", "the pixel (0, 2) is 0 0 0"},
        {"probe rgba 0 0 0 1 0 0.98", "the pixel (0, 0) is 0 1 0 1"},
        {"probe rgb 8 0 0 0 0", "the probe lies outside"},
        {"probe ssbo int 1 0 < 8", "the word at 0 is 8"},
        {"uniform float missing 1", "the program has no uniform missing"},
        {"enable GL_FOG", "Tessera has no GL_FOG"},
        {"dance", "the runner has no command dance"}};
    for (const auto& [command, cause] : failures) {
        const std::string outcome = outcome_of(command), expected = fmt::format("a.shader_test: line 14: {}", cause);
        CHECK_MESSAGE(outcome.find(expected) != outcome.npos, outcome);
    }
}

}  // namespace
}  // namespace tessera::test
