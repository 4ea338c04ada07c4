#include "golden/port/runner.h"

#include <tessera/golden/dump.h>
#include <tessera/raster/device.h>

namespace tessera::port {
namespace {

void enable(GLenum capability, bool on) { on ? glEnable(capability) : glDisable(capability); }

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
                                  GL_ONE_MINUS_CONSTANT_ALPHA};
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

void apply_state(const RenderState& state) {
    enable(GL_CULL_FACE, state.cull != Cull::none);
    glCullFace(state.cull == Cull::front ? GL_FRONT : GL_BACK);
    glFrontFace(state.front_face == FrontFace::ccw ? GL_CW : GL_CCW);  // Swapped, since y is negated.
    enable(GL_DEPTH_TEST, state.depth_write || state.depth_test != Compare::always);
    glDepthFunc(gl_compare(state.depth_test));
    glDepthMask(state.depth_write ? GL_TRUE : GL_FALSE);
    enable(GL_POLYGON_OFFSET_FILL, state.depth_bias != DepthBias{});
    glPolygonOffset(state.depth_bias.slope, state.depth_bias.constant);
    enable(GL_STENCIL_TEST, state.stencil_front.enabled() || state.stencil_back.enabled());
    apply_stencil(GL_FRONT, state.stencil_front);
    apply_stencil(GL_BACK, state.stencil_back);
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

void set_scissor(const Rect& rect) { glScissor(rect.x, rect.y, rect.width, rect.height); }

}  // namespace

Runner::Runner(const CommandList& list, const std::filesystem::path& glsl_folder)
    : list_(list), programs_(resources_, glsl_folder.empty() ? TESSERA_GLSL_DIR : glsl_folder) {
    validate(list);
    constexpr GLuint color_attribute = 3;
    glVertexAttrib4f(color_attribute, 1, 1, 1, 1);
    for (const Command& command : list.commands()) {
        std::visit(
            [&]<class Kind>(const Kind& it) {
                if constexpr (!std::is_same_v<Kind, command::BeginSample> &&
                              !std::is_same_v<Kind, command::EndSample>) {
                    prepare(it);
                }
            },
            command);
        steps_after_.push_back(steps_.size());
    }
    check_errors("the uploads");
}

void Runner::run() const {
    for (const auto& step : steps_) step();
    glFinish();
    check_errors("the commands");
}

void Runner::run_and_dump(const std::filesystem::path& folder, const RunFiles& run_files) {
    const std::vector<FramePass> passes = passes_of(list_);
    std::vector<std::string> names;
    for (const FramePass& pass : passes) std::ranges::move(dump_names(list_, pass), std::back_inserter(names));
    begin_dump(folder, names, run_files);
    size_t done = 0;
    for (const FramePass& pass : passes) {
        while (done < steps_after_[pass.last]) steps_[done++]();
        dump_pass(
            list_, pass, folder,
            [&](const Image& target, Subresource part) { return resources_.read_back(target, part); },
            [&](const Buffer& buffer) { return resources_.read_back(buffer); });
    }
}

void Runner::prepare(const command::SetTargets& targets) {
    const auto* const color =
        std::ranges::find_if(targets.colors, [](const Attachment& it) { return static_cast<bool>(it.image); });
    const Attachment& any = color != targets.colors.end() ? *color : targets.depth;
    const Plane plane = list_[any.image].plane(any.part);
    target_size_ = {plane.width, plane.height};
    if (targets != targets_) {
        targets_ = targets;
        framebuffer_ = resources_.framebuffer(list_, targets);
        steps_.emplace_back([name = framebuffer_] { glBindFramebuffer(GL_FRAMEBUFFER, name); });
    }
    prepare(command::SetViewport{{0, 0, plane.width, plane.height}});
    prepare(command::SetScissor{{0, 0, plane.width, plane.height}});
}

void Runner::prepare(const command::SetViewport& set) {
    steps_.emplace_back([rect = set.rect] { glViewport(rect.x, rect.y, rect.width, rect.height); });
}

void Runner::prepare(const command::SetScissor& set) {
    const bool cuts = set.rect != Rect{0, 0, target_size_.x, target_size_.y};
    steps_.emplace_back([cuts, rect = set.rect] {
        enable(GL_SCISSOR_TEST, cuts);
        set_scissor(rect);
    });
}

void Runner::prepare(const command::Clear& clear) {
    state_.reset();
    const GLbitfield parts = (clear.color ? GL_COLOR_BUFFER_BIT : 0) | (clear.depth ? GL_DEPTH_BUFFER_BIT : 0) |
                             (clear.stencil ? GL_STENCIL_BUFFER_BIT : 0);
    steps_.emplace_back([parts, color = clear.color.value_or(Vec4f()), clear] {
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glDepthMask(GL_TRUE);
        glStencilMask(255);
        glClearColor(color.x, color.y, color.z, color.w);
        glClearDepthf(clear.depth.value_or(1));
        glClearStencil(clear.stencil.value_or(0));
        glClear(parts);
    });
}

void Runner::prepare(const command::Draw& draw) {
    RenderState state = list_[draw.state];
    // OpenGL leaves a target undefined if the shader does not write it.
    for (int i = list_.program_of(draw.constants).interface.color_count; i < max_color_targets; ++i) {
        if (targets_.colors[i].image) state.targets[i].write_mask = 0;
    }
    if (state_ != state) steps_.emplace_back([state] { apply_state(state); });
    state_ = state;

    constexpr GLenum modes[] = {GL_TRIANGLES,  GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINES,
                                GL_LINE_STRIP, GL_LINE_LOOP,      GL_POINTS};
    const Mesh* mesh = draw.mesh ? &list_[draw.mesh] : nullptr;
    const bool indexed = mesh != nullptr && !mesh->data().indices.empty();
    if (draw.indirect && !indexed) throw Error("the port draws indirectly only with indices");
    if (draw.range.first_instance != 0) throw Error("OpenGL 4.5 has no first instance in gl_InstanceID");
    const Attachment& first = targets_.colors[0].image ? targets_.colors[0] : targets_.depth;
    const bool cuts = state.alpha_to_coverage && first.image && list_[first.image].desc().samples == 1;
    const AlphaCut cut = !cuts                ? AlphaCut::none
                         : state.alpha_to_one ? AlphaCut::with_alpha_one
                                              : AlphaCut::keeping_alpha;
    programs_.bind(list_, draw.constants, list_.bytes_of(draw), mesh, cut, target_size_, steps_);
    const GLuint arguments = draw.indirect ? resources_.buffer(list_[draw.indirect]) : 0;
    steps_.emplace_back([&draw, indexed, arguments, mode = modes[static_cast<int>(draw.topology)],
                         array = resources_.vertex_array(mesh)] {
        const DrawRange& range = draw.range;
        const auto count = static_cast<GLsizei>(range.count), instances = static_cast<GLsizei>(range.instance_count);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
        const auto offset = [](size_t bytes) { return reinterpret_cast<const void*>(bytes); };
        glBindVertexArray(array);
        if (arguments != 0) {
            glBindBuffer(GL_DRAW_INDIRECT_BUFFER, arguments);
            glDrawElementsIndirect(mode, GL_UNSIGNED_INT, offset(draw.indirect_offset));
        } else if (indexed) {
            glDrawElementsInstancedBaseVertex(mode, count, GL_UNSIGNED_INT, offset(range.first * sizeof(uint32_t)),
                                              instances, range.base_vertex);
        } else {
            glDrawArraysInstanced(mode, static_cast<GLint>(range.first) + range.base_vertex, count, instances);
        }
    });
}

void Runner::prepare(const command::Dispatch& dispatch) {
    programs_.bind(list_, dispatch.constants, list_.bytes_of(dispatch.constants), nullptr, AlphaCut::none, {}, steps_);
    steps_.emplace_back([groups = dispatch.groups] {
        glDispatchCompute(groups.x, groups.y, groups.z);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    });
}

void Runner::prepare(const command::Copy& copy) {
    const Image &source = list_[copy.source.image], &destination = list_[copy.destination.image];
    steps_.emplace_back([&, from = resources_.texture(source), to = resources_.texture(destination)] {
        glCopyImageSubData(from, texture_target(source.desc()), copy.source.part.level, copy.from.x, copy.from.y,
                           copy.source.part.layer, to, texture_target(destination.desc()), copy.destination.part.level,
                           copy.to.x, copy.to.y, copy.destination.part.layer, copy.from.width, copy.from.height, 1);
    });
}

void Runner::prepare(const command::Resolve& resolve) {
    const Image& source = list_[resolve.source.image];
    const bool depth = is_depth(source.format());
    const auto framebuffer = [&](const Attachment& attachment) {
        return resources_.framebuffer(
            list_, depth ? command::SetTargets{.depth = attachment} : command::SetTargets{.colors = {attachment}});
    };
    steps_.emplace_back([&source, from = framebuffer(resolve.source), to = framebuffer(resolve.destination)] {
        port::resolve(from, to, source.desc());
    });
}

void Runner::prepare(const command::GenerateMips& generate) {
    steps_.emplace_back([name = resources_.texture(list_[generate.image])] { glGenerateTextureMipmap(name); });
}

void Runner::prepare(const command::CopyBuffer& copy) {
    const Buffer& source = list_[copy.source];
    steps_.emplace_back([&, from = resources_.buffer(source), to = resources_.buffer(list_[copy.destination])] {
        glCopyNamedBufferSubData(from, to, 0, static_cast<GLintptr>(copy.destination_offset),
                                 static_cast<GLsizeiptr>(source.bytes().size()));
    });
}

}  // namespace tessera::port
