// Which of the scenes and their goldens a run takes.
#pragma once

#include <map>
#include <set>

#include "golden/runner/test_inputs.h"

namespace tessera {

/// By scene: all its goldens, or none if that is not known.
using KnownGoldens = std::map<std::string, std::set<std::string>>;

/// The images, buffers and bounds under a folder, by their paths within it. A folder that does not exist has none.
std::vector<std::string> find_goldens(const std::filesystem::path& folder);

class Selection {
public:
    Selection(const TestOptions& options, const SceneFiles& scenes);

    bool is_in_shard(const std::string& scene) const;
    /// Whether any of its goldens may be taken. Which it has is known only once it is read.
    bool may_take(const std::string& scene) const;
    bool takes(const std::string& scene, const std::string& golden) const;
    /// The filters, as they were given, that match no scene and no golden in any shard.
    std::vector<std::string> idle_filters(const KnownGoldens& known) const;

private:
    const SceneFiles& scenes_;
    std::vector<std::string> given_filters_, filters_, excludes_;
    int shard_, shard_count_;
};

}  // namespace tessera
