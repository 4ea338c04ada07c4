#pragma once

#include <string_view>

#include <tessera/core/export.h>

/// That of the headers. `version()` gives that of the library.
#define TESSERA_VERSION "0.2.0"

namespace tessera {

TESSERA_API std::string_view version();

/// Which build of the library the system's loader chose for this processor: "sse2", "avx2", "avx2+avx512" or "neon".
TESSERA_API std::string_view instruction_set();

}  // namespace tessera
