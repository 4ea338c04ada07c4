#include "golden/port/source_glsl.h"

#include <fmt/core.h>

namespace tessera::port {
namespace {

using portable::StageKind;
using portable::Wrapping;

void run_after_main(Wrapping& wrapping, const std::string& statements) {
    wrapping.replacements["void main()"] = "void main_within_port()";
    wrapping.footer += fmt::format("void main() {{\n    main_within_port();\n{}}}\n", statements);
}

/// In the port's clip space y is down, and z is in 0..w.
Wrapping last_geometry_wrapping(const ProgramInterface& interface, StageKind stage, bool has_clip_vertex) {
    Wrapping wrapping;
    std::string turn;
    if (has_clip_vertex) wrapping.footer = fmt::format("uniform vec4 {}[{}];\n", clip_planes_uniform, max_distances);
    for (int plane = 0; has_clip_vertex && plane < max_distances; ++plane)
        turn +=
            fmt::format("    gl_ClipDistance[{0}] = dot(own_gl_ClipVertex, {1}[{0}]);\n", plane, clip_planes_uniform);
    if (!clip_y_is_down(interface.conventions)) turn += "    gl_Position.y = -gl_Position.y;\n";
    if (clip_z_is_signed(interface.conventions)) turn += "    gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5;\n";
    if (interface.flips_depth) turn += "    gl_Position.z = gl_Position.w - gl_Position.z;\n";
    if (stage != StageKind::geometry) {
        run_after_main(wrapping, turn);
        return wrapping;
    }
    wrapping.header = "void emit_within_port();";
    wrapping.replacements["EmitVertex()"] = "emit_within_port()";
    wrapping.footer += "void emit_within_port() {\n    vec4 own = gl_Position;\n" + turn +
                       "    EmitVertex();\n    gl_Position = own;\n}\n";
    return wrapping;
}

Wrapping fragment_wrapping(const ProgramInterface& interface, const portable::PortableProgram& portable,
                           const std::string& cut_output, AlphaCut cut) {
    // To OpenGL the image is upside down, so its upper left is the picture's bottom left.
    const bool is_upwards = counts_rows_upwards(interface.conventions);
    Wrapping wrapping{
        portable::pixel_origin_in_glsl(is_upwards && !portable.pixels_start_at_top, portable.pixel_centers_are_whole) +
            '\n',
        ""};
    if (is_upwards) {
        wrapping.header +=
            "#define dFdy(x) (-dFdy(x))\n#define dFdyFine(x) (-dFdyFine(x))\n#define dFdyCoarse(x) (-dFdyCoarse(x))\n"
            "#define interpolateAtOffset(x, by) interpolateAtOffset(x, (by) * vec2(1, -1))\n";
        wrapping.replacements["gl_SamplePosition"] = "vec2(gl_SamplePosition.x, 1.0 - gl_SamplePosition.y)";
    }
    std::string last;
    if (interface.flips_depth) {
        wrapping.replacements["gl_FragCoord"] = "vec4(gl_FragCoord.xy, 1.0 - gl_FragCoord.z, gl_FragCoord.w)";
        if (interface.depth_offset >= 0) last += "    gl_FragDepth = 1.0 - gl_FragDepth;\n";
    }
    if (!cut_output.empty()) last += fmt::format("    if ({}.a <= 0.5) discard;\n", cut_output);
    if (!cut_output.empty() && cut == AlphaCut::with_alpha_one) last += fmt::format("    {}.a = 1.0;\n", cut_output);
    if (!last.empty()) run_after_main(wrapping, last);
    return wrapping;
}

}  // namespace

portable::WrittenProgram source_glsl(const Program& program, const portable::PortableProgram& portable,
                                     const std::string& cut_output, AlphaCut cut) {
    const ProgramInterface& interface = program.interface;
    portable::PortChanges changes;
    if (!program.is_kernel()) {
        const StageKind last = interface.geometry       ? StageKind::geometry
                               : interface.tessellation ? StageKind::tess_evaluation
                                                        : StageKind::vertex;
        changes.stages[last] = last_geometry_wrapping(interface, last, portable.has_clip_vertex);
        changes.stages[StageKind::fragment] = fragment_wrapping(interface, portable, cut_output, cut);
    }
    if (interface.tessellation) changes.winding = interface.tessellation->mode.winding;
    return portable::write_for_port(portable, changes);
}

}  // namespace tessera::port
