#include "golden/port/runner.h"

#include <tessera/golden/dump.h>
#include <tessera/raster/device.h>

namespace tessera::port {
namespace {

/// A clear of integers must have their own type.
void clear_color(GLint index, Format format, Vec4f color) {
    const Vector<int64_t, 4> whole(color);
    if (!is_integer(format)) {
        glClearBufferfv(GL_COLOR, index, std::bit_cast<std::array<GLfloat, 4>>(color).data());
    } else if (info(format).is_signed) {
        glClearBufferiv(GL_COLOR, index, std::bit_cast<std::array<GLint, 4>>(Vector<int, 4>(whole)).data());
    } else {
        glClearBufferuiv(GL_COLOR, index, std::bit_cast<std::array<GLuint, 4>>(Vector<uint32_t, 4>(whole)).data());
    }
}

bool writes_memory(const Program& program) {
    return std::ranges::any_of(program.properties, is_written, &PropertyInfo::type);
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
const void* as_pointer(size_t offset) { return reinterpret_cast<const void*>(offset); }

void draw_range(GLenum mode, bool indexed, const DrawRange& range) {
    const auto count = static_cast<GLsizei>(range.count), instances = static_cast<GLsizei>(range.instance_count);
    if (indexed) {
        glDrawElementsInstancedBaseVertexBaseInstance(mode, count, GL_UNSIGNED_INT,
                                                      as_pointer(range.first * sizeof(uint32_t)), instances,
                                                      range.base_vertex, range.first_instance);
    } else {
        glDrawArraysInstancedBaseInstance(mode, static_cast<GLint>(range.first) + range.base_vertex, count, instances,
                                          range.first_instance);
    }
}

}  // namespace

Runner::Runner(const CommandList& list, const std::filesystem::path& glsl_folder)
    : list_(list), copies_(resources_), programs_(resources_, glsl_folder), sources_(list, resources_, copies_) {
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
        glScissor(rect.x, rect.y, rect.width, rect.height);
    });
}

void Runner::note_targets_changed() {
    for (const Attachment& color : targets_.colors) {
        if (color.image) copies_.note_changed(list_[color.image]);
    }
    if (targets_.depth.image) copies_.note_changed(list_[targets_.depth.image]);
}

void Runner::finish_writes(Handle<Constants> constants, const Steps& afterwards) {
    const Program& program = list_.program_of(constants);
    if (!writes_memory(program)) return;
    steps_.emplace_back([] { glMemoryBarrier(GL_ALL_BARRIER_BITS); });
    steps_.insert(steps_.end(), afterwards.begin(), afterwards.end());
    for (const PropertyInfo& property : program.properties) {
        if (is_image(property.type) && is_written(property.type))
            copies_.note_changed(*list_[list_.texture_of(constants, property)].image);
    }
}

GLuint Runner::bind_program(const SourcePrograms::Use& use, Vec2i target_size, Steps& afterwards) {
    const Program& program = list_.program_of(use.constants);
    // What came before must have read the old contents.
    if (writes_memory(program)) steps_.emplace_back([] { glMemoryBarrier(GL_ALL_BARRIER_BITS); });
    if (program.source) {
        programs_.forget_state();
        return sources_.bind(use, steps_, afterwards);
    }
    programs_.bind(list_, use.constants, use.values, use.mesh, use.cut, target_size, steps_);
    return resources_.vertex_array(use.mesh);
}

void Runner::prepare(const command::Clear& clear) {
    state_.reset();
    note_targets_changed();
    const GLbitfield parts = (clear.depth ? GL_DEPTH_BUFFER_BIT : 0) | (clear.stencil ? GL_STENCIL_BUFFER_BIT : 0);
    steps_.emplace_back([this, parts, clear, colors = targets_.colors] {
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glDepthMask(GL_TRUE);
        glStencilMask(255);
        for (int index = 0; clear.color && index < max_color_targets; ++index) {
            if (colors[index].image) clear_color(index, list_[colors[index].image].format(), *clear.color);
        }
        glClearDepthf(clear.depth.value_or(1));
        glClearStencil(clear.stencil.value_or(0));
        glClear(parts);
    });
}

