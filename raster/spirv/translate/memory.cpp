// Pointers, loads, stores and atomics.
#include "raster/spirv/translate/memory.h"

#include <algorithm>

#include <fmt/core.h>

namespace tessera::spirv {
namespace {

/// Writing a variable at an index that is known only at run time rewrites all its words, so larger ones go to memory.
constexpr uint32_t most_words_to_rewrite = 64;
/// A constant array with more elements than this is read from memory, and not chosen from element by element.
constexpr size_t most_constants_to_choose_from = 8;
constexpr uint32_t lanes_per_batch = 16, most_own_bytes = 4 * most_words * lanes_per_batch;

const Pointer& pointer_of(const Object& object) {
    if (!object.pointer || object.pointer->texel != nullptr) throw Error("an operand must be a pointer to memory");
    return *object.pointer;
}

const Pointer& pointer_to_value(const Object& object) {
    if (pointer_of(object).array_of_blocks != nullptr) throw Error("an array of blocks cannot be used as a whole");
    return *object.pointer;
}

void follow_index(Pointer& pointer, Words& words, Word index) {
    Word &moved = words[Pointer::moved], &in_range = words[Pointer::in_range];
    if (const Type* blocks = pointer.array_of_blocks) {
        in_range = in_range & less_unsigned(index, blocks->count);
        words[Pointer::block] = plus(times(words[Pointer::block], blocks->count), index);
        pointer.array_of_blocks = blocks->element->kind == Type::Kind::array ? blocks->element : nullptr;
        return;
    }
    const Layout& whole = *pointer.layout;
    if (whole.element == nullptr) {
        if (!index.constant()) throw Error("a struct's member must be chosen by a constant");
        const Layout::Part member = whole.part(*index.constant());
        pointer.offset += member.offset;
        pointer.layout = member.layout;
        return;
    }
    // An array that goes to its buffer's end is limited by that, once its addresses are sure not to wrap around.
    const uint32_t count = whole.type->count != 0 ? whole.type->count : (1U << 30) / std::max(whole.stride, 1U);
    in_range = in_range & less_unsigned(index, count);
    pointer.layout = whole.element;
    if (!index.constant()) {
        moved = plus(moved, times(index, whole.stride));
        pointer.indexed.push_back(&whole);
    } else if (*index.constant() < count) {
        pointer.offset += *index.constant() * whole.stride;
    }
    if (pointer.offset > 3U << 29) throw Error("an index reaches past any buffer");
}

/// Each distance that a pointer into a variable may have moved by.
std::vector<uint32_t> possible_moves(const Pointer& pointer) {
    std::vector<uint32_t> moves{0};
    for (const Layout* array : pointer.indexed) {
        std::vector<uint32_t> longer;
        for (const uint32_t move : moves) {
            for (uint32_t index = 0; index < array->type->count; ++index)
                longer.push_back(move + index * array->stride);
        }
        moves = std::move(longer);
    }
    return moves;
}

Words load_from_variable(Translation& t, const Object& object) {
    const Pointer& pointer = *object.pointer;
    const Type& type = *pointer.layout->type;
    const Words& held = *t.variables.at(*pointer.variable);
    const Word address = address_of(object);
    Words words = t.zeros(type);
    if (words.empty()) return words;
    const std::vector<uint32_t> moves = possible_moves(pointer);
    if (moves.size() > most_constants_to_choose_from && !type.has_handles &&
        std::ranges::all_of(held, [](Word word) { return word.constant().has_value(); })) {
        std::vector<uint32_t> constants(held.size());
        std::ranges::transform(held, constants.begin(), [](Word word) { return *word.constant(); });
        t.builder.spend(held.size() / 16);
        for (uint32_t offset = t.builder.table(constants) + pointer.offset; Word & word : words)
            word = t.builder.load(region::tables, address, std::exchange(offset, offset + 4), true);
        return words;
    }
    t.builder.spend(moves.size() * words.size() / 4);
    for (const uint32_t move : moves) {
        const Word is_here = same_bits(address, move);
        words = each([&](Word here, Word otherwise) { return select(is_here, here, otherwise); },
                     part_of(held, (pointer.offset + move) / 4, words.size()), words);
    }
    return words;
}

void store_to_variable(Translation& t, const Object& object, const Words& words) {
    if (words.empty()) return;
    const Pointer& pointer = *object.pointer;
    Words held = *t.variables.at(*pointer.variable);
    t.builder.spend(held.size() / 16);
    const Word address = address_of(object);
    for (const uint32_t move : possible_moves(pointer)) {
        const size_t first = (pointer.offset + move) / 4;
        const Word is_here = same_bits(address, move);
        const Words changed = each([&](Word given, Word old) { return select(is_here, given, old); }, words,
                                   part_of(held, first, words.size()));
        std::ranges::copy(changed, held.begin() + static_cast<ptrdiff_t>(first));
    }
    t.variables[*pointer.variable] = std::make_shared<const Words>(std::move(held));
}

/// Calls `use(region, address)` for each region that the pointer may be in. In the other lanes the address reaches
/// nothing, so they read 0, and the results of all regions can simply be combined.
template <class Use>
Word in_each_region(const Object& object, Use use) {
    const Word block = object.words[Pointer::block];
    Word result = block.builder->bits(0);
    for (uint32_t index = 0; index < object.pointer->regions.size(); ++index) {
        const Word address = select(same_bits(block, index), address_of(object), all_bits);
        block.builder->spend(1);
        if (!address.is_constant(all_bits)) result = result | use(object.pointer->regions[index], address);
    }
    return result;
}

/// Helper lanes may write their own variables, but no buffer.
Word lanes_that_write(Translation& t, uint16_t region) {
    return region >= region::first_slot ? t.writing_lanes() : t.mask;
}

std::optional<Atomic> atomic_of(uint32_t opcode) {
    switch (opcode) {
        case spv::OpAtomicLoad:
        case spv::OpAtomicIIncrement:
        case spv::OpAtomicIDecrement:
        case spv::OpAtomicISub:
        case spv::OpAtomicIAdd: return Atomic::add;
        case spv::OpAtomicSMin: return Atomic::min_signed;
        case spv::OpAtomicSMax: return Atomic::max_signed;
        case spv::OpAtomicUMin: return Atomic::min_unsigned;
        case spv::OpAtomicUMax: return Atomic::max_unsigned;
        case spv::OpAtomicAnd: return Atomic::bit_and;
        case spv::OpAtomicOr: return Atomic::bit_or;
        case spv::OpAtomicXor: return Atomic::bit_xor;
        case spv::OpAtomicStore:
        case spv::OpAtomicExchange: return Atomic::exchange;
        case spv::OpAtomicCompareExchange: return Atomic::compare_exchange;
        default: return std::nullopt;
    }
}

/// An atomic's operands are its pointer, its scope and its ordering, and then these.
std::vector<Builder::Argument> atomic_arguments(Translation& t, const Instruction& in) {
    switch (in.opcode) {
        case spv::OpAtomicLoad: return {{exchange::value, t.builder.bits(0)}};
        case spv::OpAtomicIIncrement: return {{exchange::value, t.builder.bits(1)}};
        case spv::OpAtomicIDecrement: return {{exchange::value, t.builder.bits(all_bits)}};
        case spv::OpAtomicISub: return {{exchange::value, minus(0U, t.word(in[3]))}};
        case spv::OpAtomicCompareExchange:
            return {{exchange::value, t.word(in[4])}, {exchange::expected, t.word(in[5])}};
        default: break;
    }
    const Word value = t.word(in[3]);
    return {{exchange::value, t[in[3]].type->number == NumberType::real ? t.builder.stable_bits(value) : value}};
}

Word atomic_result(Translation& t, const Instruction& in, Atomic atomic) {
    const Object object = t[in[0]];
    if (object.pointer && object.pointer->texel != nullptr)
        return image_atomic(t, *object.pointer->texel, atomic, atomic_arguments(t, in));
    const Pointer& pointer = pointer_to_value(object);
    if (in.opcode == spv::OpAtomicLoad) return part_of(load(t, object), 0, 1)[0];
    if (pointer.variable || pointer.never_changes) throw Error("an atomic needs shared memory or a storage buffer");
    return in_each_region(object, [&](uint16_t region, Word address) {
        std::vector<Builder::Argument> arguments = atomic_arguments(t, in);
        const Word exists = object.words[Pointer::in_range] & ~same_bits(address, all_bits);
        arguments.push_back({exchange::coordinates, plus(object.words[Pointer::moved], pointer.offset)});
        arguments.push_back({exchange::lanes, lanes_that_write(t, region) & exists});
        return t.builder.call({.kind = Call::Kind::memory_atomic, .region = region, .atomic = atomic}, arguments, 1)[0];
    });
}

Word array_length(Translation& t, const Instruction& in) {
    const Object object = t[in[0]];
    const Layout::Part array = pointer_to_value(object).layout->part(in[1]);
    const uint32_t start = object.pointer->offset + array.offset;
    return in_each_region(object, [&](uint16_t region, Word address) {
        const Word size = t.builder.call({.kind = Call::Kind::memory_size, .region = region}, {}, 1)[0];
        const Word length = apply(Function::uint_divide, apply(Op::int_max, minus(size, start), 0U),
                                  t.builder.bits(std::max(array.layout->stride, 1U)));
        return length & ~same_bits(address, all_bits);
    });
}

}  // namespace

Word address_of(const Object& pointer) {
    return select(pointer.words[Pointer::in_range], pointer.words[Pointer::moved], all_bits);
}

Words load(Translation& t, const Object& object) {
    const Pointer& pointer = pointer_to_value(object);
    if (pointer.variable) return load_from_variable(t, object);
    Words words;
    pointer.layout->for_each_word(pointer.offset, [&](uint32_t offset, NumberType number) {
        const Word word = in_each_region(object, [&](uint16_t region, Word address) {
            return t.builder.load(region, address, offset, pointer.never_changes);
        });
        words.push_back(number == NumberType::boolean ? ~same_bits(word, 0U) : word);
    });
    return words;
}

void store(Translation& t, const Object& object, const Words& words) {
    const Pointer& pointer = pointer_to_value(object);
    if (words.size() != pointer.layout->type->size()) throw Error("a stored value has the wrong type");
    if (pointer.variable) return store_to_variable(t, object, words);
    if (pointer.never_changes) throw Error("a uniform, or a buffer that is only to be read, is written");
    auto next = words.begin();
    pointer.layout->for_each_word(pointer.offset, [&](uint32_t offset, NumberType number) {
        const Word given = *next++;
        const Word word = number == NumberType::boolean ? given & 1U
                          : number == NumberType::real  ? t.builder.stable_bits(given)
                                                        : given;
        in_each_region(object, [&](uint16_t region, Word address) {
            t.builder.store(region, address, offset, word, lanes_that_write(t, region));
            return word;
        });
    });
}

void define_pointer(Translation& t, const Instruction& variable, Pointer pointer) {
    const Word zero = t.builder.bits(0);
    t.define(variable, {zero, t.builder.bits(all_bits), zero}, std::make_shared<const Pointer>(std::move(pointer)));
}

void define_private(Translation& t, const Instruction& variable, bool is_partly_written) {
    const Type& pointer_type = t.types[variable.type];
    if (pointer_type.kind != Type::Kind::pointer) throw Error("a variable's type must be a pointer");
    const Type& type = *pointer_type.element;
    const bool is_in_memory = is_partly_written && type.size() > most_words_to_rewrite && !type.has_handles;
    if (!is_in_memory) {
        const uint32_t number = t.add_variable(t.zeros(type));
        define_pointer(t, variable, {.layout = &t.types.layout_of(type), .variable = number});
    } else {
        // Each lane has its copy after the last one's. No function calls itself, so all its calls can use the same.
        const uint32_t bytes = 4 * type.size();
        uint32_t& own_bytes = t.builder.code().own_bytes;
        const auto [start, is_new] = t.own_offsets.try_emplace(variable.result, own_bytes);
        if (is_new && (own_bytes += bytes * lanes_per_batch) > most_own_bytes)
            throw Error(fmt::format("an invocation's arrays have over {} numbers", most_words));
        define_pointer(t, variable,
                       {.layout = &t.types.layout_of(type), .offset = start->second, .regions = {region::own}});
        t.scope->objects[variable.result].words[Pointer::moved] =
            times(t.builder.input(Area::frame, exchange::lane_index), bytes);
    }
    if (variable.size() > 1) store(t, t[variable.result], t.words(variable[1]));
}

bool translate_memory(Translation& t, const Instruction& in) {
    if (const std::optional<Atomic> atomic = atomic_of(in.opcode)) {
        const Word before = atomic_result(t, in, *atomic);
        if (in.opcode != spv::OpAtomicStore) t.define(in, {before});
        return true;
    }
    switch (in.opcode) {
        case spv::OpLoad: t.define(in, load(t, t[in[0]])); break;
        case spv::OpStore: store(t, t[in[0]], t.words(in[1])); break;
        case spv::OpCopyMemory: store(t, t[in[0]], load(t, t[in[1]])); break;
        case spv::OpArrayLength: t.define(in, {array_length(t, in)}); break;
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain: {
            Object base = t[in[0]];
            Pointer pointer = pointer_of(base);
            for (const Id index : in.operands.subspan(1)) follow_index(pointer, base.words, t.word(index));
            t.define(in, std::move(base.words), std::make_shared<const Pointer>(std::move(pointer)));
            break;
        }
        default: return false;
    }
    return true;
}

}  // namespace tessera::spirv
