#include "scenes/shaders/glsl/compile.h"

#include <algorithm>

#include <fmt/format.h>

#include "scenes/shaders/glsl/fixed_function.h"
#include "scenes/shaders/glsl/glslang_stage.h"

namespace tessera {
namespace glsl {
namespace {

struct StageMembers {
    StageKind kind;
    std::vector<GlslSource> GlslShader::*sources;
    std::optional<SpirvModule> SpirvSource::*module;
};

constexpr StageMembers all_stages[] = {
    {StageKind::vertex, &GlslShader::vertex, &SpirvSource::vertex},
    {StageKind::tess_control, &GlslShader::tess_control, &SpirvSource::tess_control},
    {StageKind::tess_evaluation, &GlslShader::tess_evaluation, &SpirvSource::tess_evaluation},
    {StageKind::geometry, &GlslShader::geometry, &SpirvSource::geometry},
    {StageKind::fragment, &GlslShader::fragment, &SpirvSource::fragment},
    {StageKind::compute, &GlslShader::compute, &SpirvSource::compute},
};

/// Whether a source without #version has what only ES 1.00 allows, outside any `#ifdef GL_ES`.
bool looks_like_es(const Unit& as_desktop) {
    const auto is_of_es = [](const Extension& extension) { return extension.name.text.starts_with("GL_OES_"); };
    return as_desktop.mentions("lowp") || as_desktop.mentions("mediump") || as_desktop.mentions("highp") ||
           std::ranges::any_of(as_desktop.extensions, is_of_es);
}

/// A source without #version is GLSL 1.10, unless it has ES's precisions or `prefers_es`.
Unit unit_of(const VersionedSource& source, StageKind stage, bool prefers_es, const GlslShader& shader,
             SourceTexts& texts) {
    if (source.version) return make_unit(source, *source.version, stage, shader, texts);
    if (!prefers_es) {
        Unit unit = make_unit(source, {}, stage, shader, texts);
        if (!looks_like_es(unit)) return unit;
    }
    Unit unit = make_unit(source, es_100, stage, shader, texts);
    // What only one of the two languages demands is not demanded of a source that may be either.
    unit.enable("GL_OES_standard_derivatives");
    unit.prepend("precision highp float;", texts);
    return unit;
}

}  // namespace

SpirvSource compile_units(std::vector<Unit> units, const GlslShader& shader, SourceTexts& texts) {
    for (size_t i = 0; i < units.size(); ++i) units[i].number = i;
    replace_fixed_function(units, texts);

    SpirvSource result{.name = shader.name, .conventions = shader.conventions};
    for (const auto& [stage, sources, module] : all_stages) {
        const std::span<const Unit> own(std::ranges::lower_bound(units, stage, {}, &Unit::stage),
                                        std::ranges::upper_bound(units, stage, {}, &Unit::stage));
        if (own.empty()) continue;
        result.*module = compile_stage(own, shader.conventions);
        if (result.name.empty()) result.name = own[0].start.file;
    }
    return result;
}

}  // namespace glsl

SpirvSource compile_glsl(const GlslShader& shader) {
    using glsl::StageKind;
    glsl::SourceTexts texts;
    std::vector<std::pair<StageKind, glsl::VersionedSource>> sources;
    for (const auto& [stage, given, module] : glsl::all_stages) {
        for (const GlslSource& source : shader.*given) sources.emplace_back(stage, glsl::read_source(source, texts));
    }
    const auto compile = [&](bool prefers_es) {
        std::vector<glsl::Unit> units;
        units.reserve(sources.size());
        for (const auto& [stage, source] : sources)
            units.push_back(glsl::unit_of(source, stage, prefers_es, shader, texts));
        return compile_units(std::move(units), shader, texts);
    };
    try {
        return compile(false);
    } catch (const Error& first) {
        if (std::ranges::all_of(sources, [](const auto& source) { return source.second.version.has_value(); })) throw;
        try {
            return compile(true);
        } catch (const Error&) {
            throw Error(first);
        }
    }
}

}  // namespace tessera
