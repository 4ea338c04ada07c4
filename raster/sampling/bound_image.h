#pragma once

#include <tessera/raster/resource_views.h>

namespace tessera {

/// The device's side of an ImageView: all that sampling needs, worked out once for a draw.
struct BoundImage : ImageView {
    BoundImage(const TextureBinding& binding, const Sampler& sampler, PropertyType type, bool has_derivatives);

    static const BoundImage& of(const ImageView& view) { return static_cast<const BoundImage&>(view); }

    std::byte* pixels;
    Format format;
    int samples;
    const Image::Level* level_table;  ///< From the first visible level.
    int first_layer;
    Sampler sampler;
    bool holds_integers;
    bool has_rare_wrap;  ///< One that only general_sampling.h knows.
    bool adjusts_level;  ///< The sampler has a level bias or limits.
    bool derivatives;    ///< Only a fragment shader's lanes are neighbouring pixels.

    bool transforms_uv;
    Vec2f uv_origin;

    /// For texel_block.h.
    Plane first_plane;
    Vec2f size_in_weights;
    float center_slack;
    decltype(sample) sample_anywhere;

    /// As `sample` and `sample_compare`, but an integer format gives its bits, and the reference is taken as it is.
    decltype(sample) sample_stored, sample_compare_stored;
    /// As a texel would be read, so with an integer format's bits.
    Vector<uint32_t, 4> border;

    /// The colour of an image of one texel, such as a default texture, and the bytes that it was decoded from.
    Vec4f only_color;
    std::array<uint64_t, 2> only_texel;
    /// Decodes the texel at an index in each lane.
    void (*read_texels)(const BoundImage& image, const void* index, void* vec4);
};

}  // namespace tessera
