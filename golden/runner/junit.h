#pragma once

#include <tessera/golden/test_run.h>

namespace tessera {

void write_junit(const TestRun& run, const TestOptions& options);
/// Whether the file is there, and is one that `write_junit` wrote.
bool is_earlier_junit(const std::filesystem::path& file);

}  // namespace tessera
