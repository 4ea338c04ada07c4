#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include <tessera/core/error.h>

namespace tessera {

inline constexpr size_t deepest_nesting = 128;

enum class RepeatedKeys : uint8_t { refused, last_counts };

/// Comments and a byte-order mark are allowed. Throws an Error with the file, the place and the cause.
nlohmann::json parse_json(std::string_view text, const std::string& file,
                          RepeatedKeys repeated = RepeatedKeys::refused);

/// A key as one step of a JSON pointer.
std::string escaped_step(std::string_view key);

}  // namespace tessera
