#include "golden/port/programs.h"

#include <utility>

#include <fmt/format.h>

#include "golden/export/built_in_glsl.h"
#include "golden/port/linking.h"

namespace tessera::port {
namespace {

/// The uniform's type and size, for a property that is a plain value.
std::pair<GLenum, size_t> uniform_of(PropertyType type) {
    switch (type) {
        case PropertyType::number: return {GL_FLOAT, 4};
        case PropertyType::vector2: return {GL_FLOAT_VEC2, 8};
        case PropertyType::vector3: return {GL_FLOAT_VEC3, 12};
        case PropertyType::vector4: return {GL_FLOAT_VEC4, 16};
        case PropertyType::matrix: return {GL_FLOAT_MAT4, 64};
        default: return {GL_INT, 4};
    }
}

void upload_uniform(GLint location, GLenum type, const void* value) {
    const auto* floats = static_cast<const float*>(value);
    switch (type) {
        case GL_FLOAT: return glUniform1fv(location, 1, floats);
        case GL_FLOAT_VEC2: return glUniform2fv(location, 1, floats);
        case GL_FLOAT_VEC3: return glUniform3fv(location, 1, floats);
        case GL_FLOAT_VEC4: return glUniform4fv(location, 1, floats);
        case GL_FLOAT_MAT3x2: return glUniformMatrix3x2fv(location, 1, GL_FALSE, floats);
        case GL_FLOAT_MAT4: return glUniformMatrix4fv(location, 1, GL_FALSE, floats);
        case GL_INT_VEC2: return glUniform2iv(location, 1, static_cast<const GLint*>(value));
        default: return glUniform1iv(location, 1, static_cast<const GLint*>(value));
    }
}

}  // namespace

Programs::~Programs() {
    for (const auto& entry : programs_) glDeleteProgram(entry.second);
}

GLuint Programs::linked(const Program& source, const std::string& variant) {
    GLuint& program = programs_[{source.name, variant}];
    if (program != 0) return program;
    StageTexts stages;
    for (const portable::StageKind stage : portable::stages_of(source))
        stages.emplace_back(stage, portable::stage_source(folder_, source.name, variant, stage));
    return program = link_program(source.name, stages);
}

void Programs::forget_state() {
    current_ = 0;
    state_.clear();
}

bool Programs::changes(GLenum kind, GLuint owner, GLuint index, std::string value) {
    std::string& held = state_[{kind, owner, index}];
    return std::exchange(held, std::move(value)) != held;
}

void Programs::set_uniform(const std::string& name, GLenum type, const void* value, size_t bytes, Steps& steps) {
    const GLint location = glGetUniformLocation(current_, name.c_str());
    if (location < 0) return;
    const std::string copy(static_cast<const char*>(value), bytes);
    if (changes(GL_UNIFORM, current_, location, copy))
        steps.emplace_back([=] { upload_uniform(location, type, copy.data()); });
}

void Programs::bind_buffer(const std::string& name, const Buffer& buffer, Steps& steps) {
    for (const GLenum kind : {GL_UNIFORM_BLOCK, GL_SHADER_STORAGE_BLOCK}) {
        const GLuint block = glGetProgramResourceIndex(current_, kind, (name + "_buffer").c_str());
        if (block == GL_INVALID_INDEX || buffer.bytes().empty()) continue;
        (kind == GL_UNIFORM_BLOCK ? glUniformBlockBinding : glShaderStorageBlockBinding)(current_, block, block);
        const GLuint object = resources_.buffer(buffer);
        if (!changes(kind, 0, block, std::to_string(object))) continue;
        steps.emplace_back([=] {
            glBindBufferBase(kind == GL_UNIFORM_BLOCK ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER, block, object);
        });
    }
}

void Programs::bind_texture(const PropertyInfo& property, const TextureBinding& texture, GLuint unit, Steps& steps) {
    const std::string name = portable::glsl_name(property);
    set_uniform(name, GL_INT, &unit, sizeof unit, steps);
    const GLuint object = resources_.view(texture, property.type);
    if (property.type == PropertyType::output_image) {
        steps.emplace_back([=, format = storable_format(texture.image->format())] {
            glBindImageTexture(unit, object, 0, GL_FALSE, 0, GL_WRITE_ONLY, format);
        });
        return;
    }

    const GLuint index = glGetProgramResourceIndex(current_, GL_UNIFORM, name.c_str());
    GLint type = 0;
    glGetActiveUniformsiv(current_, 1, &index, GL_UNIFORM_TYPE, &type);
    const GLuint sampler = resources_.sampler(texture.sampler, texture.image->format(),
                                              type == GL_SAMPLER_2D_ARRAY_SHADOW || type == GL_SAMPLER_2D_SHADOW);
    if (changes(GL_TEXTURE, 0, unit, std::to_string(object)))
        steps.emplace_back([=] { glBindTextureUnit(unit, object); });
    if (changes(GL_SAMPLER, 0, unit, std::to_string(sampler)))
        steps.emplace_back([=] { glBindSampler(unit, sampler); });
}

void Programs::bind(const CommandList& list, Handle<Constants> constants, std::span<const std::byte> values,
                    const Mesh* mesh, AlphaCut cut, Vec2i target_size, Steps& steps) {
    const Program& source = list.program_of(constants);
    const std::string variant = portable::variant_constants(list, constants, mesh);
    GLuint program = linked(source, variant);
    if (const std::string output = cut != AlphaCut::none ? first_output(program) : ""; !output.empty())
        program = linked(source, fmt::format("{}#define CUT_OUTPUT {}\nconst bool alpha_to_one = {};\n", variant,
                                             output, cut == AlphaCut::with_alpha_one));
    if (std::exchange(current_, program) != program) steps.emplace_back([=] { glUseProgram(program); });
    set_uniform("target_size", GL_INT_VEC2, &target_size, sizeof target_size, steps);

    GLuint next_unit = 0;
    for (const PropertyInfo& property : source.properties) {
        const std::string name = portable::glsl_name(property);
        if (!is_resource(property.type)) {
            const auto [type, bytes] = uniform_of(property.type);
            set_uniform(name, type, &values[property.offset], bytes, steps);
        } else if (!is_image(property.type)) {
            if (const Handle<Buffer> buffer = list.buffer_of(constants, property))
                bind_buffer(name, list[buffer], steps);
        } else if (const Handle<TextureBinding> texture = list.texture_of(constants, property)) {
            // A plain colour needs no sampler, but its placement may still turn the tangents.
            const std::array<Vec2f, 3> placement = portable::placement_of(list[texture]);
            set_uniform(name + "_placement", GL_FLOAT_MAT3x2, placement.data(), sizeof placement, steps);
            if (glGetUniformLocation(program, name.c_str()) >= 0)
                bind_texture(property, list[texture], next_unit++, steps);
        }
    }
}

}  // namespace tessera::port
