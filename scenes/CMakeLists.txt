tessera_public_headers(load_shaders.h model.h scene_file.h)
tessera_sources(
    assets.cpp json_node.cpp json_text.cpp gltf/container.cpp gltf/glb.cpp gltf/structure.cpp
    read_assets.cpp read_commands.cpp read_state.cpp read_values.cpp read_world.cpp
    scene_file.cpp schema.cpp studio.cpp test_settings.cpp)
tessera_sources(
    model.cpp framing.cpp importers.cpp merged_mesh.cpp
    load_shaders.cpp compiler/diagnostics.cpp compiler/shader_cache.cpp compiler/toolchain.cpp
    gltf/animation.cpp gltf/document.cpp gltf/extensions.cpp gltf/importer.cpp gltf/materials.cpp
    obj/importer.cpp obj/materials.cpp obj/mtl_file.cpp obj/obj_file.cpp obj/polygon.cpp obj/statements.cpp)

# `--shaders` compiles with the very flags that tessera_add_shaders() uses.
tessera_shader_flags(compile_flags link_flags)
foreach(instruction_set IN LISTS all_instruction_sets)
    foreach(compiler GNU Clang)
        tessera_exact_flags(exact_flags ${instruction_set} ${compiler})
        string(JOIN " " flags -std=c++20 -shared -fPIC -DNDEBUG ${compile_flags} ${exact_flags} ${link_flags})
        string(COMPARE EQUAL ${compiler} Clang is_clang)
        string(APPEND rows "    {\"${instruction_set}\", bool{${is_clang}}, \"${flags}\"},\n")
    endforeach()
endforeach()
file(CONFIGURE OUTPUT ${TESSERA_GENERATED_DIR}/shader_flags.h CONTENT "#pragma once
struct ShaderFlags { const char* instruction_set; bool clang; const char* flags; };
inline constexpr ShaderFlags shader_flags[] = {\n${rows}};\n")
