// The user's compiler, and what it needs to know of this Tessera.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tessera {

/// The instruction set in use, as CMake's functions and the loader's folders call it.
std::string hwcaps_name();

/// Where the compiler also looks for headers, by $CPATH and $CPLUS_INCLUDE_PATH.
std::vector<std::filesystem::path> environment_include_folders();

class Toolchain {
public:
    /// Throws if there is no compiler.
    Toolchain();

    /// Changes with the compiler, its flags, its search path, the instruction set and Tessera's version.
    const std::string& identity() const { return identity_; }

    /// Also writes a make rule that lists the files it read. Throws with what the compiler says of the source.
    void compile(const std::filesystem::path& source, const std::filesystem::path& library,
                 const std::filesystem::path& rule) const;

private:
    std::string compiler_, flags_, identity_;
    std::filesystem::path own_library_, headers_;
};

}  // namespace tessera
