# The OpenGL port. It is a program of its own, so that the library and `tessera` need no EGL.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_library(tessera_opengl OBJECT
    context.cpp draw_state.cpp linking.cpp programs.cpp resources.cpp runner.cpp source_glsl.cpp source_programs.cpp
    texture_copies.cpp)
tessera_compile_options(tessera_opengl baseline)
target_include_directories(tessera_opengl PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tessera_opengl PUBLIC tessera fmt::fmt OpenGL::OpenGL OpenGL::EGL)

add_executable(tessera_port main.cpp)
tessera_compile_options(tessera_port baseline)
target_link_libraries(tessera_port PRIVATE tessera_opengl)
