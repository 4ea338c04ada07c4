#pragma once

#include <filesystem>

#include <tessera/raster/device.h>

namespace tessera::shader_test {

/// Returns if the test passes. Otherwise it throws an Error with the line and the cause.
void run_test(const std::filesystem::path& file, Device& device);

}  // namespace tessera::shader_test
