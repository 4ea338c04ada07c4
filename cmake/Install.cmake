# Installing, the package that find_package(Tessera) finds, and the .deb and .tar.gz.

include(CMakePackageConfigHelpers)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(tessera_cli PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
install(TARGETS tessera tessera_cli EXPORT Tessera INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
foreach(instruction_set IN LISTS TESSERA_INSTRUCTION_SETS)
    if(NOT instruction_set STREQUAL lowest_instruction_set)
        install(TARGETS tessera_${instruction_set}
            LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/glibc-hwcaps/${instruction_set} NAMELINK_SKIP)
    endif()
endforeach()

get_property(headers GLOBAL PROPERTY TESSERA_PUBLIC_HEADERS)
foreach(header IN LISTS headers)
    get_filename_component(folder ${header} DIRECTORY)
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tessera/${folder})
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Tessera)
install(EXPORT Tessera NAMESPACE Tessera:: FILE TesseraTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(TesseraConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/TesseraConfig.cmake cmake/TesseraFunctions.cmake ${PROJECT_BINARY_DIR}/TesseraConfigVersion.cmake
    DESTINATION ${package_folder})

# These are linked into the library, so their licences travel with it.
foreach(package glslang-dev spirv-tools libasmjit-dev libspirv-cross-c-shared-dev libzstd-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/tessera/licences
        RENAME ${package} OPTIONAL)
endforeach()

if(TARGET tessera_port)
    set_target_properties(tessera_port PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
    install(TARGETS tessera_port)
else()
    install(CODE "message(WARNING \"tessera_port is left out; configure with -DTESSERA_PORT=ON to have it\")")
endif()

install(DIRECTORY scenes/examples golden/port/glsl DESTINATION ${CMAKE_INSTALL_DATADIR}/tessera PATTERN effects EXCLUDE)
# In the source tree that folder of the examples is a link.
install(DIRECTORY effects DESTINATION ${CMAKE_INSTALL_DATADIR}/tessera/examples/unity
    FILES_MATCHING REGEX "[.](shader|compute|cginc)$" PATTERN green_cube EXCLUDE)

# The pages lie as in the source tree, so their links to pictures, examples and GLSL lead somewhere.
set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/tessera)
install(FILES README.md CHANGELOG.md DESTINATION ${doc_folder})
install(DIRECTORY docs ${PROJECT_BINARY_DIR}/doc_links/ DESTINATION ${doc_folder})
install(DIRECTORY golden/images DESTINATION ${doc_folder}/golden)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/doc_links/scenes ${PROJECT_BINARY_DIR}/doc_links/golden/port)
file(CREATE_LINK ../../../tessera/examples ${PROJECT_BINARY_DIR}/doc_links/scenes/examples SYMBOLIC)
file(CREATE_LINK ../../tessera/examples/unity/effects ${PROJECT_BINARY_DIR}/doc_links/effects SYMBOLIC)
file(CREATE_LINK ../../../../tessera/glsl ${PROJECT_BINARY_DIR}/doc_links/golden/port/glsl SYMBOLIC)

if(NOT CMAKE_CROSSCOMPILING)
    install(CODE "execute_process(COMMAND \"$<TARGET_FILE:tessera_cli>\" schema
        OUTPUT_FILE \"${PROJECT_BINARY_DIR}/scene.schema.json\" COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${PROJECT_BINARY_DIR}/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/tessera)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME tessera)
set(CPACK_PACKAGE_CONTACT "The Tessera project")
set(CPACK_PACKAGE_FILE_NAME tessera-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only tessera_port needs EGL, which brings a whole driver, so that is recommended and not demanded.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ (>= 4:12), libegl1, libopengl0, libgl1-mesa-dri")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/without_egl.cmake)
file(CONFIGURE OUTPUT ${CPACK_PROJECT_CONFIG_FILE} CONTENT "set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps -xlibegl1 -xlibopengl0)\n")
include(CPack)
