tessera_public_headers(command_list.h device.h program.h properties.h resources.h shader.h shader_resources.h state.h)
tessera_sources(
    bindings.cpp command_list.cpp device.cpp draw.cpp mesh.cpp mips.cpp properties.cpp render_pass.cpp validation.cpp)
tessera_wide_sources(
    bound_image.cpp clipper.cpp compute.cpp fragment_stage.cpp geometry_stage.cpp late_tests.cpp lines_and_points.cpp
    output_merger.cpp primitive_assembly.cpp rasterizer.cpp tile_stage.cpp transfer.cpp vertex_stage.cpp)
