add_executable(tessera_shader_test main.cpp meshes.cpp probes.cpp run_test.cpp test_file.cpp textures.cpp uniforms.cpp)
tessera_test_options(tessera_shader_test baseline)
target_include_directories(tessera_shader_test PRIVATE ..)
