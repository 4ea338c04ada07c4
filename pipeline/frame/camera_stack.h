#pragma once

#include <set>

#include <tessera/pipeline/scene.h>

namespace tessera {

/// The cameras of one destination, where one of them draws over what another left. A filter of the picture that they
/// all have, such as tone mapping, would meet those pixels twice. So it runs only once, after the last camera.
class CameraStack {
public:
    /// By destination. One without such an overlay has no stack.
    static std::map<std::string, CameraStack> all_of(const std::vector<Camera>& cameras);

    bool ends_with(const Camera& camera) const { return &camera == last_; }
    /// Whether every camera has this very feature or command buffer.
    bool shares(const Camera::Extension& extension) const { return shared_.contains(identity_of(extension)); }

private:
    using Identity = std::tuple<const Feature*, const CommandBuffer*, Event>;

    explicit CameraStack(const std::vector<const Camera*>& cameras);
    static Identity identity_of(const Camera::Extension& it) { return {it.feature.get(), it.commands.get(), it.event}; }

    const Camera* last_;
    std::set<Identity> shared_;
};

}  // namespace tessera
