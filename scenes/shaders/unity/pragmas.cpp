#include "scenes/shaders/unity/pragmas.h"

#include <fmt/core.h>

namespace tessera::unity {
namespace {

/// What a shortcut such as `multi_compile_fwdbase` stands for, as far as Tessera ever sets it.
std::vector<Keywords> sets_of_shortcut(std::string_view name) {
    const Keywords lights{"DIRECTIONAL", "POINT", "SPOT", "POINT_COOKIE", "DIRECTIONAL_COOKIE"};
    const Keywords shadows{"", "SHADOWS_SCREEN", "SHADOWS_DEPTH", "SHADOWS_CUBE"}, soft{"", "SHADOWS_SOFT"};
    const Keywords probes{"", "LIGHTPROBE_SH"}, vertex_lights{"", "VERTEXLIGHT_ON"}, hdr{"", "UNITY_HDR_ON"};
    if (name.starts_with("fwdbasealpha")) return {{"DIRECTIONAL"}, probes, vertex_lights};
    if (name.starts_with("fwdbase")) return {{"DIRECTIONAL"}, probes, vertex_lights, {"", "SHADOWS_SCREEN"}};
    if (name == "fwdadd") return {lights};
    if (name == "fwdadd_fullshadows") return {lights, shadows, soft};
    if (name == "lightpass") return {lights, shadows, soft, hdr};
    if (name == "shadowcaster") return {{"SHADOWS_DEPTH"}};
    if (name == "prepassfinal") return {probes, hdr};
    if (name == "fog") return {{"", "FOG_LINEAR", "FOG_EXP", "FOG_EXP2"}};
    if (name == "instancing") return {{"", "INSTANCING_ON"}};
    return {};
}

/// Nothing if the directive declares no keywords. Its suffixes say where they hold, which changes no picture.
std::optional<std::string_view> family_of(std::string_view directive) {
    for (const std::string_view suffix : {"_vertex", "_fragment", "_geometry", "_hull", "_domain", "_local"}) {
        if (directive.ends_with(suffix)) directive.remove_suffix(suffix.size());
    }
    const bool declares =
        directive == "multi_compile" || directive == "shader_feature" || directive == "dynamic_branch";
    return declares ? std::optional(directive) : std::nullopt;
}

bool names_any(const Keywords& words, std::initializer_list<std::string_view> names) {
    return std::ranges::find_first_of(words, names) != words.end();
}

}  // namespace

Pragmas::Pragmas(const HlslSource& source) {
    Keywords skipped;
    for (const HlslPragma& pragma : find_hlsl_pragmas(source)) read(pragma, skipped);
    for (Keywords& set : keyword_sets)
        std::erase_if(set, [&](const std::string& keyword) { return std::ranges::count(skipped, keyword) > 0; });
    std::erase(keyword_sets, Keywords());
    if (!procedural_function.empty()) keyword_sets.push_back({"", "PROCEDURAL_INSTANCING_ON"});
}

void Pragmas::read(const HlslPragma& pragma, Keywords& skipped) {
    const std::string& directive = pragma.words.front();
    Keywords words(pragma.words.begin() + 1, pragma.words.end());
    // Unity lets a semicolon pass.
    if (!words.empty() && words.back().ends_with(';')) words.back().pop_back();
    std::erase(words, "");
    const bool is_stage = names_any({directive}, {"vertex", "hull", "domain", "geometry", "fragment"});
    if (words.empty() && (is_stage || directive == "kernel" || directive == "surface"))
        throw Error(pragma.place, fmt::format("#pragma {} needs the name of a function", directive));

    constexpr std::string_view shortcut = "multi_compile_", procedural = "procedural:";
    if (is_stage) {
        entries[directive] = words.front();
    } else if (directive == "kernel") {
        kernels.push_back({pragma.place, words});
    } else if (directive == "surface") {
        surface = {pragma.place, words};
    } else if (directive == "raytracing") {
        throw Error(pragma.place, "ray tracing is not supported");
    } else if (directive == "target" && !words.empty()) {
        const std::string& model = words.front();
        if (model.size() == 3 && model[0] >= '2' && model[0] <= '6' && model[2] >= '0' && model[2] <= '9')
            target = (model[0] - '0') * 10 + (model[2] - '0');
    } else if (const std::optional<std::string_view> family = family_of(directive)) {
        for (std::string& word : words) {
            if (word.find_first_not_of('_') == std::string::npos) word.clear();
        }
        if (words.size() == 1 && family != "multi_compile") words.insert(words.begin(), "");
        if (family == "dynamic_branch") std::ranges::remove_copy(words, std::back_inserter(dynamic_keywords), "");
        keyword_sets.push_back(words);
    } else if (directive.starts_with(shortcut)) {
        std::ranges::move(sets_of_shortcut(directive.substr(shortcut.size())), std::back_inserter(keyword_sets));
    } else if (directive == "skip_variants") {
        skipped.insert(skipped.end(), words.begin(), words.end());
    } else if (directive == "instancing_options") {
        for (const std::string& word : words) {
            if (word.starts_with(procedural)) procedural_function = word.substr(procedural.size());
        }
    } else if (directive == "only_renderers" || directive == "exclude_renderers") {
        const bool only = directive == "only_renderers";
        runs_on_direct3d = runs_on_direct3d && names_any(words, {"d3d11", "d3d11,"}) == only;
        runs_on_opengl = runs_on_opengl && names_any(words, {"glcore", "glcore,"}) == only;
    }
}

}  // namespace tessera::unity
