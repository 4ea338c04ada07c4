// GLSL that shares no code with the C++ is an independent answer for whole frames. gpu/ holds what it drew on a real
// GPU, and here it also runs on llvmpipe. See docs/conformance.md.
#include <set>

#include <tessera/core/image_file.h>
#include <tessera/golden/dump.h>
#include <tessera/golden/inspect.h>
#include <tessera/scenes/scene_file.h>

#include "bench/workloads.h"
#include "golden/port/runner.h"
#include "support/support.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

void check_agreement(const std::string& name, const Scene& scene, const CompareOptions& options, double time = 0) {
    const Frame frame = Renderer().record(scene, {time});
    port::Runner peer(frame.commands);
    peer.run();
    Device().run(frame.commands);
    const Comparison result = compare_images(peer.read_back(*frame.image), *frame.image, options);
    CHECK_MESSAGE(result.matches, name, ": ", result.summary());
    const Pixels pixels(*frame.image);
    const int drawn = pixels.width * pixels.height - pixels.count(pixels(0, 0));
    CHECK_MESSAGE(static_cast<uint64_t>(drawn) > options.max_pixels, name, ": an empty image would pass");
}

TEST_CASE("the port on llvmpipe draws what the device draws") {
    const port::Context context(port::Context::Driver::software);
    constexpr uint64_t percent = 640 * 360 / 100;
    for (const bench::Workload& workload : bench::workloads()) {
        if (!workload.whole_frame)
            check_agreement(workload.name, workload.build(registry(), {640, 360}),
                            {.tolerance = 4, .max_pixels = 2 * percent});
    }
    // llvmpipe's anisotropic filter is far from a GPU's, and most examples have a floor with one.
    const fs::path drawn = source_path("tests/port/gpu");
    for (const fs::path& file : fs::recursive_directory_iterator(drawn)) {
        if (file.extension() != ".png") continue;
        const fs::path name = file.lexically_relative(drawn).replace_extension(".json");
        check_agreement(name, load_scene(source_path("scenes/examples") / name, registry(), {.size = Vec2i{640, 360}}),
                        {.tolerance = 8, .max_pixels = 12 * percent, .max_flip_mean = 0.035});
    }
    check_agreement("a mirrored object in fog, on a translucent background", scene_of(R"({
        "size": [160, 90], "pipeline": {"samples": 4}, "fog": {"mode": "exponential", "density": 0.2},
        "camera": {"position": [1, 1, 2], "look_at": [0, 0, 0], "background": [0.1, 0.2, 0.3, 0.5]},
        "objects": [{"mesh": "cube", "scale": [-1, 1, 1], "material": {"shader": "unlit", "properties": {"color": "#e08040"}}}]})"),
                    {.tolerance = 2, .max_pixels = 144});
}

TEST_CASE("the port has mtl, turned normal maps and the sun of a panorama") {
    const port::Context context(port::Context::Driver::software);
    // The sun is the only light. The quad has no tangents, so the map's rotation turns them.
    check_agreement("two quads and a ball", scene_of(R"({
        "size": [160, 90], "pipeline": {"hdr": true}, "ambient": [0, 0, 0],
        "camera": {"position": [0, 0, 2.6], "look_at": [0, 0, 0], "fov": 40},
        "environment": {"type": "panorama", "exposure": 150, "rotation": 140, "texture": {
            "generate": {"type": "disc", "size": 64, "other_color": "#020305"},
            "tiling": [32, 16], "offset": [-15.5, -5], "wrap": "clamp", "mipmaps": false}},
        "textures": {"bumps": {"generate": {"type": "noise_bumps", "cells": 4, "octaves": 1, "height": 0.15}, "rotation": 70},
                     "checks": {"generate": {"type": "checker", "cells": 2}, "mipmaps": false}},
        "meshes": {"bare": {"positions": [[-0.5, -0.5, 0], [0.5, -0.5, 0], [0.5, 0.5, 0], [-0.5, 0.5, 0]],
                            "uvs": [[0, 1], [1, 1], [1, 0], [0, 0]], "indices": [0, 1, 2, 0, 2, 3]}},
        "objects": [
            {"mesh": "bare", "position": [-1.1, 0, 0], "material": {"shader": "mtl", "properties": {
                "diffuse": "#c08060", "specular": [0.5, 0.5, 0.5], "specular_map": "checks", "bump_map": "bumps"}}},
            {"mesh": "bare", "material": {"shader": "pbr", "properties": {"roughness": 0.5, "bump_map": "bumps"}}},
            {"mesh": "sphere", "position": [1.1, 0, 0], "material": {"shader": "mtl", "state": {"blend": "alpha"}, "properties": {
                "diffuse": "#60a0e040", "halo": true, "lit": false, "alpha_map": "checks"}}}]})"),
                    {.tolerance = 4, .max_pixels = 72});
}

