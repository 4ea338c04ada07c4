#include <nlohmann/json.hpp>

#include "cli/shell.h"

namespace tessera::test {
namespace {

/// A scene around a shader whose root is of a negative number in the first `edge` columns.
struct Roots : Shell {
    Roots() {
        write("roots/root.frag", R"(precision highp float;
            uniform float edge;
            void main() {
                mediump float large = gl_FragCoord.y * 100000.0;
                highp float wide = large; gl_FragColor = vec4(sqrt(gl_FragCoord.x - edge), wide / 6e5, 0, 1);
            })");
        write("roots/scene.json",
              R"({"size": [8, 2], "targets": {"out": {}}, "output": "out", "test": {"forbid_undefined": true},
            "commands": [{"op": "blit", "dest": "out",
                          "material": {"shader": {"fragment": "root.frag"}, "properties": {"edge": 3}}}]})");
    }
};

TEST_CASE("inspect --undefined names the file and the line, and fails if there is any") {
    Roots tessera;
    CHECK(tessera("inspect roots/root.frag --size 8x2 --set edge=3 --undefined") == 1);
    CHECK_HAS(tessera.out, "roots/root.frag:5: outside domain: sqrt of a negative number; 6 pixels, first pixel 0,0");
    CHECK(tessera("inspect roots/scene.json --undefined --json") == 1);
    CHECK(nlohmann::json::parse(tessera.out)["undefined"][0]["count"] == 6);
    CHECK(tessera("inspect roots/root.frag --size 8x2 --set edge=0 --undefined") == 0);
    CHECK(tessera("inspect scenes/moving.json --undefined") == 0);
}

TEST_CASE("a scene's test can forbid what is undefined, and an update then accepts nothing") {
    Roots tessera;
    CHECK(tessera("test roots --golden golden --update") == 1);
    CHECK_HAS(tessera.out, "root.frag:5: outside domain");
    CHECK(!tessera.exists("golden/scene.png"));
    CHECK(tessera.script("sed -i s/true/false/ roots/scene.json && tessera test roots --golden golden --update") == 0);
    CHECK(tessera("test roots --golden golden --undefined") == 1);
    CHECK(tessera("test roots --golden golden --precision half") == 1);
    CHECK_HAS(tessera.out, "--precision=half");
}

TEST_CASE("half precision comes from the flag or from the scene, and shows in a trace") {
    Roots tessera;
    const auto green = [&](const std::string& flags) {
        CHECK_MESSAGE(tessera("render roots/scene.json -o out.png " + flags) == 0, tessera.err);
        return tessera.image("out.png")(7, 0).y;
    };
    CHECK(green("") == doctest::Approx(0.25).epsilon(0.01));
    CHECK(green("--precision half") == 1);
    CHECK(green("--set /precision=half --precision full") < 1);
    CHECK(tessera("render roots/scene.json -o out.png --precision quarter") == 2);
    const std::string trace = "inspect roots/scene.json --pixel 7,0 --trace ";
    CHECK(tessera(trace) == 0);
    CHECK_HAS(tessera.out, "root.frag:4: mediump float large = gl_FragCoord.y * 100000.0;");
    CHECK_HAS(tessera.out, "wrote large = 150000");
    for (const char* half : {"--precision half", "--set /precision=half"}) {
        CHECK(tessera(trace + half) == 0);
        CHECK_HAS(tessera.out, "wrote large = inf");
    }
    CHECK(tessera("inspect roots/scene.json --trace") == 2);
    CHECK(tessera("inspect roots/scene.json --invocation 1,x") == 2);
}

}  // namespace
}  // namespace tessera::test
