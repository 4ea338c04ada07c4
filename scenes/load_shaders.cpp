#include <dlfcn.h>
#include <fmt/format.h>

#include <tessera/core/version.h>
#include <tessera/scenes/load_shaders.h>

#include "core/parallel/float_environment.h"
#include "core/support/file.h"
#include "scenes/shaders/cpp/shader_cache.h"
#include "scenes/shaders/cpp/toolchain.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// The library stays loaded, since whatever it has made may outlive the registry.
void add_library(Registry& registry, const fs::path& library) {
    const DefaultFloatEnvironment environment;
    void* const handle = dlopen(fs::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) {
        throw Error(fmt::format(
            "it cannot be loaded: {}. If it was built for another version of Tessera than {}, build it again",
            dlerror(), version()));
    }
    const auto its_version = reinterpret_cast<const char* (*)()>(dlsym(handle, "tessera_extension_version"));
    const auto add = reinterpret_cast<void (*)(Registry&)>(dlsym(handle, "tessera_extension_add"));
    if (its_version == nullptr || add == nullptr) {
        throw Error(
            "it adds nothing. Include <tessera/pipeline/extension.h>, and write TESSERA_EXTENSION(registry) { "
            "registry.add(...); }");
    }
    if (its_version() != version()) {
        throw Error(fmt::format("it was built for Tessera {}, but this is version {}; build it again", its_version(),
                                version()));
    }
    add(registry);
}

}  // namespace

void load_shaders(Registry& registry, const fs::path& file, const WarningHandler& warn) {
    at_place({file.string()}, [&] {
        if (!read_file(file).starts_with("\177ELF")) {
            if (extension_of(file) == ".so") throw Error("this is not a shared library");
            return with_compiled_shaders(
                file, [&](const fs::path& library) { add_library(registry, library); }, warn);
        }
        const fs::path quicker = file.parent_path() / "glibc-hwcaps" / hwcaps_name() / file.filename();
        std::error_code ignored;
        add_library(registry, fs::exists(quicker, ignored) ? quicker : file);
    });
}

}  // namespace tessera
