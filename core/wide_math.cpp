#include <tessera/core/wide_math.h>

constinit thread_local bool tessera::detail::took_derivative = false;
