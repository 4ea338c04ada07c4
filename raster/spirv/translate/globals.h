#pragma once

#include "raster/spirv/translate/translation.h"

namespace tessera::spirv {

/// Gives the words that an input or output of the stage starts with.
using DeclareInterface = std::function<Words(const Instruction& variable)>;

/// Goes through a module's types, constants and variables. Returns the names and ids of its specialization constants.
std::vector<std::string> translate_globals(Translation& translation, const SpirvSource& source,
                                           const DeclareInterface& declare_interface);

}  // namespace tessera::spirv
