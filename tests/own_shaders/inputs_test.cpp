#include "cli/shell.h"

namespace tessera::test {
namespace {

TEST_CASE("a shader's source and its headers are inputs, whether it is compiled or cached") {
    Shell tessera;
    tessera.write("mine.h", "#include <tessera/pipeline/extension.h>\n");
    tessera.write("mine.cpp", "#include \"mine.h\"\nTESSERA_EXTENSION(registry) { (void)registry; }\n");
    for (const std::string file : {"mine.h", "mine.cpp", "mine.h"}) {
        CHECK(tessera("inspect scenes/a/red.json --shaders mine.cpp --html " + file) == 2);
        CHECK_HAS(tessera.err, "is an input of this run");
    }
}

}  // namespace
}  // namespace tessera::test
