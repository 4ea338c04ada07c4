// The cache of compiled sources. The source here is tiny: its version is a word from a header, which the refusal shows.
#include <tessera/scenes/load_shaders.h>

#include "cli/shell.h"

namespace tessera::test {
namespace {

struct CachingShell : Shell {
    CachingShell() {
        write("s.cpp", R"(#include "word.h"
            #pragma GCC visibility push(default)
            extern "C" const char* tessera_extension_version() { return WORD; }
            extern "C" void tessera_extension_add() {})");
        compile_with("c++ \"$@\"");
    }

    void compile_with(const std::string& lines) {
        fs::permissions(
            write("cxx", "#!/bin/sh\n[ \"$1\" != --version ] || exec c++ --version\necho >compiled\n" + lines + "\n"),
            fs::perms::owner_all);
    }
    void define(const std::string& folder, const std::string& word) {
        write(folder + "/word.h", "#define WORD \"" + word + "\"\n");
    }

    /// The word in the library that was loaded, and whether that was compiled for this run.
    std::string load(const std::string& variables = "") {
        script("rm -f compiled; CXX=./cxx " + variables + " tessera shaders --shaders s.cpp");
        const std::string before = "built for Tessera ";
        const size_t at = err.find(before);
        if (at == std::string::npos) return err;
        return err.substr(at + before.size(), err.find(',', at) - at - before.size()) +
               (exists("compiled") ? ", compiled" : ", cached");
    }
};

TEST_CASE("the cache follows headers that the environment's search path finds") {
    for (const std::string variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
        CachingShell tessera;
        tessera.define("a", "one");
        tessera.define("b", "two");
        CHECK(tessera.load(variable + "=a") == "one, compiled");
        CHECK(tessera.load(variable + "=a") == "one, cached");
        CHECK(tessera.load(variable + "=c:b/") == "two, compiled");
        tessera.define("b", "edited");
        CHECK(tessera.load(variable + "=c:b/") == "edited, compiled");
        tessera.define("c", "earlier");
        CHECK(tessera.load(variable + "=c:b/") == "earlier, compiled");
    }
}

TEST_CASE("old code is not kept under a header that was edited during the compile") {
    CachingShell tessera;
    tessera.define(".", "old");
    tessera.define("next", "new");
    tessera.compile_with("c++ \"$@\" && if [ -f next/word.h ]; then mv next/word.h .; fi");
    CHECK(tessera.load() == "old, compiled");
    CHECK(tessera.load() == "new, compiled");
    CHECK(tessera.load() == "new, cached");
}

TEST_CASE("a damaged file in the cache, or a changed compiler, leads to a new compile") {
    CachingShell tessera;
    tessera.define(".", "one");
    CHECK(tessera.load() == "one, compiled");
    for (const char* damage :
         {"truncate -s 5000 cache/*.so", "truncate -s 0 cache/*.so", "truncate -s 30 cache/*.d", "echo >>cxx",
          "for f in cache/*.so; do printf damage | dd of=$f bs=1 seek=4100 conv=notrunc; done"}) {
        CAPTURE(damage);
        REQUIRE(tessera.script(damage) == 0);
        CHECK(tessera.load() == "one, compiled");
        CHECK(tessera.load() == "one, cached");
    }
}

TEST_CASE("a cache that cannot be written is named, and the source is still loaded") {
    CachingShell tessera;
    tessera.define(".", "one");
    setenv("TESSERA_CACHE", (tessera / "s.cpp/below").c_str(), 1);
    Registry empty;
    std::string warning;
    CHECK_ERROR(load_shaders(empty, tessera / "s.cpp", [&](const std::string& text) { warning = text; }),
                "built for Tessera one");
    unsetenv("TESSERA_CACHE");
    CHECK_HAS(warning, "s.cpp/below/\" cannot be written");
}

}  // namespace
}  // namespace tessera::test
