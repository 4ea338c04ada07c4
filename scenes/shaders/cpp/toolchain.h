// The user's compiler, and what it needs to know of this Tessera.
#pragma once

#include <filesystem>
#include <string>

namespace tessera {

/// The instruction set in use, as CMake's functions and the loader's folders call it.
std::string hwcaps_name();

class Toolchain {
public:
    /// Throws if there is no compiler, or Tessera's headers are not beside its library.
    Toolchain();

    /// Changes with the compiler, its flags, the instruction set and Tessera's version. Nothing is run to find it.
    const std::string& identity() const { return identity_; }

    /// Also writes a make rule that lists the files it read. Throws with what the compiler says of the source.
    void compile(const std::filesystem::path& source, const std::filesystem::path& library,
                 const std::filesystem::path& rule) const;

private:
    std::string compiler_, identity_;
    std::filesystem::path own_library_, headers_;
};

}  // namespace tessera
