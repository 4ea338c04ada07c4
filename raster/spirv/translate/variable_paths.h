// What the source calls the thing that a pointer leads to, and how precise it declares that to be.
#pragma once

#include "raster/spirv/translate/translation.h"

namespace tessera::spirv {

struct VariablePath {
    /// Such as `lights[].color`. It is empty for a compiler's own temporary.
    std::string name;
    const Type* type = nullptr;
    std::vector<Id> indices{};  ///< What belongs in each `[]`, and is known only at run time.
    bool is_relaxed = false;
};

class VariablePaths {
public:
    explicit VariablePaths(Translation& translation) : t_(translation) {}

    /// Must be given each instruction once it is translated.
    void note(const Instruction& instruction);
    VariablePath of(Id pointer);
    /// Goes on to the number, vector or matrix that holds one of the value's words.
    VariablePath leaf_of(VariablePath whole, uint32_t word) const;

private:
    void descend(VariablePath& path, std::optional<uint32_t> index) const;

    Translation& t_;
    std::unordered_map<Id, VariablePath> derived_;
};

}  // namespace tessera::spirv
