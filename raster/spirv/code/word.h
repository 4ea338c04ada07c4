// Arithmetic on words, so that formulas read as they do in a shader. The operators + - * / < and <= take words as
// floats. Each function rounds as its namesake in core/wide_math.h does, so both kinds of shader get the same bits.
#pragma once

#include <bit>
#include <cmath>

#include "raster/spirv/code/builder.h"

namespace tessera::spirv {

inline constexpr uint32_t sign_bit = 0x8000'0000;

/// A word, or a constant beside one.
struct Operand {
    Word word{};
    uint32_t bits = 0;

    Operand(Word value) : word(value) {}
    Operand(float number) : bits(std::bit_cast<uint32_t>(number)) {}
    Operand(uint32_t integer) : bits(integer) {}

    Word in(Builder& builder) const { return word.builder != nullptr ? word : builder.bits(bits); }
};

/// One of the two must be a word.
inline Word apply(Op op, Operand a, Operand b) {
    Builder& builder = *(a.word.builder != nullptr ? a.word.builder : b.word.builder);
    const Word left = a.in(builder);
    return builder.compute(op, left, b.in(builder));
}
inline Word apply(Op op, Word a) { return a.builder->compute(op, a); }
inline Word apply(Function function, Word a, Word b = {}) { return a.builder->compute(function, a, b); }

inline Word operator+(Operand a, Operand b) { return apply(Op::add, a, b); }
inline Word operator-(Operand a, Operand b) { return apply(Op::subtract, a, b); }
inline Word operator*(Operand a, Operand b) { return apply(Op::multiply, a, b); }
inline Word operator/(Operand a, Operand b) { return apply(Op::divide, a, b); }
inline Word operator<(Operand a, Operand b) { return apply(Op::less, a, b); }
inline Word operator<=(Operand a, Operand b) { return apply(Op::less_equal, a, b); }
inline Word operator&(Operand a, Operand b) { return apply(Op::bit_and, a, b); }
inline Word operator|(Operand a, Operand b) { return apply(Op::bit_or, a, b); }
inline Word operator^(Operand a, Operand b) { return apply(Op::bit_xor, a, b); }
inline Word operator~(Word a) { return a ^ all_bits; }
inline Word operator-(Word a) { return a ^ sign_bit; }
/// Shifts use the low five bits of their count, and this one brings in zeros.
inline Word operator>>(Operand a, Operand count) {
    return apply(Op::shift_right, a, count.word.builder != nullptr ? Operand(count & 31U) : count);
}
inline Word operator<<(Operand a, Operand count) {
    return apply(Op::shift_left, a, count.word.builder != nullptr ? Operand(count & 31U) : count);
}
inline Word shift_right_signed(Word a, Operand count) {
    return apply(Op::shift_right_signed, a, count.in(*a.builder) & 31U);
}

inline Word select(Word mask, Operand a, Operand b) {
    const Word if_true = a.in(*mask.builder);
    return mask.builder->compute(Op::select, mask, if_true, b.in(*mask.builder));
}

inline Word plus(Operand a, Operand b) { return apply(Op::int_add, a, b); }
inline Word minus(Operand a, Operand b) { return apply(Op::int_subtract, a, b); }
inline Word times(Operand a, Operand b) { return apply(Op::int_multiply, a, b); }
inline Word same_bits(Operand a, Operand b) { return apply(Op::int_equal, a, b); }
inline Word less_signed(Operand a, Operand b) { return apply(Op::int_greater, b, a); }
inline Word less_unsigned(Word a, Operand b) { return less_signed(a ^ sign_bit, b.in(*a.builder) ^ sign_bit); }

inline Word equal(Operand a, Operand b) { return apply(Op::equal, a, b); }
inline Word is_number(Word a) { return equal(a, a); }
inline Word abs(Word a) { return a & ~sign_bit; }
inline Word sqrt(Word a) { return apply(Op::square_root, a); }
inline Word floor(Word a) { return apply(Op::floor, a); }
inline Word ceil(Word a) { return -floor(-a); }
inline Word trunc(Word a) { return select(a < 0.0f, ceil(a), floor(a)); }
inline Word round(Word a) { return apply(Op::round, a); }

/// The processor's own gives its second operand if either is NaN, so only a second that may be NaN needs a test.
inline Word ignoring_nan(Op op, Word a, Operand other) {
    const Word b = other.in(*a.builder);
    // Without a zero to tie with, the order cannot show.
    const float first = std::bit_cast<float>(a.constant().value_or(0));
    if (first != 0 && !std::isnan(first)) return apply(op, b, a);
    return select(is_number(b), apply(op, a, b), a);
}
inline Word min(Word a, Operand b) { return ignoring_nan(Op::lesser, a, b); }
inline Word max(Word a, Operand b) { return ignoring_nan(Op::greater, a, b); }
inline Word clamp(Word x, Operand low, Operand high) { return min(max(x, low), high); }

inline Word to_float(Word integer) { return apply(Op::int_to_float, integer); }
inline Word to_int(Word a) { return (apply(Op::truncate, a) ^ (0x1p31f <= a)) & is_number(a); }
inline Word to_uint(Word a) {
    return select(0x1p31f <= a, plus(to_int(a - 0x1p31f), sign_bit), apply(Op::int_max, to_int(a), 0U));
}

/// Applies a function to each component of some vectors of one length.
template <class F, class... More>
Words each(F f, const Words& first, const More&... more) {
    if (((more.size() != first.size()) || ...)) throw Error("the operands have different numbers of components");
    Words result;
    result.reserve(first.size());
    for (size_t i = 0; i < first.size(); ++i) result.push_back(f(first[i], more[i]...));
    return result;
}

inline Words scaled(const Words& vector, Word factor) {
    return each([&](Word component) { return component * factor; }, vector);
}

inline Word dot(const Words& a, const Words& b) {
    const Words products = each([](Word p, Word q) { return p * q; }, a, b);
    Word sum = products.at(0);
    for (size_t i = 1; i < products.size(); ++i) sum = sum + products[i];
    return sum;
}

/// Throws unless the whole part is there.
inline Words part_of(const Words& words, size_t first, size_t count) {
    if (first + count > words.size()) throw Error("an operand has too few components");
    return {words.begin() + static_cast<ptrdiff_t>(first), words.begin() + static_cast<ptrdiff_t>(first + count)};
}

inline Words joined(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace tessera::spirv
