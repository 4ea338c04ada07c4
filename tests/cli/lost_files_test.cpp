// No command replaces or removes a file that it reads, or one in a folder of results that Tessera did not write.
#include <map>

#include "cli/shell.h"

namespace tessera::test {
namespace {

/// Every file's bytes, but for the two that catch the program's output.
std::map<fs::path, std::string> files_in(const Shell& tessera) {
    std::map<fs::path, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(tessera / "")) {
        if (entry != fs::directory_entry(tessera / "out") && entry != fs::directory_entry(tessera / "err"))
            files[entry] = entry.is_regular_file() ? contents_of(entry) : "";
    }
    return files;
}

void check_refused(Shell& tessera, const std::string& arguments, const std::string& reason) {
    const auto before = files_in(tessera);
    CHECK_MESSAGE(tessera(arguments) == 2, arguments);
    CHECK_MESSAGE(has(tessera.err, reason), arguments, ": ", tessera.err);
    CHECK_MESSAGE((files_in(tessera) == before), arguments);
}

std::string scene_with_texture(const std::string& file) {
    return R"({"size": [4, 4], "camera": {"position": [0, 0, 2]}, "objects": [{"mesh": "quad", "material":
               {"shader": "unlit", "properties": {"main_tex": {"file": ")" +
           file + R"("}}}}]})";
}

const char* const blue_scene = R"({"size": [8, 6], "camera": {"background": [0, 0, 1, 1]}})";

