#include <iostream>

#include <tessera/golden/export.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/source_shader.h>

#include "commands.h"

namespace tessera::cli {
namespace {

/// Each file is one stage of it.
SourceShader shader_of_files(const std::vector<std::string>& files) {
    SourceShader shader = shader_in_file(files[0]);
    for (const std::string& file : std::span(files).subspan(1)) {
        const SourceShader part = shader_in_file(file);
        for (const auto stage : {&SourceShader::vertex, &SourceShader::tess_control, &SourceShader::tess_evaluation,
                                 &SourceShader::geometry, &SourceShader::fragment, &SourceShader::compute}) {
            if (!(part.*stage)) continue;
            if (shader.*stage) throw Error({file}, "the shader has that stage already; export one shader at a time");
            shader.*stage = part.*stage;
        }
    }
    return shader;
}

std::vector<std::filesystem::path> export_input(const Engine& engine, const ExportArguments& arguments,
                                                const ExportOptions& options, const RunFiles& files) {
    const std::string& first = arguments.inputs[0];
    const bool is_name = engine.registry.shaders().contains(first) || !std::filesystem::path(first).has_extension();
    const bool are_stages = !is_name && std::ranges::all_of(arguments.inputs, is_shader_file);
    if (!are_stages && arguments.inputs.size() > 1) throw Error("several inputs must be the stages of one shader");
    if (is_name || are_stages) {
        if (!arguments.names.empty() || !arguments.scene.overrides.empty())
            throw Error("--only and --set are for a scene");
        return export_shader(
            is_name ? *engine.registry.shader(first) : *compile_shader(shader_of_files(arguments.inputs)), options,
            files);
    }
    SceneArguments given = arguments.scene;
    given.input = first;
    const Scene scene = load(engine, given);
    return at_place({first},
                    [&] { return export_frame(Renderer().record(scene).commands, options, arguments.names, files); });
}

}  // namespace

int export_shaders(const Engine& engine, const ExportArguments& arguments, RunFiles& files) {
    ExportOptions options{arguments.folder, {}, arguments.glsl_folder, warn};
    for (const std::string& name : arguments.languages)
        options.languages.push_back(static_cast<ExportLanguage>(std::ranges::find(export_language_names, name) -
                                                                std::begin(export_language_names)));
    for (const std::filesystem::path& file : export_input(engine, arguments, options, files))
        std::cout << file.string() << '\n';
    return exit_success;
}

}  // namespace tessera::cli
