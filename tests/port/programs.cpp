#include "port/programs.h"

#include <fstream>

#include <fmt/core.h>

namespace tessera::port {
namespace {

/// With each `#include "file"` replaced by that file.
std::string glsl_source(const std::string& file) {
    std::ifstream stream(std::string(TESSERA_GLSL_DIR "/") + file);
    if (!stream) throw Error(fmt::format("the port has no {}", file));
    constexpr std::string_view directive = "#include \"";
    std::string source;
    for (std::string line; std::getline(stream, line);) {
        source += line.starts_with(directive)
                      ? glsl_source(line.substr(directive.size(), line.size() - directive.size() - 1))
                      : line + '\n';
    }
    return source;
}

void attach_stage(GLuint program, GLenum stage, const std::string& name, const std::string& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // It lives as long as the program.
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_TRUE) return;
    std::array<char, 2048> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    throw Error({name + ".glsl"}, log.data());
}

bool is_white_texel(const Image& image) {
    if (image.width() != 1 || image.height() != 1) return false;
    Vec4f texel;
    image.read_row(0, {&texel, 1});
    return texel == Vec4f(1);
}

/// What a GPU renderer would make shader variants of, so that the peer pays for no more than a draw needs.
std::string defines_of(const CommandList& list, Handle<Constants> constants) {
    const Program& program = list.program_of(constants);
    const void* values = list.bytes_of(constants).data();
    std::string defines = fmt::format("const bool discards = {};\n", program.code.discards(values));
    for (const PropertyInfo& property : program.properties) {
        if (property.type == PropertyType::texture) {
            const bool white = is_white_texel(*list[list.texture_of(constants, property)].image);
            defines += fmt::format("const bool {}_is_white = {};\n", property.name, white);
        } else if (property.type == PropertyType::buffer) {
            defines += fmt::format("const bool has_{} = {};\n", property.name,
                                   static_cast<bool>(list.buffer_of(constants, property)));
        } else if (property.name == "fog_mode") {
            defines += fmt::format("const int fog_mode = {};\n", std::get<double>(property.load(values)));
        }
    }
    return defines;
}

void set_uniform(GLint location, PropertyType type, const void* value) {
    const auto* floats = static_cast<const float*>(value);
    switch (type) {
        case PropertyType::boolean: return glUniform1i(location, *static_cast<const bool*>(value) ? 1 : 0);
        case PropertyType::number: return glUniform1fv(location, 1, floats);
        case PropertyType::vector2: return glUniform2fv(location, 1, floats);
        case PropertyType::vector3: return glUniform3fv(location, 1, floats);
        case PropertyType::vector4: return glUniform4fv(location, 1, floats);
        case PropertyType::matrix: return glUniformMatrix4fv(location, 1, GL_FALSE, floats);
        default: return glUniform1iv(location, 1, static_cast<const GLint*>(value));
    }
}

}  // namespace

Programs::~Programs() {
    for (const auto& entry : programs_) glDeleteProgram(entry.second);
}

GLuint Programs::linked(const std::string& name, const std::string& defines) {
    GLuint& program = programs_[{name, defines}];
    if (program != 0) return program;
    program = glCreateProgram();
    const std::string body = defines + glsl_source("prelude.glsl") + glsl_source(name + ".glsl");
    attach_stage(program, GL_VERTEX_SHADER, name, "#version 450\n#define VERTEX\n" + body);
    attach_stage(program, GL_FRAGMENT_SHADER, name, "#version 450\n#define FRAGMENT\n" + body);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked != GL_TRUE) throw Error({name + ".glsl"}, "it does not link");
    return program;
}

std::function<void()> Programs::prepare(const CommandList& list, Handle<Constants> constants, Vec2i target_size) {
    const Program& source = list.program_of(constants);
    const GLuint program = linked(source.name, defines_of(list, constants));
    const auto location_of = [&](const std::string& name) { return glGetUniformLocation(program, name.c_str()); };

    std::vector<std::function<void()>> steps;
    steps.emplace_back([=, at = location_of("target_size")] { glUniform2i(at, target_size.x, target_size.y); });
    GLuint next_unit = 0;
    for (const PropertyInfo& property : source.properties) {
        const GLint location = location_of(property.name);
        if (property.type == PropertyType::buffer) {
            const GLuint block =
                glGetProgramResourceIndex(program, GL_SHADER_STORAGE_BLOCK, (property.name + "_buffer").c_str());
            const Handle<Buffer> buffer = list.buffer_of(constants, property);
            if (block == GL_INVALID_INDEX || !buffer) continue;
            glShaderStorageBlockBinding(program, block, block);
            steps.emplace_back([=, name = resources_.buffer(list[buffer])] {
                glBindBufferBase(GL_SHADER_STORAGE_BUFFER, block, name);
            });
        } else if (location >= 0 && is_image(property.type)) {
            const TextureBinding& texture = list[list.texture_of(constants, property)];
            if (texture.rotation != 0 || texture.first != Subresource{})
                throw Error("the port cannot turn a texture, or bind a part of one");
            const GLuint unit = next_unit++;
            glProgramUniform1i(program, location, static_cast<GLint>(unit));
            steps.emplace_back([&texture, unit, name = resources_.texture(*texture.image),
                                sampler = resources_.sampler(texture.sampler),
                                placement = location_of(property.name + "_st")] {
                glBindTextureUnit(unit, name);
                glBindSampler(unit, sampler);
                glUniform4f(placement, texture.tiling.x, texture.tiling.y, texture.offset.x, texture.offset.y);
            });
        } else if (location >= 0) {
            steps.emplace_back([location, type = property.type, value = &list.bytes_of(constants)[property.offset]] {
                set_uniform(location, type, value);
            });
        }
    }
    return [program, steps = std::move(steps)] {
        glUseProgram(program);
        for (const auto& step : steps) step();
    };
}

}  // namespace tessera::port
