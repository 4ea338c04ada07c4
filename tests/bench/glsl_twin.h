#pragma once

#include <filesystem>

#include <tessera/raster/command_list.h>

namespace tessera::bench {

/// The same commands, with each program replaced by the very GLSL that the OpenGL port runs for it, compiled by
/// Tessera. Both lists share their resources, so the original must outlive its twin.
CommandList glsl_twin(const CommandList& list, const std::filesystem::path& glsl_folder = {});

}  // namespace tessera::bench
