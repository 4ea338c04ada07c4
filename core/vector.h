// Small vectors and matrices. One template serves the host (Vec3f, of float) and shaders (Vec3, of 16-lane Float),
// and the two mix freely: Vec3f * Float is a Vec3.
#pragma once

#include <cmath>
#include <concepts>
#include <type_traits>

#define TESSERA_INLINE __attribute__((always_inline)) inline

namespace tessera {

template <class T, int N>
struct Vector;

template <class T>
struct Vector<T, 2> {
    T x{}, y{};

    constexpr Vector() = default;
    constexpr explicit Vector(const T& both) : x(both), y(both) {}
    constexpr Vector(const T& x_, const T& y_) : x(x_), y(y_) {}
    template <std::convertible_to<T> U>
    constexpr Vector(const Vector<U, 2>& v) : x(static_cast<T>(v.x)), y(static_cast<T>(v.y)) {}

    constexpr T& operator[](int i) { return i == 0 ? x : y; }
    constexpr const T& operator[](int i) const { return i == 0 ? x : y; }
};

template <class T>
struct Vector<T, 3> {
    T x{}, y{}, z{};

    constexpr Vector() = default;
    constexpr explicit Vector(const T& all) : x(all), y(all), z(all) {}
    constexpr Vector(const T& x_, const T& y_, const T& z_) : x(x_), y(y_), z(z_) {}
    constexpr Vector(const Vector<T, 2>& v, const T& z_) : x(v.x), y(v.y), z(z_) {}
    template <std::convertible_to<T> U>
    constexpr Vector(const Vector<U, 3>& v) : x(static_cast<T>(v.x)), y(static_cast<T>(v.y)), z(static_cast<T>(v.z)) {}

    constexpr Vector<T, 2> xy() const { return {x, y}; }
    constexpr Vector<T, 2> xz() const { return {x, z}; }
    constexpr T& operator[](int i) { return i == 0 ? x : i == 1 ? y : z; }
    constexpr const T& operator[](int i) const { return i == 0 ? x : i == 1 ? y : z; }
};

template <class T>
struct Vector<T, 4> {
    T x{}, y{}, z{}, w{};

    constexpr Vector() = default;
    constexpr explicit Vector(const T& all) : x(all), y(all), z(all), w(all) {}
    constexpr Vector(const T& x_, const T& y_, const T& z_, const T& w_) : x(x_), y(y_), z(z_), w(w_) {}
    constexpr Vector(const Vector<T, 2>& v, const T& z_, const T& w_) : x(v.x), y(v.y), z(z_), w(w_) {}
    constexpr Vector(const Vector<T, 3>& v, const T& w_) : x(v.x), y(v.y), z(v.z), w(w_) {}
    template <std::convertible_to<T> U>
    constexpr Vector(const Vector<U, 4>& v)
        : x(static_cast<T>(v.x)), y(static_cast<T>(v.y)), z(static_cast<T>(v.z)), w(static_cast<T>(v.w)) {}

