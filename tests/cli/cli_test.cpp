// The program, run as a user runs it.
#include <cstdlib>

#include <sys/wait.h>

#include <tessera/core/image_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

struct Shell : ScratchFolder {
    std::string out, err;

    Shell() {
        write("scenes/a/red.json", R"({"size": [8, 6], "camera": {"background": [1, 0, 0, 1]}})");
        write("scenes/moving.json", R"({"size": [16, 8], "camera": {"position": [0, 0, 2]}, "ambient": [1, 1, 1],
            "objects": [{"mesh": "quad", "position": {"keyframes": [[0, [-1, 0, 0]], [1, [1, 0, 0]]]}}]})");
    }

    /// Returns the exit status.
    int operator()(const std::string& arguments) {
        const int status = std::system(
            ("cd '" + (*this / "").string() + "' && '" TESSERA_PROGRAM "' " + arguments + " >out 2>err").c_str());
        out = contents_of(*this / "out");
        err = contents_of(*this / "err");
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    Pixels image(const std::string& name) const { return Pixels(load_image(*this / name)); }
};

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

TEST_CASE("render writes each format, quietly") {
    Shell tessera;
    for (const std::string name : {"a.png", "a.exr", "a.pfm"}) {
        CHECK(tessera("render scenes/a/red.json -o " + name) == 0);
        CHECK(tessera.image(name).count({1, 0, 0, 1}) == 48);
        CHECK((tessera.out + tessera.err).empty());
    }
    CHECK(tessera("render --set /camera/background/1=1 --set /pipeline/hdr=true --set /camera/background/2=4 "
                  "scenes/a/red.json -o b.exr "
                  "--size 3x2 --target camera_target --threads 3 --tile-size 32 --stats") == 0);
    CHECK(tessera.image("b.exr").count({1, 1, 4, 1}) == 6);
    for (const char* word : {"time", "draws", "triangles", "fragments", "bytes", "total"})
        CHECK(has(tessera.out, word));
}

TEST_CASE("frames are the same files in any split, and as single moments") {
    Shell tessera;
    CHECK(tessera("render scenes/moving.json -o 'all_###.png' --frames 0:4 --fps 4") == 0);
    CHECK(tessera("render scenes/moving.json -o 'part_#.png' --frames 3:3 --fps 4") == 0);
    CHECK(tessera("render scenes/moving.json -o one.png --time 0.75") == 0);
    CHECK(contents_of(tessera / "all_003.png") == contents_of(tessera / "part_3.png"));
    CHECK(contents_of(tessera / "all_003.png") == contents_of(tessera / "one.png"));
    CHECK(tessera.image("all_003.png").differences(tessera.image("all_004.png")) > 0);
}

TEST_CASE("bad input exits 2, says why, and leaves the output as it was") {
    Shell tessera;
    tessera.write("kept.png", "the old contents");
    const std::pair<std::string, std::string> cases[] = {
        {"render none.json -o kept.png", "none.json: cannot be read"},
        {"render none.glb -o kept.png", "none.glb: cannot be read"},
        {"render scenes/a/red.json -o kept.png --set /camera/fvo=3",
         R"(red.json: /camera/fvo: unknown key "fvo"; did you mean "fov"?)"},
        {"render scenes/a/red.json -o kept.png --target nothing", "red.json: unknown target"},
        {"render scenes/a/red.json -o kept.png --size 0x4", "--size"},
        {"render scenes/a/red.json -o kept.png --frames 0:3", "#"},
        {"render scenes/a/red.json -o kept.png --tile-size 48", "--tile-size"},
        {"render scenes/a/red.json -o kept.gif", ".png, .exr or .pfm"},
        {"render scenes/a/red.json -o no/folder.png", "cannot be written"},
        {"render scenes/a/red.json", "--output"},
        {"compare kept.png kept.png", "kept.png"},
        {"test nowhere --golden g", "nowhere"},
        {"shaders unlti", R"(did you mean "unlit")"},
        {"", "render"},
    };
    for (const auto& bad : cases) {
        CHECK_MESSAGE(tessera(bad.first) == 2, bad.first);
        CHECK_MESSAGE(has(tessera.err, bad.second), tessera.err);
        CHECK(tessera.out.empty());
    }
    CHECK(contents_of(tessera / "kept.png") == "the old contents");
}

TEST_CASE("compare exits 1 for a difference") {
    Shell tessera;
    tessera("render scenes/a/red.json -o a.png");
    tessera("render scenes/a/red.json -o a.exr");
    tessera("render scenes/a/red.json -o b.png --set /camera/background=#ff0200");
    CHECK(tessera("compare a.png a.exr") == 0);
    CHECK(tessera("compare a.png b.png") == 1);
    CHECK(has(tessera.out, "48 of 48 pixels"));
    CHECK(tessera("compare a.png b.png --tolerance 1 --max-pixels 47") == 1);
    CHECK(tessera("compare a.png b.png --tolerance 2") == 0);
}

TEST_CASE("test fails without goldens, accepts them on request, and then notices a change") {
    Shell tessera;
    CHECK(tessera("test scenes --golden g") == 1);
    CHECK_FALSE(fs::exists(tessera / "g"));
    CHECK(tessera("test scenes --golden g --update") == 0);
    CHECK(tessera.image("g/a/red.png").count({1, 0, 0, 1}) == 48);
    CHECK(tessera("test scenes --golden g") == 0);

    tessera.write("scenes/a/red.json", R"({"size": [8, 6], "camera": {"background": "#fe0000"}})");
    tessera.write("scenes/broken.json", "{");
    CHECK(tessera("test scenes --golden g") == 1);
    CHECK(has(tessera.out, "1 passed, 2 failed"));
    CHECK(tessera("test scenes --golden g --update") == 1);
    CHECK(has(tessera.out, "1 passed, 1 failed, 1 updated"));
    CHECK(tessera("test g --golden g") == 1);  // It holds no scenes.
}

TEST_CASE("shaders and --version describe the program") {
    Shell tessera;
    CHECK(tessera("shaders blinn_phong") == 0);
    CHECK((has(tessera.out, "gloss") && has(tessera.out, "(8 to 50)") && !has(tessera.out, "view_projection")));
    CHECK(tessera("shaders") == 0);
    CHECK((has(tessera.out, "shader pbr") && has(tessera.out, "mesh sphere")));
    CHECK(tessera("--version") == 0);
    CHECK((has(tessera.out, "avx2") || has(tessera.out, "sse2") || has(tessera.out, "neon")));
    if (std::getenv("GLIBC_TUNABLES") != nullptr) CHECK_FALSE(has(tessera.out, "avx2"));
}

}  // namespace
}  // namespace tessera::test
