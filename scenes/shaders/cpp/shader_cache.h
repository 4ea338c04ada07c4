#pragma once

#include <filesystem>
#include <functional>

#include <tessera/core/error.h>

namespace tessera {

/// Calls `use` with a shared library of this source, which it compiles unless the cache has it.
void with_compiled_shaders(const std::filesystem::path& source,
                           const std::function<void(const std::filesystem::path&)>& use, const WarningHandler& warn);

}  // namespace tessera
