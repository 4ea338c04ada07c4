# Gives Tessera::tessera, Tessera::cli, tessera_add_shaders() and tessera_add_golden_tests().
include(${CMAKE_CURRENT_LIST_DIR}/TesseraTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TesseraFunctions.cmake)
