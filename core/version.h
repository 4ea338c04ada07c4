#pragma once

#include <string_view>

#include <tessera/core/export.h>

namespace tessera {

TESSERA_API std::string_view version();

/// Which build of the library the system's loader chose for this processor: "sse2", "avx2" or "neon".
TESSERA_API std::string_view instruction_set();

}  // namespace tessera
