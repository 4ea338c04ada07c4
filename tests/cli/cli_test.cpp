// The program, run as a user runs it.
#include <nlohmann/json.hpp>

#include "cli/shell.h"

namespace tessera::test {
namespace {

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
        {"render scenes/a/red.json -o kept.png --time ''", "--time: its value is empty"},
        {"render scenes/a/red.json -o kept.png --fps inf", "--fps"},
        {"render scenes/a/red.json -o kept.png --threads 1.5", "--threads: expected a whole number"},
        {"render scenes/a/red.json -o kept.png --max-memory -1", "--max-memory: expected a size"},
        {"inspect scenes/a/red.json -o kept.png --until '#'", "--until"},
        {"inspect scenes/a/red.json -o kept.png --until 99999999999999999999999", "--until"},
        {"test scenes --golden '' --update", "--golden: its value is empty"},
        {"test scenes --golden= --update", "--golden: its value is empty"},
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
    for (const std::string enough : {"48", "048", "050", "48.0", "1e2"})
        CHECK_MESSAGE(tessera("compare a.png b.png --max-pixels " + enough) == 0, enough);
}

TEST_CASE("compare prints JSON and hints, writes a diff, and names what it cannot read") {
    Shell tessera;
    tessera("render scenes/moving.json -o left.png --size 64x32");
    tessera("render scenes/moving.json -o right.png --size 64x32 --time 1");
    CHECK(tessera("compare left.png right.png --diff diff.png --flip") == 1);
    CHECK_HAS(tessera.out, "hint: the image is flipped horizontally");
    CHECK(tessera.image("diff.png").count(red) > 0);
    CHECK(tessera("compare left.png right.png --json") == 1);
    const auto result = nlohmann::json::parse(tessera.out);
    CHECK((result["matches"] == false && result["largest_difference"] == 255 && result["hints"].size() == 1));
    CHECK(result["differing_pixels"] == tessera.image("left.png").differences(tessera.image("right.png")));

    tessera.write("pointer.png", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n");
    CHECK(tessera("compare pointer.png left.png") == 2);
    CHECK_HAS(tessera.err, "Git LFS pointer");
    CHECK(tessera("compare left.png right.png --tolerance nan") == 2);
}

TEST_CASE("inspect prints the frame, and compare takes its dumps") {
    Shell tessera;
    CHECK(tessera("inspect scenes/moving.json --dump a --html a.html --overdraw over.png -o last.png") == 0);
    CHECK((has(tessera.out, "draw with blinn_phong") && tessera.exists("a.html") && tessera.exists("over.png")));
    CHECK(tessera("inspect scenes/moving.json --dump b --time 0.5 --pixel 8,4") == 0);
    CHECK_HAS(tessera.out, "primitive");
    CHECK(tessera("compare a a") == 0);
    CHECK(tessera("compare a b") == 1);
    CHECK_HAS(tessera.out, "forward_opaque");
}

TEST_CASE("what passes the memory limit is refused by its key, before it is allocated") {
    Shell tessera;
    tessera.write("large.json", R"({"output": "a", "targets": {"a": {"format": "rgba32f", "size": [16000, 16000]},
        "b": {"format": "rgba32f", "size": [16000, 16000]}, "c": {"format": "rgba32f", "size": [16000, 16000]}}})");
    // A sanitizer reserves more address space than any cap.
    const std::string capped = std::string(TESSERA_SANITIZE).empty() ? "ulimit -v 4194304; " : "";
    CHECK(tessera.script(capped + "tessera render large.json -o a.png") == 2);
    CHECK((has(tessera.err, "/targets/c") && has(tessera.err, "--max-memory")));
    CHECK(tessera("render scenes/a/red.json -o a.png --size 1024x1024 --max-memory 8MiB") == 2);
    CHECK_HAS(tessera.err, "/size");
    CHECK(tessera("render scenes/a/red.json -o a.png --size 1024x1024 --max-memory 16MiB") == 0);
}

TEST_CASE("a test's failure names the flag that would cure it") {
    Shell tessera;
    tessera.write("scenes/own.json",
                  R"({"camera": {}, "objects": [{"mesh": "quad", "material": {"shader": "my/own"}}]})");
    tessera.write("scenes/large.json", R"({"size": [4096, 4096], "camera": {}})");
    CHECK(tessera("test scenes --golden g --max-memory 16MiB") == 1);
    CHECK((has(tessera.out, "Load your own with --shaders") && has(tessera.out, "--max-memory raises it")));
}

