#pragma once

#include "scenes/shaders/glsl/unit.h"

namespace tessera::glsl {

/// The text that glslang is given for a stage, and the way back from its lines to the user's.
class Listing {
public:
    /// Returns the unit's text. Its lines are numbered on from those of the units before it.
    std::string add(const Unit& unit);
    SourceLine source_of(size_t line) const { return line - 1 < lines_.size() ? lines_[line - 1] : lines_.back(); }

    /// Puts glslang's log in the user's terms.
    Error error_from(std::string_view log) const;
    /// Makes a module's lines and names the user's.
    std::vector<uint32_t> with_users_names(std::span<const uint32_t> words) const;

private:
    std::vector<SourceLine> lines_;
};

}  // namespace tessera::glsl
