// The readers of DDS and KTX2. An input is a texture file, which is drawn as colours and as a normal map.
#include <cstdint>
#include <fstream>

#include "fuzz/files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    std::ofstream("texture.bin", std::ios::binary) << std::string_view(reinterpret_cast<const char*>(data), size);
    tessera::fuzz::load_and_draw(R"({"camera": {"frame_from": [20, 20]}, "objects": [{"mesh": "quad", "material": {
        "shader": "pbr",
        "properties": {"main_tex": {"file": "texture.bin"}, "bump_map": {"file": "texture.bin", "mipmaps": true}}}}]})");
    return 0;
}
