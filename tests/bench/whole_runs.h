// Timings that take in more than one frame: whole processes, and compiling.
#pragma once

namespace tessera::bench {

/// A row of the table.
void time_start_to_png(int threads, int rounds);

/// Compiling, loading from the cache, and a user's copy of a built-in shader beside the built-in one.
void time_own_shaders(int rounds);

}  // namespace tessera::bench
