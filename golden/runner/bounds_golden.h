// A camera that frames and exposes itself draws a model the same whatever its size, its place and the strength of its
// lights. So those have a golden of their own.
#pragma once

#include <optional>
#include <string>

#include <tessera/scenes/bounds.h>

namespace tessera {

/// The lines "min X Y Z" and "max X Y Z", or "none"; and then "exposure E", unless that is 1.
std::string bounds_text(const std::optional<SceneBounds>& bounds, float exposure);

/// In words, or nothing if each corner is within 0.1% of the golden's diagonal, and the exposure within 1%. Throws if
/// that text holds no bounds.
std::optional<std::string> bounds_difference(const std::string& golden, const std::optional<SceneBounds>& actual,
                                             float exposure);

}  // namespace tessera