TEST_CASE("generated meshes, textures and particles are counted before the first is made") {
    Shell tessera;
    const auto refusal_of = [&](const std::string& object) {
        std::string objects = object;
        for (int copy = 0; copy < 200; ++copy) objects += "," + object;
        tessera.write("many.json", R"({"camera": {}, "objects": [)" + objects + "]}");
        const std::string capped = std::string(TESSERA_SANITIZE).empty() ? "ulimit -v 4194304; " : "";
        CHECK(tessera.script(capped + "tessera render many.json -o a.png") == 2);
        CHECK_HAS(tessera.err, "--max-memory");
        return tessera.err;
    };
    CHECK_HAS(refusal_of(R"({"mesh": {"generate": {"type": "terrain", "segments": 2048}}})"),
              "/objects/28/mesh/generate");
    CHECK_HAS(refusal_of(R"({"mesh": "quad", "material": {"shader": "unlit", "properties": {"main_tex":
                             {"generate": {"type": "noise", "size": 4096}}}}})"),
              "/objects/96/material");
    CHECK_HAS(refusal_of(R"({"particles": {"rate": 1e6, "lifetime": 1}})"), "/objects/30/particles");
}

TEST_CASE("a material that nothing is drawn with gets a warning") {
    Shell tessera;
    CHECK(tessera(R"(render scenes/a/red.json -o a.png --set '/objects=[{"material": {"shader": "unlit"}}]')") == 0);
    CHECK_HAS(tessera.err, "/objects/0/material");
}

TEST_CASE("a full disk, a closed pipe or a kill leaves every file whole") {
    Shell tessera;
    tessera("render scenes/a/red.json -o kept.pfm");
    CHECK(tessera.script("ulimit -f 8; tessera render scenes/a/red.json -o kept.pfm --size 200x200") == 2);
    CHECK(tessera.image("kept.pfm").width == 8);
    CHECK(tessera.script("ls -A | grep tmp") == 1);
    CHECK(tessera("shaders >/dev/full") == 2);
    CHECK(tessera.script("(tessera schema; echo $? >status) | true; exit $(cat status)") == 2);

    for (const std::string signal : {"TERM", "KILL"}) {
        tessera.script(
            "rm -rf f; mkdir f; tessera render scenes/moving.json -o 'f/#.png' --size 600x600 --frames 0:9999 & "
            "while [ ! -e f/3.png ] && kill -0 $!; do sleep 0.01; done; kill -" +
            signal + " $!; wait");
        CHECK(tessera.exists("f/3.png"));
        for (const fs::path& file : fs::directory_iterator(tessera / "f")) {
            if (file.extension() == ".png") CHECK(load_image(file).width() == 600);
        }
    }
}

TEST_CASE("an output keeps its permissions and its links, and may be a pipe") {
    Shell tessera;
    tessera.write("private.png", "old");
    CHECK(tessera.script("chmod 600 private.png; tessera render scenes/a/red.json -o private.png") == 0);
    CHECK(fs::status(tessera / "private.png").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(tessera.script("chmod 400 private.png; tessera render scenes/moving.json -o private.png") == 2);
    CHECK((has(tessera.err, "read-only") && tessera.image("private.png").width == 8));

    fs::create_symlink("../new.png", tessera / "scenes/link.png");
    for (const std::string scene : {"a/red", "moving"}) {
        CHECK(tessera("render scenes/" + scene + ".json -o scenes/link.png") == 0);
        CHECK(tessera.image("new.png").width == (scene == "moving" ? 16 : 8));
    }
    fs::create_symlink("cycle.png", tessera / "cycle.png");
    CHECK(tessera("render scenes/moving.json -o cycle.png") == 2);

    tessera("test scenes --golden g --junit /dev/stdout | cat");
    CHECK((has(tessera.out, "</testsuites>") && has(tessera.out, "0 passed, 2 failed")));
    tessera.script("echo before; tessera test scenes --golden g --junit /dev/stdout; echo after");
    CHECK((tessera.out.starts_with("before") && has(tessera.out, "</testsuites>") && tessera.out.ends_with("after\n")));
}

TEST_CASE("shaders and --version describe the program") {
    Shell tessera;
    CHECK(tessera("shaders blinn_phong") == 0);
    CHECK((has(tessera.out, "gloss") && has(tessera.out, "(8 to 50)") && !has(tessera.out, "view_projection")));
    CHECK(tessera("shaders") == 0);
    CHECK((has(tessera.out, "shader pbr") && has(tessera.out, "mesh sphere")));
    CHECK(tessera("--version") == 0);
    CHECK((has(tessera.out, "avx2") || has(tessera.out, "sse2") || has(tessera.out, "neon")));
    if (const char* masked = std::getenv("GLIBC_TUNABLES"))
        CHECK_FALSE(has(tessera.out, has(masked, "-AVX2") ? "avx2" : "avx512"));
}

}  // namespace
}  // namespace tessera::test
