// Prints a hash of every target after every pass, for each scene. With `vary`, each scene is drawn again with other
// threads, tile sizes and float environments, and a hash that differs is printed too.
#include <algorithm>
#include <cfenv>
#include <cstdio>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <tessera/core/threads.h>
#include <tessera/effects/effects.h>
#include <tessera/golden/dump.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/scene_file.h>

#include "support/stored_bytes.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

struct Host {
    int threads = 2, tile_size = 64;
    int rounding = FE_TONEAREST;
    bool flushes_denormals = false;
};

void flush_denormals() {
#if defined(__aarch64__)
    uint64_t control = 0;
    asm volatile("mrs %0, fpcr; orr %0, %0, #(1 << 24); msr fpcr, %0" : "+r"(control));
#else
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}

uint64_t hash_of(const Plane& plane, int samples, uint64_t hash) {
    std::vector<std::byte> bytes;
    for (int row = 0; row < samples * plane.height; ++row) {
        bytes.clear();
        test::append_row(plane, row % plane.height, row / plane.height, bytes);
        hash = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
    }
    return hash;
}

uint64_t hash_scene(const fs::path& file, const Host& host) {
    std::fesetround(host.rounding);
    if (host.flushes_denormals) flush_denormals();
    const bool has_own_size = file.parent_path().filename() != "examples" && file.extension() == ".json";
    const Scene scene =
        load_scene(file, built_in_registry(), {.size = has_own_size ? std::nullopt : std::optional(Vec2i{213, 121})});
    const Frame frame = Renderer().record(scene, {.time = 0.375});
    const std::vector<FramePass> passes = passes_of(frame.commands);

    uint64_t hash = 0;
    Breakpoints after_each;
    for (const FramePass& pass : passes) after_each.after.push_back(pass.last);
    after_each.reached = [&, pass = passes.begin()](size_t, const WorkCounts&) mutable {
        for (const Attachment& target : pass++->written) {
            const Image& image = frame.commands[target.image];
            hash = hash_of(image.plane(target.part), image.desc().samples, hash);
            if (has_stencil(image.format()))
                hash = hash_of(image.stencil_plane(target.part), image.desc().samples, hash);
        }
        return true;
    };
    Device({host.tile_size}).run(frame.commands, after_each);
    std::fesetenv(FE_DFL_ENV);
    return hash;
}

void print_hashes(bool vary) {
    std::vector<fs::path> files;
    for (const char* folder : {"scenes/examples", "tests/conformance/scenes", "tests/same_bits"}) {
        for (const fs::path& file : fs::directory_iterator(fs::path(TESSERA_SOURCE_DIR) / folder)) {
            if ((file.extension() == ".json" || file.extension() == ".gltf") && file.stem() != "own_shader")
                files.push_back(file);
        }
    }
    std::ranges::sort(files);
    std::vector<Host> hosts{{}};
    if (vary)
        hosts.insert(hosts.end(), {{1, 32, FE_UPWARD}, {7, 128, FE_TONEAREST, true}, {2, 256, FE_TOWARDZERO, true}});
    for (const fs::path& file : files) {
        std::vector<uint64_t> hashes;
        for (const Host& host : hosts) with_threads(host.threads, [&] { hashes.push_back(hash_scene(file, host)); });
        hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
        for (const uint64_t hash : hashes) std::printf("%016llx ", static_cast<unsigned long long>(hash));
        std::puts(file.filename().c_str());
    }
}

}  // namespace
}  // namespace tessera

int main(int argc, char** argv) {
    try {
        tessera::print_hashes(argc > 1 && std::string_view(argv[1]) == "vary");
        return 0;
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
