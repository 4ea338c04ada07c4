// `--shaders`, the schema, and the pages of docs/ that hold code or are made from it. These tests run a compiler.
#include "cli/shell.h"

namespace tessera::test {
namespace {

std::string replaced(std::string text, const std::string& old_text, const std::string& new_text) {
    REQUIRE(has(text, old_text));
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

const std::string example = contents_of(source_path("scenes/examples/own_shader.cpp"));

TEST_CASE("the example works wherever it is copied, by two processes at once, and is then cached") {
    Shell tessera;
    tessera.write("odd $dir; #1/own shader.cpp",
                  replaced(example, "struct Stripes", "#include \"own part.h\"\nstruct Stripes"));
    tessera.write("odd $dir; #1/own part.h", "");
    tessera.write("own.json", contents_of(source_path("scenes/examples/own_shader.json")));
    fs::permissions(
        tessera.write("counting", "#!/bin/sh\n[ \"$1\" = --version ] || echo >>compiles\nexec c++ \"$@\"\n"),
        fs::perms::owner_all);
    const std::string render = "CXX=./counting tessera render own.json --shaders 'odd $dir; #1/own shader.cpp' -o ";
    CHECK_MESSAGE(tessera.script(render + "a.png & " + render + "b.png && wait $!") == 0, tessera.err);
    const Pixels golden(load_image(source_path("golden/images/own_shader.png")));
    CHECK(tessera.image("a.png").differences(golden) + tessera.image("b.png").differences(golden) == 0);

    CHECK(tessera.script("rm compiles; " + render + "c.png") == 0);
    CHECK_FALSE(tessera.exists("compiles"));
    CHECK(tessera.script("cp cache/*.so built.so; CXX=none tessera shaders my/stripes --shaders built.so") == 0);
    CHECK_HAS(tessera.out, "Stripes in each unit of height (0 to 100)");
    CHECK(tessera("render own.json -o c.png --shaders built.so --set /objects/1/material/properties/frequenzy=1") == 2);
    CHECK_HAS(tessera.err, R"(did you mean "frequency")");
    CHECK(tessera("shaders --shaders built.so --shaders built.so") == 2);
    CHECK_HAS(tessera.err, R"(built.so: there is already a shader "my/stripes")");

    tessera.write("odd $dir; #1/own part.h", "#include <changed>\n");
    CHECK(tessera.script(render + "c.png") == 2);
    CHECK_HAS(tessera.err, "own part.h:1");
}

TEST_CASE("what cannot be loaded says why") {
    Shell tessera;
    CHECK(tessera("render '" + source_path("scenes/examples/own_shader.json").string() + "' -o a.png") == 2);
    CHECK_HAS(tessera.err, "--shaders");
    tessera.write("old.cpp", R"(#pragma GCC visibility push(default)
        extern "C" const char* tessera_extension_version() { return "0.0.1"; } extern "C" void tessera_extension_add() {})");
    CHECK(tessera.script("CXX=no-such-compiler tessera shaders --shaders old.cpp") == 2);
    CHECK_HAS(tessera.err, R"(no C++ compiler "no-such-compiler")");
    CHECK(tessera("shaders --shaders old.cpp") == 2);
    CHECK_HAS(tessera.err, "built for Tessera 0.0.1");
    tessera.write("empty.cpp", "");
    CHECK(tessera("shaders --shaders empty.cpp") == 2);
    CHECK_HAS(tessera.err, "TESSERA_EXTENSION");
}

TEST_CASE("the usual mistakes get the user's line, and what to write") {
    const std::array<std::string, 3> mistakes[] = {
        {"const Float rim =", "if (facing > 0) return {}; const Float rim =", "select("},
        {"{world.position, world.normal}}", "{world.position}}", "a varying is left out"},
        {"normalize(in.normal)", "normalize(Vec3{in.uv, 1})", "add it to struct Varyings"},
        {"2 * sin(in.position.x * 5)", "std::sin(frequency)", "sin(Float(x))"},
        {"2 * sin(in.position.x * 5)", "sinf(in.position.x)", "Tessera's own sin"}};
    for (const auto& [right, wrong, advice] : mistakes) {
        Shell tessera;
        tessera.write("wrong.cpp", replaced(example, right, wrong));
        CHECK(tessera("shaders --shaders wrong.cpp") == 2);
        const std::string before = example.substr(0, example.find(right)), message = tessera.err;
        CHECK_HAS(message, "wrong.cpp:" + std::to_string(std::ranges::count(before, '\n') + 1));
        CHECK_MESSAGE((has(message, advice) && std::ranges::count(message, '\n') <= 12), message);
    }
}

TEST_CASE("the tutorial's code compiles, and its scene meets its own expectations") {
    Shell tessera;
    const auto blocks_of = [](const std::string& fence, const char* file = "docs/tutorial.md") {
        const std::string page = contents_of(source_path(file));
        std::string code;
        for (size_t at = 0; (at = page.find(fence, at)) != std::string::npos;) {
            at += fence.size();
            code += page.substr(at, page.find("```", at) - at);
        }
        return code;
    };
    tessera.write("mine.cpp", blocks_of("```cpp\n"));
    tessera.write("mine.json", blocks_of("```json\n"));
    CHECK(has(contents_of(tessera / "mine.json"), "\"expect\""));
    CHECK_MESSAGE(tessera("test mine.json --golden g --update --shaders mine.cpp") == 0, tessera.out, tessera.err);

    tessera.write("glsl/my/two_tone.glsl", blocks_of("```glsl\n", "docs/porting.md"));
    tessera.write(
        "scene.json",
        R"({"size": [64, 64], "camera": {"position": [0, 0, 2]}, "objects": [{"mesh": "sphere", "material": {"shader": "my/two_tone"}}]})");
    CHECK_MESSAGE(
        tessera.script("tessera inspect scene.json --shaders mine.cpp --dump ours && "
                       "tessera_port scene.json --driver llvmpipe --shaders mine.cpp --glsl glsl --dump theirs && "
                       "tessera compare ours theirs --tolerance 1 --max-pixels 2") == 0,
        tessera.out, tessera.err);
}

TEST_CASE("the reference of shaders is what the program prints") {
    CHECK(has(contents_of(source_path("docs/shaders.md")), "```\n" + registry().describe() + "```\n"));
}

TEST_CASE("an outside validator accepts every scene of the project, and no misspelt one") {
    Shell tessera;
    REQUIRE(tessera("schema >schema.json") == 0);
    std::string validate = "/usr/bin/python3 -W ignore -m jsonschema schema.json", all;
    for (const char* folder : {"scenes/examples", "tests/conformance/scenes"}) {
        for (const fs::path& file : fs::recursive_directory_iterator(source_path(folder))) {
            if (file.extension() == ".json" && fs::file_size(file) < 50'000) all += " -i '" + file.string() + "'";
        }
    }
    CHECK_MESSAGE(tessera.script(validate + all) == 0, tessera.err);

    for (const std::string misspelt :
         {R"("camra": {})", R"("cameras": [{"fvo": 3}])", R"("lights": [{"type": "spto"}])", R"("features": ["fxxa"])",
          R"("features": [{"type": "fur", "smaples": 3}])", R"("materials": {"a": {"shader": "unlti"}})",
          R"("materials": {"a": {"shader": "unlit", "properties": {"colour": "#ffffff"}}})",
          R"("materials": {"a": {"shader": "pbr", "state": {"stencil": {"back": {"pas": "keep"}}}}})",
          R"("commands": [{"op": "clear", "colr": [0, 0, 0]}])",
          R"("test": {"expect": [{"pixle": [0, 0], "value": 1}]})"}) {
        tessera.write("wrong.json", R"({"output": "a", )" + misspelt + "}");
        CHECK_MESSAGE(tessera.script(validate + " -i wrong.json") == 1, misspelt);
    }
}

}  // namespace
}  // namespace tessera::test
