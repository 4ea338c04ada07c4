// What each subcommand does, once its arguments are parsed. Each returns the exit status, or throws an Error.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tessera/golden/compare.h>

namespace tessera::cli {

inline constexpr int exit_success = 0, exit_different = 1, exit_bad_input = 2;

struct DeviceArguments {
    int threads = 0;
    int tile_size = 64;
};

struct RenderArguments {
    std::string input, output, target, size, frames, camera;
    std::vector<std::string> overrides;
    double time = 0, fps = 60;
    bool stats = false;
    DeviceArguments device;
};

struct TestArguments {
    std::vector<std::string> inputs;
    std::string golden_folder;
    bool update = false;
    DeviceArguments device;
};

struct CompareArguments {
    std::string expected, actual;
    CompareOptions options;
};

int render(const RenderArguments& arguments);
int test(const TestArguments& arguments);
int compare(const CompareArguments& arguments);
int describe_shaders(const std::string& name);

void warn(const std::string& message);

}  // namespace tessera::cli
