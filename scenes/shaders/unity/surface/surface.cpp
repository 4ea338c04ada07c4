// A pass is the user's code between two parts of the library: Prologue.cginc before it, and that pass's stages after.
#include "scenes/shaders/unity/surface/surface.h"

#include <fmt/core.h>

#include "scenes/shaders/unity/surface/glue.h"

namespace tessera::unity {
namespace {

std::string surface_part(std::string_view name) { return fmt::format("#include \"Tessera/surface/{}.cginc\"\n", name); }

std::string define_if(bool condition, std::string_view macro) {
    return condition ? fmt::format("#define {} 1\n", macro) : "";
}

/// The macros that the user's code may test, and all that it can use without an #include.
std::string surface_prologue(const SurfaceOptions& options, bool writes_normal) {
    return define_if(options.is_standard(), "TESSERA_STANDARD_LIGHTING") +
           define_if(writes_normal, "TESSERA_WRITES_NORMAL") + define_if(options.no_ambient, "TESSERA_NO_AMBIENT") +
           define_if(options.blend == SurfaceBlend::fade, "_ALPHABLEND_ON") +
           define_if(options.blend == SurfaceBlend::premultiplied, "_ALPHAPREMULTIPLY_ON") + surface_part("Prologue");
}

/// Alpha is blended as coverage, so that a picture with a clear background shows the surface.
std::string_view base_pass_state(SurfaceBlend blend) {
    switch (blend) {
        case SurfaceBlend::fade:
        case SurfaceBlend::decal_blend: return "ZWrite Off Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha";
        case SurfaceBlend::premultiplied: return "ZWrite Off Blend One OneMinusSrcAlpha";
        case SurfaceBlend::decal_add: return "ZWrite Off Blend One One, Zero One";
        case SurfaceBlend::opaque: break;
    }
    return "";
}

std::string_view added_pass_state(SurfaceBlend blend) {
    return blend == SurfaceBlend::fade || blend == SurfaceBlend::decal_blend ? "ZWrite Off Blend SrcAlpha One, Zero One"
                                                                             : "ZWrite Off Blend One One, Zero One";
}

class SurfaceGenerator {
public:
    SurfaceGenerator(const SurfaceProgram& program, SurfaceOptions options)
        : program_(program),
          options_(std::move(options)),
          signature_(read_signature(program.parse(surface_prologue(options_, true) + program.code), options_)) {}

    std::vector<SurfacePass> passes() const {
        std::vector<SurfacePass> passes;
        const bool shadowed = !options_.no_shadow && !options_.is_transparent();
        if (!options_.no_forward) {
            passes.push_back({"FORWARD", "ForwardBase", std::string(base_pass_state(options_.blend)),
                              forward_code("fwdbase", shadowed)});
        }
        if (!options_.no_forward && !options_.no_forward_add) {
            passes.push_back(
                {"FORWARD", "ForwardAdd", std::string(added_pass_state(options_.blend)),
                 forward_code(shadowed && options_.full_forward_shadows ? "fwdadd_fullshadows" : "fwdadd", shadowed)});
        }
        if (signature_.has_deferred && !options_.no_deferred && options_.blend == SurfaceBlend::opaque) {
            passes.push_back(
                {"DEFERRED", "Deferred", "",
                 code("prepassfinal", "", deferred_glue(signature_, options_) + surface_part("Deferred"))});
        }
        if (options_.add_shadow) {
            passes.push_back({"ShadowCaster", "ShadowCaster", "ZWrite On ZTest LEqual",
                              code("shadowcaster", "", surface_part("ShadowCaster"))});
        }
        return passes;
    }

private:
    std::string forward_code(std::string_view variants, bool shadowed) const {
        // A final colour function has the last word, so it must add the fog itself.
        const bool fogged = !options_.no_fog && options_.final_color.empty();
        const bool keeps_alpha = options_.keep_alpha || options_.blend != SurfaceBlend::opaque;
        return code(variants,
                    (fogged ? "#pragma multi_compile_fog\n" : "") + define_if(fogged, "TESSERA_SURFACE_FOG") +
                        (shadowed ? "" : "#undef SHADOWS_SCREEN\n") + define_if(keeps_alpha, "TESSERA_KEEPS_ALPHA") +
                        define_if(options_.no_vertex_lights, "TESSERA_NO_VERTEX_LIGHTS") +
                        define_if(options_.blend == SurfaceBlend::decal_add, "TESSERA_ADDS_LIGHT"),
                    forward_glue(signature_, options_) + surface_part("Forward"));
    }

    /// `variants` completes a `#pragma multi_compile_`.
    std::string code(std::string_view variants, const std::string& settings, const std::string& fragment_stage) const {
        const bool tessellated = !options_.tessellate.empty();
        std::string code = fmt::format("#pragma multi_compile_{}\n", variants);
        if (!options_.no_instancing) code += "#pragma multi_compile_instancing\n";
        code += settings + surface_prologue(options_, signature_.writes_normal) + program_.code;

        code += fmt::format("\n#line 1 \"the code generated for {}\"\n#pragma fragment tessera_Fragment\n",
                            options_.surface);
        code += tessellated
                    ? "#pragma vertex tessera_ControlVertex\n#pragma hull tessera_Hull\n#pragma domain tessera_Domain\n"
                    : "#pragma vertex tessera_Vertex\n";
        code += surface_glue(signature_, options_) + surface_part("Stages");
        if (tessellated) code += tessellation_glue(signature_, options_) + surface_part("Tessellation");
        return code + fragment_stage;
    }

    const SurfaceProgram& program_;
    SurfaceOptions options_;
    SurfaceSignature signature_;
};

}  // namespace

std::vector<SurfacePass> surface_passes(const SurfaceProgram& program) {
    const auto warn = [&](const std::string& cause) {
        if (program.warn) program.warn(Error(program.place, cause).what());
    };
    return at_place(program.place,
                    [&] { return SurfaceGenerator(program, read_surface_options(program.pragma, warn)).passes(); });
}

}  // namespace tessera::unity
