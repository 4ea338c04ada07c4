// Small OBJ and MTL files that the tests write themselves.
#include <charconv>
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

TEST_CASE("OBJ: the triangles of a face of any size tile it, in whichever group it stands") {
    const ScratchFolder folder;
    Random random(7);
    // Columns of random heights, so that many corners lie on one line, and some twice in one place.
    std::string text;
    std::vector<double> areas;
    for (const int columns : {1, 2, 5, 9, 14, 20, 50, 127, 128, 3, 700}) {
        text += "g columns\nv 0 0 0\nv " + std::to_string(columns) + " 0 0\n";
        areas.push_back(0);
        for (int x = columns; x > 0; --x) {
            const int height = 1 + random.below(4);
            for (const int side : {x, x - 1})
                text += "v " + std::to_string(side) + " " + std::to_string(height) + " 0\n";
            areas.back() += height;
        }
        text += "f";
        for (int corner = -2 * columns - 2; corner < 0; ++corner) text += " " + std::to_string(corner);
        text += "\n";
    }
    const Model model = load_model(folder.write("a.obj", text), registry());
    REQUIRE(model.objects.size() == areas.size());
    for (size_t face = 0; face < areas.size(); ++face) {
        const MeshData& mesh = model.objects[face].mesh->data();
        double area = 0;
        for (size_t first = 0; first < mesh.indices.size(); first += 3) {
            const auto corner = [&](size_t c) { return mesh.positions[mesh.indices[first + c]].xyz(); };
            area += std::abs(cross(corner(1) - corner(0), corner(2) - corner(0)).z) / 2;
        }
        CHECK(area == areas[face]);
    }

    std::string face = "v 0 0 0\nf";
    for (int corner = 0; corner <= 16384; ++corner) face += " 1";
    CHECK_ERROR(load_model(folder.write("a.obj", face), registry()), "line 2", "16384 corners");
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

    const auto ridge_normal = [&](const std::string& group, const std::string& between = "") {
        const auto file = folder.write(
            "roof.obj", "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\ns " + group + "\nf 1 2 3\n" + between + "\nf 2 1 4\n");
        return load_model(file, registry()).objects[0].mesh->data().normals[0];
    };
    CHECK(distance(ridge_normal("1"), {0, 1, 0, 1}) < 1e-6);
    CHECK(ridge_normal("on") == ridge_normal("1"));
    CHECK(distance(ridge_normal("off"), {std::sqrt(0.5f), std::sqrt(0.5f), 0, 1}) < 1e-6);
    CHECK(ridge_normal("2147483648") == ridge_normal("1"));
    CHECK(ridge_normal("1", "usemtl other\ng other") == ridge_normal("1"));
    CHECK(ridge_normal("1", "s 2") == ridge_normal("off"));
    CHECK(ridge_normal("1 #left", "s 01 #right") == ridge_normal("1"));
    CHECK(ridge_normal("1", "f 3 2 1\nf 2 1 4\nf 1 2 4\ns off") == ridge_normal("1"));  // With their backs.
    for (const char* none : {"OFF", "off #flat", "0.0", "-1", ""}) CHECK(ridge_normal(none) == ridge_normal("off"));
    CHECK_ERROR(ridge_normal("soft"), "line 5", "soft");
}

TEST_CASE("OBJ: a float that was written in full is read back exactly") {
    const ScratchFolder folder;
    Random random(11);
    std::vector<float> written;
    std::string text;
    for (int vertex = 0; vertex < 900; ++vertex) {
        written.push_back(std::ldexp(static_cast<float>(random.below(1 << 24)), random.below(200) - 120));
        std::array<char, 64> digits{};
        std::to_chars(digits.begin(), digits.end(), double{written.back()});
        text += "v " + std::string(digits.data()) + " 0 0\n" + (vertex % 3 == 2 ? "f -3 -2 -1\n" : "");
    }
    const Model model = load_model(folder.write("a.obj", text), registry());
    for (size_t i = 0; i < written.size(); ++i) REQUIRE(model.objects[0].mesh->data().positions[i].x == written[i]);
}

