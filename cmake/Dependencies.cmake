# Everything comes from the distribution, and stays private to the shared library.

find_package(PkgConfig REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 REQUIRED)
pkg_check_modules(openexr REQUIRED OpenEXR>=3.1)  # Its CMake package complains of Python bindings that are not there.
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(TESSERA_STB_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(tessera_dependencies INTERFACE)
target_link_libraries(tessera_dependencies INTERFACE
    Eigen3::Eigen TBB::tbb fmt::fmt nlohmann_json::nlohmann_json PkgConfig::isal PkgConfig::xxhash
    ${openexr_LINK_LIBRARIES} ${CMAKE_DL_LIBS})
target_include_directories(tessera_dependencies SYSTEM INTERFACE ${TESSERA_STB_DIR} ${openexr_INCLUDE_DIRS})
target_compile_definitions(tessera_dependencies INTERFACE EIGEN_DONT_VECTORIZE)

# KTX2 files may be compressed with either. OpenEXR loads zlib anyway, and zstd is linked in to spare start-up a library.
find_package(ZLIB REQUIRED)
find_library(TESSERA_ZSTD libzstd.a REQUIRED)
target_link_libraries(tessera_dependencies INTERFACE ZLIB::ZLIB ${TESSERA_ZSTD})

# glTF files may be compressed with these. Only their whole-number stages are used, which give the same bits everywhere.
find_library(TESSERA_WEBP webp REQUIRED)
find_library(TESSERA_DRACO draco REQUIRED)
find_library(TESSERA_MESHOPT meshoptimizer REQUIRED)
target_link_libraries(tessera_dependencies INTERFACE ${TESSERA_WEBP} ${TESSERA_DRACO} ${TESSERA_MESHOPT})

# The shader engine validates SPIR-V, and on x86-64 assembles machine code.
find_library(TESSERA_SPIRV_TOOLS libSPIRV-Tools.a REQUIRED)
target_link_libraries(tessera_dependencies INTERFACE ${TESSERA_SPIRV_TOOLS})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    find_library(TESSERA_ASMJIT libasmjit.a REQUIRED)
    target_link_libraries(tessera_dependencies INTERFACE ${TESSERA_ASMJIT})
endif()

# These libraries compute values that reach pixels. Their prebuilt forms were compiled with other floating-point
# flags, so they are compiled here from their headers.
add_library(tessera_header_libraries OBJECT)
target_link_libraries(tessera_header_libraries PRIVATE tessera_dependencies)
tessera_exact_flags(exact_flags baseline ${CMAKE_CXX_COMPILER_ID})
target_compile_options(tessera_header_libraries PRIVATE ${exact_flags})
set_target_properties(tessera_header_libraries PROPERTIES UNITY_BUILD OFF)
if(TESSERA_SANITIZE MATCHES "undefined")
    # What is undefined inside these libraries is not Tessera's to mend. Their memory accesses are still checked.
    target_compile_options(tessera_header_libraries PRIVATE -fno-sanitize=undefined,fuzzer-no-link)
endif()

function(tessera_compile_header header optimization)
    list(TRANSFORM ARGN PREPEND "#define ")
    list(JOIN ARGN "\n" defines)
    set(source ${PROJECT_BINARY_DIR}/header_libraries/${header}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "${defines}\n#include <${header}>\n")
    target_sources(tessera_header_libraries PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<${TESSERA_IS_RELEASE}:${optimization}>)
endfunction()

# Without SIMD, JPEG decodes through the same code on every processor.
tessera_compile_header(stb_image.h -O2 STB_IMAGE_IMPLEMENTATION STBI_NO_SIMD STBI_NO_STDIO STBI_FAILURE_USERMSG
    STBI_ONLY_PNG STBI_ONLY_JPEG STBI_ONLY_BMP STBI_ONLY_TGA)
tessera_compile_header(stb_image_write.h -O2 STB_IMAGE_WRITE_IMPLEMENTATION)
