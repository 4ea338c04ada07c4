# It needs nothing but the library, so that it can be cross-compiled.
add_executable(tessera_hashes hash_targets.cpp)
tessera_compile_options(tessera_hashes baseline)
target_include_directories(tessera_hashes PRIVATE ..)
target_link_libraries(tessera_hashes PRIVATE tessera PkgConfig::xxhash)
target_compile_definitions(tessera_hashes PRIVATE TESSERA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
