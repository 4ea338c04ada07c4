# Runs clang-tidy on every source file of the build in build/, JOBS at a time:  cmake -DJOBS=2 -P cmake/Lint.cmake
#
# A file that is built for several instruction sets is linted for the last, without the flags that only g++ knows.
cmake_minimum_required(VERSION 3.22)

file(READ build/compile_commands.json commands)
string(REGEX REPLACE " (--param=|-mmove-max=|-mstore-max=|-Wno-psabi|-Werror)[^ ]*" "" commands "${commands}")
string(JSON count LENGTH "${commands}")
math(EXPR last "${count} - 1")
foreach(index RANGE ${last} 0 -1)
    string(JSON entry GET "${commands}" ${index})
    string(JSON source GET "${entry}" file)
    if(NOT source IN_LIST sources AND NOT source MATCHES "/header_libraries/")
        list(APPEND sources "${source}")
        string(APPEND entries "${separator}${entry}")
        set(separator ",")
    endif()
endforeach()
list(JOIN sources "\n" lines)
file(WRITE build/lint/sources "${lines}\n")
file(WRITE build/lint/compile_commands.json "[${entries}]")

execute_process(
    COMMAND xargs -d "\\n" -n 1 -P ${JOBS} clang-tidy --quiet -p build/lint --extra-arg=-fno-caret-diagnostics
    INPUT_FILE build/lint/sources COMMAND_ERROR_IS_FATAL ANY)
