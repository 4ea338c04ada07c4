cmake_minimum_required(VERSION 3.22)

file(STRINGS core/version.h version REGEX "define TESSERA_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Tessera VERSION ${version} LANGUAGES CXX
    DESCRIPTION "A software rasterizer that gives the same bits on every machine")

option(TESSERA_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_PORT "Build the OpenGL port, which needs EGL; the tests build it anyway" OFF)
option(TESSERA_INSTALL "Add rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(TESSERA_UNITY_BUILD "Compile a folder as one unit, which halves a whole build" ON)
set(TESSERA_SANITIZE "" CACHE STRING "What to pass to -fsanitize")

# Unoptimised, wide code is about a hundred times slower, which nobody who leaves the type open wants. The type
# itself stays empty, since an including project installs only the parts of its own type.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
endif()
set(TESSERA_IS_RELEASE "$<OR:$<CONFIG:Release>,$<CONFIG:>>")

include(cmake/TesseraFunctions.cmake)
include(cmake/CompilerFlags.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)

# The layers. Each uses only those before it.
add_subdirectory(core)
add_subdirectory(raster)
add_subdirectory(pipeline)
add_subdirectory(effects)
add_subdirectory(scenes)
add_subdirectory(golden)
add_subdirectory(cli)
if(TESSERA_PORT OR TESSERA_TESTS)
    add_subdirectory(golden/port)
endif()

if(TESSERA_INSTALL)
    include(cmake/Install.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(tests/same_bits EXCLUDE_FROM_ALL)
endif()
if(TESSERA_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
