// What the fuzzers of files share.
#pragma once

#include <string_view>

namespace tessera::fuzz {

/// Loads a scene, records its frame and, if that is quick, draws it. The only failure allowed is an Error.
void load_and_draw(std::string_view scene);

}  // namespace tessera::fuzz
