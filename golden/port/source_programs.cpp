#include "golden/port/source_programs.h"

#include <cstring>

#include <fmt/core.h>

#include "golden/export/built_in_glsl.h"
#include "golden/port/linking.h"

namespace tessera::port {
namespace {

using portable::ResourceKind;

bool is_texel_buffer(const portable::Resource& resource) {
    return resource.image.shape == portable::ImageType::Shape::buffer;
}

uint32_t converted(float number, NumberType from, NumberType to) {
    const auto bits = std::bit_cast<uint32_t>(number);
    if ((from == NumberType::real) == (to == NumberType::real)) return bits;
    if (from == NumberType::real)
        return static_cast<uint32_t>(static_cast<int64_t>(std::clamp(number, -0x1p31f, 0x1.fffffep31f)));
    return std::bit_cast<uint32_t>(from == NumberType::signed_integer ? static_cast<float>(static_cast<int32_t>(bits))
                                                                      : static_cast<float>(bits));
}

/// Four numbers of the input's own type for each vertex or, if there is no such stream, for all of them.
std::vector<uint32_t> attribute_words(const portable::VertexInput& input, const VertexStream* stream, bool turns_uvs) {
    const bool is_turned =
        turns_uvs && input.type == NumberType::real && (input.stream == "uv" || input.stream == "second_uv");
    const Vec4f otherwise = StreamName(input.stream).otherwise();
    std::vector<uint32_t> words;
    for (size_t vertex = 0; vertex < (stream != nullptr ? stream->size() : 1); ++vertex) {
        for (int c = 0; c < 4; ++c) {
            const bool is_given = stream != nullptr && c < stream->components;
            const float number = is_given ? stream->values[vertex * stream->components + c] : otherwise[c];
            words.push_back(converted(is_turned && c == 1 ? 1 - number : number,
                                      is_given ? stream->type : NumberType::real, input.type));
        }
    }
    return words;
}

}  // namespace

SourcePrograms::~SourcePrograms() {
    for (const auto& [program, variants] : programs_) {
        for (const Linked& variant : variants) {
            glDeleteProgram(variant.name);
            for (const auto& [mesh, array] : variant.vertex_arrays) glDeleteVertexArrays(1, &array);
        }
    }
}

SourcePrograms::Linked& SourcePrograms::linked(const Use& use) {
    const Program& program = list_.program_of(use.constants);
    portable::Variant options{use.targets};
    for (uint32_t index = 0; index < program.properties.size(); ++index) {
        if (!is_sampled(program.properties[index].type)) continue;
        const portable::Placement placement =
            portable::placement_of(list_[list_.texture_of(use.constants, program.properties[index])]);
        if (placement != portable::placement_of({})) options.placements[index] = placement;
    }
    std::deque<Linked>& variants = programs_[&program];
    for (Linked& variant : variants) {
        if (variant.options == options && variant.cut == use.cut) return variant;
    }

    Linked& variant = variants.emplace_back(Linked{options, use.cut, portable::make_portable(program, options)});
    const auto link = [&](const std::string& cut_output) {
        portable::WrittenProgram glsl = source_glsl(program, variant.portable, cut_output, use.cut);
        StageTexts stages;
        for (size_t i = 0; i < glsl.stages.size(); ++i)
            stages.emplace_back(variant.portable.stages[i].kind, glsl.stages[i]);
        variant.slots = std::move(glsl.slots);
        glDeleteProgram(std::exchange(variant.name, link_program(program.name, stages)));
    };
    link("");
    if (use.cut != AlphaCut::none) link(first_output(variant.name));
    return variant;
}

GLuint SourcePrograms::upload(std::span<const std::byte> bytes) {
    GLuint& name = uploaded_[std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size())];
    if (name == 0) name = resources_.buffer(buffers_.emplace_back(std::vector(bytes.begin(), bytes.end())));
    return name;
}

