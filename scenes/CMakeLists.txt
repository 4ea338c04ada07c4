tessera_public_headers(model.h scene_file.h)
tessera_sources(
    assets.cpp framing.cpp json_node.cpp model.cpp read_assets.cpp read_commands.cpp read_state.cpp read_values.cpp
    read_world.cpp scene_file.cpp
    gltf/animation.cpp gltf/document.cpp gltf/importer.cpp gltf/materials.cpp
    obj/importer.cpp obj/materials.cpp obj/polygon.cpp)
