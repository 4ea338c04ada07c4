# The flags that keep the bits the same on every machine, the instruction sets, and the project's warnings.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
   AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 14))
    message(FATAL_ERROR "Tessera needs g++ 12 or clang 14, or later. Name one in the variable CXX.")
endif()

find_program(TESSERA_CCACHE ccache)
if(TESSERA_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${TESSERA_CCACHE})
endif()

# Wide code is built once for each of these. Each set's flags come last, so that -mno-fma wins over any -march:
# with fused instructions on hand, g++ 12's vectorisers use them even under -ffp-contract=off.
set(TESSERA_INSTRUCTION_SETS baseline)
set(TESSERA_FLAGS_baseline -ffp-contract=off -fno-math-errno)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND TESSERA_INSTRUCTION_SETS x86-64-v3)
    set(TESSERA_FLAGS_x86-64-v3 ${TESSERA_FLAGS_baseline} -march=x86-64-v3 -mno-fma)
    list(APPEND TESSERA_FLAGS_baseline -mno-fma)
endif()

# g++ keeps a struct as large as a Vec4 in memory, and copies it in 16-byte pieces, unless it is told otherwise.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(TESSERA_WIDE_FLAGS_baseline --param=sra-max-scalarization-size-Ospeed=4096)
    set(TESSERA_WIDE_FLAGS_x86-64-v3 ${TESSERA_WIDE_FLAGS_baseline} -mmove-max=256 -mstore-max=256)
endif()

set(TESSERA_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion -Wnon-virtual-dtor)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Notes that passing 64-byte-aligned structs changed in g++ 4.6.
    list(APPEND TESSERA_WARNINGS -Wno-psabi)
endif()
if(TESSERA_WARNINGS_AS_ERRORS)
    list(APPEND TESSERA_WARNINGS -Werror)
endif()

function(tessera_compile_options target instruction_set)
    target_compile_options(${target} PRIVATE
        ${TESSERA_WARNINGS} ${TESSERA_WIDE_FLAGS_${instruction_set}} ${TESSERA_FLAGS_${instruction_set}})
endfunction()
