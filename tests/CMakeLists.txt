find_package(doctest REQUIRED)
find_package(PNG REQUIRED)

# The exit status of a suite that has left something out, and in which nothing has failed.
set(skipped 77)

function(tessera_test_options target instruction_set)
    tessera_compile_options(${target} ${instruction_set})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE tessera fmt::fmt)
    target_compile_definitions(${target} PRIVATE TESSERA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endfunction()

# The workloads that Tessera and the OpenGL port are compared on.
add_library(tessera_workloads OBJECT bench/glsl_twin.cpp bench/workloads.cpp)
tessera_test_options(tessera_workloads baseline)

add_executable(tessera_bench bench/contest.cpp bench/main.cpp bench/memory.cpp bench/scaling.cpp
    bench/source_shaders.cpp bench/speed.cpp bench/whole_runs.cpp bench/compile_times.cpp bench/left_out.cpp
    bench/small_tests.cpp)
tessera_test_options(tessera_bench baseline)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
target_link_libraries(tessera_bench PRIVATE tessera_opengl tessera_workloads PkgConfig::stb)

add_library(tessera_test_support OBJECT support/main.cpp support/support.cpp)
tessera_test_options(tessera_test_support baseline)
target_link_libraries(tessera_test_support PUBLIC doctest::doctest nlohmann_json::nlohmann_json)
target_compile_definitions(tessera_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS PRIVATE TESSERA_SKIPPED=${skipped})

# Runs a test against the best build of the library, and again against each lower one.
function(tessera_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    foreach(feature IN LISTS masked_features)
        add_test(NAME ${name}.without_${feature} COMMAND ${ARGN})
        set_tests_properties(${name}.without_${feature} PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.cpu.hwcaps=-${feature})
        if(NOT name STREQUAL "same_bits.hashes")  # That one is for the quick check too.
            set_tests_properties(${name}.without_${feature} PROPERTIES LABELS again)
        endif()
    endforeach()
endfunction()
set(feature_of_x86-64-v3 AVX2)
set(feature_of_x86-64-v4 AVX512F)
foreach(instruction_set IN LISTS TESSERA_INSTRUCTION_SETS)
    list(APPEND masked_features ${feature_of_${instruction_set}})
endforeach()

# A suite is the tests in the folder of its name.
# The tests' own shaders are built for the baseline, so with the other libraries they also cross instruction sets.
# ONCE is for a suite that is slow, and has nothing to do with those.
function(tessera_add_suite name)
    cmake_parse_arguments(PARSE_ARGV 1 given "ONCE" "" "")
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*_test.cpp)
    add_executable(test_${name} ${sources})
    tessera_test_options(test_${name} baseline)
    # Optimising takes longer than it saves, but for suites with shaders or scalar models of their own.
    if(name MATCHES "^(core|raster|pipeline|effects|spirv|golden)$")
        target_compile_options(test_${name} PRIVATE -O1)
    else()
        target_compile_options(test_${name} PRIVATE -O0)
    endif()
    target_link_libraries(test_${name} PRIVATE tessera_test_support)
    if(given_ONCE)
        add_test(NAME ${name} COMMAND test_${name})
    else()
        tessera_add_test(${name} test_${name})
    endif()
endfunction()

tessera_add_suite(core)
target_link_libraries(test_core PRIVATE ${openexr_LINK_LIBRARIES} TBB::tbb)
target_include_directories(test_core SYSTEM PRIVATE ${openexr_INCLUDE_DIRS})
tessera_add_suite(raster)
tessera_add_suite(conformance ONCE)
tessera_add_suite(pipeline)
tessera_add_suite(effects)
tessera_add_suite(scenes)
tessera_add_suite(public_files ONCE)
target_link_libraries(test_public_files PRIVATE PNG::PNG)
tessera_add_suite(golden ONCE)
tessera_add_suite(cli)
target_link_libraries(test_cli PRIVATE tessera_thread_placement)
tessera_add_suite(own_shaders ONCE)
tessera_add_suite(source_shaders)
tessera_add_suite(shaderlab ONCE)
tessera_add_suite(unity_library ONCE)
foreach(user test_cli test_source_shaders test_own_shaders tessera_bench)
    target_compile_definitions(${user} PRIVATE
        TESSERA_PROGRAM="$<TARGET_FILE:tessera_cli>" TESSERA_SANITIZE="${TESSERA_SANITIZE}")
    add_dependencies(${user} tessera_cli tessera_port)
endforeach()
tessera_add_suite(port ONCE)
target_link_libraries(test_port PRIVATE tessera_opengl tessera_workloads ${TESSERA_SPIRV_TOOLS})

tessera_add_suite(glsl ONCE)
tessera_add_suite(hlsl ONCE)
tessera_add_suite(spirv)
find_library(TESSERA_SPIRV_OPTIMIZER libSPIRV-Tools-opt.a REQUIRED)
target_link_libraries(test_spirv PRIVATE ${TESSERA_SPIRV_OPTIMIZER} ${TESSERA_SPIRV_TOOLS})
add_subdirectory(shader_test)

add_subdirectory(fuzz)

set(examples ${PROJECT_SOURCE_DIR}/scenes/examples)
file(GLOB_RECURSE extensions ${examples}/*.cpp)
list(TRANSFORM extensions PREPEND --shaders= OUTPUT_VARIABLE shader_flags)
tessera_add_test(examples ${CMAKE_COMMAND} -E env TESSERA_CACHE=${PROJECT_BINARY_DIR}/shader_cache
    $<TARGET_FILE:tessera_cli> test ${examples} --golden ${PROJECT_SOURCE_DIR}/golden/images ${shader_flags})
# These are built by their tests and scripts. This target only shows them to the linter.
add_library(tessera_users_code OBJECT EXCLUDE_FROM_ALL ${extensions} bench/shaders/functors.cpp
    bench/frame_time.cpp package/user/main.cpp)
set_target_properties(tessera_users_code PROPERTIES UNITY_BUILD OFF)
tessera_test_options(tessera_users_code baseline)

foreach(instruction_set IN LISTS TESSERA_INSTRUCTION_SETS)
    set(suite wide_math.${instruction_set})
    add_executable(test_${suite} wide_math/wide_math_test.cpp)
    tessera_test_options(test_${suite} ${instruction_set})
    target_link_libraries(test_${suite} PRIVATE tessera_test_support)
    list(APPEND wide_objects $<TARGET_OBJECTS:tessera_wide_${instruction_set}>)
    if(instruction_set STREQUAL "baseline")
        add_test(NAME ${suite} COMMAND test_${suite})
        list(APPEND libraries $<TARGET_FILE:tessera>)
    else()
        set(if_supported "if grep -qiw ${feature_of_${instruction_set}} /proc/cpuinfo; then \"$0\"; else exit ${skipped}; fi")
        add_test(NAME ${suite} COMMAND sh -c "${if_supported}" $<TARGET_FILE:test_${suite}>)
        list(APPEND libraries $<TARGET_FILE:tessera_${instruction_set}>)
    endif()
endforeach()
add_test(NAME same_bits.code COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_bits/search_code.sh ${libraries} $<TARGET_OBJECTS:tessera_objects>
        $<TARGET_OBJECTS:tessera_light_objects> ${wide_objects})
add_dependencies(test_core tessera_hashes)
tessera_add_test(same_bits.hashes
    sh -c "\"$0\" vary | diff \"$1\" -" $<TARGET_FILE:tessera_hashes> ${CMAKE_CURRENT_SOURCE_DIR}/same_bits/hashes.txt)
add_test(NAME same_bits.hashes.interpreted COMMAND sh -c "TESSERA_INTERPRET=1 \"$0\" vary | diff \"$1\" -"
    $<TARGET_FILE:tessera_hashes> ${CMAKE_CURRENT_SOURCE_DIR}/same_bits/hashes.txt)

get_property(every_test DIRECTORY PROPERTY TESTS)
set_tests_properties(${every_test} PROPERTIES SKIP_RETURN_CODE ${skipped} TIMEOUT 900)
# The longest begin first, so that no core waits for them at the end.
set_tests_properties(own_shaders port examples PROPERTIES COST 100)
