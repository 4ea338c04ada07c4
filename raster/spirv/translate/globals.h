#pragma once

#include "raster/spirv/translate/translation.h"

namespace tessera::spirv {

/// Gives the words that an input or output of the stage starts with.
using DeclareInterface = std::function<Words(const Instruction& variable)>;

/// What a variable's property is called. In a module without names, that is made of its binding.
std::string uniform_name(const Module& module, const Instruction& variable);
std::string block_name(const Module& module, const Instruction& variable, const Type& block);

/// Goes through a module's types, constants and variables. Returns the names and ids of its specialization constants.
std::vector<std::string> translate_globals(Translation& translation, const SpirvSource& source,
                                           const DeclareInterface& declare_interface);

}  // namespace tessera::spirv
