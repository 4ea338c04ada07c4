// The features that the pipeline itself comes with.
#pragma once

#include <tessera/pipeline/feature.h>

namespace tessera {

/// Scales a camera's colour, and squeezes it into 0..1. It needs `hdr` to have anything above 1 to squeeze.
struct TESSERA_API ToneMapping final : Feature {
    enum class Curve { none, reinhard, aces };

    Curve curve = Curve::aces;
    float exposure = 1;

    static void declare(Properties<ToneMapping>& properties);
    void add_passes(FeatureContext& frame) const override;
};

}  // namespace tessera
