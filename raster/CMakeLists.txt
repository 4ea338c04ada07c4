tessera_public_headers(
    command_list.h device.h program.h properties.h resource_views.h resources.h shader.h shader_resources.h state.h
    workgroup.h)
tessera_sources(
    command_list.cpp device.cpp mesh.cpp properties.cpp shader.cpp device/bindings.cpp device/conflicts.cpp
    device/render_pass.cpp device/validation.cpp work/draw.cpp)
tessera_wide_sources(
    geometry/chunk_builder.cpp geometry/binner.cpp geometry/clipper.cpp geometry/primitive_assembly.cpp
    geometry/vertex_stage.cpp)
tessera_wide_sources(device/tile_stage.cpp coverage/lines_and_points.cpp coverage/rasterizer.cpp)
tessera_wide_sources(
    fragments/fragment_stage.cpp device/compute.cpp device/pixel_trace.cpp transfer/mips.cpp transfer/transfer.cpp)
tessera_wide_sources(APART sampling/bound_image.cpp fragments/output_merger.cpp)
