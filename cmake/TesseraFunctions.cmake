# What a project that uses Tessera can call. This file is installed, and Tessera's own build uses it too.

# The instruction sets that wide code is built for. Each but the first is a folder in glibc-hwcaps/.
function(tessera_instruction_sets result)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        set(${result} baseline x86-64-v3 x86-64-v4 PARENT_SCOPE)
    else()
        set(${result} baseline PARENT_SCOPE)
    endif()
endfunction()

# The flags that keep the bits the same. They must come last, so that -mno-fma wins over any -march: with fused
# instructions on hand, g++ 12's vectorisers use them even under -ffp-contract=off.
function(tessera_exact_flags result instruction_set compiler)
    set(flags -ffp-contract=off -fno-math-errno)
    if(NOT instruction_set STREQUAL "baseline")
        list(APPEND flags -march=${instruction_set})
    endif()
    # AVX-512 has fused instructions of its own. clang never chooses them, and g++ only in its vectorisers.
    if(instruction_set STREQUAL "x86-64-v4")
        list(APPEND flags -mprefer-vector-width=512)
    endif()
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND (compiler STREQUAL "GNU" OR NOT instruction_set STREQUAL "x86-64-v4"))
        list(APPEND flags -mno-fma)
    endif()
    if(compiler STREQUAL "GNU")
        # -mtune and -fschedule-insns make wide code no quicker.
        # Unless it is told otherwise, g++ keeps a struct as large as a Vec4 in memory, and copies it in 16-byte pieces.
        list(APPEND flags --param=sra-max-scalarization-size-Ospeed=4096 -Wno-psabi)
        if(instruction_set STREQUAL "x86-64-v3")
            list(APPEND flags -mmove-max=256 -mstore-max=256)
            # Past 256 bytes it would use string instructions, which are slow to start and to read back from.
            set(by_vectors vector_loop:1024:noalign,libcall:-1:noalign)
            list(APPEND flags -mmemcpy-strategy=${by_vectors} -mmemset-strategy=${by_vectors})
        elseif(instruction_set STREQUAL "x86-64-v4")
            list(APPEND flags -mmove-max=512 -mstore-max=512 -fno-tree-slp-vectorize)
        endif()
    endif()
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

# What users' shaders get on top of those: a varying that is left out, or a call of the C library's sine, is an error.
function(tessera_shader_flags compile_result link_result)
    set(${compile_result} -O3 -g1 -fvisibility=hidden -fvisibility-inlines-hidden
        -Werror=missing-field-initializers -Werror=uninitialized -Werror=return-type PARENT_SCOPE)
    set(${link_result} -Wl,--no-undefined -Wl,--fatal-warnings PARENT_SCOPE)
endfunction()

# tessera_add_shaders(NAME SOURCE...)
#
# Builds the shared library NAME, for `--shaders`, for load_shaders() or to link against. Its builds for other
# instruction sets go into glibc-hwcaps/ beside it, and must be shipped with it.
function(tessera_add_shaders name)
    tessera_instruction_sets(instruction_sets)
    tessera_shader_flags(compile_flags link_flags)
    foreach(instruction_set IN LISTS instruction_sets)
        if(instruction_set STREQUAL "baseline")
            set(target ${name})
            add_library(${target} SHARED ${ARGN})
        else()
            set(target ${name}_${instruction_set})
            add_library(${target} SHARED ${ARGN})
            add_dependencies(${name} ${target})
            set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
                LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:${name}>/glibc-hwcaps/${instruction_set})
            target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>)
            target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)
        endif()
        tessera_exact_flags(exact_flags ${instruction_set} ${CMAKE_CXX_COMPILER_ID})
        target_compile_options(${target} PRIVATE ${compile_flags} ${exact_flags})
        target_link_options(${target} PRIVATE ${link_flags})
        target_link_libraries(${target} PUBLIC Tessera::tessera)
    endforeach()
endfunction()

