// Putting values together and taking them apart. A value is a list of words, so this emits next to nothing.
#include "raster/spirv/translate/translation.h"

namespace tessera::spirv {
namespace {

/// The first word and the count of words of the part that some literal indices lead to.
std::pair<size_t, size_t> words_of_part(Translation& t, const Type& whole, std::span<const uint32_t> indices) {
    Layout::Part part{0, &t.types.layout_of(whole)};
    for (const uint32_t index : indices) {
        const Layout::Part inner = part.layout->part(index);
        part = {part.offset + inner.offset, inner.layout};
    }
    return {part.offset / 4, part.layout->type->size()};
}

std::optional<Words> composite_of(Translation& t, const Instruction& in) {
    Words words;
    switch (in.opcode) {
        case spv::OpUndef:
        case spv::OpConstantNull: return t.zeros(t.types[in.type]);
        case spv::OpCopyLogical: return t.words(in[0]);
        case spv::OpConstantComposite:
        case spv::OpSpecConstantComposite:
        case spv::OpCompositeConstruct:
            for (const Id part : in.operands) {
                words = joined(std::move(words), t.words(part));
                if (words.size() > t.types[in.type].size()) break;
            }
            return words;
        case spv::OpCompositeExtract: {
            const Object whole = t[in[0]];
            const auto [first, count] = words_of_part(t, *whole.type, in.operands.subspan(1));
            return part_of(whole.words, first, count);
        }
        case spv::OpCompositeInsert: {
            Object whole = t[in[1]];
            const auto [first, count] = words_of_part(t, *whole.type, in.operands.subspan(2));
            std::ranges::copy(part_of(t.words(in[0]), 0, count), whole.words.begin() + static_cast<ptrdiff_t>(first));
            return whole.words;
        }
        case spv::OpVectorShuffle: {
            const Words both = joined(t.words(in[0]), t.words(in[1]));
            for (const uint32_t index : in.operands.subspan(2))
                words.push_back(index < both.size() ? both[index] : t.builder.bits(0));
            return words;
        }
        case spv::OpVectorExtractDynamic: {
            Word chosen = t.builder.bits(0);
            for (uint32_t index = 0; const Word component : t.words(in[0]))
                chosen = select(same_bits(t.word(in[1]), index++), component, chosen);
            return Words{chosen};
        }
        case spv::OpVectorInsertDynamic:
            for (uint32_t index = 0; const Word component : t.words(in[0]))
                words.push_back(select(same_bits(t.word(in[2]), index++), t.word(in[1]), component));
            return words;
        default: return std::nullopt;
    }
}

}  // namespace

bool translate_composite(Translation& translation, const Instruction& instruction) {
    if (instruction.opcode == spv::OpCopyObject) {
        Object object = translation[instruction[0]];
        translation.define(instruction, std::move(object.words), std::move(object.pointer));
        return true;
    }
    std::optional<Words> result = composite_of(translation, instruction);
    if (result) translation.define(instruction, std::move(*result));
    return result.has_value();
}

}  // namespace tessera::spirv
