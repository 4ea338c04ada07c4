#pragma once

#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/scene.h>

namespace tessera::bench {

struct Workload {
    std::string name;
    Scene (*build)(const Registry& registry, Vec2i size);
};

std::vector<Workload> workloads();

}  // namespace tessera::bench
