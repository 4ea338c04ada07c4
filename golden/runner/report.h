#pragma once

#include <tessera/golden/test_run.h>

namespace tessera {

/// One page that needs no other file, made from the failure folder's images. What the page had of this run's other
/// shards stays in it.
void write_report(const TestRun& run, const TestOptions& options, const std::vector<std::string>& command);
/// Whether the file is there, and is one that `write_report` wrote.
bool is_earlier_report(const std::filesystem::path& file);

}  // namespace tessera
