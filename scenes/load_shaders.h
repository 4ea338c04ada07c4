#pragma once

#include <filesystem>

#include <tessera/core/error.h>
#include <tessera/pipeline/registry.h>

namespace tessera {

/// Runs a user's code, which adds its shaders, features and generators to the registry: see pipeline/extension.h.
///
/// `file` is a shared library, or a C++ source. That is compiled by $CXX, or else c++, and kept in $TESSERA_CACHE, or
/// else in the user's cache folder. Throws if it does not compile or load, is for another version, or a name clashes.
/// `warn` hears why, if the result cannot be kept.
TESSERA_API void load_shaders(Registry& registry, const std::filesystem::path& file, const WarningHandler& warn = {});

}  // namespace tessera
