#include "golden/port/linking.h"

#include <tessera/core/error.h>

namespace tessera::port {

GLuint link_program(const std::string& name, const StageTexts& stages) {
    constexpr GLenum kinds[] = {GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER};
    const GLuint program = glCreateProgram();
    std::array<char, 2048> log{};
    const auto failure = [&](const std::string& part) {
        glDeleteProgram(program);
        return Error({name}, "the driver refuses " + part + ": " + log.data());
    };
    GLint is_done = GL_FALSE;
    for (const auto& [kind, source] : stages) {
        const GLuint shader = glCreateShader(kinds[static_cast<int>(kind)]);
        const char* text = source.c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);  // It lives as long as the program.
        glGetShaderiv(shader, GL_COMPILE_STATUS, &is_done);
        if (is_done == GL_TRUE) continue;
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        throw failure(std::string("its ") + portable::stage_names[static_cast<int>(kind)] + " stage");
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_done);
    if (is_done == GL_TRUE) return program;
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw failure("to link it");
}

std::string first_output(GLuint program) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    for (GLint index = 0; index < count; ++index) {
        std::array<char, 256> name{};
        glGetProgramResourceName(program, GL_PROGRAM_OUTPUT, index, name.size(), nullptr, name.data());
        if (glGetProgramResourceLocation(program, GL_PROGRAM_OUTPUT, name.data()) == 0) return name.data();
    }
    return {};
}

}  // namespace tessera::port