void Runner::prepare(const command::Draw& draw) {
    const Program& program = list_.program_of(draw.constants);
    RenderState state = list_[draw.state];
    int targets = 1;
    for (int i = 0; i < max_color_targets; ++i) {
        if (!targets_.colors[i].image) continue;
        targets = i + 1;
        // OpenGL leaves a target undefined if the shader does not write it.
        if (i >= program.interface.color_count || (program.interface.unwritten_colors >> i & 1) != 0)
            state.targets[i].write_mask = 0;
    }
    if (state.depth_bias.constant != 0 && targets_.depth.image &&
        is_fixed_point_depth(list_[targets_.depth.image].format())) {
        if (bias_steps_ == 0) bias_steps_ = steps_of_depth_bias(resources_);
        state.depth_bias.constant /= bias_steps_;
    }
    const Attachment& first = targets_.colors[0].image ? targets_.colors[0] : targets_.depth;
    const bool has_one_sample = first.image && list_[first.image].desc().samples == 1;
    // At one sample OpenGL ignores the mask, and Direct3D takes its first bit.
    if (has_one_sample && (state.sample_mask & 1) == 0) return;
    if (state_ != state) steps_.emplace_back([state] { apply_state(state); });
    state_ = state;

    const Mesh* mesh = draw.mesh ? &list_[draw.mesh] : nullptr;
    const std::vector<std::byte> values = list_.bytes_of(draw);
    Assembly assembly = assembly_of(program, values, draw.topology, mesh);
    assembly.clip_distances &= state.clip_distances;
    if (assembly_ != assembly) steps_.emplace_back([assembly] { apply_assembly(assembly); });
    assembly_ = assembly;

    if (draw.range.first_instance != 0 && !program.source)
        throw Error("OpenGL 4.5 has no first instance in gl_InstanceID");
    const AlphaCut cut = !state.alpha_to_coverage || !has_one_sample ? AlphaCut::none
                         : state.alpha_to_one                        ? AlphaCut::with_alpha_one
                                                                     : AlphaCut::keeping_alpha;
    Steps afterwards;
    const GLuint array = bind_program({draw.constants, values, mesh, cut, targets}, target_size_, afterwards);
    const GLuint arguments = draw.indirect ? resources_.buffer(list_[draw.indirect]) : 0;
    steps_.emplace_back(
        [&draw, arguments, array, mode = assembly.mode, indexed = mesh != nullptr && !mesh->data().indices.empty()] {
            glBindVertexArray(array);
            if (arguments != 0 && indexed) {
                glBindBuffer(GL_DRAW_INDIRECT_BUFFER, arguments);
                return glDrawElementsIndirect(mode, GL_UNSIGNED_INT, as_pointer(draw.indirect_offset));
            }
            // Without indices OpenGL would read four numbers, and Tessera reads five.
            DrawRange range = draw.range;
            if (arguments != 0)
                glGetNamedBufferSubData(arguments, static_cast<GLintptr>(draw.indirect_offset), sizeof range, &range);
            draw_range(mode, indexed, range);
        });
    finish_writes(draw.constants, afterwards);
    note_targets_changed();
}

void Runner::prepare(const command::Dispatch& dispatch) {
    Steps afterwards;
    bind_program({dispatch.constants, list_.bytes_of(dispatch.constants)}, {}, afterwards);
    steps_.emplace_back([groups = dispatch.groups] { glDispatchCompute(groups.x, groups.y, groups.z); });
    finish_writes(dispatch.constants, afterwards);
}

void Runner::prepare(const command::Copy& copy) {
    const Image &source = list_[copy.source.image], &destination = list_[copy.destination.image];
    copies_.note_changed(destination);
    steps_.emplace_back([&, from = resources_.plain_texture(source), to = resources_.texture(destination)] {
        glCopyImageSubData(from, texture_target(source.desc()), copy.source.part.level, copy.from.x, copy.from.y,
                           copy.source.part.layer, to, texture_target(destination.desc()), copy.destination.part.level,
                           copy.to.x, copy.to.y, copy.destination.part.layer, copy.from.width, copy.from.height, 1);
    });
}

void Runner::prepare(const command::Resolve& resolve) {
    const Image& source = list_[resolve.source.image];
    copies_.note_changed(list_[resolve.destination.image]);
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
    copies_.note_changed(list_[generate.image]);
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