    constexpr Vector<T, 2> xy() const { return {x, y}; }
    constexpr Vector<T, 2> zw() const { return {z, w}; }
    constexpr Vector<T, 3> xyz() const { return {x, y, z}; }
    constexpr Vector<T, 3> rgb() const { return xyz(); }
    constexpr T& operator[](int i) { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
    constexpr const T& operator[](int i) const { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
};

using Vec2f = Vector<float, 2>;
using Vec3f = Vector<float, 3>;
using Vec4f = Vector<float, 4>;
using Vec2i = Vector<int, 2>;
using Vec3i = Vector<int, 3>;

namespace detail {

/// How many components a value has: 0 for a single number, be it wide or not, and -1 for what is no number.
template <class T>
inline constexpr int component_count = std::is_arithmetic_v<T> ? 0 : -1;
template <class T, int N>
inline constexpr int component_count<Vector<T, N>> = N;

template <class... Values>
constexpr int most_components() {
    int most = 0;
    ((most = component_count<Values> > most ? component_count<Values> : most), ...);
    return most;
}

template <int I, class T>
TESSERA_INLINE constexpr const auto& component(const T& value) {
    if constexpr (component_count<T> == 0) {
        return value;
    } else {
        return value[I];
    }
}

template <class... Values>
constexpr bool fit_together() {
    constexpr int most = most_components<Values...>();
    return most > 0 && ((component_count<Values> == 0 || component_count<Values> == most) && ...);
}

}  // namespace detail

/// Vectors of one length, perhaps with single numbers among them.
template <class... Values>
concept Componentwise = detail::fit_together<Values...>();

/// Applies `f` to each component. A single number among the arguments goes to every component.
template <class F, class... Values>
TESSERA_INLINE constexpr auto each_component(F f, const Values&... values) {
    using detail::component;
    constexpr int n = detail::most_components<Values...>();
    using Result = Vector<decltype(f(component<0>(values)...)), n>;
    if constexpr (n == 2) {
        return Result{f(component<0>(values)...), f(component<1>(values)...)};
    } else if constexpr (n == 3) {
        return Result{f(component<0>(values)...), f(component<1>(values)...), f(component<2>(values)...)};
    } else {
        return Result{f(component<0>(values)...), f(component<1>(values)...), f(component<2>(values)...),
                      f(component<3>(values)...)};
    }
}

#define TESSERA_VECTOR_OPERATOR(op)                                                                  \
    template <class A, class B>                                                                      \
    requires Componentwise<A, B> TESSERA_INLINE constexpr auto operator op(const A& a, const B& b) { \
        return each_component([](const auto& p, const auto& q) { return p op q; }, a, b);            \
    }                                                                                                \
    template <class T, int N, class B>                                                               \
    TESSERA_INLINE constexpr Vector<T, N>& operator op##=(Vector<T, N>& a, const B& b) {             \
        return a = a op b;                                                                           \
    }
TESSERA_VECTOR_OPERATOR(+)
TESSERA_VECTOR_OPERATOR(-)
TESSERA_VECTOR_OPERATOR(*)
TESSERA_VECTOR_OPERATOR(/)
TESSERA_VECTOR_OPERATOR(%)
TESSERA_VECTOR_OPERATOR(&)
TESSERA_VECTOR_OPERATOR(|)
TESSERA_VECTOR_OPERATOR(^)
TESSERA_VECTOR_OPERATOR(<<)
TESSERA_VECTOR_OPERATOR(>>)
#undef TESSERA_VECTOR_OPERATOR

template <class T, int N>
TESSERA_INLINE constexpr Vector<T, N> operator-(const Vector<T, N>& v) {
    return each_component([](const T& c) { return -c; }, v);
}

template <class T, int N>
requires std::is_arithmetic_v<T>
constexpr bool operator==(const Vector<T, N>& a, const Vector<T, N>& b) {
    for (int i = 0; i < N; ++i) {
        if (a[i] != b[i]) return false;
    }
    return true;
}

template <class A, class B, int N>
TESSERA_INLINE constexpr auto dot(const Vector<A, N>& a, const Vector<B, N>& b) {
    auto sum = a.x * b.x + a.y * b.y;
    if constexpr (N > 2) sum = sum + a.z * b.z;
    if constexpr (N > 3) sum = sum + a.w * b.w;
    return sum;
}

template <class A, class B>
TESSERA_INLINE constexpr auto cross(const Vector<A, 3>& a, const Vector<B, 3>& b) {
    return Vector<decltype(a.x * b.x), 3>{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T, int N>
TESSERA_INLINE T length(const Vector<T, N>& v) {
    using std::sqrt;
    return sqrt(dot(v, v));
}

/// The zero vector gives NaN.
template <class T, int N>
TESSERA_INLINE Vector<T, N> normalize(const Vector<T, N>& v) {
    return v * (T(1) / length(v));
}

/// `a` where `t` is 0 and `b` where it is 1, both exactly.
template <class A, class B, class T>
TESSERA_INLINE constexpr auto mix(const A& a, const B& b, const T& t) {
    return a * (1.0f - t) + b * t;
}

/// Acts on column vectors, and is stored column by column, as in GLSL and glTF. Starts as the identity.
template <class T, int N>
struct Matrix;

template <class T>
struct Matrix<T, 2> {
    Vector<T, 2> column[2] = {{1, 0}, {0, 1}};
};

template <class T>
struct Matrix<T, 3> {
    Vector<T, 3> column[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
};

template <class T>
struct Matrix<T, 4> {
    Vector<T, 4> column[4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
};

using Mat2f = Matrix<float, 2>;
using Mat3f = Matrix<float, 3>;
using Mat4f = Matrix<float, 4>;

template <class A, class B, int N>
TESSERA_INLINE constexpr auto operator*(const Matrix<A, N>& m, const Vector<B, N>& v) {
    auto sum = m.column[0] * v.x + m.column[1] * v.y;
    if constexpr (N > 2) sum = sum + m.column[2] * v.z;
    if constexpr (N > 3) sum = sum + m.column[3] * v.w;
    return sum;
}

template <class A, class B, int N>
constexpr auto operator*(const Matrix<A, N>& a, const Matrix<B, N>& b) {
    Matrix<decltype(A() * B()), N> product;
    for (int c = 0; c < N; ++c) product.column[c] = a * b.column[c];
    return product;
}

template <class T, int N>
constexpr Matrix<T, N> transpose(const Matrix<T, N>& m) {
    Matrix<T, N> result;
    for (int c = 0; c < N; ++c) {
        for (int r = 0; r < N; ++r) result.column[c][r] = m.column[r][c];
    }
    return result;
}

/// Rotates and scales, but does not move.
template <class A, class B>
TESSERA_INLINE constexpr auto transform_direction(const Matrix<A, 4>& m, const Vector<B, 3>& v) {
    return m.column[0].xyz() * v.x + m.column[1].xyz() * v.y + m.column[2].xyz() * v.z;
}

/// For matrices without perspective: nothing is divided by w.
template <class A, class B>
TESSERA_INLINE constexpr auto transform_point(const Matrix<A, 4>& m, const Vector<B, 3>& v) {
    return transform_direction(m, v) + m.column[3].xyz();
}

}  // namespace tessera
