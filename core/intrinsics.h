// The rest of HLSL's and GLSL's vocabulary, made from wide_math.h: swizzles, comparisons of vectors, bits, small
// matrices and geometry.
#pragma once

#include <string_view>

#include <tessera/core/wide_math.h>

namespace tessera {

/// Letters of "xyzw" or "rgba", as a template's argument.
template <size_t Size>
struct Letters {
    static constexpr int count = Size - 1;
    int index[Size] = {};

    consteval Letters(const char (&text)[Size]) {
        for (int i = 0; i < count; ++i) {
            const size_t place = std::string_view("xyzwrgba").find(text[i]);
            index[i] = place == std::string_view::npos ? 4 : static_cast<int>(place % 4);
        }
    }

    consteval bool fit(int components) const {
        for (const int component : index) {
            if (component >= components) return false;
        }
        return count >= 2 && count <= 4;
    }
};

/// `swizzle<"zyx">(v)` is HLSL's `v.zyx`.
template <Letters letters, class T, int N>
TESSERA_INLINE constexpr Vector<T, letters.count> swizzle(const Vector<T, N>& v) {
    static_assert(letters.fit(N), "A swizzle is two to four of the components that the vector has");
    Vector<T, letters.count> result;
    for (int i = 0; i < letters.count; ++i) result[i] = v[letters.index[i]];
    return result;
}

/// `set_swizzle<"xz">(v, value)` is HLSL's `v.xz = value`.
template <Letters letters, class T, int N>
TESSERA_INLINE constexpr void set_swizzle(Vector<T, N>& v, std::type_identity_t<Vector<T, letters.count>> value) {
    static_assert(letters.fit(N), "A swizzle is two to four of the components that the vector has");
    for (int i = 0; i < letters.count; ++i) v[letters.index[i]] = value[i];
}

/// The vector as a row, on the matrix's left.
template <class A, class B, int N>
constexpr auto operator*(const Vector<A, N>& v, const Matrix<B, N>& m) {
    return transpose(m) * v;
}

/// The part that rotates and scales: HLSL's `(float3x3)m`.
template <class T>
constexpr Matrix<T, 3> upper_left(const Matrix<T, 4>& m) {
    return {{m.column[0].xyz(), m.column[1].xyz(), m.column[2].xyz()}};
}

template <class T>
constexpr T determinant(const Matrix<T, 2>& m) {
    return m.column[0].x * m.column[1].y - m.column[1].x * m.column[0].y;
}

template <class T>
constexpr T determinant(const Matrix<T, 3>& m) {
    return dot(cross(m.column[0], m.column[1]), m.column[2]);
}

template <class T>
constexpr T determinant(const Matrix<T, 4>& m) {
    const auto minor = [&](int a, int b, int c) {
        return determinant(Matrix<T, 3>{{m.column[a].xyz(), m.column[b].xyz(), m.column[c].xyz()}});
    };
    return m.column[3].w * minor(0, 1, 2) - m.column[2].w * minor(0, 1, 3) + m.column[1].w * minor(0, 2, 3) -
           m.column[0].w * minor(1, 2, 3);
}

template <class T>
constexpr Matrix<T, 2> inverse(const Matrix<T, 2>& m) {
    const Vector<T, 2> a = m.column[0] / determinant(m), b = m.column[1] / determinant(m);
    return {{{b.y, -a.y}, {-b.x, a.x}}};
}

template <class T>
constexpr Matrix<T, 3> inverse(const Matrix<T, 3>& m) {
    const auto row = [&](int a, int b) { return cross(m.column[a], m.column[b]) / determinant(m); };
    return transpose(Matrix<T, 3>{{row(1, 2), row(2, 0), row(0, 1)}});
}

template <class A, class B, int N>
TESSERA_INLINE auto distance(const Vector<A, N>& a, const Vector<B, N>& b) {
    return length(a - b);
}

template <class T>
TESSERA_INLINE constexpr auto radians(const T& angle) {
    return angle * (std::numbers::pi_v<float> / 180);
}

template <class T>
TESSERA_INLINE constexpr auto degrees(const T& angle) {
    return angle * (180 / std::numbers::pi_v<float>);
}

inline namespace TESSERA_ISA {

// Vectors with a wide side compare component by component, to a vector of masks.
#define TESSERA_VECTOR_COMPARISON(op)                                                                               \
    template <class A, class B>                                                                                     \
    requires Componentwise<A, B> &&(alignof(A) == alignof(Mask) || alignof(B) == alignof(Mask)) TESSERA_INLINE auto \
    operator op(const A& a, const B& b) {                                                                           \
        return each_component([](const auto& p, const auto& q) { return p op q; }, a, b);                           \
    }
TESSERA_VECTOR_COMPARISON(<)
TESSERA_VECTOR_COMPARISON(<=)
TESSERA_VECTOR_COMPARISON(>)
TESSERA_VECTOR_COMPARISON(>=)
TESSERA_VECTOR_COMPARISON(==)
TESSERA_VECTOR_COMPARISON(!=)
#undef TESSERA_VECTOR_COMPARISON

/// Over a vector's components, in each lane by itself.
template <int N>
TESSERA_INLINE Mask any(const Vector<Mask, N>& v) {
    return v[0] || v[1] || v[N - 2] || v[N - 1];
}

template <int N>
TESSERA_INLINE Mask all(const Vector<Mask, N>& v) {
    return v[0] && v[1] && v[N - 2] && v[N - 1];
}

TESSERA_INLINE Mask is_inf(const Float& x) { return abs(x) == infinity; }
TESSERA_INLINE Mask is_finite(const Float& x) { return abs(x) < infinity; }
TESSERA_INLINE Float trunc(const Float& x) { return select(x < 0, ceil(x), floor(x)); }
/// Takes the sign of `x` and is less than `y` in size, as in HLSL, also where the quotient rounds up to a whole number.
TESSERA_INLINE Float fmod(const Float& x, const Float& y) {
    const Float size = abs(y), rest = abs(x) - size * floor(abs(x) / size);
    const Float mended =
        select(abs(x) < size, abs(x), select(rest < 0, rest + size, select(rest >= size, rest - size, rest)));
    return select(x < 0, 0 - mended, mended);
}
/// Error under 3e-7, absolute or relative, whichever is larger.
TESSERA_INLINE Float log10(const Float& x) {
    return log2(x) * static_cast<float>(std::numbers::ln2 / std::numbers::ln10);
}
/// Error under 4e-7 (1 + |x|), absolute or relative, whichever is larger, as for cosh and tanh.
TESSERA_INLINE Float sinh(const Float& x) { return (exp(x) - exp(-x)) * 0.5f; }
TESSERA_INLINE Float cosh(const Float& x) { return (exp(x) + exp(-x)) * 0.5f; }
TESSERA_INLINE Float tanh(const Float& x) { return sign(x) * (1 - 2 / (exp(2 * abs(x)) + 1)); }

/// `eta` is the ratio of the indices of refraction. Total reflection gives the zero vector.
TESSERA_INLINE Vec3 refract(const Vec3& incident, const Vec3& normal, const Float& eta) {
    const Float cosine = dot(normal, incident), k = 1 - eta * eta * (1 - cosine * cosine);
    return select(k < 0, Vec3(), incident * eta - normal * (eta * cosine + sqrt(k)));
}

TESSERA_INLINE Vec3 face_forward(const Vec3& normal, const Vec3& incident, const Vec3& reference) {
    return select(dot(reference, incident) < 0, normal, -normal);
}

// These two are templates so that a plain number still goes to the Float form.
template <std::same_as<int32_t> T>
TESSERA_INLINE Int abs(const Wide<T>& x) {
    return max(x, -x);
}

template <std::same_as<int32_t> T>
TESSERA_INLINE Int sign(const Wide<T>& x) {
    return clamp(x, -1, 1);
}

/// Truncates. What is out of range gives the nearest uint, and NaN gives 0.
TESSERA_INLINE Uint to_uint(const Float& x) {
    const Uint high = as_uint(to_int(x - 0x1p31f)) + 0x8000'0000U;
    return select(x >= 0x1p31f, high, as_uint(max(to_int(x), 0)));
}

TESSERA_INLINE Int count_bits(const Uint& bits) {
    const Uint twos = bits - (bits >> 1 & 0x5555'5555), fours = (twos & 0x3333'3333) + (twos >> 2 & 0x3333'3333);
    return as_int(((fours + (fours >> 4)) & 0x0f0f'0f0f) * 0x0101'0101 >> 24);
}

TESSERA_INLINE Uint reverse_bits(const Uint& bits) {
    const auto swapped = [](const Uint& x, int width, uint32_t low) { return (x & low) << width | (x >> width & low); };
    const Uint in_bytes = swapped(swapped(swapped(bits, 1, 0x5555'5555), 2, 0x3333'3333), 4, 0x0f0f'0f0f);
    return swapped(swapped(in_bytes, 8, 0x00ff'00ff), 16, 0xffff);
}

/// The place of the lowest bit that is set, or -1 if none is.
TESSERA_INLINE Int first_bit_low(const Uint& bits) {
    return select(bits == 0, Int(-1), count_bits(~bits & (bits - 1)));
}

TESSERA_INLINE Int first_bit_high(const Uint& bits) {
    return select(bits == 0, Int(-1), 31 - first_bit_low(reverse_bits(bits)));
}

/// Of a negative number, the highest bit that is clear.
template <std::same_as<int32_t> T>
TESSERA_INLINE Int first_bit_high(const Wide<T>& x) {
    return first_bit_high(as_uint(x ^ x >> 31));
}

/// Four numbers in 0..1 as bytes, x in the lowest.
TESSERA_INLINE Uint pack_unorm(const Vec4& v) {
    const auto byte = [](const Float& x) { return as_uint(native::round_to_int(saturate(x) * 255)); };
    return byte(v.x) | byte(v.y) << 8 | byte(v.z) << 16 | byte(v.w) << 24;
}

TESSERA_INLINE Vec4 unpack_unorm(const Uint& bytes) {
    return to_float(Uint4{bytes, bytes >> 8, bytes >> 16, bytes >> 24} & 255) / 255.0f;
}

TESSERA_COMPONENTWISE(rsqrt)
TESSERA_COMPONENTWISE(tan)
TESSERA_COMPONENTWISE(asin)
TESSERA_COMPONENTWISE(acos)
TESSERA_COMPONENTWISE(atan)
TESSERA_COMPONENTWISE(atan2)
TESSERA_COMPONENTWISE(sinh)
TESSERA_COMPONENTWISE(cosh)
TESSERA_COMPONENTWISE(tanh)
TESSERA_COMPONENTWISE(log10)
TESSERA_COMPONENTWISE(trunc)
TESSERA_COMPONENTWISE(fmod)
TESSERA_COMPONENTWISE(is_nan)
TESSERA_COMPONENTWISE(is_inf)
TESSERA_COMPONENTWISE(is_finite)
TESSERA_COMPONENTWISE(to_uint)
TESSERA_COMPONENTWISE(as_float)
TESSERA_COMPONENTWISE(as_int)
TESSERA_COMPONENTWISE(as_uint)
TESSERA_COMPONENTWISE(count_bits)
TESSERA_COMPONENTWISE(reverse_bits)
TESSERA_COMPONENTWISE(first_bit_low)
TESSERA_COMPONENTWISE(first_bit_high)

}  // namespace TESSERA_ISA
}  // namespace tessera
