#include <iostream>

#include <tessera/golden/export.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/source_shader.h>
#include <tessera/scenes/unity_shader.h>

#include "commands.h"

namespace tessera::cli {
namespace {

using StageMember = std::optional<StageSource> SourceShader::*;

/// By the endings that glslang gives its stages, as in `a.vert`, `a.vert.spv` and `a.vert.hlsl`. Null for any other.
StageMember stage_named_in(const std::filesystem::path& file) {
    constexpr std::pair<std::string_view, StageMember> endings[] = {
        {".vert", &SourceShader::vertex},       {".vs", &SourceShader::vertex},
        {".tesc", &SourceShader::tess_control}, {".tese", &SourceShader::tess_evaluation},
        {".geom", &SourceShader::geometry},     {".comp", &SourceShader::compute}};
    for (const auto& [ending, stage] : endings) {
        if (file.extension() == ending || file.stem().extension() == ending) return stage;
    }
    return is_shader_file(file) && !is_unity_shader_file(file) ? &SourceShader::fragment : nullptr;
}

std::shared_ptr<const Shader> shader_of_stages(const std::vector<std::string>& files) {
    SourceShader shader;
    for (const std::string& file : files) {
        const StageMember stage = stage_named_in(file);
        if (stage == nullptr) throw Error({file}, "several inputs must be the stages of one shader");
        if (shader.*stage) throw Error({file}, "the shader has that stage already; export one shader at a time");
        shader.*stage = StageSource{file};
    }
    return compile_shader(shader);
}

/// Null if the input is a scene.
std::shared_ptr<const Shader> shader_of(const Engine& engine, const std::vector<std::string>& inputs) {
    const std::filesystem::path first = inputs[0];
    if (inputs.size() == 1 && (engine.registry.shaders().contains(inputs[0]) || !first.has_extension()))
        return engine.registry.shader(inputs[0]);
    if (inputs.size() > 1 || stage_named_in(first) != nullptr) return shader_of_stages(inputs);
    return is_unity_shader_file(first) ? compile_unity_shader({.file = first, .warn = warn}) : nullptr;
}

std::vector<std::filesystem::path> export_input(const Engine& engine, const ExportArguments& arguments,
                                                const ExportOptions& options, const RunFiles& files) {
    if (const std::shared_ptr<const Shader> shader = shader_of(engine, arguments.inputs)) {
        if (!arguments.names.empty() || !arguments.scene.overrides.empty())
            throw Error("--only and --set are for a scene");
        return export_shader(*shader, options, files);
    }
    SceneArguments given = arguments.scene;
    given.input = arguments.inputs[0];
    const Scene scene = load(engine, given);
    return at_place({given.input},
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
