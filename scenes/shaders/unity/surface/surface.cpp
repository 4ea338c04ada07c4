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
const char* base_pass_state(SurfaceBlend blend) {
    switch (blend) {
        case SurfaceBlend::fade:
        case SurfaceBlend::decal_blend: return "ZWrite Off Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha";
        case SurfaceBlend::premultiplied: return "ZWrite Off Blend One OneMinusSrcAlpha";
        case SurfaceBlend::decal_add: return "ZWrite Off Blend One One, Zero One";
        case SurfaceBlend::opaque: break;
    }
    return "";
}

const char* added_pass_state(SurfaceBlend blend) {
    return blend == SurfaceBlend::fade || blend == SurfaceBlend::decal_blend ? "ZWrite Off Blend SrcAlpha One, Zero One"
                                                                             : "ZWrite Off Blend One One, Zero One";
}

class SurfaceGenerator {
public:
    SurfaceGenerator(const SurfaceProgram& program, SurfaceOptions options)
        : options_(std::move(options)),
          signature_(read_signature(program.parse(surface_prologue(options_, true)), options_)) {}

    std::vector<SurfacePass> passes() const {
        std::vector<SurfacePass> passes;
        if (!options_.no_forward)
            passes.push_back(forward_pass("ForwardBase", base_pass_state(options_.blend), "fwdbase"));
        if (!options_.no_forward && !options_.no_forward_add) {
            const bool shadowed = receives_shadows() && options_.full_forward_shadows;
            passes.push_back(forward_pass("ForwardAdd", added_pass_state(options_.blend),
                                          shadowed ? "fwdadd_fullshadows" : "fwdadd"));
        }
        if (signature_.has_deferred && !options_.no_deferred && options_.blend == SurfaceBlend::opaque) {
            passes.push_back(completed({"DEFERRED", "Deferred", "", "#pragma multi_compile_prepassfinal\n",
                                        deferred_glue(signature_, options_) + surface_part("Deferred")}));
        }
        if (options_.add_shadow) {
            passes.push_back(completed({"ShadowCaster", "ShadowCaster", "ZWrite On ZTest LEqual",
                                        "#pragma multi_compile_shadowcaster\n", surface_part("ShadowCaster")}));
        }
        return passes;
    }

private:
    bool receives_shadows() const { return !options_.no_shadow && !options_.is_transparent(); }

    SurfacePass forward_pass(const char* light_mode, const char* state, std::string_view variants) const {
        std::string settings = fmt::format("#pragma multi_compile_{}\n", variants);
        // A final colour function has the last word, so it must add the fog itself.
        if (!options_.no_fog && options_.final_color.empty())
            settings += "#pragma multi_compile_fog\n#define TESSERA_SURFACE_FOG\n";
        if (!receives_shadows()) settings += "#undef SHADOWS_SCREEN\n";
        settings += define_if(options_.keep_alpha || options_.blend != SurfaceBlend::opaque, "TESSERA_KEEPS_ALPHA") +
                    define_if(options_.no_vertex_lights, "TESSERA_NO_VERTEX_LIGHTS") +
                    define_if(options_.blend == SurfaceBlend::decal_add, "TESSERA_ADDS_LIGHT");
        return completed(
            {"FORWARD", light_mode, state, settings, forward_glue(signature_, options_) + surface_part("Forward")});
    }

    /// Adds what all passes have to one's own settings and fragment stage.
    SurfacePass completed(SurfacePass pass) const {
        if (!options_.no_instancing) pass.before += "#pragma multi_compile_instancing\n";
        pass.before += surface_prologue(options_, signature_.writes_normal);

        std::string stages =
            "#pragma fragment tessera_Fragment\n" + surface_glue(signature_, options_) + surface_part("Stages");
        if (options_.tessellate.empty()) {
            stages += "#pragma vertex tessera_Vertex\n";
        } else {
            stages +=
                "#pragma vertex tessera_ControlVertex\n#pragma hull tessera_Hull\n#pragma domain tessera_Domain\n" +
                tessellation_glue(signature_, options_) + surface_part("Tessellation");
        }
        pass.after = stages + pass.after;
        return pass;
    }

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
