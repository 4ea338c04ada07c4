// What is exported is read back by Tessera, and bound by nothing but its JSON.
#include <nlohmann/json.hpp>
#include <spirv-tools/libspirv.hpp>

#include <tessera/golden/compare.h>
#include <tessera/golden/export.h>
#include <tessera/scenes/scene_file.h>
#include <tessera/scenes/source_shader.h>

#include "bench/glsl_twin.h"
#include "support/support.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// A program as it is after an export and an import.
struct ReadBack {
    std::shared_ptr<const Program> program;
    Json bindings;

    ReadBack(const Program& original, ExportLanguage language, const fs::path& folder) {
        const Shader shader{.passes = {{.program = {std::shared_ptr<void>(), &original}}}};
        const std::vector<fs::path> files = export_shader(shader, {folder, {language}});
        const auto is_json = [](const fs::path& file) { return file.extension() == ".json"; };
        const Json part = Json::parse(contents_of(*std::ranges::find_if(files, is_json)))
                              .at(export_language_names[static_cast<int>(language)]);
        const Json scene{{"camera", Json::object()},
                         {"objects", {{{"mesh", "quad"}, {"material", {{"shader", part.at("shader")}}}}}}};
        program = parse_scene(scene.dump(), folder / "scene.json", registry())
                      .objects.at(0)
                      .material->shader->passes[0]
                      .program;
        bindings = part.at("bindings");
    }

    PropertyValues renamed(const PropertyValues& given) const {
        PropertyValues values;
        const auto take = [&](const Json& binding) {
            const auto found = given.find(binding.value("property", ""));
            if (found == given.end()) return;
            Value& value = values[binding.at("name").get<std::string>()] = found->second;
            if (const auto sampler = given.find(binding.value("sampler", "")); sampler != given.end())
                std::get<TextureBinding>(value).sampler = std::get<Sampler>(sampler->second);
        };
        for (const Json& binding : bindings) {
            take(binding);
            for (const Json& member : binding.value("members", Json::array())) take(member);
        }
        return values;
    }
};

void check_read_back(const std::string& file, ExportLanguage language, const std::vector<std::string>& overrides = {}) {
    INFO(file, " in ", std::string(export_language_names[static_cast<int>(language)]));
    const Scene scene = load_scene(source_path(file), registry(), {.size = Vec2i{128, 72}, .overrides = overrides});
    const Frame own = Renderer().record(scene), exported = Renderer().record(scene);
    const ScratchFolder folder;
    std::map<const Program*, ReadBack> programs;
    bool has_functors = false;
    Device().run(own.commands);
    Device().run(bench::with_other_programs(exported.commands, [&](const bench::Launch& launch) -> bench::Replacement {
        const Program& original = launch.list.program_of(launch.constants);
        has_functors = has_functors || !original.source;
        const ReadBack& back =
            programs.try_emplace(&original, original, language, folder / std::to_string(programs.size())).first->second;
        return {back.program, back.renamed(bench::values_in_source(launch))};
    }));
    // A functor's GLSL is other code than the functor, and rounds in other places.
    const Comparison result =
        compare_images(*own.image, *exported.image, {.tolerance = 1, .max_pixels = has_functors ? 20U : 0U});
    CHECK_MESSAGE(result.matches, result.summary());
}

TEST_CASE("exported GLSL, HLSL and SPIR-V, read back, draw the same picture") {
    // A buffer for a uniform block must have the exported layout, so here the block's members are set.
    const std::vector<std::string> with_members{
        R"(/commands/1/material/properties/Totals={"sums": [600, 650, 590, 0]})"};
    for (const ExportLanguage language : {ExportLanguage::glsl, ExportLanguage::hlsl, ExportLanguage::spirv}) {
        for (const std::string name :
             {"glsl/still_life", "glsl/lake", "all_effects", "deferred", "unity/frosted_glass"})
            check_read_back("scenes/examples/" + name + ".json", language);
        for (const std::string name : {"source_old_glsl", "source_hlsl"})
            check_read_back("tests/conformance/scenes/" + name + ".json", language);
        check_read_back("tests/conformance/scenes/source_buffers.json", language, with_members);
    }
    // HLSL is written without arrays of uniform blocks, rectangles, and the stages between vertex and fragment.
    for (const ExportLanguage language : {ExportLanguage::glsl, ExportLanguage::spirv}) {
        for (const std::string name : {"source_uniforms", "source_rows", "tessellation_geometry"})
            check_read_back("tests/conformance/scenes/" + name + ".json", language);
    }
}

