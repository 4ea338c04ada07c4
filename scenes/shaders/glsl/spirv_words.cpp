#include "scenes/shaders/glsl/spirv_words.h"

#include <cstring>

#include <tessera/core/error.h>

namespace tessera::glsl {

std::string Instruction::text(size_t first) const {
    if (first >= operands.size()) return "";
    const auto* start = reinterpret_cast<const char*>(&operands[first]);
    return {start, strnlen(start, (operands.size() - first) * sizeof(uint32_t))};
}

void Instruction::set_text(size_t first, std::string_view text) {
    operands.resize(first);
    operands.resize(first + text.size() / sizeof(uint32_t) + 1);
    text.copy(reinterpret_cast<char*>(&operands[first]), text.size());
}

std::vector<Instruction> instructions_of(std::span<const uint32_t> words) {
    std::vector<Instruction> instructions;
    for (size_t at = spirv_header_words; at < words.size();) {
        const size_t length = words[at] >> spv::WordCountShift;
        if (length == 0 || length > words.size() - at)
            throw Error("the module is damaged: an instruction is cut short");
        const std::span operands = words.subspan(at + 1, length - 1);
        instructions.push_back({static_cast<spv::Op>(words[at] & spv::OpCodeMask), {operands.begin(), operands.end()}});
        at += length;
    }
    return instructions;
}

void append_words(const Instruction& instruction, std::vector<uint32_t>& words) {
    words.push_back(static_cast<uint32_t>(instruction.operands.size() + 1) << spv::WordCountShift | instruction.op);
    words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
}

}  // namespace tessera::glsl
