#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include <tessera/core/error.h>

namespace tessera {

inline constexpr size_t deepest_nesting = 128;

/// Comments and a byte-order mark are allowed. Throws an Error with the file, the place and the cause.
nlohmann::json parse_json(std::string_view text, const std::string& file);

/// A key as one step of a JSON pointer.
std::string escaped_step(std::string_view key);

}  // namespace tessera
