#pragma once

#include <filesystem>
#include <string>

namespace tessera {

/// Of a compiler's output, the first error and the user's own lines that led to it; and for the usual mistakes in a
/// shader, what to write instead.
std::string explain_diagnostics(const std::string& output, const std::filesystem::path& source,
                                const std::filesystem::path& own_headers);

}  // namespace tessera
