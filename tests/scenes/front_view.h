#pragma once

#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {

/// Shows x and y from 0 to 4, at eight pixels a unit, under an even white light.
inline Pixels front_view(const std::filesystem::path& model) {
    return render(parse_scene(
        R"({"size": [32, 32], "ambient": [1, 1, 1], "camera": {"position": [2, 2, 9], "orthographic_size": 2},
                                  "objects": [{"model": ")" +
            model.filename().string() + R"("}]})",
        model.parent_path() / "scene.json", registry()));
}

}  // namespace tessera::test
