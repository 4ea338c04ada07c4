#pragma once

#include "pipeline/frame/sky_identity.h"

namespace tessera {

struct FrameContext;

/// A sky as some command list has filtered it, or will when it runs.
struct PreparedEnvironment {
    SkyIdentity identity;
    PropertyValues globals;
};

/// What spares a frame the work on a sky that an earlier one has prepared.
struct EnvironmentMemory {
    std::shared_ptr<const PreparedEnvironment> last{};
    TextureDigests digests{};
};

/// Sets the globals that hold the scene's environment, if any surface reads them. Unless they are remembered, it
/// records the passes that fill them.
void provide_environment(const FrameContext& frame);

}  // namespace tessera
