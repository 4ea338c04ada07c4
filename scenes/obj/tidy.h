// tinyobjloader takes whatever is no number for 0, and misreads much that exporters write. So a file is first checked,
// with a line for each fault, and rewritten in the one form that it reads as meant. What Tessera has no use for is cut.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tessera {

struct TidyObj {
    std::string text;
    /// What each `mtllib` says. These are not in the text, since they hold wherever they stand.
    std::vector<std::string> libraries;
    /// For each face, since tinyobjloader counts them in a byte.
    std::vector<uint16_t> corner_counts;
    /// What a vertex colour's numbers are parts of: 1 or 255. It is 0 if no vertex has a colour.
    float full_color = 0;
};

TidyObj tidy_obj(const std::filesystem::path& path);
std::string tidy_mtl(const std::filesystem::path& path);

}  // namespace tessera
