// Where in its source, and in which invocation, a shader does something.
#pragma once

#include <compare>

#include "raster/spirv/module/module.h"

namespace tessera::spirv {

class Translation;
struct Word;

struct SourceLine {
    std::string file;
    uint32_t line = 0;
    uint32_t word = 0;  ///< Of the instruction, if its module has no lines.

    auto operator<=>(const SourceLine&) const = default;  // NOLINT(modernize-use-nullptr): the 0 is the compiler's.
};

SourceLine line_of(const Module& module, const Instruction& instruction);

/// By the stage: a vertex and its instance; a pixel's x and y; a global invocation's x, y and z; a primitive and its
/// invocation; or a patch and the bits of a vertex's u and v.
using InvocationId = std::array<uint32_t, 3>;

/// Those three, for each lane.
std::array<Word, 3> invocation_id(Translation& translation);

}  // namespace tessera::spirv
