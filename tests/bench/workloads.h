#pragma once

#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/scene.h>

namespace tessera::bench {

struct Workload {
    std::string name;
    double target;  ///< How many times llvmpipe's speed Tessera should have.
    bool whole_frame;
    std::function<Scene(const Registry& registry, Vec2i size)> build;
};

std::vector<Workload> workloads();

}  // namespace tessera::bench
