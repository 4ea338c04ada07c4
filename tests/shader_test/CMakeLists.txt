add_executable(tessera_shader_test main.cpp meshes.cpp probes.cpp run_test.cpp test_file.cpp textures.cpp uniforms.cpp)
tessera_test_options(tessera_shader_test baseline)
target_include_directories(tessera_shader_test PRIVATE ..)

add_test(NAME shader_test.sample COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/archive.sh $<TARGET_FILE:tessera_shader_test> sample)
set_tests_properties(shader_test.sample PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
