add_executable(tessera_cli commands.cpp main.cpp render.cpp)
set_target_properties(tessera_cli PROPERTIES OUTPUT_NAME tessera)
tessera_compile_options(tessera_cli baseline)
target_link_libraries(tessera_cli PRIVATE tessera CLI11::CLI11 fmt::fmt)
