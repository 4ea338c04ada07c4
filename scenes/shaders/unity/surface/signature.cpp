#include "scenes/shaders/unity/surface/signature.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/support/spelling.h"
#include "scenes/shaders/unity/surface/written_members.h"

namespace tessera::unity {
namespace {

class Declarations {
public:
    explicit Declarations(const ParsedHlsl& code) : functions_(code.functions()), structs_(code.structs()) {}

    const HlslFunction* find(const std::string& name) const {
        const auto found = std::ranges::find(functions_, name, &HlslFunction::name);
        return found == functions_.end() ? nullptr : &*found;
    }

    /// `form` shows how such a function is declared.
    const HlslFunction& function(const std::string& name, std::initializer_list<size_t> parameter_counts,
                                 std::string_view form) const {
        for (const HlslFunction& function : functions_) {
            if (function.name == name && std::ranges::count(parameter_counts, function.parameters.size()) > 0)
                return function;
        }
        if (const HlslFunction* other = find(name))
            throw Error(other->place, fmt::format("{} must have the parameters {}", name, form));
        std::vector<std::string> known;
        std::ranges::transform(functions_, std::back_inserter(known), &HlslFunction::name);
        const std::string nearest = nearest_name(name, known);
        throw Error(fmt::format("the surface shader needs a function {}{}{}", name, form,
                                nearest.empty() ? "" : fmt::format("; there is one called {}", nearest)));
    }

    const HlslStruct& structure(const std::string& name, const HlslFunction& user) const {
        const auto found = std::ranges::find(structs_, name, &HlslStruct::name);
        if (found != structs_.end()) return *found;
        throw Error(user.place, fmt::format("{} takes a {}, which is no struct", user.name, name));
    }

private:
    std::vector<HlslFunction> functions_;
    std::vector<HlslStruct> structs_;
};

void require_members(const HlslStruct& structure, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (!has_member(structure, name))
            throw Error(structure.place,
                        fmt::format("this surface shader needs a member {} in {}", name, structure.name));
    }
}

void read_vertex_stages(const Declarations& declared, const SurfaceOptions& options, const HlslFunction& surface,
                        SurfaceSignature& signature) {
    signature.vertex = declared.structure("appdata_full", surface);
    if (!options.tessellate.empty()) {
        const HlslFunction& factors =
            declared.function(options.tessellate, {0, 3}, "() or (appdata a, appdata b, appdata c)");
        signature.tessellation_takes_corners = !factors.parameters.empty();
        if (signature.tessellation_takes_corners)
            signature.vertex = declared.structure(factors.parameters[0].type, factors);
    }
    if (!options.vertex.empty()) {
        const HlslFunction& modifier =
            declared.function(options.vertex, {1, 2}, "(inout appdata_full v) or (inout appdata_full v, out Input o)");
        signature.vertex = declared.structure(modifier.parameters[0].type, modifier);
        signature.vertex_fills_input = modifier.parameters.size() == 2;
    }
    require_members(signature.vertex, {"vertex", "normal"});
    if (signature.writes_normal) require_members(signature.vertex, {"tangent"});
}

void read_lighting_model(const Declarations& declared, const SurfaceOptions& options, SurfaceSignature& signature) {
    const std::string name = "Lighting" + options.lighting;
    const HlslFunction& model = declared.function(name, {2, 3, 4},
                                                  "(SurfaceOutput s, half3 lightDir, [half3 viewDir,] half atten) or "
                                                  "(SurfaceOutput s, [half3 viewDir,] UnityGI gi)");
    if (model.parameters[0].type != signature.output.name) {
        throw Error(fmt::format("{} fills a {}, but the lighting model {} takes a {}", options.surface,
                                signature.output.name, options.lighting, model.parameters[0].type));
    }
    signature.lighting_takes_gi = model.parameters.back().type == "UnityGI";
    signature.lighting_takes_view = model.parameters.size() == (signature.lighting_takes_gi ? 3 : 4);
    if (!signature.lighting_takes_gi) return require_members(signature.output, {"Albedo"});

    declared.function(name + "_GI", {3}, "(SurfaceOutput s, UnityGIInput data, inout UnityGI gi)");
    signature.has_deferred = declared.find(name + "_Deferred") != nullptr;
    if (!signature.has_deferred) return;
    const HlslFunction& deferred = declared.function(
        name + "_Deferred", {5, 6},
        "(SurfaceOutput s, [half3 viewDir,] UnityGI gi, out half4 albedo, out half4 specular, out half4 normal)");
    signature.deferred_takes_view = deferred.parameters.size() == 6;
}

}  // namespace

bool SurfaceSignature::declares(std::string_view global) const {
    return std::ranges::count(globals, global, &HlslVariable::name) > 0;
}

bool has_member(const HlslStruct& structure, std::string_view name) {
    return std::ranges::count(structure.members, name, &HlslVariable::name) > 0;
}

SurfaceSignature read_signature(const ParsedHlsl& code, const SurfaceOptions& options) {
    const Declarations declared(code);
    const HlslFunction& surface = declared.function(options.surface, {2}, "(Input IN, inout SurfaceOutput o)");
    SurfaceSignature signature{.input = declared.structure(surface.parameters[0].type, surface),
                               .output = declared.structure(surface.parameters[1].type, surface),
                               .globals = code.globals(),
                               .writes_normal = may_write_member(code, options.surface, "Normal")};
    require_members(signature.output, {"Normal", "Emission", "Alpha"});
    read_vertex_stages(declared, options, surface, signature);
    read_lighting_model(declared, options, signature);
    if (!options.final_color.empty())
        declared.function(options.final_color, {3}, "(Input IN, SurfaceOutput o, inout fixed4 color)");
    if (!options.final_gbuffer.empty()) {
        declared.function(options.final_gbuffer, {6},
                          "(Input IN, SurfaceOutput o, inout half4 albedo, inout half4 specular, inout half4 normal, "
                          "inout half4 emission)");
    }
    return signature;
}

}  // namespace tessera::unity
