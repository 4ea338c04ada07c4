# Runs clang-tidy on every unit of the build in build/, JOBS at a time:  cmake -DJOBS=2 -P cmake/Lint.cmake
#
# A unit that is built for several instruction sets is linted for AVX2, without the flags that only g++ knows.
# Version 22 leaves the system's headers alone, where earlier ones spend half their time.
cmake_minimum_required(VERSION 3.22)

file(READ build/compile_commands.json commands)
string(REGEX REPLACE " (--param=|-mmove-max=|-mstore-max=|-mmem(cpy|set)-strategy=|-Wno-psabi|-Wno-subobject|-Werror)[^ ]*" "" commands "${commands}")
if(commands MATCHES "x86-64-v3")
    set(other_builds "|x86-64-v4[.]dir|baseline[.]dir")
endif()
string(JSON count LENGTH "${commands}")
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
    string(JSON entry GET "${commands}" ${index})
    string(JSON source GET "${entry}" file)
    if(NOT entry MATCHES "/header_libraries/${other_builds}")
        list(APPEND sources "${source}")
        string(APPEND entries "${separator}${entry}")
        set(separator ",")
    endif()
endforeach()
list(JOIN sources "\n" lines)
file(WRITE build/lint/sources "${lines}\n")
file(WRITE build/lint/compile_commands.json "[${entries}]")

execute_process(
    COMMAND xargs -d "\\n" -n 1 -P ${JOBS} clang-tidy-22 --quiet -p build/lint --extra-arg=-fno-caret-diagnostics
    INPUT_FILE build/lint/sources COMMAND_ERROR_IS_FATAL ANY)
