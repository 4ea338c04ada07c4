#pragma once

#include <filesystem>
#include <functional>

#include <tessera/raster/command_list.h>

namespace tessera::bench {

/// One draw or dispatch of a list.
struct Launch {
    const CommandList& list;
    Handle<Constants> constants;
    std::span<const std::byte> bytes;
    const Mesh* mesh;
    Vec2i target_size;
};

/// Values that the program has no property for are left out.
struct Replacement {
    std::shared_ptr<const Program> program;
    PropertyValues values;
};

/// The same commands with other programs. Both lists share their resources, so the original must outlive the result.
CommandList with_other_programs(const CommandList& list, const std::function<Replacement(const Launch&)>& replace);

/// What it is given, by the names of its source or, for a functor, by those of the port's GLSL.
PropertyValues values_in_source(const Launch& launch);

/// Each functor is replaced by the very GLSL that the OpenGL port runs for it, compiled by Tessera.
CommandList glsl_twin(const CommandList& list, const std::filesystem::path& glsl_folder = {});

}  // namespace tessera::bench
