find_package(doctest REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

function(tessera_test_options target instruction_set)
    tessera_compile_options(${target} ${instruction_set})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE tessera fmt::fmt)
endfunction()

# The OpenGL peer, and the workloads that it is compared on.
add_library(tessera_port OBJECT port/context.cpp port/programs.cpp port/resources.cpp port/runner.cpp bench/workloads.cpp)
tessera_test_options(tessera_port baseline)
target_link_libraries(tessera_port PUBLIC OpenGL::OpenGL OpenGL::EGL)
target_compile_definitions(tessera_port PRIVATE TESSERA_GLSL_DIR="${CMAKE_CURRENT_SOURCE_DIR}/port/glsl")

add_executable(tessera_bench bench/main.cpp)
tessera_test_options(tessera_bench baseline)
target_link_libraries(tessera_bench PRIVATE tessera_port)
