#pragma once

#include <string_view>

#include <tessera/scenes/hlsl.h>

namespace tessera::unity {

/// Whether a function, or one that it calls, assigns to a member of that name or passes one as `out` or `inout`.
bool may_write_member(const ParsedHlsl& code, std::string_view function, std::string_view member);

}  // namespace tessera::unity