GLuint SourcePrograms::vertex_array(Linked& program, const Mesh* mesh, Conventions conventions) {
    GLuint& array = program.vertex_arrays[mesh];
    if (array != 0) return array;
    glCreateVertexArrays(1, &array);
    for (const portable::VertexInput& input : program.portable.inputs) {
        const VertexStream* stream = mesh != nullptr ? StreamName(input.stream).find_in(mesh->data()) : nullptr;
        const std::vector<uint32_t> words = attribute_words(input, stream, counts_rows_upwards(conventions));
        glVertexArrayVertexBuffer(array, input.location, upload(std::as_bytes(std::span(words))), 0,
                                  stream != nullptr ? 16 : 0);
        if (input.type == NumberType::real) {
            glVertexArrayAttribFormat(array, input.location, 4, GL_FLOAT, GL_FALSE, 0);
        } else {
            glVertexArrayAttribIFormat(array, input.location, 4,
                                       input.type == NumberType::signed_integer ? GL_INT : GL_UNSIGNED_INT, 0);
        }
        glEnableVertexArrayAttrib(array, input.location);
    }
    if (mesh != nullptr && !mesh->data().indices.empty())
        glVertexArrayElementBuffer(array, upload(std::as_bytes(std::span(mesh->data().indices))));
    return array;
}

const PropertyInfo& SourcePrograms::property_of(const Use& use, const portable::Resource& resource,
                                                size_t element) const {
    return list_.program_of(use.constants).properties.at(resource.elements[element].property.value_or(UINT32_MAX));
}

const Buffer& SourcePrograms::buffer_of(const Use& use, const PropertyInfo& property) const {
    const Handle<Buffer> buffer = list_.buffer_of(use.constants, property);
    return buffer && !list_[buffer].bytes().empty() ? list_[buffer] : no_buffer_;
}

/// It has the layout std140, whatever the source's was, so it is filled number by number.
GLuint SourcePrograms::uniform_block(const Use& use, const portable::Resource& block, size_t element, Steps& steps) {
    const std::vector<PropertyInfo>& properties = list_.program_of(use.constants).properties;
    const auto filled = [&properties, &block, element](std::span<const std::byte> from, bool is_buffer) {
        std::vector<std::byte> bytes(std::max(block.bytes, 16U));
        for (const portable::BlockMember& member : block.elements[element].members) {
            const PropertyInfo& property = properties[member.property];
            for (int i = 0; i < member.layout.count(); ++i) {
                const size_t at = (is_buffer ? member.source_offset : property.offset) + property.layout.offset_of(i);
                if (at + 4 <= from.size())
                    std::memcpy(&bytes[member.offset + member.layout.offset_of(i)], &from[at], 4);
            }
        }
        return bytes;
    };
    const Handle<Buffer> given = block.elements[element].property
                                     ? list_.buffer_of(use.constants, property_of(use, block, element))
                                     : Handle<Buffer>();
    if (!given) return upload(filled(use.values, false));

    // An earlier command may write the buffer, so it is read when its turn comes.
    const GLuint name = resources_.buffer(buffers_.emplace_back(std::max(block.bytes, 16U)));
    steps.emplace_back([this, filled, name, &buffer = list_[given]] {
        const Buffer now = resources_.read_back(buffer);
        const std::vector<std::byte> bytes = filled(now.bytes(), true);
        glNamedBufferSubData(name, 0, std::ssize(bytes), bytes.data());
    });
    return name;
}

void SourcePrograms::bind_texture(const Use& use, const Linked& program, const portable::Slot& slot, size_t element,
                                  Steps& steps) {
    const portable::Resource& resource = program.portable.resources[slot.resource];
    const PropertyInfo& property = property_of(use, resource, element);
    const auto unit = static_cast<GLuint>(slot.number + element);
    if (is_texel_buffer(resource)) {
        steps.emplace_back([unit, name = copies_.buffer_texture(buffer_of(use, property), resource.image)] {
            glBindTextureUnit(unit, name);
        });
        return;
    }
    TextureBinding texture = list_[list_.texture_of(use.constants, property)];
    if (slot.sampler) {
        const PropertyInfo& of_sampler = property_of(use, program.portable.resources[*slot.sampler], 0);
        if (const Handle<Sampler> own = list_.sampler_of(use.constants, of_sampler)) texture.sampler = list_[own];
    }
    if (resource.image.shape == portable::ImageType::Shape::rectangle) {
        // OpenGL gives a rectangle neither levels nor repeats.
        texture.sampler.mip = MipFilter::none;
        std::ranges::replace_if(
            texture.sampler.wrap, [](Wrap wrap) { return wrap != Wrap::border; }, Wrap::clamp);
    }
    const Conventions conventions = list_.program_of(use.constants).interface.conventions;
    const GLuint name = TextureCopies::needs_copy(resource.image, conventions)
                            ? copies_.copy_of(texture, resource.image, conventions, steps)
                            : resources_.view(texture, property.type);
    steps.emplace_back(
        [unit, name, sampler = resources_.sampler(texture.sampler, texture.image->format(), slot.compares)] {
            glBindTextureUnit(unit, name);
            glBindSampler(unit, sampler);
        });
}

