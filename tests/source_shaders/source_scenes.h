// Scenes whose shaders lie in files beside them.
#pragma once

#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {

struct Project : ScratchFolder {
    std::vector<std::string> warnings;

    Scene load(std::string_view json, const std::vector<std::string>& overrides = {}) {
        warnings.clear();
        return parse_scene(json, *this / "scene.json", registry(),
                           {.overrides = overrides, .warn = [&](const std::string& it) { warnings.push_back(it); }});
    }

    Pixels draw(std::string_view json, const std::vector<std::string>& overrides = {},
                const FrameOptions& options = {}) {
        return render(load(json, overrides), options);
    }

    /// Covers a float target of 4x2 with a fragment stage. `code` follows its version and its output, `color`.
    Pixels cover(const std::string& code, const std::string& properties = "{}",
                 const std::vector<std::string>& overrides = {}, const FrameOptions& options = {}) {
        write("cover.frag", "#version 450\nlayout(location = 0) out vec4 color;\n" + code);
        return draw(R"({"size": [4, 2], "targets": {"out": {"format": "rgba32f"}}, "output": "out",
            "commands": [{"op": "blit", "dest": "out", "material": "m"}],
            "materials": {"m": {"shader": {"fragment": "cover.frag"}, "properties": )" +
                        properties + "}}}",
                    overrides, options);
    }
};

}  // namespace tessera::test
