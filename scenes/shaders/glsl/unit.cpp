#include "scenes/shaders/glsl/unit.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "scenes/shaders/glsl/extensions.h"
#include "scenes/shaders/preprocessor/condition.h"

namespace tessera::glsl {
namespace {

Version read_version(const Token& directive, std::span<const Token> rest) {
    constexpr int desktop_numbers[] = {110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
    const int number = static_cast<int>(integer_of(token_at(rest, 0)).value_or(0));
    const Token& profile = token_at(rest, 1);
    if (rest.size() == 1 && number == 100) return es_100;
    if (rest.size() == 2 && profile == "es" && (number == 300 || number == 310 || number == 320)) return {number, true};
    const bool has_profile = rest.size() == 2 && number >= 150 && (profile == "core" || profile == "compatibility");
    if ((rest.size() == 1 || has_profile) && std::ranges::count(desktop_numbers, number) > 0)
        return {number, false, profile == "compatibility"};
    fail(directive, fmt::format("#version takes 100, 300 es, 310 es, 320 es or one of {}; from 150 on, core or "
                                "compatibility may follow",
                                fmt::join(desktop_numbers, ", ")));
}

/// The names of the qualifiers in all of a unit's `layout(...)`.
std::set<std::string_view> layout_qualifiers(const Unit& unit) {
    std::set<std::string_view> names;
    bool is_in_layout = false;
    for (size_t i = 1; i < unit.tokens.size(); ++i) {
        const Token& before = unit.tokens[i - 1];
        is_in_layout = before == "layout" || (is_in_layout && before != ")");
        if (is_in_layout && (before == "(" || before == ",")) names.insert(unit.tokens[i].text);
    }
    return names;
}

/// Whether the source has anything that only Vulkan's GLSL has.
bool needs_vulkan(const Unit& unit) {
    if (unit.version.number < (unit.version.is_es ? 310 : 140)) return false;
    const std::set<std::string_view> qualifiers = layout_qualifiers(unit);
    for (const std::string_view name : {"set", "push_constant", "constant_id", "input_attachment_index", "scalar",
                                        "buffer_reference", "local_size_x_id", "local_size_y_id", "local_size_z_id"}) {
        if (qualifiers.contains(name)) return true;
    }
    for (size_t i = 0; i < unit.tokens.size(); ++i) {
        const std::string_view text = unit.tokens[i].text;
        if (text == "gl_VertexIndex" || text == "gl_InstanceIndex") return true;

        // A texture or sampler that stands alone. In OpenGL these words are free, or name functions.
        const std::string_view bare = text.substr(text.starts_with('i') || text.starts_with('u') ? 1 : 0);
        const bool is_separate = bare.starts_with("texture") || text == "sampler" || text == "samplerShadow";
        const Token& before = token_at(unit.tokens, i - 1);
        if (is_separate && (before == "uniform" || before == "highp" || before == "mediump" || before == "lowp") &&
            token_at(unit.tokens, i + 1).is_name() && !unit.declares(text))
            return true;
    }
    return false;
}

/// Turns `vec3[9] a` into `vec3 a[9]`. ES 1.00 has both forms, but glslang takes only the second.
void move_array_sizes_behind_names(Tokens& tokens) {
    int depth = 0;
    for (size_t i = 0; i < tokens.size(); ++i) {
        depth += (tokens[i] == "(") - (tokens[i] == ")");
        if (tokens[i] != "[") continue;
        size_t end = i + 1;
        while (end < tokens.size() && tokens[end] != "]" && tokens[end] != "[") ++end;
        const Token& after = token_at(tokens, end + 2);
        const bool is_only_name = after == ";" || (depth > 0 && (after == "," || after == ")"));
        if (token_at(tokens, end) == "]" && token_at(tokens, end + 1).is_name() && is_only_name)
            std::rotate(&tokens[i], &tokens[end + 1], &tokens[end + 2]);
    }
}

PreprocessorOptions options_for(Version version, bool is_vulkan, const GlslShader& shader) {
    PreprocessorOptions options{shader.defines, shader.include_paths, !version.is_es && version.number < 330};
    options.defines.emplace("__VERSION__", std::to_string(version.number));
    if (is_vulkan) options.defines.emplace("VULKAN", "100");
    if (version.is_es) options.defines.emplace("GL_ES", "1");
    if (version.is_es || version.number >= 130) options.defines.emplace("GL_FRAGMENT_PRECISION_HIGH", "1");
    if (!version.is_es && version.number >= 150) options.defines.emplace("GL_core_profile", "1");
    if (version.is_compatibility) options.defines.emplace("GL_compatibility_profile", "1");
    for (const std::string_view extension : offered_extensions(version)) options.defines.emplace(extension, "1");
    return options;
}

}  // namespace

bool Unit::mentions(std::string_view name) const {
    return std::ranges::find(tokens, name, &Token::text) != tokens.end();
}

bool Unit::declares(std::string_view name) const {
    int depth = 0;
    bool is_in_initialiser = false;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        depth += (token == "{" || token == "(" || token == "[") - (token == "}" || token == ")" || token == "]");
        if (depth != 0) continue;
        is_in_initialiser = token == "=" || (is_in_initialiser && token != "," && token != ";");
        const bool is_type = token_at(tokens, i + 1).is_name();
        if (token == name && !is_in_initialiser && !is_type) return true;
    }
    return false;
}

void Unit::prepend(std::string_view code, SourceTexts& texts) {
    const Tokens more = texts.generate(code, start);
    tokens.insert(tokens.begin(), more.begin(), more.end());
}

void Unit::append(std::string_view code, SourceTexts& texts) {
    const Tokens more = texts.generate(code, tokens.empty() ? start : tokens.back().where);
    tokens.insert(tokens.end(), more.begin(), more.end());
}

void Unit::replace(std::string_view name, std::string_view code, SourceTexts& texts) {
    if (!mentions(name)) return;
    Tokens replacement = texts.generate(code, start), result;
    for (const Token& token : tokens) {
        if (token != name) {
            result.push_back(token);
            continue;
        }
        check_token_count(result.size(), token);
        for (Token& piece : replacement) piece.where = token.where;
        result.insert(result.end(), replacement.begin(), replacement.end());
    }
    tokens = std::move(result);
}

VersionedSource read_source(const GlslSource& source, SourceTexts& texts) {
    const std::string file = source.file.empty() ? "source" : source.file.string();
    Tokens tokens = source.text ? texts.split(*source.text, file) : read_tokens(source.file, texts);
    std::optional<Version> version;
    if (token_at(tokens, 0) == "#" && token_at(tokens, 1) == "version") {
        const auto end = std::ranges::find_if(tokens.begin() + 2, tokens.end(), &Token::starts_line);
        version = read_version(tokens[1], {tokens.begin() + 2, end});
        tokens.erase(tokens.begin(), end);
    }
    return {{texts.keep(file), 1}, version, std::move(tokens)};
}

Unit make_unit(const VersionedSource& source, Version version, StageKind stage, const GlslShader& shader,
               SourceTexts& texts) {
    const auto read_as = [&](bool is_vulkan) {
        Preprocessed code = preprocess(source.tokens, options_for(version, is_vulkan, shader), texts);
        Unit unit{stage, source.start, version, false, std::move(code.extensions), std::move(code.tokens)};
        // What needs nothing of Vulkan's dialect means the same in OpenGL's, which accepts more.
        unit.is_vulkan = needs_vulkan(unit);
        return unit;
    };
    const bool is_for_vulkan = shader.conventions == Conventions::vulkan;
    Unit unit = read_as(is_for_vulkan);
    if (unit.is_vulkan && !is_for_vulkan) unit = read_as(true);
    settle_extensions(unit, texts);
    if (version.number == 100) move_array_sizes_behind_names(unit.tokens);
    // Members with offsets need a packing, which Vulkan's blocks have without saying so.
    const std::set<std::string_view> qualifiers = layout_qualifiers(unit);
    if (unit.version.number >= 430 && (qualifiers.contains("offset") || qualifiers.contains("align")))
        unit.prepend("layout(std140) uniform; layout(std430) buffer;", texts);
    return unit;
}

}  // namespace tessera::glsl
