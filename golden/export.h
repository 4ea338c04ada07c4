// Writing shaders for a GPU, as `tessera export` does.
#pragma once

#include <tessera/golden/run_files.h>
#include <tessera/pipeline/material.h>
#include <tessera/raster/command_list.h>

namespace tessera {

enum class ExportLanguage : uint8_t { glsl, hlsl, metal, spirv };
inline constexpr const char* export_language_names[] = {"glsl", "hlsl", "metal", "spirv"};

struct ExportOptions {
    std::filesystem::path folder{};
    /// Each must be written, or it is an error. By default it is all four, and `warn` hears of each that cannot be.
    std::vector<ExportLanguage> languages{};
    /// Has the GLSL of your own C++ shaders, as for the OpenGL port.
    std::filesystem::path glsl_folder{};
    WarningHandler warn{};
};

/// Writes a file for each stage and language of each pass, and one of JSON with its bindings and state. Returns their
/// paths. Nothing is written if it throws for a shader, or for a file that is an input or is not Tessera's own.
TESSERA_API std::vector<std::filesystem::path> export_shader(const Shader& shader, const ExportOptions& options,
                                                             const RunFiles& files = {});

/// The same for each program that a frame runs, with each state that it is drawn in. If there are `names`, it takes
/// only those shaders.
TESSERA_API std::vector<std::filesystem::path> export_frame(const CommandList& list, const ExportOptions& options,
                                                            const std::vector<std::string>& names = {},
                                                            const RunFiles& files = {});

}  // namespace tessera
