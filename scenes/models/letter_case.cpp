#include "scenes/models/letter_case.h"

#include <algorithm>

#include <fmt/core.h>

#include <tessera/core/error.h>

#include "core/support/spelling.h"

namespace tessera {

std::filesystem::path in_any_case(const std::filesystem::path& folder, const std::filesystem::path& name) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    if (fs::exists(folder / name, ignored)) return folder / name;

    std::vector<fs::path> found{folder};
    for (const fs::path& part : name) {
        std::vector<fs::path> within;
        for (const fs::path& parent : found) {
            if (fs::exists(parent / part, ignored)) {
                within.push_back(parent / part);
                continue;
            }
            for (const fs::path& entry : fs::directory_iterator(parent / ".", ignored)) {
                if (lower_case(entry.filename().native()) == lower_case(part.native()))
                    within.push_back(parent / entry.filename());
            }
        }
        std::ranges::sort(within);
        if (within.size() > 1) {
            throw Error(fmt::format("there is no {}, and it could mean {} or {}", (folder / name).string(),
                                    within[0].string(), within[1].string()));
        }
        found = std::move(within);
    }
    return found.empty() ? folder / name : found.front();
}

}  // namespace tessera
