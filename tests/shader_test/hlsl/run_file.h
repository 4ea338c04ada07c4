// Runs one of vkd3d's shader tests, as shader model 5.0.
#pragma once

#include <filesystem>

#include <tessera/raster/device.h>

namespace tessera::shader_test {

struct Tally {
    int passed = 0, skipped = 0;
    std::vector<std::string> failures{};  ///< Each starts with its file's name.
};

/// Counts the file's [test] sections. One is skipped if it needs another model, other numbers than those of 32 bits,
/// or a shader that FXC refuses.
Tally run_hlsl_file(const std::filesystem::path& file, Device& device);

}  // namespace tessera::shader_test
