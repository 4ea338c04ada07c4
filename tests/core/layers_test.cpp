#include <sstream>

#include "support/support.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> layer_names = {"core", "raster", "pipeline", "effects", "scenes", "golden", "cli"};

/// The layer that an #include line names, and whether it does so privately.
std::optional<std::pair<ptrdiff_t, bool>> included_layer(const std::string& line) {
    for (size_t index = 0; index < layer_names.size(); ++index) {
        if (line.starts_with("#include <tessera/" + layer_names[index] + "/")) return std::pair(index, false);
        if (line.starts_with("#include \"" + layer_names[index] + "/")) return std::pair(index, true);
    }
    return std::nullopt;
}

TEST_CASE("each layer uses only those before it, and effects and the command line only public headers") {
    int includes = 0;
    for (ptrdiff_t own = 0; own < std::ssize(layer_names); ++own) {
        const bool is_client = layer_names[own] == "effects" || layer_names[own] == "cli";
        for (const fs::path& file : fs::recursive_directory_iterator(source_path(layer_names[own]))) {
            if (file.extension() != ".h" && file.extension() != ".cpp") continue;
            std::istringstream text(contents_of(file));
            for (std::string line; std::getline(text, line);) {
                const auto included = included_layer(line);
                if (!included) continue;
                ++includes;
                CHECK_MESSAGE((included->first <= own && !(is_client && included->second && included->first != own)),
                              file, ": ", line);
            }
        }
    }
    CHECK(includes > 100);
}

}  // namespace
}  // namespace tessera::test
