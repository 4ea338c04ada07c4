// What scene files and errors call each operation.
#pragma once

#include <tessera/pipeline/command_buffer.h>

namespace tessera {

template <class Op>
constexpr std::string_view operation_name() {
    if (std::is_same_v<Op, op::SetRenderTarget>) return "set_render_target";
    if (std::is_same_v<Op, op::Clear>) return "clear";
    if (std::is_same_v<Op, op::SetViewport>) return "set_viewport";
    if (std::is_same_v<Op, op::SetScissor>) return "set_scissor";
    if (std::is_same_v<Op, op::DrawMesh>) return "draw_mesh";
    if (std::is_same_v<Op, op::DrawProcedural>) return "draw_procedural";
    if (std::is_same_v<Op, op::DrawObject>) return "draw_object";
    if (std::is_same_v<Op, op::DrawObjects>) return "draw_objects";
    if (std::is_same_v<Op, op::Blit>) return "blit";
    if (std::is_same_v<Op, op::Resolve>) return "resolve";
    if (std::is_same_v<Op, op::CopyTexture>) return "copy_texture";
    if (std::is_same_v<Op, op::GenerateMips>) return "generate_mips";
    if (std::is_same_v<Op, op::GetTemporary>) return "get_temporary";
    if (std::is_same_v<Op, op::ReleaseTemporary>) return "release_temporary";
    if (std::is_same_v<Op, op::SetGlobal>) return "set_global";
    if (std::is_same_v<Op, op::SetBufferData>) return "set_buffer_data";
    if (std::is_same_v<Op, op::DispatchCompute>) return "dispatch_compute";
    if (std::is_same_v<Op, op::SetViewProjection>) return "set_view_projection";
    if (std::is_same_v<Op, op::BeginSample>) return "begin_sample";
    if (std::is_same_v<Op, op::EndSample>) return "end_sample";
    return {};
}

/// A DrawMesh goes by these when it has instances, or reads its counts from a buffer.
inline constexpr std::string_view instanced_draw_name = "draw_mesh_instanced",
                                  indirect_draw_name = "draw_mesh_instanced_indirect";

std::string_view name_of_operation(const Operation& operation);

}  // namespace tessera
