// The names of a struct's members, so that the frame debugger can show a functor's varyings and outputs by them. C++20
// has no reflection, but a compiler spells out a template's arguments, and a member's address can be one.
#pragma once

#include <array>
#include <cstddef>
#include <tuple>

namespace tessera::detail {

/// Its members have addresses, though no constructor ever runs.
template <class Struct>
union Unmade {
    char none = 0;
    Struct value;

    ~Unmade() {}  // NOLINT(modernize-use-equals-default): the default one may be deleted.
};
template <class Struct>
inline const Unmade<Struct> unmade{};

template <class T>
struct MemberAddress {
    const T* pointer;
};

template <class... T>
constexpr std::tuple<MemberAddress<T>...> addresses_of(const T&... members) {
    return {MemberAddress<T>{&members}...};
}

// An array counts once for each element, but takes only one pair of braces. A struct that has one goes without names.
// clang-format off
#define TESSERA_LIST(...) __VA_ARGS__
#define TESSERA_MEMBERS(count, names, ...)                                  \
    if constexpr (Count == (count) && requires { Struct{__VA_ARGS__}; }) {  \
        const auto& [TESSERA_LIST names] = unmade<Struct>.value;            \
        return addresses_of names;                                          \
    } else

template <class Struct, int Count>
constexpr auto member_addresses() {
    TESSERA_MEMBERS(1, (a), {})
    TESSERA_MEMBERS(2, (a, b), {}, {})
    TESSERA_MEMBERS(3, (a, b, c), {}, {}, {})
    TESSERA_MEMBERS(4, (a, b, c, d), {}, {}, {}, {})
    TESSERA_MEMBERS(5, (a, b, c, d, e), {}, {}, {}, {}, {})
    TESSERA_MEMBERS(6, (a, b, c, d, e, f), {}, {}, {}, {}, {}, {})
    TESSERA_MEMBERS(7, (a, b, c, d, e, f, g), {}, {}, {}, {}, {}, {}, {})
    TESSERA_MEMBERS(8, (a, b, c, d, e, f, g, h), {}, {}, {}, {}, {}, {}, {}, {})
    TESSERA_MEMBERS(9, (a, b, c, d, e, f, g, h, i), {}, {}, {}, {}, {}, {}, {}, {}, {})
    TESSERA_MEMBERS(10, (a, b, c, d, e, f, g, h, i, j), {}, {}, {}, {}, {}, {}, {}, {}, {}, {})
    TESSERA_MEMBERS(11, (a, b, c, d, e, f, g, h, i, j, k), {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {})
    TESSERA_MEMBERS(12, (a, b, c, d, e, f, g, h, i, j, k, l), {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {})
    return std::tuple();
}
#undef TESSERA_MEMBERS
#undef TESSERA_LIST
// clang-format on

struct AnyMember {
    template <class Member>
    operator Member() const;
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
template <class Struct, class... Members>
constexpr int member_count() {
    if constexpr (requires { Struct{Members{}..., AnyMember{}}; }) {
        return member_count<Struct, Members..., AnyMember>();
    } else {
        return sizeof...(Members);
    }
}
#pragma GCC diagnostic pop

template <auto Address>
const char* spelling_of() {
    return __PRETTY_FUNCTION__;
}

/// For each of up to 12 members, a text in which the last identifier is its name. Empty for any other type.
template <class Struct>
auto member_spellings() {
    if constexpr (!std::is_aggregate_v<Struct> || requires { std::tuple_size<Struct>::value; }) {
        return std::array<const char*, 0>{};
    } else {
        constexpr int count = member_count<Struct>();
        constexpr std::size_t named = std::tuple_size_v<decltype(member_addresses<Struct, count>())>;
        return []<std::size_t... I>(std::index_sequence<I...>) {
            return std::array<const char*, named>{spelling_of<std::get<I>(member_addresses<Struct, count>())>()...};
        }
        (std::make_index_sequence<named>());
    }
}

}  // namespace tessera::detail
