#include "scenes/shaders/glsl/fixed_function.h"

#include <algorithm>

#include <fmt/format.h>

#include "scenes/shaders/preprocessor/condition.h"

namespace tessera::glsl {
namespace {

constexpr int64_t texture_coordinate_sets = 8;

struct BuiltInVarying {
    std::string_view written;
    std::string_view read;  ///< The fragment stage's name for it. Without one, it ends before that stage.
    std::string_view type = "vec4";
    bool is_clamped = false;

    std::string_view name_in(const Unit& unit) const { return unit.stage == StageKind::fragment ? read : written; }
    bool is_used_by(const Unit& unit) const {
        return unit.version.has_fixed_function() && unit.mentions(name_in(unit));
    }
};

// Two-sided colours are off, as they are in a new OpenGL context.
constexpr BuiltInVarying built_in_varyings[] = {{"gl_FrontColor", "gl_Color", "vec4", true},
                                                {"gl_FrontSecondaryColor", "gl_SecondaryColor", "vec4", true},
                                                {"gl_TexCoord", "gl_TexCoord"},
                                                {"gl_FogFragCoord", "gl_FogFragCoord", "float"},
                                                {"gl_BackColor", ""},
                                                {"gl_BackSecondaryColor", ""},
                                                {"gl_ClipVertex", ""}};

/// Enough for every index that a stage uses, or declares as the size.
int64_t texture_coordinates_used(std::span<const Unit> units) {
    int64_t count = 1;
    for (const Unit& unit : units) {
        for (size_t i = 0; i < unit.tokens.size(); ++i) {
            if (unit.tokens[i] != "gl_TexCoord" || token_at(unit.tokens, i + 2) == "]") continue;
            const std::optional<int64_t> index = integer_of(token_at(unit.tokens, i + 2));
            count =
                std::max(count, index && token_at(unit.tokens, i + 3) == "]" ? *index + 1 : texture_coordinate_sets);
        }
    }
    return std::min(count, texture_coordinate_sets);
}

/// Removes the source's own declarations of a built-in, also from a block of outputs. Returns their interpolation
/// qualifiers.
std::string remove_declarations(Unit& unit, std::string_view name) {
    std::string qualifiers;
    Tokens kept;
    bool is_in_inputs = false;
    for (size_t i = 0; i < unit.tokens.size(); ++i) {
        const Token& before = token_at(kept, kept.size() - 1);
        is_in_inputs = unit.tokens[i] == "gl_PerVertex" ? before == "in" : is_in_inputs && before != "}";
        if (is_in_inputs || unit.tokens[i] != name ||
            (before != "vec4" && before != "float" && before != "invariant")) {
            kept.push_back(unit.tokens[i]);
            continue;
        }
        for (; !kept.empty() && kept.back().is_name(); kept.pop_back()) {
            if (kept.back() == "flat" || kept.back() == "noperspective") qualifiers = kept.back().text;
        }
        while (i < unit.tokens.size() && unit.tokens[i] != ";") ++i;
    }
    unit.tokens = std::move(kept);
    return qualifiers;
}

/// Gives the varying one ordinary declaration in every unit. Returns the code that finishes a vertex.
std::string replace_varying(const BuiltInVarying& varying, std::span<Unit> units, SourceTexts& texts) {
    const auto is_used = [&](const Unit& unit) { return varying.is_used_by(unit); };
    if (std::ranges::none_of(units, is_used)) return "";
    const std::string name = fmt::format("{}{}", renamed_prefix, varying.written);
    const std::string size =
        varying.written == "gl_TexCoord" ? fmt::format("[{}]", texture_coordinates_used(units)) : "";

    std::string interpolation;
    for (Unit& unit : units) {
        if (!is_used(unit) || unit.stage == StageKind::tess_control) continue;
        interpolation = std::max(interpolation, remove_declarations(unit, varying.name_in(unit)));
        // As a member of gl_in, and of a control stage's gl_out, it stays glslang's own. The engine joins the two.
        for (size_t i = 0; i < unit.tokens.size(); ++i) {
            const Token& before = token_at(unit.tokens, i - 1);
            if (unit.tokens[i] == varying.name_in(unit) && before != "." && before != varying.type)
                unit.tokens[i].text = texts.keep(name);
        }
    }
    for (Unit& unit : units) {
        if (unit.version.is_es || varying.name_in(unit).empty() || unit.stage == StageKind::tess_control) continue;
        const std::string storage = unit.version.number < 130
                                        ? "varying"
                                        : interpolation + (unit.stage == StageKind::fragment ? " in" : " out");
        unit.prepend(fmt::format("{} {} {}{};", storage, varying.type, name, size), texts);
    }
    return varying.is_clamped ? fmt::format("{0} = clamp({0}, 0.0, 1.0);", name) : "";
}

/// The old shadow lookups give their result as a luminance, whose alpha is 1. glslang repeats it in all four.
void give_shadow_lookups_alpha(Unit& unit, SourceTexts& texts) {
    const auto is_lookup = [&](size_t i) {
        const std::string_view text = unit.tokens[i].text;
        const Token& before = token_at(unit.tokens, i - 1);
        if ((!text.starts_with("shadow1D") && !text.starts_with("shadow2D")) || token_at(unit.tokens, i + 1) != "(" ||
            (before.is_name() && before != "return"))
            return false;
        std::string_view rest = text.substr(std::string_view("shadow2D").size());
        for (const std::string_view part : {"Rect", "Proj", "Lod", "Grad", "ARB"}) {
            if (rest.starts_with(part)) rest.remove_prefix(part.size());
        }
        return rest.empty();
    };
    Tokens result;
    const auto add = [&](std::string_view code, const Token& at) {
        std::ranges::copy(texts.generate(code, at.where), std::back_inserter(result));
    };
    std::vector<bool> closes_lookup;
    for (size_t i = 0; i < unit.tokens.size(); ++i) {
        const Token& token = unit.tokens[i];
        if (is_lookup(i)) add("vec4(vec3(", token);
        if (token == "(") closes_lookup.push_back(i > 0 && is_lookup(i - 1));
        result.push_back(token);
        if (token != ")" || closes_lookup.empty()) continue;
        if (closes_lookup.back()) add("), 1.0)", token);
        closes_lookup.pop_back();
    }
    unit.tokens = std::move(result);
}

/// Defines the built-in functions that glslang has no code for. Since GLSL 4.40, noise is 0 by definition.
void define_functions(Unit& unit, SourceTexts& texts) {
    const auto is_built_in = [&](std::string_view name) { return unit.mentions(name) && !unit.declares(name); };
    constexpr std::string_view types[] = {"float", "vec2", "vec3", "vec4"};
    for (size_t i = 0; i < std::size(types); ++i) {
        const std::string name = fmt::format("noise{}", i + 1);
        if (!is_built_in(name)) continue;
        // A name of this unit's own, since the others of its stage may define the same.
        const std::string own = fmt::format("tessera_{}_{}", name, unit.number);
        for (size_t at = 0; at < unit.tokens.size(); ++at) {
            if (unit.tokens[at] == name && token_at(unit.tokens, at + 1) == "(") unit.tokens[at].text = texts.keep(own);
        }
        for (const std::string_view type : types)
            unit.prepend(fmt::format("{0} {1}({2} x) {{ return {0}(0.0); }}", types[i], own, type), texts);
    }
    if (unit.stage == StageKind::vertex && unit.version.has_fixed_function() && is_built_in("ftransform")) {
        const std::string own = fmt::format("tessera_ftransform_{}", unit.number);
        unit.replace("ftransform", own, texts);
        unit.prepend(fmt::format("vec4 {}() {{ return gl_ModelViewProjectionMatrix * gl_Vertex; }}", own), texts);
    }
}

/// Makes the last stage before the rasterizer run some code for each vertex that it has finished.
void finish_vertices(Unit& unit, std::string_view code, SourceTexts& texts) {
    if (unit.stage == StageKind::geometry) {
        const std::string own = fmt::format("tessera_emit_{}", unit.number);
        unit.replace("EmitVertex", own, texts);
        unit.prepend(fmt::format("void {}();", own), texts);
        unit.append(fmt::format("void {}() {{ {} EmitVertex(); }}", own, code), texts);
    } else if (unit.declares("main")) {
        unit.replace("main", "tessera_main", texts);
        unit.append(fmt::format("void main() {{ tessera_main(); {} }}", code), texts);
    }
}

}  // namespace

void replace_fixed_function(std::span<Unit> units, SourceTexts& texts) {
    std::string after_vertex;
    StageKind last = StageKind::vertex;
    for (const Unit& unit : units) {
        if (unit.stage < StageKind::fragment && unit.stage != StageKind::tess_control) last = unit.stage;
    }
    for (const BuiltInVarying& varying : built_in_varyings) after_vertex += replace_varying(varying, units, texts);

    for (Unit& unit : units) {
        unit.replace("gl_DepthRange", "gl_DepthRangeParameters(0.0, 1.0, 1.0)", texts);
        if (unit.version.is_es) continue;
        define_functions(unit, texts);
        if (unit.version.has_fixed_function()) give_shadow_lookups_alpha(unit, texts);
        if (unit.stage == last && !after_vertex.empty()) finish_vertices(unit, after_vertex, texts);
    }
}

}  // namespace tessera::glsl
