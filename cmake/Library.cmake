# libtessera, linked once for each instruction set. The system's loader picks the best that the processor runs, from
# lib/glibc-hwcaps/. Only the files that use wide numbers are compiled more than once.

set(TESSERA_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# Public headers are included as <tessera/layer/name.h>, and private ones as "layer/name.h".
function(tessera_add_objects target instruction_set)
    add_library(${target} OBJECT)
    tessera_compile_options(${target} ${instruction_set})
    target_include_directories(${target} PRIVATE ${TESSERA_INCLUDE_DIR} ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE tessera_dependencies)
    target_compile_definitions(${target} PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
endfunction()

tessera_add_objects(tessera_objects baseline)

foreach(instruction_set IN LISTS TESSERA_INSTRUCTION_SETS)
    tessera_add_objects(tessera_wide_${instruction_set} ${instruction_set})
    if(instruction_set STREQUAL "baseline")
        set(library tessera)
        set(folder lib)
    else()
        set(library tessera_${instruction_set})
        set(folder lib/glibc-hwcaps/${instruction_set})
    endif()
    add_library(${library} SHARED)
    target_link_libraries(${library} PRIVATE
        tessera_objects tessera_wide_${instruction_set} tessera_header_libraries tessera_dependencies)
    target_link_options(${library} PRIVATE LINKER:--as-needed LINKER:-Bsymbolic-functions)
    set_target_properties(${library} PROPERTIES
        OUTPUT_NAME tessera SOVERSION ${PROJECT_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    if(NOT library STREQUAL "tessera")
        add_dependencies(tessera ${library})
    endif()
endforeach()

add_library(Tessera::tessera ALIAS tessera)
target_include_directories(tessera INTERFACE $<BUILD_INTERFACE:${TESSERA_INCLUDE_DIR}>)
target_compile_features(tessera INTERFACE cxx_std_20)

# Links the given headers of the current folder into the include tree. Those that are not named stay out of reach.
function(tessera_public_headers)
    file(RELATIVE_PATH layer ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    foreach(header IN LISTS ARGN)
        get_filename_component(folder ${TESSERA_INCLUDE_DIR}/tessera/${layer}/${header} DIRECTORY)
        file(MAKE_DIRECTORY ${folder})
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${header} ${TESSERA_INCLUDE_DIR}/tessera/${layer}/${header} SYMBOLIC)
    endforeach()
endfunction()

function(tessera_sources)
    target_sources(tessera_objects PRIVATE ${ARGN})
endfunction()

function(tessera_wide_sources)
    foreach(instruction_set IN LISTS TESSERA_INSTRUCTION_SETS)
        target_sources(tessera_wide_${instruction_set} PRIVATE ${ARGN})
    endforeach()
endfunction()
