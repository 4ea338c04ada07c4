// Unity's files. An input is a .mat file if it starts as YAML does, and else a .shader file.
#include <cstdint>
#include <fstream>

#include "fuzz/files.h"
#include "scenes/shaders/unity/asset_files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    const bool is_material = text.starts_with('%');
    std::ofstream(is_material ? "input.mat" : "input.shader", std::ios::binary) << text;
    const std::string material = is_material ? R"("input.mat")" : R"({"shader": {"file": "input.shader"}})";
    tessera::fuzz::load_and_draw(R"({"camera": {"position": [1, 1, 2], "look_at": [0, 0, 0]},
        "pipeline": {"shadow_resolution": 8}, "lights": [{"type": "directional", "shadows": "hard"}, {"type": "point"}],
        "objects": [{"mesh": "cube", "material": )" +
                                 material + "}]}");
    try {
        if (is_material) tessera::unity::parse_texture_import(text, "input.meta");
    } catch (const tessera::Error&) {
        return 0;
    }
    return 0;
}
