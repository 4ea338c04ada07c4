// What each subcommand does, once its arguments are parsed. Each returns the exit status, or throws an Error.
#pragma once

#include <string>
#include <vector>

#include <tessera/golden/compare.h>
#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/scene.h>

namespace tessera::cli {

inline constexpr int exit_success = 0, exit_different = 1, exit_bad_input = 2;

/// What the subcommands that draw have in common.
struct Engine {
    Registry registry;
    int tile_size = 64;
    uint64_t max_memory = default_max_memory;
};

struct SceneArguments {
    std::string input, size, camera, target;
    std::vector<std::string> overrides;
    double time = 0, fps = 60;
};

struct RenderArguments {
    SceneArguments scene;
    std::string output, frames;
    bool stats = false;
};

struct InspectArguments {
    SceneArguments scene;
    std::string until, pixel, dump_folder, html_file, output, overdraw;
    bool json = false;
};

struct TestArguments {
    std::vector<std::string> inputs, filters, excludes;
    std::string golden_folder, report_folder, junit_file, shard;
    bool update = false;
    /// The program's name, and the flags that a command needs to run these scenes again.
    std::string program;
    std::vector<std::string> engine_flags;
};

struct CompareArguments {
    std::string expected, actual, mask, diff;
    CompareOptions options;
    bool json = false;
};

int render(const Engine& engine, const RenderArguments& arguments);
int inspect(const Engine& engine, const InspectArguments& arguments);
int test(const Engine& engine, const TestArguments& arguments);
int compare(const CompareArguments& arguments);

void warn(const std::string& message);
Scene load(const Engine& engine, const SceneArguments& arguments);
/// Two whole numbers with one of the separators between them. Else it throws, and shows the flag's `form`.
Vec2i parse_pair(const char* flag, std::string_view text, std::string_view separators, const char* form);

}  // namespace tessera::cli
