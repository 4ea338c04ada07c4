// A ShaderLab pass in the frame. Each draw of one becomes draws of ordinary passes, whose every value is spelt out.
#pragma once

#include "pipeline/lowering/draw_recorder.h"

namespace tessera::unity {

struct UnityDraws {
    DrawRecorder& recorder;
    FrameResources& resources;
    CommandList& list;
    FrameTimes times;

    void draw(const Geometry& geometry, const Material& material, const ShaderPass& pass, const PropertyValues& values);
    void dispatch(Vec3i groups, const Material& material, const ShaderPass& pass, const PropertyValues& values);
};

bool is_unity(const Material* material);

/// Sets alpha to 1, and leaves the colour.
std::shared_ptr<const Material> opaque_alpha_material();

}  // namespace tessera::unity
