tessera_public_headers(command_list.h device.h program.h properties.h resources.h shader.h shader_resources.h state.h)
tessera_sources(
    device/bindings.cpp command_list.cpp device.cpp work/draw.cpp mesh.cpp properties.cpp device/render_pass.cpp device/validation.cpp)
tessera_wide_sources(geometry/chunk_builder.cpp geometry/binner.cpp geometry/clipper.cpp geometry/primitive_assembly.cpp geometry/vertex_stage.cpp)
tessera_wide_sources(device/tile_stage.cpp coverage/lines_and_points.cpp coverage/rasterizer.cpp)
tessera_wide_sources(fragments/fragment_stage.cpp device/compute.cpp transfer/mips.cpp device/pixel_trace.cpp transfer/transfer.cpp)
tessera_wide_sources(APART sampling/bound_image.cpp fragments/output_merger.cpp)
