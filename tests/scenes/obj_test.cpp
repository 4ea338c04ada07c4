// Small OBJ and MTL files that the tests write themselves.
#include <cmath>

#include <tessera/core/image_file.h>
#include <tessera/scenes/model.h>

#include "scenes/front_view.h"

namespace tessera::test {
namespace {

TEST_CASE("OBJ: a library's name may hold spaces and backslashes") {
    const ScratchFolder folder;
    folder.write("my parts/the paint.mtl", "newmtl paint\r\nKd 1 0 0\r\n");
    const auto model = folder.write(
        "a.obj", "mtllib my parts\\the paint.mtl\r\nv 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nusemtl paint\nf -4 -3 -2 -1\n");
    CHECK(front_view(model).count(red) == 32 * 32);
}

TEST_CASE("OBJ: concave faces keep their shape, from whichever corner they start") {
    const ScratchFolder folder;
    folder.write("colors.mtl", "newmtl red\r\nKd 1 0 0\r\n");
    const auto area_of = [&](const std::string& vertices, int count, int first) {
        std::string face = "f";
        for (int i = 0; i < count; ++i) face += " " + std::to_string((first + i) % count - count);
        return front_view(
                   folder.write("face.obj", "\xef\xbb\xbfmtllib colors.mtl\nusemtl red\n" + vertices + face + "\n"))
            .count(red);
    };
    for (int first = 0; first < 8; ++first) {
        CHECK(area_of("v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\n", 8, first) == 7 * 64);
        CHECK(area_of("v 1 0 0\nv 2 2 0\nv 3 0 0\nv 2 4 0\n", 4, first) == 2 * 64);
    }
}

TEST_CASE("OBJ: v runs up, and smoothing groups share normals") {
    const ScratchFolder folder;
    Image texture({.width = 1, .height = 4});
    for (int y = 0; y < 4; ++y) texture.write_row(y, std::array{y < 2 ? red : green});
    folder.write("a.mtl", "newmtl a\nKd 1 1 1\nmap_Kd maps\\a b.png\n");
    folder.write("maps/keep", "");
    save_image(texture, folder / "maps/a b.png");
    CHECK(front_view(folder.write(
              "a.obj",
              "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nvt 0 0\nvt 0 1\nf 1/1 2/1 3/2 4/2\n"))(
              16, 8) == red);

    const auto ridge_normal = [&](const std::string& group) {
        const auto file =
            folder.write("roof.obj", "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\ns " + group + "\nf 1 2 3\nf 2 1 4\n");
        return load_model(file, registry()).objects[0].mesh->data().normals[0];
    };
    CHECK(distance(ridge_normal("1"), {0, 1, 0, 1}) < 1e-6);
    CHECK(distance(ridge_normal("off"), {std::sqrt(0.5f), std::sqrt(0.5f), 0, 1}) < 1e-6);
}

TEST_CASE("OBJ: comments, continued lines and one number for grey are read, and a word that is no number is refused") {
    const ScratchFolder folder;
    const auto draw = [&](const std::string& statements, const std::string& color) {
        folder.write("a.mtl", "newmtl a\nKd " + color + "\n");
        return front_view(folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 4 0 0\n" + statements));
    };
    const std::string plain = "v 0 4 0\nf 1 2 3\n";
    CHECK(draw("v +0 4 0 # top\r\nf 1 2 \\\r\n3 # face", "0.5").differences(draw(plain, "0.5 0.5 0.5")) == 0);
    CHECK_ERROR(draw("v 0 4,5 0\nf 1 2 3\n", "1"), "a.obj: line 5", "\"4,5\"");
    CHECK_ERROR(draw("v 0 nan 0\nf 1 2 3\n", "1"), "line 5");
    CHECK_ERROR(draw("v 0 4\nf 1 2 3\n", "1"), "line 5", "3 numbers");
    CHECK_ERROR(draw(plain + "f 1 2", "1"), "line 7", "three corners");
    CHECK_ERROR(draw(plain + "vt 0 0\nf 1/1 2/1 3", "1"), "line 8", "differ in form");
    CHECK_ERROR(draw(plain + "f -1 -2 -4\n", "1"), "line 7", "-4");
    CHECK_ERROR(draw(plain, "red"), "a.mtl: line 2", "red");
    CHECK_ERROR(draw(plain, "1\nmap_Kd C:\\art\\none.png"), "a.mtl", "none.png");
}

TEST_CASE("OBJ: a missing MTL is a warning, and a missing vertex an error") {
    const ScratchFolder folder;
    std::string warnings;
    load_model(folder.write("a.obj", "mtllib none.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), registry(),
               {.warn = [&](const std::string& text) { warnings += text; }});
    CHECK(warnings.find("none.mtl") != std::string::npos);
    CHECK_ERROR(load_model(folder.write("b.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n"), registry()), "b.obj", "vertex 9");
    CHECK_ERROR(load_model(folder.write("c.obj", "hello"), registry()), "no faces");
}

}  // namespace
}  // namespace tessera::test
