// The HLSL front end. Whatever it does not refuse must become valid SPIR-V.
#include <cstdio>
#include <cstdlib>

#include <tessera/scenes/hlsl.h>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    using namespace tessera;
    const std::string text(reinterpret_cast<const char*>(data), size);
    // The machine's files are no part of the input.
    if (text.find("include") != std::string::npos) return -1;
    try {
        const ParsedHlsl source({{{"fuzzed.hlsl", text}}});
        const std::vector<HlslFunction> functions = source.functions();
        const auto stage = [&](const std::string& entry) {
            return std::ranges::count(functions, entry, &HlslFunction::name) > 0
                       ? std::optional(HlslStage{source, entry})
                       : std::nullopt;
        };
        make_program(compile_hlsl({.vertex = stage("vertex"),
                                   .hull = stage("hull"),
                                   .domain = stage("domain"),
                                   .geometry = stage("geometry"),
                                   .pixel = stage("pixel"),
                                   .compute = stage("compute"),
                                   .blocks = static_cast<HlslBlocks>(size % 3)}));
    } catch (const Error& error) {
        if (!error.cause().starts_with("this is not valid SPIR-V")) return 0;
        std::fputs(error.what(), stderr);
        std::abort();
    }
    return 0;
}
