#include "bench/whole_runs.h"

#include <cstdlib>
#include <fstream>

#include <tessera/effects/effects.h>
#include <tessera/golden/compare.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/load_shaders.h>
#include <tessera/scenes/scene_file.h>

#include "bench/timings.h"

namespace tessera::bench {
namespace {

namespace fs = std::filesystem;

const fs::path programs = fs::path(TESSERA_PROGRAM).parent_path(), scratch = programs.parent_path() / "bench";
const fs::path examples = fs::path(TESSERA_SOURCE_DIR) / "scenes/examples";

}  // namespace

void time_start_to_png(int threads, int rounds) {
    fs::create_directories(scratch);
    const auto run = [](const std::string& command) {
        if (std::system((command + R"( "$SCENE" --size 256x256 -o "$IMAGE" >/dev/null)").c_str()) != 0)
            throw Error(command + " failed");
    };
    setenv("PROGRAMS", programs.c_str(), 1);
    setenv("SCENE", (examples / "frosted_glass.json").c_str(), 1);
    setenv("IMAGE", (scratch / "start.png").c_str(), 1);
    Timings ours, theirs;
    for (int round = 0; round < rounds; ++round) {
        ours.measure([&] { run(fmt::format(R"("$PROGRAMS/tessera" render --threads {})", threads)); });
        theirs.measure(
            [&] { run(R"(MESA_SHADER_CACHE_DISABLE=true LIBGL_ALWAYS_SOFTWARE=1 "$PROGRAMS/tessera_port")"); });
    }
    fmt::print("| start to PNG, 256x256 | {} | {} | {:.2f}x | 5x |\n", ours.text(), theirs.text(),
               theirs.median() / ours.median());
}

void time_own_shaders(int rounds) {
    fs::remove_all(scratch);
    fs::create_directories(scratch);
    setenv("TESSERA_CACHE", scratch.c_str(), 1);
    Timings compiling, cached;
    for (int round = 0; round <= rounds; ++round) {
        Registry registry;
        (round == 0 ? compiling : cached).measure([&] { load_shaders(registry, examples / "own_shader.cpp"); });
    }
    fmt::print("\nown_shader.cpp: {:.0f} ms to compile, and {} ms from the cache\n", compiling.median(), cached.text());

    std::ofstream(scratch / "copy.cpp")
        << "#include <tessera/pipeline/extension.h>\n"
        << std::ifstream(TESSERA_SOURCE_DIR "/pipeline/shaders/pbr.cpp").rdbuf()
        << R"(TESSERA_EXTENSION(registry) { registry.add(tessera::surface_shader<tessera::MetallicRoughness>("my/pbr", "")); })";
    Registry registry = built_in_registry();
    load_shaders(registry, scratch / "copy.cpp");
    const auto frame_with = [&](const std::string& shader) {
        return Renderer().record(parse_scene(R"({"size": [1920, 1080], "camera": {"position": [0, 0, 0.8]},
            "lights": [{"type": "point", "position": [1, 1, 2]}, {"type": "directional", "direction": [1, -1, -1]}],
            "objects": [{"mesh": "sphere", "material": {"shader": ")" +
                                                 shader + R"("}}]})",
                                             "sphere.json", registry));
    };
    const Frame built_in = frame_with("pbr"), copy = frame_with("my/pbr");
    Device device;
    Timings of_built_in, of_copy;
    for (int round = 0; round < rounds; ++round) {
        of_built_in.measure([&] { device.run(built_in.commands); });
        of_copy.measure([&] { device.run(copy.commands); });
    }
    if (!compare_images(*built_in.image, *copy.image).matches) throw Error("a user's copy of pbr gives other bits");
    fmt::print("a user's copy of pbr: {} ms against {} ms, with the same bits\n", of_copy.text(), of_built_in.text());
}

}  // namespace tessera::bench
