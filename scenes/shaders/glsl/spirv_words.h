// Just enough of SPIR-V's binary form to look through a module and amend it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <glslang/SPIRV/spirv.hpp>

namespace tessera::glsl {

inline constexpr size_t spirv_header_words = 5;

struct Instruction {
    spv::Op op;
    std::vector<uint32_t> operands;

    /// The string that starts at this operand.
    std::string text(size_t first) const;
    /// Replaces the operands from this one on.
    void set_text(size_t first, std::string_view text);
};

/// Throws an Error if an instruction's length is wrong.
std::vector<Instruction> instructions_of(std::span<const uint32_t> words);
void append_words(const Instruction& instruction, std::vector<uint32_t>& words);

}  // namespace tessera::glsl
