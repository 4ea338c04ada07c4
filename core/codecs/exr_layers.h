#pragma once

#include <array>
#include <string>

#include <ImfForward.h>

namespace tessera {

/// The channels of an EXR file that make up one image.
struct ExrLayer {
    int part = 0;
    std::array<std::string, 4> channels{};  ///< Red, green, blue and alpha. One that the layer lacks is empty.
    bool is_grey = false;                   ///< Then the first stands for all three colours.
};

/// The finished picture among a file's layers and parts, or else the only thing that it holds. Throws if there is none.
ExrLayer main_layer(const Imf::MultiPartInputFile& file);

}  // namespace tessera
