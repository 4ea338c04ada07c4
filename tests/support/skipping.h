#pragma once

namespace tessera::test {

/// For a test that cannot run here. CTest then shows the suite as skipped, unless another of its tests fails.
void note_skipped(const char* why);

}  // namespace tessera::test
