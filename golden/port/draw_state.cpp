#include "golden/port/draw_state.h"

#include <cmath>
#include <cstring>

#include "golden/port/linking.h"

namespace tessera::port {
namespace {

void apply_blend(GLuint index, const Blend& blend) {
    constexpr GLenum factors[] = {GL_ZERO,
                                  GL_ONE,
                                  GL_SRC_COLOR,
                                  GL_ONE_MINUS_SRC_COLOR,
                                  GL_DST_COLOR,
                                  GL_ONE_MINUS_DST_COLOR,
                                  GL_SRC_ALPHA,
                                  GL_ONE_MINUS_SRC_ALPHA,
                                  GL_DST_ALPHA,
                                  GL_ONE_MINUS_DST_ALPHA,
                                  GL_SRC_ALPHA_SATURATE,
                                  GL_CONSTANT_COLOR,
                                  GL_ONE_MINUS_CONSTANT_COLOR,
                                  GL_CONSTANT_ALPHA,
                                  GL_ONE_MINUS_CONSTANT_ALPHA,
                                  GL_SRC1_COLOR,
                                  GL_ONE_MINUS_SRC1_COLOR,
                                  GL_SRC1_ALPHA,
                                  GL_ONE_MINUS_SRC1_ALPHA};
    constexpr GLenum operations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
    const auto factor = [&](BlendFactor which) { return factors[static_cast<int>(which)]; };
    blend.enabled() ? glEnablei(GL_BLEND, index) : glDisablei(GL_BLEND, index);
    glBlendFuncSeparatei(index, factor(blend.color.src), factor(blend.color.dst), factor(blend.alpha.src),
                         factor(blend.alpha.dst));
    glBlendEquationSeparatei(index, operations[static_cast<int>(blend.color.op)],
                             operations[static_cast<int>(blend.alpha.op)]);
}

void apply_stencil(GLenum face, const Stencil& stencil) {
    constexpr GLenum operations[] = {GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                     GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
    const auto operation = [&](StencilOp which) { return operations[static_cast<int>(which)]; };
    glStencilFuncSeparate(face, gl_compare(stencil.compare), stencil.ref, stencil.read_mask);
    glStencilOpSeparate(face, operation(stencil.fail), operation(stencil.depth_fail), operation(stencil.pass));
    glStencilMaskSeparate(face, stencil.write_mask);
}

}  // namespace

void enable(GLenum capability, bool on) { on ? glEnable(capability) : glDisable(capability); }

void apply_state(const RenderState& state) {
    enable(GL_CULL_FACE, state.cull != Cull::none);
    glCullFace(state.cull == Cull::front ? GL_FRONT : GL_BACK);
    glFrontFace(state.front_face == FrontFace::ccw ? GL_CW : GL_CCW);  // Swapped, since y is negated.
    enable(GL_DEPTH_TEST, state.depth_write || state.depth_test != Compare::always);
    glDepthFunc(gl_compare(state.depth_test));
    glDepthMask(state.depth_write ? GL_TRUE : GL_FALSE);
    enable(GL_DEPTH_CLAMP, state.depth_clamp);
    for (const GLenum fill : {GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT})
        enable(fill, state.depth_bias != DepthBias{});
    glPolygonOffset(state.depth_bias.slope, state.depth_bias.constant);
    enable(GL_STENCIL_TEST, state.stencil_front.enabled() || state.stencil_back.enabled());
    apply_stencil(GL_FRONT, state.stencil_front);
    apply_stencil(GL_BACK, state.stencil_back);
    constexpr GLenum fills[] = {GL_FILL, GL_LINE, GL_POINT};
    glPolygonMode(GL_FRONT_AND_BACK, fills[static_cast<int>(state.fill)]);
    glPointSize(state.point_size);
    enable(GL_SAMPLE_MASK, state.sample_mask != RenderState().sample_mask);
    glSampleMaski(0, state.sample_mask);
    enable(GL_SAMPLE_SHADING, state.sample_shading);
    glMinSampleShading(1);
    enable(GL_SAMPLE_ALPHA_TO_COVERAGE, state.alpha_to_coverage);
    enable(GL_SAMPLE_ALPHA_TO_ONE, state.alpha_to_one);
    glBlendColor(state.blend_constant.x, state.blend_constant.y, state.blend_constant.z, state.blend_constant.w);
    for (GLuint index = 0; index < state.targets.size(); ++index) {
        const ColorTargetState& target = state.targets[index];
        apply_blend(index, target.blend);
        glColorMaski(index, target.write_mask & 1, target.write_mask >> 1 & 1, target.write_mask >> 2 & 1,
                     target.write_mask >> 3 & 1);
    }
}

float steps_of_depth_bias(Resources& resources) {
    constexpr float bias = 64, steps = 65535;
    static const auto depth = std::make_shared<Image>(ImageDesc{.format = Format::d16, .width = 1, .height = 1});
    CommandList list;
    const GLuint program = link_program("a probe of depth bias", {{portable::StageKind::vertex, R"(#version 450
        void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0.5, 1); })"}});
    glBindFramebuffer(GL_FRAMEBUFFER, resources.framebuffer(list, {.depth = {list.add(depth)}}));
    glViewport(0, 0, 1, 1);
    glDisable(GL_SCISSOR_TEST);
    apply_state({.cull = Cull::none, .depth_test = Compare::always, .depth_bias = {bias}});
    apply_assembly({});
    glUseProgram(program);
    glBindVertexArray(resources.vertex_array(nullptr));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDeleteProgram(program);
    Vec4f stored;
    resources.read_back(*depth, {}).read_row(0, {&stored, 1});
    return std::max(1.0f, std::round((stored.x - 0.5f) * steps / bias));
}

Assembly assembly_of(const Program& program, std::span<const std::byte> values, Topology topology, const Mesh* mesh) {
    const ProgramInterface& interface = program.interface;
    Assembly assembly{
        .clip_distances = (1U << interface.clip_distances.count()) - 1,
        .restarts = mesh != nullptr && mesh->has_restarts(),
        .flat_from_last_vertex = interface.flat_from_last_vertex || interface.conventions == Conventions::opengl,
        .has_point_sizes = interface.point_size_varying >= 0};
    if (!interface.tessellation) {
        constexpr GLenum modes[] = {GL_TRIANGLES,       GL_TRIANGLE_STRIP,      GL_TRIANGLE_FAN,
                                    GL_LINES,           GL_LINE_STRIP,          GL_LINE_LOOP,
                                    GL_POINTS,          GL_TRIANGLES_ADJACENCY, GL_TRIANGLE_STRIP_ADJACENCY,
                                    GL_LINES_ADJACENCY, GL_LINE_STRIP_ADJACENCY};
        assembly.mode = modes[static_cast<int>(topology)];  // The list is valid, so it has no patches here.
        return assembly;
    }
    assembly.mode = GL_PATCHES;
    assembly.patch_size = topology == Topology::triangles ? 3
                          : topology == Topology::lines   ? 2
                          : topology == Topology::points  ? 1
                                                          : patch_size_of(topology);
    if (assembly.patch_size == 0)
        throw Error({program.name}, "a GPU tessellates only patches, or lists of triangles, lines or points");
    for (const PropertyInfo& property : program.properties) {
        if (property.name == "default_outer_levels")
            std::memcpy(assembly.levels.data(), &values[property.offset], 4 * sizeof(float));
        if (property.name == "default_inner_levels")
            std::memcpy(&assembly.levels[4], &values[property.offset], 2 * sizeof(float));
    }
    return assembly;
}

void apply_assembly(const Assembly& assembly) {
    for (int index = 0; index < max_distances; ++index)
        enable(GL_CLIP_DISTANCE0 + index, (assembly.clip_distances >> index & 1) != 0);
    enable(GL_PRIMITIVE_RESTART_FIXED_INDEX, assembly.restarts);
    enable(GL_PROGRAM_POINT_SIZE, assembly.has_point_sizes);
    glProvokingVertex(assembly.flat_from_last_vertex ? GL_LAST_VERTEX_CONVENTION : GL_FIRST_VERTEX_CONVENTION);
    if (assembly.patch_size == 0) return;
    glPatchParameteri(GL_PATCH_VERTICES, assembly.patch_size);
    glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, assembly.levels.data());
    glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, &assembly.levels[4]);
}

}  // namespace tessera::port
