#pragma once

#include <tessera/raster/resources.h>

namespace tessera {

/// What holds the contents of a scene's persistent targets and buffers, from one frame to the next.
struct KeptResources {
    std::map<std::string, std::shared_ptr<Image>, std::less<>> images{};  ///< By their targets' names.
    std::vector<std::shared_ptr<Buffer>> buffers{};                       ///< In the order of the scene's list.
};

}  // namespace tessera