void SourcePrograms::bind_image(const Use& use, const portable::Resource& image, size_t element, GLuint unit,
                                Steps& steps, Steps& afterwards) {
    const PropertyInfo& property = property_of(use, image, element);
    if (is_texel_buffer(image)) {
        steps.emplace_back([unit, format = buffer_format(image.image),
                            name = copies_.buffer_texture(buffer_of(use, property), image.image)] {
            glBindImageTexture(unit, name, 0, GL_FALSE, 0, GL_READ_WRITE, format);
        });
        return;
    }
    const TextureBinding& texture = list_[list_.texture_of(use.constants, property)];
    if (is_srgb(texture.image->format()))
        throw Error(fmt::format(R"(the storage image "{}" is sRGB, which OpenGL cannot load or store)", property.name));
    const Conventions conventions = list_.program_of(use.constants).interface.conventions;
    const bool is_copy = TextureCopies::needs_copy(image.image, conventions);
    Steps back;
    const GLuint name =
        is_copy ? copies_.copy_of(texture, image.image, conventions, steps, &back) : resources_.texture(*texture.image);
    if (is_written(property.type)) afterwards.insert(afterwards.end(), back.begin(), back.end());
    const bool is_layered = image.image.is_arrayed || image.image.shape >= portable::ImageType::Shape::volume;
    steps.emplace_back([=, part = is_copy ? Subresource{} : texture.first,
                        format = storable_format(texture.image->format())] {
        glBindImageTexture(unit, name, part.level, is_layered ? GL_TRUE : GL_FALSE, part.layer, GL_READ_WRITE, format);
    });
}

GLuint SourcePrograms::bind(const Use& use, Steps& steps, Steps& afterwards) {
    const Program& source = list_.program_of(use.constants);
    return at_place({source.name}, [&] {
        Linked& program = linked(use);
        steps.emplace_back([name = program.name] { glUseProgram(name); });
        if (const GLint location = glGetUniformLocation(program.name, clip_planes_uniform); location >= 0) {
            std::array<float, size_t{4} * max_distances> planes{};
            std::memcpy(planes.data(), &use.values[find_property(source.properties, "gl_ClipPlane").offset],
                        sizeof planes);
            steps.emplace_back([=] { glUniform4fv(location, max_distances, planes.data()); });
        }
        for (const portable::Slot& slot : program.slots) {
            const portable::Resource& resource = program.portable.resources[slot.resource];
            for (size_t element = 0; element < resource.elements.size(); ++element) {
                const auto unit = static_cast<GLuint>(slot.number + element);
                const auto bind_buffer = [&](GLenum kind, GLuint name) {
                    steps.emplace_back([=] { glBindBufferBase(kind, unit, name); });
                };
                if (resource.kind == ResourceKind::uniform_block) {
                    bind_buffer(GL_UNIFORM_BUFFER, uniform_block(use, resource, element, steps));
                } else if (resource.kind == ResourceKind::storage_block) {
                    bind_buffer(GL_SHADER_STORAGE_BUFFER,
                                resources_.buffer(buffer_of(use, property_of(use, resource, element))));
                } else if (resource.kind == ResourceKind::image) {
                    bind_image(use, resource, element, unit, steps, afterwards);
                } else {
                    bind_texture(use, program, slot, element, steps);
                }
            }
        }
        return vertex_array(program, use.mesh, source.interface.conventions);
    });
}

}  // namespace tessera::port
