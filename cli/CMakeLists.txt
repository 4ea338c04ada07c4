add_executable(tessera_cli commands.cpp compare.cpp export.cpp inspect.cpp main.cpp render.cpp test.cpp)
add_executable(Tessera::cli ALIAS tessera_cli)
set_target_properties(tessera_cli PROPERTIES OUTPUT_NAME tessera EXPORT_NAME cli)
tessera_compile_options(tessera_cli baseline)
target_compile_options(tessera_cli PRIVATE $<${TESSERA_IS_RELEASE}:-O1>)
target_link_libraries(tessera_cli PRIVATE tessera CLI11::CLI11 fmt::fmt)

# This one file uses oneTBB, which the thread sanitizer cannot see into.
add_library(tessera_thread_placement OBJECT thread_placement.cpp)
tessera_compile_options(tessera_thread_placement baseline)
target_compile_options(tessera_thread_placement PRIVATE -fno-sanitize=thread)
target_link_libraries(tessera_thread_placement PRIVATE tessera TBB::tbb)
target_link_libraries(tessera_cli PRIVATE tessera_thread_placement)
