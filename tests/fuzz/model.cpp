// The model importers. An input is glTF, or else one text that serves as both an OBJ file and its library.
#include <cstdint>
#include <fstream>

#include "fuzz/files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    const std::string name = text.starts_with("{")      ? "model.gltf"
                             : text.starts_with("glTF") ? "model.glb"
                                                        : "model.obj";
    std::ofstream(name, std::ios::binary) << text;
    tessera::fuzz::load_and_draw(R"({"camera": {"frame_from": [20, 20]}, "objects": [{"model": ")" + name + R"("}]})");
    return 0;
}
