tessera_public_headers(command_list.h device.h program.h properties.h resources.h shader.h shader_resources.h state.h)
tessera_sources(
    bindings.cpp command_list.cpp device.cpp draw.cpp mesh.cpp properties.cpp render_pass.cpp validation.cpp)
tessera_wide_sources(geometry_stage.cpp binner.cpp clipper.cpp primitive_assembly.cpp vertex_stage.cpp)
tessera_wide_sources(tile_stage.cpp lines_and_points.cpp rasterizer.cpp)
tessera_wide_sources(fragment_stage.cpp compute.cpp mips.cpp pixel_trace.cpp transfer.cpp)
tessera_wide_sources(APART bound_image.cpp output_merger.cpp)
