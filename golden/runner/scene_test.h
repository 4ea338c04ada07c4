#pragma once

#include <set>

#include <tessera/pipeline/renderer.h>

#include "golden/runner/selection.h"

namespace tessera {

struct SceneOutcome {
    /// None if the selection takes none of its goldens.
    std::optional<TestResult> result{};
    /// Every golden that it has, taken or not. None if it could not be read or drawn.
    std::set<std::string> goldens{};
    std::vector<std::string> warnings{};
};

/// Draws each of a scene's images, and checks it against its golden and the scene's expectations.
SceneOutcome test_scene(const std::string& name, const std::filesystem::path& file, const Registry& registry,
                        Renderer& renderer, const TestOptions& options, const Selection& selection);

}  // namespace tessera
