// Reads WebP through libwebp, whose decoder works in whole numbers and so gives the same bits everywhere.
#include <webp/decode.h>

#include <tessera/core/error.h>

#include "core/codecs/file_formats.h"

namespace tessera {

Image decode_webp(std::string_view bytes, MemoryBudget& budget) {
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK)
        throw Error("the WebP header is damaged or cut off");
    if (features.has_animation != 0) throw Error("an animated WebP image is not supported");

    const ImageDesc desc{Format::rgba8, features.width, features.height};
    budget.charge(desc.bytes());
    Image image(desc);
    image.set_meaning({Content::picture});
    const Plane plane = image.plane();
    if (WebPDecodeRGBAInto(data, bytes.size(), reinterpret_cast<uint8_t*>(plane.pixels), plane.pitch * plane.height,
                           static_cast<int>(plane.pitch)) == nullptr)
        throw Error("the WebP image is damaged or cut off");
    return image;
}

}  // namespace tessera
