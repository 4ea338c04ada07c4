cmake_minimum_required(VERSION 3.22)
project(Tessera VERSION 0.1.0 LANGUAGES CXX)

option(TESSERA_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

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

if(TESSERA_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
