#include "golden/export/portable.h"

#include <algorithm>
#include <cassert>

#include <spirv/unified1/GLSL.std.450.h>

#include "core/parallel/float_environment.h"
#include "golden/export/bindings.h"
#include "golden/export/locations.h"
#include "golden/export/placements.h"
#include "raster/spirv/translate/globals.h"

namespace tessera::portable {
namespace {

constexpr spv::ExecutionModel stage_models[] = {spv::ExecutionModelVertex,
                                                spv::ExecutionModelTessellationControl,
                                                spv::ExecutionModelTessellationEvaluation,
                                                spv::ExecutionModelGeometry,
                                                spv::ExecutionModelFragment,
                                                spv::ExecutionModelGLCompute};

Id plain_constant(ModuleEditor& editor, const spirv::Type& type, std::span<const spirv::Word>& words) {
    if (type.kind == spirv::Type::Kind::scalar) {
        const std::optional<uint32_t> bits = words[0].constant();
        if (!bits) throw Error("a specialization constant has no value before the shader runs");
        words = words.subspan(1);
        return editor.constant(*bits, type.number);
    }
    Operands parts;
    for (uint32_t index = 0; index < type.count; ++index) parts.push_back(plain_constant(editor, *type.element, words));
    for (const spirv::Type* member : type.members) parts.push_back(plain_constant(editor, *member, words));
    return editor.shared_global(spv::OpConstantComposite, type.id, parts);
}

/// Each specialization constant becomes a plain one, with the value that it was given.
void settle_constants(StageInWork& stage) {
    ModuleEditor& editor = stage.editor;
    for (Op global : std::exchange(editor.globals, {})) {
        if (global.code >= spv::OpSpecConstantTrue && global.code <= spv::OpSpecConstantOp) {
            const spirv::Words all = stage.translation.words(global.result);
            std::span<const spirv::Word> words(all);
            const Op& plain = *editor.find_global(plain_constant(editor, stage.translation.types[global.type], words));
            global = {plain.code, global.type, global.result, plain.operands};
            editor.undecorate({global.result}, spv::DecorationSpecId);
        }
        editor.globals.push_back(std::move(global));
    }
}

bool remove_modes(ModuleEditor& editor, std::initializer_list<spv::ExecutionMode> modes) {
    return std::erase_if(editor.modes, [&](const Op& op) { return std::ranges::count(modes, op.operands[1]) > 0; }) > 0;
}

/// HLSL says on the control stage how patches are cut, and GLSL on the evaluation stage. Here it is the latter.
void settle_tessellation(StageInWork& stage, const ProgramInterface& interface) {
    ModuleEditor& editor = stage.editor;
    remove_modes(editor, {spv::ExecutionModeTriangles, spv::ExecutionModeQuads, spv::ExecutionModeIsolines,
                          spv::ExecutionModeSpacingEqual, spv::ExecutionModeSpacingFractionalEven,
                          spv::ExecutionModeSpacingFractionalOdd, spv::ExecutionModeVertexOrderCw,
                          spv::ExecutionModeVertexOrderCcw, spv::ExecutionModePointMode});
    if (stage.kind == StageKind::tess_control || !interface.tessellation) return;
    remove_modes(editor, {spv::ExecutionModeOutputVertices});
    constexpr spv::ExecutionMode domains[] = {spv::ExecutionModeTriangles, spv::ExecutionModeQuads,
                                              spv::ExecutionModeIsolines},
                                 spacings[] = {spv::ExecutionModeSpacingEqual, spv::ExecutionModeSpacingFractionalEven,
                                               spv::ExecutionModeSpacingFractionalOdd};
    const Tessellation& mode = interface.tessellation->mode;
    editor.add_mode(domains[static_cast<int>(mode.domain)]);
    editor.add_mode(spacings[static_cast<int>(mode.spacing)]);
    // Every API but OpenGL has the domain's origin at the top, and so calls the same order by the other name.
    editor.add_mode((mode.winding == FrontFace::ccw) == (interface.conventions == Conventions::opengl)
                        ? spv::ExecutionModeVertexOrderCcw
                        : spv::ExecutionModeVertexOrderCw);
    if (mode.point_mode) editor.add_mode(spv::ExecutionModePointMode);
}

void settle_pixel_origin(StageInWork& fragment, PortableProgram& portable) {
    ModuleEditor& editor = fragment.editor;
    portable.pixels_start_at_top = remove_modes(editor, {spv::ExecutionModeOriginUpperLeft}) &&
                                   fragment.module.is_trusted() && fragment.translation.is_opengl();
    portable.pixel_centers_are_whole = remove_modes(editor, {spv::ExecutionModePixelCenterInteger});
    remove_modes(editor, {spv::ExecutionModeOriginLowerLeft});
    editor.add_mode(spv::ExecutionModeOriginUpperLeft);
}

/// Replaces OpenGL's ids of the vertex and the instance. Returns whether it had the latter.
bool use_vulkans_ids(ModuleEditor& editor) {
    bool had_instance_id = false;
    for (Op& note : Code(editor.notes)) {
        if (note.code != spv::OpDecorate || note.operands[1] != spv::DecorationBuiltIn) continue;
        const bool is_instance = note.operands[2] == spv::BuiltInInstanceId;
        if (!is_instance && note.operands[2] != spv::BuiltInVertexId) continue;
        had_instance_id = had_instance_id || (is_instance && editor.is_used(note.operands[0]));
        editor.decorate({note.operands[0]}, spv::DecorationBuiltIn,
                        {is_instance ? spv::BuiltInInstanceIndex : spv::BuiltInVertexIndex});
    }
    return had_instance_id;
}

/// A plain derivative is fine in Tessera. HLSL's `ddx` is coarse, and it has no fine `fwidth`.
void make_derivatives_fine(ModuleEditor& editor) {
    for (auto& [id, function] : editor.functions) {
        const Emitter emit{editor, function};
        for (Op op : std::exchange(function, {})) {
            const auto size_of = [&](spv::Op derivative) {
                const Id change = emit(derivative, op.type, op.operands);
                return emit(spv::OpExtInst, op.type, {editor.glsl_functions(), GLSLstd450FAbs, change});
            };
            if (op.code == spv::OpDPdx) op.code = spv::OpDPdxFine;
            if (op.code == spv::OpDPdy) op.code = spv::OpDPdyFine;
            if (op.code == spv::OpFwidth || op.code == spv::OpFwidthFine)
                op = {spv::OpFAdd, op.type, op.result, {size_of(spv::OpDPdxFine), size_of(spv::OpDPdyFine)}};
            function.push_back(op);
        }
    }
}

bool sets_clip_vertex(const StageInWork& stage) {
    return std::ranges::any_of(stage.module.globals(), [&](const spirv::Instruction& global) {
        return global.opcode == spv::OpVariable && global[0] == spv::StorageClassOutput &&
               stage.module.name({global.result}) == "gl_ClipVertex" && stage.editor.is_used(global.result);
    });
}

/// A pass that draws over another needs the very same depths.
void make_position_invariant(ModuleEditor& editor) {
    for (const Op& note : Code(editor.notes)) {
        const Operands& it = note.operands;
        if (note.code == spv::OpDecorate && it[1] == spv::DecorationBuiltIn && it[2] == spv::BuiltInPosition)
            editor.decorate({it[0]}, spv::DecorationInvariant);
        if (note.code == spv::OpMemberDecorate && it[2] == spv::DecorationBuiltIn && it[3] == spv::BuiltInPosition)
            editor.decorate({it[0], it[1]}, spv::DecorationInvariant);
    }
}

}  // namespace

StageInWork::StageInWork(StageKind kind_, const SpirvModule& source, const SpirvSource& program)
    : kind(kind_),
      module(source),
      translation(module, stage_models[static_cast<int>(kind)], program.conventions, uniforms),
      editor(source, translation.entry) {
    spirv::translate_globals(translation, program,
                             [&](const spirv::Instruction& variable) { return translation.zeros(type_of(variable)); });
}

PortableProgram make_portable(const Program& program, const Variant& variant) {
    assert(program.source);
    const DefaultFloatEnvironment environment;  // Constants are folded.
    const SpirvSource& source = *program.source;
    std::deque<StageInWork> stages;
    int kind = 0;
    for (const std::optional<SpirvModule>* module : {&source.vertex, &source.tess_control, &source.tess_evaluation,
                                                     &source.geometry, &source.fragment, &source.compute}) {
        // A pass that draws only depth may have given up its fragment stage.
        if (*module && (module != &source.fragment || program.fragment.module))
            settle_constants(stages.emplace_back(static_cast<StageKind>(kind), **module, source));
        ++kind;
    }

    PortableProgram portable{.resources = bind_resources(program, variant, stages)};
    for (size_t index = 0; index < stages.size(); ++index) {
        StageInWork& stage = stages[index];
        trim_built_in_blocks(stage);
        apply_placements(stage, portable.resources, variant);
        if (stage.kind == StageKind::vertex) {
            portable.inputs = locate_vertex_inputs(stage, source);
            make_position_invariant(stage.editor);
        }
        if (stage.kind == StageKind::tess_control || stage.kind == StageKind::tess_evaluation)
            settle_tessellation(stage, program.interface);
        if (stage.kind < StageKind::fragment) portable.has_clip_vertex = sets_clip_vertex(stage);
        if (stage.kind < StageKind::fragment)
            link_stages(stage, index + 1 < stages.size() ? &stages[index + 1] : nullptr);
        if (stage.kind == StageKind::fragment) {
            locate_fragment_outputs(stage, variant.targets);
            settle_pixel_origin(stage, portable);
            if (variant.is_for_hlsl) make_derivatives_fine(stage.editor);
        }
        const bool had_instance_id = use_vulkans_ids(stage.editor);
        portable.stages.push_back({stage.kind, stage.editor.words(), had_instance_id});
    }
    return portable;
}

}  // namespace tessera::portable
