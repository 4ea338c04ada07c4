#pragma once

#include "raster/spirv/translate/translation.h"

namespace tessera::spirv {

/// Both throw unless the object is a pointer. Out of range a load gives zeros, and a store does nothing.
Words load(Translation& translation, const Object& object);
void store(Translation& translation, const Object& object, const Words& words);

/// Makes an OpVariable's result point to the start of something.
void define_pointer(Translation& translation, const Instruction& variable, Pointer pointer);
/// For a variable that only its own invocation sees. `is_partly_written` says whether stores go to parts of it.
void define_private(Translation& translation, const Instruction& variable, bool is_partly_written);

/// The bytes that a pointer into a region has moved by, or an address that reaches nothing if it is out of range.
Word address_of(const Object& pointer);

/// An atomic on what an OpImageTexelPointer points to. `arguments` has the value, and what is expected.
Word image_atomic(Translation& translation, const Instruction& texel, Atomic atomic,
                  const std::vector<Builder::Argument>& arguments);

}  // namespace tessera::spirv