TEST_CASE("the layered materials and the environment's passes, read back, draw the same picture") {
    check_read_back("scenes/examples/material_layers.json", ExportLanguage::hlsl);
}

TEST_CASE("every built-in shader, and old GLSL, is written in all four languages, and its SPIR-V is valid for Vulkan") {
    const ScratchFolder folder;
    const ExportOptions options{
        folder / "out", {ExportLanguage::glsl, ExportLanguage::hlsl, ExportLanguage::metal, ExportLanguage::spirv}};
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
    std::string complaint;
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { complaint = message; });
    auto shaders = registry().shaders();
    shaders["old"] = compile_shader({.vertex = {{"old.vert", R"(#version 450 compatibility
        void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; gl_CullDistance[0] = gl_Vertex.x; })"}}});
    for (const auto& named : shaders) {
        for (const fs::path& file : export_shader(*named.second, options)) {
            if (file.extension() != ".spv") continue;
            const std::string bytes = contents_of(file);
            const bool is_valid = tools.Validate(spirv_module("", std::as_bytes(std::span(bytes))).words);
            CHECK_MESSAGE(is_valid, file.filename(), ": ", complaint);
        }
    }
}

TEST_CASE("the JSON has each uniform's place, default and origin, each input's stream, and the state") {
    const ScratchFolder folder;
    const auto shader = compile_shader({.name = "lit",
                                        .vertex = {{"lit.vert", R"(#version 330
        in vec3 aPos; uniform mat4 uMvp; void main() { gl_Position = uMvp * vec4(aPos, 1); })"}},
                                        .fragment = {{"lit.frag", R"(#version 330
        uniform vec3 tint = vec3(1, 0.5, 0); uniform float level, weights[2]; uniform sampler2D map; out vec4 color;
        void main() { color = vec4(tint, 1) * texture(map, vec2(level, weights[1])); })"}},
                                        .bind = {{"uMvp", "object_to_clip"}}});
    export_shader(*shader, {folder / "out"});
    const Json json = Json::parse(contents_of(folder / "out/lit.json"));
    CHECK(json["conventions"] == "opengl");
    CHECK(json["states"][0]["cull"] == "back");
    CHECK(json["inputs"] == Json::parse(R"([{"name": "aPos", "location": 0, "type": "vec3", "stream": "position"}])"));
    CHECK(json["hlsl"]["bindings"] == Json::parse(R"([
        {"name": "Uniforms", "kind": "uniform_block", "slot": "b0", "bytes": 112, "members": [
            {"name": "uMvp", "type": "mat4", "offset": 0, "column_stride": 16, "property": "uMvp", "from": "object_to_clip"},
            {"name": "tint", "type": "vec3", "offset": 64, "property": "tint", "default": [1, 0.5, 0]},
            {"name": "level", "type": "float", "offset": 76, "property": "level"},
            {"name": "weights", "type": "float", "offset": 80, "count": 2, "stride": 16, "property": "weights"}]},
        {"name": "map", "kind": "texture_with_sampler", "slot": "t0, s0", "property": "map"}])"));
    CHECK(json["metal"]["bindings"][1]["slot"] == "texture(0), sampler(0)");
    CHECK(contents_of(folder / "out/lit.frag.metal").find("map [[texture(0)]]") != std::string::npos);
    CHECK(contents_of(folder / "out/lit.frag.hlsl").find("float3 tint : packoffset(c4);") != std::string::npos);
}

TEST_CASE("a language that cannot say it is refused by name, and no user's file is replaced") {
    const ScratchFolder folder;
    const auto shader = compile_shader({.fragment = {{"top.frag", R"(#version 330
        layout(origin_upper_left) in vec4 gl_FragCoord; out vec4 color; void main() { color = gl_FragCoord; })"}}});
    CHECK_ERROR(export_shader(*shader, {folder / "out", {ExportLanguage::glsl, ExportLanguage::hlsl}}), "top.frag",
                "only GLSL");
    CHECK(!fs::exists(folder / "out"));

    int warnings = 0;
    const ExportOptions options{.folder = folder / "out", .warn = [&](const std::string&) { ++warnings; }};
    CHECK(export_shader(*shader, options).size() == 3);
    CHECK(warnings == 3);
    CHECK(export_shader(*shader, options).size() == 3);
    folder.write("out/top.frag.glsl", "mine");
    CHECK_ERROR(export_shader(*shader, options), "top.frag.glsl", "will not replace");
    CHECK(contents_of(folder / "out/top.frag.glsl") == "mine");
}

}  // namespace
}  // namespace tessera::test