TEST_CASE("the port follows the device in every stage, state and form of source shader") {
    const port::Context context(port::Context::Driver::software);
    // In these it is llvmpipe that is far from a GPU: see docs/conformance.md.
    const std::set<std::string> beyond_llvmpipe{"msaa_8",
                                                "point_sizes_msaa",
                                                "sample_mask_shader",
                                                "tessellation_geometry",
                                                "texture_anisotropic",
                                                "texture_level_limits",
                                                "texture_nearest_mip",
                                                "texture_trilinear"};
    for (const fs::path& file : fs::directory_iterator(source_path("tests/conformance/scenes"))) {
        if (file.extension() != ".json" || beyond_llvmpipe.contains(file.stem())) continue;
        if (file.stem() == "coverage_watertight") continue;  // It is one colour all over.
        const Scene scene = load_scene(file, registry());
        const double time = file.stem() == "persistent_feedback" ? 0.25 : 0;
        check_agreement(file.stem(), scene, {.tolerance = 4, .max_pixels = scene.size.x * scene.size.y / 100U}, time);
    }
}

TEST_CASE("every built-in shader has its GLSL") {
    for (const auto& [name, shader] : registry().shaders()) {
        for (const ShaderPass& pass : shader->passes) {
            const std::string& program = pass.program->name;
            CHECK_MESSAGE(fs::exists(source_path("golden/port/glsl/" + program.substr(0, program.find('.')) + ".glsl")),
                          program);
        }
    }
}

TEST_CASE("a source shader is not taken for the built-in one of its name") {
    const port::Context context(port::Context::Driver::software);
    const Frame frame = Renderer().record(scene_of(R"({"size": [4, 4], "targets": {"out": {}}, "output": "out",
        "shaders": {"unlit": {"fragment": {"source": "void main() { gl_FragColor = vec4(0, 1, 0, 1); }"}}},
        "commands": [{"op": "blit", "dest": "out", "material": {"shader": "unlit"}}]})"));
    port::Runner peer(frame.commands);
    peer.run();
    CHECK(Pixels(peer.read_back(*frame.image)).count(green) == 16);
}

TEST_CASE("a wrong constant in one pass of the port is traced to that pass") {
    const port::Context context(port::Context::Driver::software);
    const ScratchFolder folder;
    const Scene scene =
        load_scene(source_path("scenes/examples/fog_of_war_world.json"), registry(), {.size = Vec2i{160, 90}});
    inspect_frame(Renderer().record(scene), {.dump_folder = folder / "tessera"});
    const auto compare_with_port = [&] {
        const Frame frame = Renderer().record(scene);
        port::Runner(frame.commands, folder / "glsl").run_and_dump(folder / "port");
        return compare_dumps(folder / "tessera", folder / "port", {.tolerance = 6, .max_pixels = 40});
    };
    fs::copy(source_path("golden/port/glsl"), folder / "glsl");
    const DumpComparison right = compare_with_port();
    CHECK_MESSAGE(right.matches(), right.summary());

    std::string blur = contents_of(folder / "glsl/separable_blur.glsl");
    folder.write("glsl/separable_blur.glsl", blur.replace(blur.find("0.40"), 4, "0.30"));
    const DumpComparison wrong = compare_with_port();
    CHECK_MESSAGE(wrong.first_different.ends_with("_Fog_of_war_mask_fog_of_war_scratch.png"), wrong.summary());
}

}  // namespace
}  // namespace tessera::test
