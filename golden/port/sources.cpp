#include "golden/port/sources.h"

#include <fstream>

#include <fmt/core.h>

#include <tessera/core/error.h>

namespace tessera::port {
namespace {

/// With each `#include "file"` replaced by that file.
std::string source_of(const std::filesystem::path& folder, const std::string& file) {
    std::ifstream stream(folder / file);
    if (!stream) stream.open(std::filesystem::path(TESSERA_GLSL_DIR) / file);
    if (!stream) throw Error(fmt::format("the port has no {}", (folder / file).string()));
    constexpr std::string_view directive = "#include \"";
    std::string source;
    for (std::string line; std::getline(stream, line);) {
        source += line.starts_with(directive)
                      ? source_of(folder, line.substr(directive.size(), line.size() - directive.size() - 1))
                      : line + '\n';
    }
    return source;
}

}  // namespace

std::string stage_source(const std::filesystem::path& folder, const std::string& program, const std::string& variant,
                         std::string_view stage) {
    const size_t dot = program.find('.');
    return fmt::format("#version 450\n#define {}\n#define PASS_{}\n", stage,
                       dot == std::string::npos ? "main" : program.substr(dot + 1)) +
           variant + source_of(folder, "prelude.glsl") + source_of(folder, program.substr(0, dot) + ".glsl") +
           source_of(folder, "alpha_cut.glsl");
}

}  // namespace tessera::port
