// Fragment shaders that stand alone: Shadertoy's and glslViewer's.
#include <algorithm>

#include <fmt/format.h>

#include "scenes/shaders/glsl/compile.h"

namespace tessera {
namespace glsl {
namespace {

constexpr std::string_view shadertoy_uniforms[][2] = {
    {"iResolution", "vec3"},  {"iTime", "float"},          {"iGlobalTime", "float"}, {"iTimeDelta", "float"},
    {"iFrame", "int"},        {"iFrameRate", "float"},     {"iMouse", "vec4"},       {"iDate", "vec4"},
    {"iSampleRate", "float"}, {"iChannelTime", "float[4]"}};

constexpr std::string_view channel_types[] = {"sampler2D", "samplerCube", "sampler3D"};

/// Declares what Shadertoy declares, but only what the source uses and does not declare itself.
void declare_shadertoy_uniforms(Unit& unit, const ChannelKinds& channels, SourceTexts& texts) {
    const auto lacks = [&](std::string_view name) { return unit.mentions(name) && !unit.declares(name); };
    const bool is_old = unit.version.number < 130;
    if (lacks("iChannelResolution") && !is_old) {
        std::vector<std::string> sizes;
        for (size_t i = 0; i < channels.size(); ++i) {
            const std::string name = fmt::format("iChannel{}", i);
            sizes.push_back(
                fmt::format("vec3(textureSize({}, 0){})", name, channels[i] == ChannelKind::volume ? "" : ", 1"));
        }
        unit.replace("iChannelResolution", fmt::format("vec3[4]({})", fmt::join(sizes, ", ")), texts);
    }
    for (size_t i = 0; i < channels.size(); ++i) {
        const std::string name = fmt::format("iChannel{}", i);
        if (lacks(name))
            unit.prepend(fmt::format("uniform {} {};", channel_types[static_cast<int>(channels[i])], name), texts);
    }
    for (const auto& [name, type] : shadertoy_uniforms) {
        if (lacks(name)) unit.prepend(fmt::format("uniform {} {};", type, name), texts);
    }
    if (unit.version.is_es) {
        unit.prepend("precision highp float; precision highp int;", texts);
        if (!is_old) unit.prepend("precision highp sampler3D;", texts);
    }
}

/// It goes through the preprocessor, since the shortest shaders make `mainImage` a macro.
std::string shadertoy_main(Version version) {
    const bool is_old = version.number < 130;
    return fmt::format(R"({}
        void main() {{
            vec4 tessera_pixel = vec4(0.0);
            vec2 tessera_place = gl_FragCoord.xy;
            mainImage(tessera_pixel, tessera_place);
            {} = tessera_pixel;
        }})",
                       is_old ? "" : "out vec4 tessera_color;", is_old ? "gl_FragColor" : "tessera_color");
}

/// Nothing if the shader is not Shadertoy's. Several sources are joined, as that site's "Common" tab is to the others.
std::optional<SpirvSource> compile_shadertoy(GlslShader shader, const ChannelKinds& channels) {
    SourceTexts texts;
    VersionedSource joined{};
    for (const GlslSource& source : shader.fragment) {
        const VersionedSource part = read_source(source, texts);
        joined.start = part.start;
        if (!joined.version) joined.version = part.version;
        joined.tokens.insert(joined.tokens.end(), part.tokens.begin(), part.tokens.end());
    }
    shader.defines.emplace("HW_PERFORMANCE", "1");
    const Unit as_written = make_unit(joined, joined.version.value_or(es_300), StageKind::fragment, shader, texts);
    const bool has_main = as_written.declares("main"), has_function = as_written.declares("mainImage");
    const bool has_macro = std::ranges::count(joined.tokens, "mainImage", &Token::text) > 0;
    if (has_main ? !has_function || !joined.version : !has_function && !has_macro) return {};

    const auto compile_as = [&](Version version) {
        VersionedSource whole = joined;
        if (!has_main)
            std::ranges::copy(texts.generate(shadertoy_main(version), joined.tokens.back().where),
                              std::back_inserter(whole.tokens));
        Unit unit = make_unit(whole, version, StageKind::fragment, shader, texts);
        declare_shadertoy_uniforms(unit, channels, texts);
        return compile_units({std::move(unit)}, shader, texts);
    };
    try {
        return compile_as(joined.version.value_or(es_300));
    } catch (const Error& first) {
        if (joined.version) throw;
        // The site began with ES 1.00's texture2D, and desktop players of its files convert ints to floats.
        try {
            return compile_as({330, false, true});
        } catch (const Error&) {
            throw Error(first);
        }
    }
}

}  // namespace
}  // namespace glsl

SpirvSource compile_screen_glsl(const GlslShader& shader, const ChannelKinds& channels) {
    if (shader.fragment.empty() || !shader.vertex.empty() || !shader.compute.empty() || !shader.geometry.empty() ||
        !shader.tess_control.empty() || !shader.tess_evaluation.empty())
        throw Error("a shader that covers its target has a fragment stage, and no other");
    std::optional<SpirvSource> shadertoy = glsl::compile_shadertoy(shader, channels);
    SpirvSource source = shadertoy ? std::move(*shadertoy) : compile_glsl(shader);
    if (source.fragment) source.vertex = covering_vertex_stage(*source.fragment, shader.conventions);
    return source;
}

PropertyValues screen_values(const Program& program, const ScreenMoment& moment) {
    const double width = moment.size.x, height = moment.size.y, time = moment.time;
    const double frame = moment.frame, step = 1 / moment.frames_per_second;
    const std::map<std::string_view, std::vector<double>> known = {{"iResolution", {width, height, 1}},
                                                                   {"iTime", {time}},
                                                                   {"iGlobalTime", {time}},
                                                                   {"iTimeDelta", {step}},
                                                                   {"iFrame", {frame}},
                                                                   {"iFrameRate", {moment.frames_per_second}},
                                                                   {"iMouse", {0, 0, 0, 0}},
                                                                   {"iDate", {2000, 0, 1, time}},
                                                                   {"iSampleRate", {44100}},
                                                                   {"iChannelTime", {time, time, time, time}},
                                                                   {"u_resolution", {width, height}},
                                                                   {"u_time", {time}},
                                                                   {"u_delta", {step}},
                                                                   {"u_frame", {frame}},
                                                                   {"u_mouse", {0, 0, 0, 0}},
                                                                   {"u_date", {2000, 0, 1, time}},
                                                                   {"u_pixelDensity", {1}}};

    PropertyValues values;
    for (const PropertyInfo& property : program.properties) {
        const auto found = known.find(property.name);
        if (found == known.end()) continue;
        // A shader may declare fewer components than there are, as in `uniform vec2 iResolution`.
        std::vector<double> numbers = found->second;
        const int components = info(property.type).components;
        numbers.resize(property.type == PropertyType::numbers ? property.layout.count() : 4, 1);
        if (property.type == PropertyType::numbers)
            values[property.name] = Value(numbers);
        else if (components == 1)
            values[property.name] = numbers[0];
        else if (components > 1)
            values[property.name] = Vec4f{static_cast<float>(numbers[0]), static_cast<float>(numbers[1]),
                                          static_cast<float>(numbers[2]), static_cast<float>(numbers[3])};
    }
    return values;
}

}  // namespace tessera
