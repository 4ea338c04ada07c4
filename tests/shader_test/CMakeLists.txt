add_library(tessera_piglit_runner OBJECT meshes.cpp probes.cpp run_test.cpp test_file.cpp textures.cpp uniforms.cpp)
add_executable(tessera_shader_test main.cpp hlsl/registers.cpp hlsl/resources.cpp hlsl/run_file.cpp hlsl/sections.cpp)
foreach(target tessera_piglit_runner tessera_shader_test)
    tessera_test_options(${target} baseline)
    target_include_directories(${target} PRIVATE ..)
endforeach()
target_link_libraries(tessera_shader_test PRIVATE tessera_piglit_runner)
target_link_libraries(test_glsl PRIVATE tessera_piglit_runner)

foreach(language glsl hlsl)
    add_test(NAME shader_test.${language}_sample
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/archive.sh $<TARGET_FILE:tessera_shader_test> ${language} sample)
    set_tests_properties(shader_test.${language}_sample PROPERTIES SKIP_RETURN_CODE ${skipped} TIMEOUT 900)
endforeach()
