// Scene loading, and all that a scene can then make the pipeline do.
#include <cstdint>

#include "fuzz/files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    tessera::fuzz::load_and_draw({reinterpret_cast<const char*>(data), size});
    return 0;
}
