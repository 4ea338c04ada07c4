#include "scenes/shaders/glsl/extensions.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace tessera::glsl {
namespace {

struct CoreExtension {
    std::string_view name;
    int version;  ///< The first desktop version in which glslang has all of it.
};

constexpr CoreExtension core_extensions[] = {
    {"GL_ARB_arrays_of_arrays", 430},
    {"GL_ARB_compatibility", 110},
    {"GL_ARB_compute_shader", 430},
    {"GL_ARB_conservative_depth", 420},
    {"GL_ARB_cull_distance", 450},
    {"GL_ARB_derivative_control", 450},
    {"GL_ARB_draw_buffers", 110},
    {"GL_ARB_draw_instanced", 140},
    {"GL_ARB_enhanced_layouts", 440},
    {"GL_ARB_explicit_attrib_location", 330},
    {"GL_ARB_explicit_uniform_location", 430},
    {"GL_ARB_fragment_coord_conventions", 150},
    {"GL_ARB_fragment_layer_viewport", 430},
    {"GL_ARB_gpu_shader5", 420},
    {"GL_ARB_separate_shader_objects", 410},
    {"GL_ARB_shader_atomic_counters", 420},
    {"GL_ARB_shader_bit_encoding", 330},
    {"GL_ARB_shader_image_load_store", 420},
    {"GL_ARB_shader_image_size", 430},
    {"GL_ARB_shader_storage_buffer_object", 430},
    {"GL_ARB_shading_language_420pack", 420},
    {"GL_ARB_shading_language_include", 110},
    {"GL_ARB_shading_language_packing", 420},
    {"GL_ARB_tessellation_shader", 400},
    {"GL_ARB_texture_gather", 400},
    {"GL_ARB_texture_query_levels", 430},
    {"GL_ARB_texture_query_lod", 400},
    {"GL_ARB_uniform_buffer_object", 140},
    {"GL_EXT_gpu_shader4", 140},
};

/// glslang takes these as they are.
constexpr std::string_view desktop_extensions[] = {"GL_ARB_shader_draw_parameters", "GL_ARB_shader_texture_lod",
                                                   "GL_ARB_shader_viewport_layer_array", "GL_ARB_texture_rectangle"};
constexpr std::string_view es_extensions[] = {
    "GL_EXT_draw_buffers",    "GL_EXT_frag_depth",          "GL_EXT_geometry_shader",      "GL_EXT_tessellation_shader",
    "GL_OES_geometry_shader", "GL_OES_tessellation_shader", "GL_EXT_shader_io_blocks",     "GL_EXT_shader_texture_lod",
    "GL_EXT_shadow_samplers", "GL_OES_shader_image_atomic", "GL_OES_standard_derivatives", "GL_OES_texture_3D"};
constexpr std::string_view common_extensions[] = {
    "GL_EXT_control_flow_attributes", "GL_EXT_demote_to_helper_invocation", "GL_EXT_scalar_block_layout",
    "GL_EXT_shader_integer_mix",      "GL_GOOGLE_cpp_style_line_directive", "GL_GOOGLE_include_directive"};

struct Keyword {
    std::string_view word;
    int version;
    std::string_view extension{};  ///< One that brings it to earlier versions.
};

/// The keywords of later versions that shaders are likely to have as names.
constexpr Keyword later_keywords[] = {{"sample", 400, "GL_ARB_gpu_shader5"},
                                      {"patch", 400, "GL_ARB_tessellation_shader"},
                                      {"buffer", 430, "GL_ARB_shader_storage_buffer_object"},
                                      {"subroutine", 400, "GL_ARB_shader_subroutine"},
                                      {"resource", 420},
                                      {"filter", 130},
                                      {"active", 130},
                                      {"common", 130}};

/// Refuses what the engine could not refuse as clearly, or at all.
void refuse_unsupported(const Unit& unit, const Extension& extension) {
    const std::string_view name = extension.name.text;
    // It would let a source put any instruction into a module that is not validated.
    if (name == "GL_EXT_spirv_intrinsics") fail(extension.name, fmt::format("Tessera does not support {}", name));

    const auto has = [&](std::string_view part) { return name.find(part) != name.npos; };
    if (!has("_int") && !has("arithmetic_types") && !has("bit_storage")) return;
    for (const int bits : {8, 16, 64}) {
        const std::string types[] = {fmt::format("int{}_t", bits), fmt::format("uint{}_t", bits),
                                     fmt::format("i{}vec", bits), fmt::format("u{}vec", bits)};
        for (const Token& token : unit.tokens) {
            if (std::ranges::any_of(types, [&](const std::string& type) { return token.text.starts_with(type); }))
                fail(token, fmt::format("it needs {}-bit integers, which Tessera does not support", bits));
        }
    }
}

}  // namespace

std::vector<std::string_view> offered_extensions(Version version) {
    std::vector<std::string_view> names(std::begin(common_extensions), std::end(common_extensions));
    if (version.is_es) {
        names.insert(names.end(), std::begin(es_extensions), std::end(es_extensions));
        return names;
    }
    names.insert(names.end(), std::begin(desktop_extensions), std::end(desktop_extensions));
    for (const CoreExtension& extension : core_extensions) names.push_back(extension.name);
    return names;
}

void settle_extensions(Unit& unit, SourceTexts& texts) {
    const Version written = unit.version;
    const std::vector<Extension> asked = std::exchange(unit.extensions, {});
    const auto is_asked_for = [&](std::string_view name) {
        return std::ranges::any_of(asked, [&](const Extension& extension) { return extension.name == name; });
    };
    for (const Extension& extension : asked) {
        refuse_unsupported(unit, extension);
        const auto* core = std::ranges::find(core_extensions, extension.name.text, &CoreExtension::name);
        if (!written.is_es && core != std::end(core_extensions))
            unit.version.number = std::max(unit.version.number, core->version);
        else if (extension.name != "GL_EXT_draw_buffers")
            unit.extensions.push_back(extension);
    }
    // glslang has these only from later versions on than drivers do.
    if (unit.version.number == 140 && unit.mentions("inverse") && !unit.declares("inverse")) unit.version.number = 150;
    if (!written.is_es && unit.version.number >= 150 && unit.mentions("gl_PerVertex"))
        unit.enable("GL_ARB_separate_shader_objects");                       // For declaring that block again.
    if (unit.version.number >= 410) unit.enable("GL_ARB_enhanced_layouts");  // For locations on blocks.

    if (is_asked_for("GL_ARB_draw_instanced")) unit.replace("gl_InstanceIDARB", "gl_InstanceID", texts);
    if (is_asked_for("GL_ARB_texture_query_lod")) unit.replace("textureQueryLOD", "textureQueryLod", texts);
    if (unit.version.number != written.number) {
        unit.version.is_compatibility = unit.version.number >= 150 && !unit.is_vulkan;
        for (const Keyword& keyword : later_keywords) {
            if (written.number < keyword.version && keyword.version <= unit.version.number &&
                !is_asked_for(keyword.extension))
                unit.replace(keyword.word, fmt::format("{}{}", renamed_prefix, keyword.word), texts);
        }
    }

    // WebGL has always taken such initialisers, and much that was written for it has them.
    if (written.is_es) unit.enable("GL_EXT_shader_non_constant_global_initializers");
}

}  // namespace tessera::glsl
