#include "golden/port/source_glsl.h"

#include <fmt/core.h>

namespace tessera::port {
namespace {

using portable::StageKind;

/// What stands before and after a stage's own text.
struct Wrapping {
    std::string header, footer;

    void run_after_main(const std::string& statements) {
        header += "#define main main_within_port\n";
        footer += fmt::format("#undef main\nvoid main() {{\n    main_within_port();\n{}}}\n", statements);
    }
};

/// In the port's clip space y is down, and z is in 0..w.
Wrapping last_geometry_wrapping(const ProgramInterface& interface, StageKind stage) {
    std::string turn;
    if (!clip_y_is_down(interface.conventions)) turn += "    gl_Position.y = -gl_Position.y;\n";
    if (clip_z_is_signed(interface.conventions)) turn += "    gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5;\n";
    if (interface.flips_depth) turn += "    gl_Position.z = gl_Position.w - gl_Position.z;\n";
    Wrapping wrapping;
    if (stage != StageKind::geometry) {
        wrapping.run_after_main(turn);
        return wrapping;
    }
    return {
        "void emit_within_port();\n#define EmitVertex emit_within_port\n",
        fmt::format("#undef EmitVertex\nvoid emit_within_port() {{\n    vec4 own = gl_Position;\n{}    EmitVertex();\n"
                    "    gl_Position = own;\n}}\n",
                    turn)};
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
            "#define interpolateAtOffset(x, by) interpolateAtOffset(x, (by) * vec2(1, -1))\n"
            "#define gl_SamplePosition vec2(gl_SamplePosition.x, 1.0 - gl_SamplePosition.y)\n";
    }
    std::string last;
    if (interface.flips_depth) {
        wrapping.header += "#define gl_FragCoord vec4(gl_FragCoord.xy, 1.0 - gl_FragCoord.z, gl_FragCoord.w)\n";
        if (interface.depth_offset >= 0) last += "    gl_FragDepth = 1.0 - gl_FragDepth;\n";
    }
    if (!cut_output.empty()) last += fmt::format("    if ({}.a <= 0.5) discard;\n", cut_output);
    if (!cut_output.empty() && cut == AlphaCut::with_alpha_one) last += fmt::format("    {}.a = 1.0;\n", cut_output);
    if (!last.empty()) wrapping.run_after_main(last);
    return wrapping;
}

}  // namespace

portable::WrittenProgram source_glsl(const Program& program, const portable::PortableProgram& portable,
                                     const std::string& cut_output, AlphaCut cut) {
    const ProgramInterface& interface = program.interface;
    std::map<StageKind, Wrapping> wrappings;
    if (!program.is_kernel()) {
        const StageKind last = interface.geometry       ? StageKind::geometry
                               : interface.tessellation ? StageKind::tess_evaluation
                                                        : StageKind::vertex;
        wrappings[last] = last_geometry_wrapping(interface, last);
        wrappings[StageKind::fragment] = fragment_wrapping(interface, portable, cut_output, cut);
    }
    portable::PortChanges changes;
    if (interface.tessellation) changes.winding = interface.tessellation->mode.winding;
    for (const auto& [stage, wrapping] : wrappings) changes.headers[stage] = wrapping.header;
    portable::WrittenProgram written = portable::write_for_port(portable, changes);
    for (size_t i = 0; i < written.stages.size(); ++i) written.stages[i] += wrappings[portable.stages[i].kind].footer;
    return written;
}

}  // namespace tessera::port
