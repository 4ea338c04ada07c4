#pragma once

#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <tessera/core/vector.h>

namespace tessera {

using OrderedJson = nlohmann::ordered_json;

/// A float gets only the digits that it needs. What JSON has no number for is the string "nan", "inf" or "-inf".
template <std::floating_point T>
OrderedJson json_of(T number) {
    std::string text = std::isnan(number) ? "nan" : fmt::format("{}", number);
    if (!std::isfinite(number)) return text;
    double shortest = 0;
    std::from_chars(text.data(), text.data() + text.size(), shortest);
    return shortest;
}

inline OrderedJson json_of(int number) { return number; }

template <class T, int N>
OrderedJson json_of(const Vector<T, N>& vector, int components = N) {
    OrderedJson list = OrderedJson::array();
    for (int c = 0; c < components; ++c) list.push_back(json_of(vector[c]));
    return list;
}

/// Bytes that are not UTF-8, as a file's name may hold, are replaced.
inline std::string json_text(const OrderedJson& value, int indent = -1) {
    return value.dump(indent, ' ', false, OrderedJson::error_handler_t::replace);
}

}  // namespace tessera
