// A program's way: module/ reads SPIR-V, translate/ turns it into the wide code of code/, and run/ runs that.
#include <cstdlib>

#include <tessera/raster/spirv.h>

#include "core/parallel/float_environment.h"
#include "raster/spirv/translate/stages.h"

namespace tessera {

std::shared_ptr<const Program> make_program(const SpirvSource& source) {
    if (source.compute ? source.vertex || source.tess_evaluation || source.geometry || source.fragment : !source.vertex)
        throw Error("a program needs either a compute stage alone, or a vertex stage");
    if (source.tess_control && !source.tess_evaluation)
        throw Error({source.tess_control->file}, "a tessellation control stage needs an evaluation stage after it");
    const DefaultFloatEnvironment environment;  // Constants are folded.
    const auto program = std::make_shared<Program>(Program{source.name});
    program->source = std::make_shared<const SpirvSource>(source);
    ProgramInterface& interface = program->interface;
    interface.conventions = source.conventions;
    interface.flips_depth = source.flips_depth;
    spirv::Uniforms uniforms;
    const spirv::TranslatedStages stages = spirv::translate_stages(source, uniforms, interface);
    detail::check_primitive_stages(*program);
    spirv::StageShape shape = uniforms.finish(source, *program);

    const char* const wish = std::getenv("TESSERA_INTERPRET");
    const BackEnd back_end = wish != nullptr && wish == std::string_view("1") ? BackEnd::interpreter : source.back_end;
    const auto stage_of = [&](const spirv::WideCode& code) {
        return spirv::stage_of(spirv::routine_of(code), shape, back_end);
    };
    if (source.compute) {
        const Vec3i size = interface.group_size;
        if (interface.takes_whole_groups) shape.invocations_per_group = size.x * size.y * size.z;
        program->compute = at_place({source.compute->file}, [&] { return stage_of(stages.compute); });
    } else {
        program->vertex = stage_of(stages.vertex);
        program->fragment = stage_of(stages.fragment);
        if (source.geometry) program->geometry = stage_of(stages.geometry);
        if (source.tess_evaluation) {
            program->tess_evaluation = stage_of(stages.tess_evaluation);
            shape.invocations_per_patch = stages.control_invocations;
            program->tess_control = stage_of(stages.tess_control);
        }
    }
    return program;
}

}  // namespace tessera
