// A camera that frames itself draws a model the same whatever its size and place, so those have a golden of their own.
#pragma once

#include <optional>
#include <string>

#include <tessera/scenes/bounds.h>

namespace tessera {

/// The lines "min X Y Z" and "max X Y Z", or "none".
std::string bounds_text(const std::optional<SceneBounds>& bounds);

/// In words, or nothing if each corner is within 0.1% of the golden's diagonal. Throws if that text holds no bounds.
std::optional<std::string> bounds_difference(const std::string& golden, const std::optional<SceneBounds>& actual);

}  // namespace tessera
