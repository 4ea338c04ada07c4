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

# tessera_add_golden_tests(NAME SCENES FOLDER GOLDEN FOLDER [SHADERS TARGET_OR_FILE...])
#
# Adds the CTest test NAME/a/b for each a/b.json in the folder, and the target NAME_update, which accepts them all.
function(tessera_add_golden_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "SCENES;GOLDEN" "SHADERS")
    if(NOT given_SCENES OR NOT given_GOLDEN OR given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Write tessera_add_golden_tests(NAME SCENES FOLDER GOLDEN FOLDER [SHADERS ...])")
    endif()
    get_filename_component(folder ${given_SCENES} ABSOLUTE)
    get_filename_component(golden ${given_GOLDEN} ABSOLUTE)
    set(command $<TARGET_FILE:Tessera::cli> test ${folder} --golden ${golden})
    foreach(shaders IN LISTS given_SHADERS)
        if(TARGET ${shaders})
            list(APPEND command --shaders $<TARGET_FILE:${shaders}>)
        else()
            get_filename_component(file ${shaders} ABSOLUTE)
            list(APPEND command --shaders ${file})
        endif()
    endforeach()

    file(GLOB_RECURSE scenes RELATIVE ${folder} CONFIGURE_DEPENDS ${folder}/*.json)
    list(FILTER scenes EXCLUDE REGEX "(^|/)\\.")  # As tessera test leaves hidden files out.
    if(NOT scenes)
        message(FATAL_ERROR "There are no scenes in ${folder}")
    endif()
    foreach(scene IN LISTS scenes)
        string(REGEX REPLACE "\\.json$" "" test "${scene}")
        string(REGEX REPLACE "([*?[])" "[\\1]" pattern "${scene}")
        add_test(NAME "${name}/${test}" COMMAND ${command} "--filter=${pattern}")
    endforeach()
    add_custom_target(${name}_update COMMAND ${command} --update VERBATIM)
endfunction()