TEST_CASE("OBJ: comments, continued lines and one number for grey are read, and a word that is no number is refused") {
    const ScratchFolder folder;
    const auto draw = [&](const std::string& statements, const std::string& color) {
        folder.write("a.mtl", "newmtl a\nKd " + color + "\n");
        return front_view(folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 4 0 0\n" + statements));
    };
    const std::string plain = "v 0 4 0\nf 1 2 3\n";
    CHECK(draw("v +0 4 0 # top\r\nf 1 2 \\\r\n3 # face", "0.5").differences(draw(plain, "0.5 0.5 0.5")) == 0);
    CHECK(draw("v 0 4 0 # C:\\art\\\n\t# C:\\art\\\nf 1 2 \\ \n3", "1").differences(draw(plain, "1")) == 0);
    CHECK_ERROR(draw("v 0 4,5 0\nf 1 2 3\n", "1"), "a.obj: line 5", "\"4,5\"");
    CHECK_ERROR(draw("v 0 nan 0\nf 1 2 3\n", "1"), "line 5");
    CHECK_ERROR(draw("v 0 4\nf 1 2 3\n", "1"), "line 5", "3 numbers");
    CHECK_ERROR(draw(plain + "f 1 2", "1"), "line 7", "three corners");
    CHECK_ERROR(draw(plain + "vt 0 0\nf 1/1 2/1 3", "1"), "line 8", "differ in form");
    CHECK_ERROR(draw(plain + "f -1 -2 -4\n", "1"), "line 7", "-4");
    CHECK_ERROR(draw(plain, "red"), "a.mtl: line 2", "red");
    CHECK_ERROR(draw(plain, "1\nmap_Kd C:\\art\\none.png"), "a.mtl: line 3", "none.png");
}

TEST_CASE("OBJ: the same textured square, as other exporters write it") {
    const ScratchFolder folder;
    Image texture({.width = 2});
    texture.write_row(0, std::array{red, green});
    save_image(texture, folder / "a b.png");
    folder.write("other.mtl", "newmtl other\nKd 0 0 1\n");
    const std::string points = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nvt 0 0\nvt 1 0\n", face = "f 1/1 2/2 3/2 4/1\n",
                      square = points + face, obj = "mtllib a.mtl\nusemtl a\n" + square, map = "map_Kd a b.png\n",
                      mtl = "newmtl a\nKd 1 1 1\n" + map;
    const auto draw = [&](const std::string& model, const std::string& library) {
        folder.write("a.mtl", library);
        return front_view(folder.write("a.obj", model));
    };
    const Pixels plain = draw(obj, mtl);
    CHECK(plain(8, 16).x > 0.9);
    CHECK(plain(24, 16).y > 0.9);

    for (const std::string& library : {
             "newmtl a\n" + map,
             "newmtl b\nKd 1 0 0\nnewmtl a\n" + map,
             "\tnewmtl  a # paint\nKd 1 1 1\n" + map,
             mtl + "Tr 0\nmap_Ke\n",
             mtl + "Tr 1\nTr 0\nmap_Kd\n",
             mtl + "d 1\nTr 1\n",
             mtl + "Tr 1\nd 1\n",
             mtl + "Tr 1\n",
             "newmtl a\nKd 0 0 0\n" + map,
             "newmtl a\nKd spectral wood.rfl\n" + map,
             std::string("newmtl a\nmap_Kd A B.PNG\n"),
             std::string("NEWMTL a\nkd 1\nmap_kd a b.png\n"),
             std::string("newmtl a\nmap_Kd \"a b.png\" # wood\n"),
             std::string("newmtl a\nmap_Kd -s 1 1 -bm 2 -mm 0 -o 0 a b.png\n"),
         }) {
        CHECK_MESSAGE(draw(obj, library).differences(plain) == 0, library);
    }
    for (const std::string& model : {
             "usemtl a\n" + square + "mtllib \"a.mtl\"\n",
             "mtllib A.Mtl\nusemtl a\n" + square,
             "mtllib C:\\my art\\a.mtl\nusemtl a\n" + square,
             "mtllib other.mtl a.mtl\nusemtl a\n" + square,
             "mtllib a.mtl\nusemtl a\ng\n" + points + "f 1/1/ 2/2/ 3/2/ 4/1/\nl 0 9\n",
         }) {
        CHECK_MESSAGE(draw(model, mtl).differences(plain) == 0, model);
    }
    CHECK(draw("mtllib a.mtl\nusemtl Material #26\n" + square,
               "newmtl Material #25\nKd 0 0 1\nnewmtl Material #26\n" + map)
              .differences(plain) == 0);
    CHECK(draw(obj, "newmtl a\nmap_Kd -o 0.5 a b.png\n")(8, 16) == plain(24, 16));
    CHECK(draw(obj, mtl + "Tr 0.25\n").differences(draw(obj, mtl + "d 0.75\n")) == 0);
    CHECK(draw(obj, "newmtl a\n").differences(draw(square, "")) == 0);
    CHECK(draw("mtllib a.mtl\n" + square, "newmtl\nKd 1 0 0\n").differences(draw(square, "")) == 0);
    CHECK_ERROR(draw(obj, "newmtl a\nmap_Kd -s 2\n"), "a.mtl: line 2", "no file");
    CHECK_ERROR(draw(obj + "f 1/1//1 2/1//1 3/1//1", mtl), "a.obj: line 10", "three numbers");
    CHECK_ERROR(draw(obj + "v 1e39 0 0", mtl), "a.obj: line 10", "1e39");
}

TEST_CASE("OBJ: vertex colours are sRGB, in fractions or bytes, and white where they are left out") {
    const ScratchFolder folder;
    const auto first_color = [&](const std::string& first, const std::string& others,
                                 ColorSpace space = ColorSpace::gamma) {
        const auto file =
            folder.write("a.obj", "v 0 0 0 " + first + "\nv 1 0 0 " + others + "\nv 0 1 0 " + others + "\nf 1 2 3\n");
        return load_model(file, registry(), {space}).objects[0].mesh->data().colors[0].xyz();
    };
    CHECK(first_color("1 0.5 0", "0 0 0") == Vec3f{1, 0.5f, 0});
    CHECK(first_color("1 0 0", "0 0 1") == Vec3f{1, 0, 0});
    CHECK(first_color("255 51 0", "0 0 1") == Vec3f{1, 0.2f, 0});
    CHECK(first_color("2 0.5 0", "0 0 1") == Vec3f{2, 0.5f, 0});
    CHECK(first_color("1 0.5 0", "") == Vec3f{1, 0.5f, 0});
    CHECK(distance({first_color("255 51 0", "0 0 1", ColorSpace::linear), 1}, {1, 0.0331048f, 0, 1}) < 1e-6);
    CHECK(first_color("", "0 0 1") == Vec3f{1, 1, 1});
}

TEST_CASE("OBJ: a missing MTL is a warning, and a missing vertex an error") {
    const ScratchFolder folder;
    std::string warnings;
    load_model(folder.write("a.obj", "mtllib none.mtl\nusemtl wet sand\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
               registry(), {.warn = [&](const std::string& text) { warnings += text; }});
    CHECK(warnings.find("a.obj: line 1: " + (folder / "none.mtl").string()) != std::string::npos);
    CHECK(warnings.find(R"(a.obj: line 2: no library holds the material "wet sand")") != std::string::npos);
    CHECK_ERROR(load_model(folder.write("b.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n"), registry()), "b.obj", "vertex 9");
    CHECK_ERROR(load_model(folder.write("c.obj", "hello"), registry()), "no faces");
}

TEST_CASE("OBJ: -bm scales a normal map") {
    const ScratchFolder folder;
    save_image(Image({.width = 1}), folder / "a.png");
    folder.write("a.mtl", "newmtl a\nnorm -bm 0.25 a.png\n");
    const Model model = load_model(folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nf 1 1 1\n"), registry());
    CHECK(std::get<double>(model.objects[0].material->properties.at("bump_scale")) == 0.25);
}

TEST_CASE("OBJ: whatever is left out gives one warning, with its line") {
    const ScratchFolder folder;
    save_image(Image({.width = 1}), folder / "a.png");
    const auto warnings_of = [&](const std::string& statements, const std::string& material) {
        folder.write("a.mtl", "newmtl a\nmap_Kd a.png\n" + material + "\nnewmtl unused\ndisp a.png\n");
        std::vector<std::string> warnings;
        load_model(folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nf 1 1 1\n" + statements), registry(),
                   {.warn = [&](const std::string& text) { warnings.push_back(text); }});
        return warnings;
    };
    for (const char* whole :
         {"", "Ka 1 1 1\nNi 1.5", "map_Ka a.png", "map_d a.png", "map_Ke a.png", "Pm 0.0", "map_Ks a.png", "bump a.png",
          "Pr 0\nPm 1", "bump a.png\nnorm a.png", "map_Kd -mm 0 1 -t 0 0 0 a.png"})
        CHECK_MESSAGE(warnings_of("", whole).empty(), whole);
    for (const char* part : {"map_Ks b.png", "map_Bump -bm 2", "bump a.mtl", "disp a.png", "refl a.png", "map_Ka b.png",
                             "map_d b.png", "Pr rough", "Ks spectral a.rfl", "bump b.png\nnorm a.png",
                             "d -halo 0.5\nPr 1", "map_Kd -mm 0 2 a.png", "norm -t 0.1 a.png"}) {
        const std::vector<std::string> warnings = warnings_of("", part);
        REQUIRE_MESSAGE(warnings.size() == 1, part);
        CHECK(warnings[0].find("a.mtl: line 3: ") != std::string::npos);
    }
    for (const char* part : {"l 1 2\np 0", "p -2", "l 1", "l", "p one", "curv 0 1 1 1", "surf 0 1 0 1 1",
                             "ff 1 1 1\nvv 0 0 0", "call more.obj", "surf 0 1 0 1 1\nparm u 0 1\nend\nlod 3\ng"}) {
        const std::vector<std::string> warnings = warnings_of(part, "");
        REQUIRE_MESSAGE(warnings.size() == 1, part);
        CHECK(warnings[0].find("a.obj: line 5: ") != std::string::npos);
    }
    for (const char* nothing : {"\n\n", " \t\r\n", "# a comment", "#comment", "\x1a", "\xef\xbb\xbf# joined", "g\no"})
        CHECK_MESSAGE(warnings_of(nothing, "").empty(), nothing);
    std::string unknown_materials;
    for (int i = 0; i < 30; ++i) unknown_materials += "usemtl " + std::to_string(i) + "\nf 1 1 1\n";
    CHECK(warnings_of(unknown_materials, "").size() == 30);
}

/// A square that fills the front view, with uvs from 0 to 1, and the files of its material.
struct Square {
    ScratchFolder folder;

    void map(const std::string& name, int width, const std::function<Vec4f(int x, int y)>& texel,
             int height = 1) const {
        Image image({.width = width, .height = height});
        std::vector<Vec4f> row(width);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) row[x] = texel(x, y);
            image.write_row(y, row);
        }
        save_image(image, folder / name);
    }
    void halves(const std::string& name, const Vec4f& left, const Vec4f& right) const {
        map(name, 32, [&](int x, int) { return x < 16 ? left : right; });
    }
    std::filesystem::path file(const std::string& material) const {
        folder.write("a.mtl", "newmtl a\n" + material + "\n");
        return folder.write("a.obj",
                            "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\n"
                            "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    }
    Material material(const std::string& text) const { return *load_model(file(text), registry()).objects[0].material; }

    /// In linear light, left and right, before black. The one light shines in `direction`.
    std::array<Vec4f, 2> lit(const std::string& material, const std::string& direction = "0, 0, -1",
                             const std::string& eye = "2, 2, 9") const {
        const Pixels image = render(parse_scene(
            R"({"size": [32, 32], "ambient": [0, 0, 0], "objects": [{"model": ")" + file(material).filename().string() +
                R"("}], "lights": [{"type": "directional", "direction": [)" + direction +
                R"(]}], "camera": {"background": [0, 0, 0, 1], "orthographic_size": 2, "look_at": [2, 2, 0], "position": [)" +
                eye + "]}}",
            folder / "scene.json", registry()));
        std::array sides{image(11, 16), image(20, 16)};
        for (Vec4f& side : sides) {
            for (int c = 0; c < 3; ++c) side[c] = static_cast<float>(srgb_decode(side[c]));
        }
        return sides;
    }
};

bool is_grey(const Vec4f& color, double level) { return distance(color, {Vec3f(static_cast<float>(level)), 1}) < 0.01; }

TEST_CASE("OBJ: maps of emission and highlights need no colour of their own") {
    const Square square;
    square.halves("a.png", red, green);
    for (const char* text : {"map_Ke a.png", "Ke 0\nmap_Ke a.png", "map_Ks a.png", "Ks 0\nmap_Ks a.png"})
        CHECK_MESSAGE(square.lit(std::string("Kd 0\n") + text) == (std::array{red, green}), text);
    CHECK(distance(square.lit("Kd 0\nKe 0.25\nmap_Ke a.png")[0], {0.25f, 0, 0, 1}) < 0.01);
    CHECK(square.lit("Kd 0\nmap_Ks a.png\nillum 1")[0] == black);
}

TEST_CASE("OBJ: illum 0 is unlit, a halo is opaque edge-on, and xyz is a colour") {
    const Square square;
    CHECK(is_grey(square.lit("Kd 0.5\nillum 0", "0, 0, 1")[0], 0.5));
    CHECK(is_grey(square.lit("Kd 0.5\nillum 0\nPr 1", "0, 0, 1")[0], 0.5));
    CHECK(is_grey(square.lit("Kd 1\nd -halo 0.2")[0], 0.2));
    CHECK(is_grey(square.lit("Kd 1\nd -halo 0.2", "0, 0, -1", "10, 2, 6")[0], 1 - 0.6 * 0.8));
    CHECK(is_grey(square.lit("Kd xyz 0.4752 0.5 0.5444")[0], 0.5));  // Half of D65.
    CHECK(distance(square.lit("Kd 0\nKe xyz 0.4124 0.2126 0.0193")[0], red) < 0.01);
}

TEST_CASE("OBJ: a bump map holds normals or heights") {
    const Square square;
    square.halves("normals.png", {0.8f, 0.5f, 0.9f, 1}, black);
    CHECK(is_grey(square.lit("Kd 1\nmap_Bump normals.png", "-3, 0, -4")[0], 1));
    CHECK(is_grey(square.lit("Kd 1\nmap_Bump normals.png")[0], 0.8));

    // These rise by 5/255 of 2% of 32 texels at each texel. With -bm 59.77 that is a slope of 3 in 4.
    const auto ramp = [](int step) { return Vec4f{Vec3f(static_cast<float>(step) * 5 / 255), 1}; };
    square.map("right.png", 32, [&](int x, int) { return ramp(x); });
    square.map(
        "down.png", 32, [&](int, int y) { return ramp(y); }, 32);
    CHECK(is_grey(square.lit("Kd 1\nbump -bm 59.77 right.png", "3, 0, -4")[0], 1));
    CHECK(is_grey(square.lit("Kd 1\nbump right.png -bm 59.77", "-3, 0, -4")[0], 0.28));
    CHECK(is_grey(square.lit("Kd 1\nbump -bm 59.77 down.png", "0, -3, -4")[0], 1));
    square.halves("pale.png", {0.85f, 0.8f, 0.75f, 1}, {0.85f, 0.8f, 0.75f, 1});
    CHECK(is_grey(square.lit("Kd 1\nbump pale.png")[0], 1));
}

TEST_CASE("OBJ: a separate map_d cuts or blends") {
    const Square square;
    square.halves("binary.png", black, white);
    square.halves("grey.png", {0.2f, 0.2f, 0.2f, 1}, {0.6f, 0.6f, 0.6f, 1});
    square.halves("alpha.png", {1, 0.6f, 1, 0.2f}, {0, 0, 0, 1});
    const auto shows = [&](const std::string& text, double left, double right) {
        const std::array sides = square.lit("Kd 1\n" + text);
        return is_grey(sides[0], left) && is_grey(sides[1], right);
    };
    CHECK(shows("map_d binary.png", 0, 1));
    CHECK(shows("map_d binary.png\nd 0.4", 0, 0.4));
    CHECK(shows("map_d grey.png", 0.2, 0.6));
    CHECK(shows("map_d alpha.png", 0.2, 1));
    CHECK(shows("map_d -imfchan g alpha.png", 0.6, 0));
    CHECK(shows("map_d grey.png\nmap_Kd binary.png", 0, 0.6));
    CHECK(square.lit("map_d binary.png\nPr 1")[0] == black);
    CHECK(square.material("map_d binary.png").queue == queue::alpha_test);
    CHECK(square.material("map_d alpha.png\nmap_Kd alpha.png").queue == queue::alpha_test);
}

TEST_CASE("OBJ: the PBR extension gives pbr, with layers only where they show") {
    const Square square;
    square.halves("rough.png", {0.4f, 0.4f, 0.4f, 1}, white);
    square.halves("metal.png", white, black);
    square.halves("packed.png", {0, 0.4f, 1, 1}, green);
    const auto left = square.lit("Kd 0.02\nPr 0.4\nPm 1")[0], right = square.lit("Kd 0.02\nPr 1")[1];
    // Head-on, GGX reflects F0 / (4 roughness^4).
    CHECK(is_grey(left, 0.02 / (4 * 0.0256)));
    CHECK(square.lit("Kd 0.02\nPm 1\nNs 360")[0] == left);
    for (const char* maps : {"map_Pr rough.png\nmap_Pm metal.png", "map_Pr packed.png\nmap_Pm packed.png",
                             "Pm 0\nmap_Pr rough.png\nmap_Pm -o 1 metal.png"}) {
        const std::array sides = square.lit(std::string("Kd 0.02\n") + maps);
        CHECK_MESSAGE(std::max(distance(sides[0], left), distance(sides[1], right)) < 0.005, maps);
    }

    CHECK(square.material("Pm 0").shader->name == "mtl");
    CHECK(square.material("Pr 0.5\nPs 0\nPc 0\nPcr 0.03\naniso 0\nNi 1.5\nmap_Pm metal.png").shader->name == "pbr");
    const Material layered = square.material("Pr 1\nPs 0.5\nPc 0.25\nPcr 0.125\naniso 0.75\nanisor 0.25\nNi 2");
    CHECK(layered.shader->name == "pbr_layered");
    for (const auto& [name, value] : {std::pair{"clearcoat", 0.25},
                                      {"clearcoat_roughness", 0.125},
                                      {"anisotropy", 0.75},
                                      {"anisotropy_rotation", 90.0},
                                      {"ior", 2.0}})
        CHECK(std::get<double>(layered.properties.at(name)) == value);
    CHECK(square.lit("Kd 0\nPr 1\nPs 1", "-9, 0, -1", "10, 2, 6")[0].x >
          square.lit("Kd 0\nPr 1", "-9, 0, -1", "10, 2, 6")[0].x);
}

TEST_CASE("OBJ: a derived map is made once, and counts against the memory limit") {
    const Square square;
    square.map(
        "a.png", 256, [](int, int) { return white; }, 256);
    square.file("bump a.png\nnewmtl b\nbump -bm 2 a.png");
    const auto file = square.folder.write("b.obj", "mtllib a.mtl\nv 0 0 0\nusemtl a\nf 1 1 1\nusemtl b\nf 1 1 1\n");
    // With mip levels, the heights take a third of a MiB, and the normals two thirds.
    CHECK(load_model(file, registry(), {.max_memory = 1400 << 10}).objects.size() == 2);
    for (const uint64_t limit : {100 << 10, 700 << 10})
        CHECK_ERROR(load_model(file, registry(), {.max_memory = limit}), "memory limit");
}

TEST_CASE("OBJ: lines and points are drawn unlit, and coloured vertices alone are a cloud") {
    const ScratchFolder folder;
    folder.write("a.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0\nKe 0 1 0\nPr 1\n");
    const Pixels image = front_view(
        folder.write("a.obj",
                     "mtllib a.mtl\nusemtl a\nl 1 2 3\nl 1 9\nv -1 1.0625 0\nv 5 1.0625 0\nv -1 1.0625 0\nusemtl b\n"
                     "v 1.0625 3.0625 0\nv 2.0625 3.0625 0\np -1 -2\n"));
    CHECK(image.count(red) == 32);
    CHECK(image.count(green) == 2);
    CHECK(image(8, 7) == green);

    const Pixels cloud = front_view(folder.write("b.obj", "v 1.0625 3.0625 0 0 0 255\nv 2.0625 3.0625 0 51 51 51\n"));
    CHECK(cloud(8, 7) == blue);
    CHECK(is_grey(cloud(16, 7), 0.2));
    CHECK_ERROR(load_model(folder.write("c.obj", "v 0 0 0\n"), registry()), "no faces");
}

TEST_CASE("OBJ: normals and uvs that are no numbers, or that the file lacks altogether, count as left out") {
    const ScratchFolder folder;
    const auto mesh_of = [&](const std::string& text) {
        return load_model(folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + text), registry()).objects[0].mesh;
    };
    const auto is_plain = [&](const std::string& text) {
        const auto mesh = mesh_of(text);
        return mesh->data().normals[0].xyz() == Vec3f{0, 0, 1} && mesh->data().uvs[0].xy() == Vec2f{0, 1};
    };
    const std::string face = "\nf 1/1/1 2/1/1 3/1/1\n";
    for (const char* word : {"nan", "NaN", "-nan(ind)", "1.#QNAN", "-1.#IND00", "inf", "-1.#INF"})
        CHECK_MESSAGE(is_plain(std::string("vn 1 0 ") + word + "\nvt " + word + " 1" + face), word);
    CHECK(is_plain(face));
    CHECK(is_plain("f 1/0/-3 2/0/-2 3/0/-1"));
    CHECK(mesh_of("vn 1 0 0 # nan\nvt 0.5 0 nan" + face)->data().normals[0].x == 1);
    CHECK(mesh_of("vt 0.5 0 nan" + face)->data().uvs[0].x == 0.5f);
    CHECK_ERROR(mesh_of("vn 0 0 1\nf 1//1 2//1 3//2"), "line 5", "normal 2");
    CHECK_ERROR(mesh_of("f 1//-1 2//-1 3//-1\nvn 0 0 1"), "line 4", "-1");
}

TEST_CASE("OBJ: a far model keeps its shape and its place") {
    const ScratchFolder folder;
    const Model model = load_model(
        folder.write("a.obj", "v 0 0 0\nv 5000000.1 7 0\nv 5000000.3 7 0\nv 5000000.1 7.2 0\nf 2 3 4\n"), registry());
    REQUIRE(model.far_origin);
    const MeshData& mesh = model.objects[0].mesh->data();
    CHECK(std::abs(mesh.positions[1].x - mesh.positions[0].x - 0.2) < 1e-6);
    CHECK(std::abs(model.far_origin->place.x + mesh.positions[0].x - 5000000.1) < 1e-6);
    CHECK(model.objects[0].parent == model.far_origin->object);
}

}  // namespace
}  // namespace tessera::test