TEST_CASE("no output may be an input, by whichever name") {
    Shell tessera;
    tessera.script("for name in wood mask frame_07; do tessera render scenes/a/red.json -o $name.png; done");
    tessera.write("s.json", scene_with_texture("wood.png"));
    tessera.write("masked.json", R"({"size": [8, 6], "camera": {}, "test": {"mask": "mask.png"}})");
    tessera.write("m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
    tessera.write("m.mtl", "newmtl a\nmap_Kd frame_07.png\n");
    tessera.write("m.bin", std::string(36, '\0'));
    tessera.write("m.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "m.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
    fs::create_symlink("wood.png", tessera / "soft.png");
    fs::create_hard_link(tessera / "wood.png", tessera / "hard.png");
    for (const char* arguments :
         {"render s.json -o wood.png", "render s.json -o scenes/../wood.png", "render s.json -o soft.png",
          "render s.json -o hard.png", "render m.obj --size 4x4 -o 'frame_##.png' --frames 0:2000000000",
          "render m.obj --size 4x4 -o 'frame_#7.png' --frames 0:1", "inspect s.json --html s.json --dump d",
          "inspect s.json --overdraw wood.png --html page.html", "inspect s.json -o wood.png",
          "inspect m.obj --html m.mtl", "inspect m.gltf --html m.bin", "compare wood.png mask.png --diff wood.png",
          "compare wood.png mask.png --diff mask.png", "compare wood.png soft.png --mask mask.png --diff mask.png",
          "test s.json --golden g --junit s.json", "test s.json --golden g --update --junit hard.png",
          "test masked.json --golden g --junit mask.png",
          "test scenes --golden g --filter moving --junit scenes/a/red.json"})
        check_refused(tessera, arguments, "is an input of this run");
    check_refused(tessera, "inspect s.json -o a.png --overdraw ./a.png", "two outputs");
    check_refused(tessera, "inspect s.json --dump d --html d/manifest.json", "two outputs");
    check_refused(tessera, "test s.json --golden g --report r --junit r/index.html", "two outputs");
    CHECK(tessera("render m.obj --size 4x4 -o 'frame_##.png' --frames 5:6") == 0);

    CHECK(tessera("test s.json --golden g --update") == 0);
    check_refused(tessera, "test s.json --golden g --junit g/s.png", "is a golden");
    CHECK(tessera("inspect s.json --dump d") == 0);
    check_refused(tessera, "compare d d --diff d/" + tessera.first_in("d", ".png"), "is an input of this run");
}

TEST_CASE("a sequence with one read-only frame is refused whole") {
    Shell tessera;
    tessera.write("3/f.png", "kept");
    tessera.script("mkdir 2; chmod 444 3/f.png");
    check_refused(tessera, "render scenes/moving.json -o '#/f.png' --frames 2:3", "read-only");
}

TEST_CASE("a dump replaces its own files, and only those") {
    Shell tessera;
    tessera("render scenes/a/red.json -o 2024_wood.png");
    tessera.write("inputs/notes.txt", "mine");
    CHECK(tessera("inspect scenes/moving.json --dump .") == 0);
    CHECK(tessera.exists("inputs/mesh1.ply"));
    CHECK(tessera("inspect scenes/a/red.json --dump .") == 0);
    CHECK((tessera.exists("2024_wood.png") && tessera.exists("inputs/notes.txt")));
    CHECK_FALSE(tessera.exists("inputs/mesh1.ply"));
    tessera("inspect scenes/a/red.json --dump clean");
    CHECK_MESSAGE(tessera("compare . clean") == 0, tessera.out);

    const std::string pass = tessera.first_in("clean", ".png");
    tessera.write("s.json", scene_with_texture("clean/" + pass));
    check_refused(tessera, "inspect s.json --dump clean", "is an input of this run");
    tessera.write("clean/" + pass, "a capture, saved over it");
    check_refused(tessera, "inspect scenes/a/red.json --dump clean", "Tessera did not write");
    for (const std::string name : {"manifest.json", "inputs/mesh0.ply"}) {
        fs::remove_all(tessera / "app");
        tessera.write("app/" + name, R"({"name": "mine"})");
        check_refused(tessera, "inspect scenes/moving.json --dump app", name + ": Tessera did not write");
    }
}

TEST_CASE("a report and the failures' folder replace their own files, and only those") {
    Shell tessera;
    tessera.write("site/index.html", "<title>Mine</title>");
    check_refused(tessera, "test scenes --golden g --report site", "index.html: Tessera did not write");
    tessera.write("tessera-failures/moving.actual.png", "mine");
    check_refused(tessera, "test scenes --golden g", "moving.actual.png: Tessera did not write");
    CHECK(tessera("test scenes --golden g --update") == 0);
    CHECK(tessera("test scenes --golden g") == 0);
    CHECK(contents_of(tessera / "tessera-failures/moving.actual.png") == "mine");

    for (int run = 0; run < 2; ++run) CHECK(tessera("test scenes --golden none --report r") == 1);
    tessera.write("scenes/user.json", scene_with_texture("../r/moving.actual.png"));
    CHECK(tessera("test scenes --golden none --report r") == 2);
    CHECK(tessera("test scenes --golden g --report r --update") == 0);
    CHECK((tessera.exists("r/moving.actual.png") && !tessera.exists("r/a/red.actual.png")));
}

TEST_CASE("a golden that is some scene's texture is neither replaced nor offered") {
    Shell tessera;
    tessera("render scenes/a/red.json -o scenes/brick.png");
    tessera.write("scenes/brick.json", blue_scene);
    tessera.write("scenes/wall.json", scene_with_texture("brick.png"));
    CHECK(tessera("test scenes --golden scenes") == 1);
    CHECK_HAS(tessera.out, "brick.png cannot be accepted");
    CHECK((has(tessera.out, "--filter=wall.png") && !has(tessera.out, "--filter=brick")));

    check_refused(tessera, "test scenes --golden scenes --update", "brick.png: it is an input");
    check_refused(tessera, "test scenes --golden scenes --update --filter brick.png", "brick.png: it is an input");
    CHECK(tessera("test scenes --golden scenes --update --exclude brick") == 0);
    tessera.write("scenes/wall.json", "{," + scene_with_texture("brick.png"));
    check_refused(tessera, "test scenes --golden scenes --update", "brick.png: it is an input");
}

TEST_CASE("a scene does not take over the golden of another with its name") {
    Shell tessera;
    tessera.write("scenes/red.json", blue_scene);
    tessera.write("other/red.json", contents_of(tessera / "scenes/a/red.json"));
    CHECK(tessera("test scenes --golden g --update") == 0);
    for (const bool has_list : {true, false}) {
        if (!has_list) fs::remove(tessera / "g/.tessera-scenes");
        for (const std::string input : {"scenes/a/red.json", "scenes/a", "other/red.json"})
            check_refused(tessera, "test " + input + " --golden g --update", "the golden of scenes/red.json");
        CHECK(tessera("test scenes/a/red.json --golden g") == 1);
        CHECK_FALSE(has(tessera.out, "--update"));
    }

    tessera.write("mine.json", blue_scene);
    for (const char* background : {"#00ff00", "#ffffff"}) {
        CHECK(tessera("test mine.json --golden own --update") == 0);
        CHECK(tessera("test mine.json --golden own") == 0);
        tessera.write("mine.json", R"({"size": [8, 6], "camera": {"background": ")" + std::string(background) + "\"}}");
    }
    fs::rename(tessera / "mine.json", tessera / "other/mine.json");
    CHECK(tessera("test other/mine.json --golden own --update") == 0);
    CHECK(tessera.image("own/mine.png").count(white) == 48);
    tessera.write("mine.json", blue_scene);
    check_refused(tessera, "test mine.json --golden own --update", "the golden of other/mine.json");
}

TEST_CASE("the dumps and reports of format version 1 are known for Tessera's") {
    Shell tessera;
    const fs::path old = source_path("tests/golden/version1");
    fs::copy(old, tessera / "", fs::copy_options::recursive);
    tessera("render scenes/a/red.json -o dump/2024_wood.png");
    fs::copy(tessera / "dump", tessera / "port");
    fs::remove(tessera / "port/manifest.json");
    for (const std::string folder : {"dump", "port"}) {
        CHECK_MESSAGE(tessera("inspect scenes/a/red.json --dump " + folder) == 0, tessera.err);
        CHECK(tessera.exists(folder + "/2024_wood.png"));
        CHECK_FALSE(tessera.exists(folder + "/000_draw_color.png"));
    }
    CHECK_FALSE(tessera.exists("dump/.tessera-dump"));

    tessera.write(
        "r/index.html",
        R"(<title>Tessera</title><script type="application/json" id="data">{"results":[],"orphans":[]}</script>)");
    for (const std::string folder : {"r", "tessera-failures"}) {
        tessera.write(folder + "/wall.actual.png", contents_of(old / "wall.actual.png"));
        CHECK_MESSAGE(tessera("test wall.json --golden g" + std::string(folder == "r" ? " --report r" : "")) == 1,
                      tessera.err);
        CHECK_HAS(tessera.out, "actual: " + folder + "/wall.actual.png");
    }
}

}  // namespace
}  // namespace tessera::test
