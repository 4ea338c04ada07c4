// Whose golden a file is. A scene's name depends on how it is given: night/ball.json is "night/ball" within its folder,
// but "ball" by itself, as the top folder's ball.json is too.
#pragma once

#include <set>

#include "golden/runner/selection.h"

namespace tessera {

/// The golden folder keeps a list of the folders and files that its goldens were drawn from.
class GoldenOwners {
public:
    GoldenOwners(const TestOptions& options, const SceneFiles& scenes);

    /// A scene outside this run that has this one's name, and so its goldens. It is empty if there is none.
    std::filesystem::path rival_of(const std::string& scene) const;
    /// Adds this run's inputs to the list.
    void record() const;

private:
    bool is_outside_run(const std::filesystem::path& file) const;
    /// The file that would get this name within a folder.
    std::string namesake_of(const std::string& scene) const;
    std::filesystem::path rival_nearby(const std::string& scene) const;

    const TestOptions& options_;
    const SceneFiles& scenes_;
    std::filesystem::path golden_folder_;
    std::set<std::filesystem::path> sources_, scene_files_;
};

}  // namespace tessera
