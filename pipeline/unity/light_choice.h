// Which lights a ShaderLab pass draws, and the keywords by which it is told of them and of the rest of the frame.
#pragma once

#include "pipeline/lowering/draw_recorder.h"
#include "pipeline/unity/unity_pass.h"
#include "pipeline/unity/variables.h"

namespace tessera::unity {

/// The brightest directional one, or -1.
int main_light(std::span<const LightData> lights);

/// Those whose range meets a sphere around the geometry, but for `main`.
std::vector<int> lights_that_reach(const Geometry& geometry, std::span<const LightData> lights, int main);

Keywords keywords_of_frame(const DrawFacts& facts, const UnityPass& pass, int queue);

}  // namespace tessera::unity
