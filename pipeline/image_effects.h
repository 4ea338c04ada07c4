// The features that the pipeline itself comes with, for scenes built in code. `tessera shaders` explains their members.
#pragma once

#include <tessera/pipeline/feature.h>

namespace tessera {

/// Scales a camera's colour, and squeezes it into 0..1. It needs `hdr` to have anything above 1 to squeeze.
struct TESSERA_API ToneMapping final : Feature {
    enum class Curve { none, reinhard, aces, pbr_neutral };

    Curve curve = Curve::aces;
    float exposure = 1;

    static void declare(Properties<ToneMapping>& properties);
    void add_passes(FeatureContext& frame) const override;
};

/// Only asks for the global `motion_vectors_texture`.
struct TESSERA_API MotionVectors final : Feature {
    void add_passes(FeatureContext& frame) const override { frame.require_motion_vectors(); }
};

/// Smears what moves, along its motion vectors.
struct TESSERA_API MotionBlur final : Feature {
    float shutter = 0.5f;
    int samples = 16;
    float max_length = 64;

    static void declare(Properties<MotionBlur>& properties);
    void add_passes(FeatureContext& frame) const override;
};

/// Smooths the steps that it finds in the finished image.
struct TESSERA_API Fxaa final : Feature {
    float threshold = 0.125f;
    float subpixel = 0.5f;

    static void declare(Properties<Fxaa>& properties);
    void add_passes(FeatureContext& frame) const override;
};

/// Averages the last frames, each drawn with another jitter and carried along by the motion vectors.
struct TESSERA_API Taa final : Feature {
    int frames = 8;

    static void declare(Properties<Taa>& properties);
    void add_passes(FeatureContext& frame) const override;
    int earlier_frames() const override { return frames - 1; }
};

}  // namespace tessera