# tessera_add_golden_tests(NAME SCENES FOLDER GOLDEN FOLDER [SHADERS TARGET_OR_FILE...] [SIZE WxH] [VIEWS YAW,PITCH...]
#                          [TIMES SECONDS...] [ENVIRONMENT FILE] [TOLERANCE N])
#
# Adds a CTest test for all that `tessera test` finds in the folder, such as NAME/a/b for a/b.json and NAME/a/b.glb for
# a model, and the target NAME_update, which accepts them all. The last five options are for models and shaders.
function(tessera_add_golden_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "SCENES;GOLDEN;SIZE;ENVIRONMENT;TOLERANCE" "SHADERS;VIEWS;TIMES")
    if(NOT given_SCENES OR NOT given_GOLDEN OR given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Write tessera_add_golden_tests(NAME SCENES FOLDER GOLDEN FOLDER [SHADERS ...] [SIZE WxH] "
            "[VIEWS YAW,PITCH ...] [TIMES ...] [ENVIRONMENT FILE] [TOLERANCE N])")
    endif()
    get_filename_component(folder ${given_SCENES} ABSOLUTE)
    get_filename_component(golden ${given_GOLDEN} ABSOLUTE)
    if(NOT IS_DIRECTORY ${folder})
        message(FATAL_ERROR "There is no folder ${folder}")
    endif()
    if(DEFINED given_ENVIRONMENT)
        get_filename_component(given_ENVIRONMENT ${given_ENVIRONMENT} ABSOLUTE)
    endif()

    set(listing $<TARGET_FILE:Tessera::cli> test ${folder} --golden ${golden})
    set(command ${listing})
    foreach(shaders IN LISTS given_SHADERS)
        if(TARGET ${shaders})
            list(APPEND command --shaders $<TARGET_FILE:${shaders}>)
        else()
            get_filename_component(file ${shaders} ABSOLUTE)
            list(APPEND command --shaders ${file})
        endif()
    endforeach()
    set(options SIZE VIEWS TIMES ENVIRONMENT TOLERANCE)
    set(flags --size --view --time --environment --tolerance)
    foreach(option flag IN ZIP_LISTS options flags)
        foreach(value IN LISTS given_${option})
            list(APPEND command ${flag}=${value})
        endforeach()
    endforeach()

    # Plain scenes are added now, so that set_tests_properties() can name them.
    file(GLOB_RECURSE documents RELATIVE ${folder} CONFIGURE_DEPENDS ${folder}/*.json)
    list(FILTER documents EXCLUDE REGEX "(^|/)\\.")  # As tessera test leaves hidden files out.
    set(added "")
    foreach(document IN LISTS documents)
        _tessera_is_plain_scene(is_scene "${folder}/${document}")
        if(is_scene)
            string(REGEX REPLACE "\\.json$" "" test "${document}")
            _tessera_filter_for(filter "${document}")
            add_test(NAME "${name}/${test}" COMMAND ${command} "${filter}")
            string(APPEND added "${test}\n")
        endif()
    endforeach()
    _tessera_discover_tests_later(${name} "${listing}" "${command}" "${added}")
    add_custom_target(${name}_update COMMAND ${command} --update VERBATIM)
endfunction()

# It may miss a scene, which is then discovered, but must take nothing else for one.
function(_tessera_is_plain_scene result file)
    set(${result} FALSE PARENT_SCOPE)
    if(NOT EXISTS "${file}")
        return()
    endif()
    file(READ "${file}" text)
    foreach(key asset metadata camera cameras output)
        string(JSON type ERROR_VARIABLE is_missing TYPE "${text}" ${key})
        if(NOT is_missing)
            if(NOT key MATCHES "asset|metadata")
                set(${result} TRUE PARENT_SCOPE)
            endif()
            return()
        endif()
    endforeach()
endfunction()

function(_tessera_filter_for result name)
    string(REGEX REPLACE "([*?[\\])" "\\\\\\1" pattern "${name}")
    set(${result} "--filter=${pattern}" PARENT_SCOPE)
endfunction()

# Only the program knows what else is a test, and it may not be built yet. So CTest asks it each time that it starts.
function(_tessera_discover_tests_later name listing command added)
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}_tests")
    file(GENERATE OUTPUT "${stem}-$<LOWER_CASE:$<CONFIG>>.cmake"
        CONTENT "set(tessera_listing [==[${listing}]==])\nset(tessera_command [==[${command}]==])\n")
    get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    if(is_multi_config)
        set(config "\${CTEST_CONFIGURATION_TYPE}")
    else()
        set(config "${CMAKE_BUILD_TYPE}")
    endif()
    file(WRITE "${stem}.cmake"
        "cmake_policy(VERSION 3.22)\n"
        "include([==[${CMAKE_CURRENT_FUNCTION_LIST_FILE}]==])\n"
        "_tessera_discover_tests([==[${name}]==] [==[${stem}]==] \"${config}\" [==[${added}]==])\n")
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()

# This runs in CTest. Names are kept as lines, since a list would split them at semicolons and join them at brackets.
function(_tessera_discover_tests name stem config added)
    string(TOLOWER "${config}" config)
    if(NOT EXISTS "${stem}-${config}.cmake")
        add_test("${name}" NOT_AVAILABLE)  # CTest then asks for -C.
        return()
    endif()
    include("${stem}-${config}.cmake")
    execute_process(COMMAND ${tessera_listing} --list OUTPUT_VARIABLE lines RESULT_VARIABLE status ERROR_QUIET)
    if(NOT status EQUAL 0)
        add_test("${name}" ${tessera_listing} --list)  # It fails again, and says why.
        return()
    endif()
    while(lines MATCHES "^([^\n]+)\n(.*)$")
        set(test "${CMAKE_MATCH_1}")
        set(lines "${CMAKE_MATCH_2}")
        string(FIND "\n${added}" "\n${test}\n" place)
        if(place EQUAL -1)
            _tessera_filter_for(filter "${test}")
            add_test("${name}/${test}" ${tessera_command} "${filter}")
        endif()
    endwhile()
endfunction()
