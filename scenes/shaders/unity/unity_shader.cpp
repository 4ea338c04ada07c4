#include <fmt/core.h>

#include <tessera/scenes/unity_shader.h>

#include "core/support/file.h"
#include "core/support/spelling.h"
#include "scenes/shaders/unity/frame_textures.h"
#include "scenes/shaders/unity/lab_properties.h"
#include "scenes/shaders/unity/programs.h"
#include "scenes/shaders/unity/shader_builder.h"

namespace tessera {
namespace {

/// After a kernel's name, its #pragma may define macros for it alone.
ShaderPass kernel_pass(HlslSource source, unity::Pragmas pragmas, const HlslPragma& kernel,
                       std::shared_ptr<const unity::SharedByPasses> shared, const UnityShader& options) {
    const std::string& name = kernel.words.front();
    for (const std::string& macro : std::span(kernel.words).subspan(1)) {
        const size_t equals = macro.find('=');
        source.defines[macro.substr(0, equals)] = equals == std::string::npos ? "1" : macro.substr(equals + 1);
    }
    pragmas.entries = {{"kernel", name}};
    const auto unity = std::make_shared<UnityPass>();
    unity->shared = std::move(shared);
    unity->keyword_sets = pragmas.keyword_sets;
    unity->compile = unity::compiler_of(std::move(source), std::move(pragmas), name, options);
    ShaderPass pass{std::make_shared<const Program>(unity::listing_of(*unity->usual_variant(), {}, {})), name};
    pass.unity = unity;
    return pass;
}

std::shared_ptr<const Shader> compute_shader(const UnityShader& options) {
    const HlslSource source =
        unity::source_of({{options.file, "#include \"HLSLSupport.cginc\"\n"}, {options.file, options.text}},
                         unity::LabCode::Language::hlsl, options);
    unity::Pragmas pragmas(source);
    pragmas.target = 50;
    if (pragmas.kernels.empty()) throw Error({options.file.string()}, "it has no #pragma kernel");
    if (std::ssize(pragmas.kernels) > unity::max_passes)
        throw Error({options.file.string()}, fmt::format("it can have at most {} kernels", unity::max_passes));
    const auto shared =
        std::make_shared<const unity::SharedByPasses>(unity::SharedByPasses{options.conventions, options.keywords});
    Shader shader{.name = options.name.empty() ? options.file.filename().string() : options.name,
                  .help = "Unity's compute kernels",
                  .providers = unity::frame_texture_providers()};
    for (const HlslPragma& kernel : pragmas.kernels)
        shader.passes.push_back(
            at_place(kernel.place, [&] { return kernel_pass(source, pragmas, kernel, shared, options); }));
    return std::make_shared<const Shader>(std::move(shader));
}

}  // namespace

std::shared_ptr<const Shader> compile_unity_shader(const UnityShader& source) {
    if (source.conventions != Conventions::unity && source.conventions != Conventions::unity_opengl)
        throw Error({{}, "conventions"}, R"(a Unity shader's conventions are "unity" or "unity_opengl")");
    auto shader = extension_of(source.file) == ".compute" ? compute_shader(source) : unity::build_shader(source).shader;

    std::vector<std::string> keywords;
    for (const ShaderPass& pass : shader->passes) {
        for (const unity::Keywords& set : pass.unity->keyword_sets)
            std::ranges::remove_copy(set, std::back_inserter(keywords), "");
    }
    std::ranges::sort(keywords);
    keywords.erase(std::unique(keywords.begin(), keywords.end()), keywords.end());
    for (const std::string& keyword : source.keywords) {
        if (source.warn && !std::ranges::binary_search(keywords, keyword)) {
            source.warn(
                Error(
                    {source.file.string()},
                    fmt::format(
                        R"(no multi_compile or shader_feature lists "{}", so it has no effect; "defines" sets any macro)",
                        keyword))
                    .what());
        }
    }
    for (const auto& binding : source.bind)
        at_place({{}, "bind"}, [&] { find_property(shader->properties(), binding.first); });
    return shader;
}

bool is_unity_shader_file(const std::filesystem::path& path) {
    return extension_of(path) == ".shader" || extension_of(path) == ".compute";
}

}  // namespace tessera
