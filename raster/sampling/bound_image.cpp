// Chooses the functions through which a shader reaches an image.
#include "raster/sampling/bound_image.h"

#include <tessera/core/host_math.h>
#include <tessera/raster/shader_resources.h>

#include "core/pixels/any_format.h"
#include "raster/sampling/general_sampling.h"
#include "raster/sampling/texel_block.h"
#include "raster/sampling/texture_sampler.h"

namespace tessera {
namespace {

using SampleFunction = decltype(ImageView::sample);

template <Format format, int Bytes>
[[gnu::flatten]] void read_texels_of(const BoundImage& image, const void* index, void* color) {
    *static_cast<Vec4*>(color) = decode(format, load_texels<Bytes>(image.pixels, *static_cast<const Int*>(index)));
}

void read_any_texels(const BoundImage& image, const void* index, void* color) {
    const PixelWords words = with_pixel_bytes(image.first_plane.pixel_bytes, [&]<int Bytes>() {
        return load_texels<Bytes>(image.pixels, *static_cast<const Int*>(index));
    });
    *static_cast<Vec4*>(color) = decode_any(image.format, words);
}

void sample_only_color(const ImageView& view, const SampleRequest& request, void* color) {
    const BoundImage& image = BoundImage::of(view);
    const auto stored = read<std::array<uint64_t, 2>>(image.first_plane.pixels);
    const bool drawn_to_since = ((stored[0] ^ image.only_texel[0]) | (stored[1] ^ image.only_texel[1])) != 0;
    if (drawn_to_since) return image.sample_anywhere(view, request, color);
    *static_cast<Vec4*>(color) = image.only_color;
}

/// Where the samples of a multisampled image lie, in texels from its first.
Int sample_indices(const Plane& plane, const Int& x, const Int& y, const Int& sample) {
    const auto xs = lanes_of(x), ys = lanes_of(y), samples = lanes_of(sample);
    const int shift = std::countr_zero(static_cast<unsigned>(plane.pixel_bytes));
    return from_lanes<int32_t>([&](int lane) {
        return static_cast<int32_t>((plane.at(xs[lane], ys[lane], samples[lane]) - plane.pixels) >> shift);
    });
}

[[gnu::flatten, gnu::noinline]] void fetch_texels(const ImageView& view, const void* place, const void* level_or_sample,
                                                  void* result) {
    const BoundImage& image = BoundImage::of(view);
    const auto& [x, y, layer] = *static_cast<const Int3*>(place);
    const Int& choice = *static_cast<const Int*>(level_or_sample);
    const bool multisampled = image.samples > 1;
    const Mask exists = choice >= 0 && choice < (multisampled ? image.samples : image.levels);

    const LevelLayout level = LevelLayout::of(image, multisampled ? Int(0) : select(exists, choice, 0));
    const Mask inside = exists && (x | y | layer) >= 0 && x < level.width && y < level.height &&
                        layer < level.layers - image.first_layer;
    const auto if_inside = [&](const Int& number) { return select(inside, number, 0); };
    const Int index =
        multisampled
            ? sample_indices(image.first_plane, if_inside(x), if_inside(y), if_inside(choice))
            : if_inside(level.offset + (layer + image.first_layer) * level.layer_stride + y * level.row_stride + x);
    image.read_texels(image, &index, result);
    Vec4& color = *static_cast<Vec4*>(result);
    if (!all(inside)) color = select(inside, color, 0);
}

/// The quick way for a flat texture, where every lane asks for a texel that its first level or sample has.
template <Format format, int Bytes>
[[gnu::flatten]] void fetch_inside(const ImageView& view, const void* place, const void* level_or_sample, void* color) {
    const BoundImage& image = BoundImage::of(view);
    const auto& [x, y, layer] = *static_cast<const Int3*>(place);
    const Int outside = (x | y | (image.size.x - 1 - x) | (image.size.y - 1 - y)) >> 31;
    if (!all_zero(outside | layer | *static_cast<const Int*>(level_or_sample)))
        return fetch_texels(view, place, level_or_sample, color);
    *static_cast<Vec4*>(color) =
        decode(format, load_texels<Bytes>(image.first_plane.pixels, y * image.level_table->row_stride + x));
}

std::byte* texel_address(const BoundImage& image, Vec3i texel) {
    const Image::Level& level = image.level_table[0];
    const ptrdiff_t index = ptrdiff_t{level.offset} + ptrdiff_t{image.first_layer + texel.z} * level.layer_stride +
                            ptrdiff_t{texel.y} * level.row_stride + texel.x;
    return image.pixels + index * image.first_plane.pixel_bytes;
}

/// `store_run(to)` writes the 16 encoded texels one after another.
template <class StoreRun>
TESSERA_INLINE void store_lanes_at(const BoundImage& image, const void* place, LaneBits lanes, size_t bytes,
                                   StoreRun store_run) {
    const auto& [x, y, layer] = *static_cast<const Int3*>(place);
    lanes &= sign_bits((x | y | layer) >= 0 && x < image.size.x && y < image.size.y && layer < image.size.z);
    if (lanes == 0) return;
    const Vec3i first{lane_of(x, 0), lane_of(y, 0), lane_of(layer, 0)};
    // A kernel mostly writes 16 neighbours in a row. If not all of them, the rest may be another thread's.
    const bool in_a_row =
        lanes == all_lanes && all_zero((x ^ (lane_index() + first.x)) | (y ^ first.y) | (layer ^ first.z));
    std::byte staged[sizeof(PixelWords)];
    store_run(in_a_row ? texel_address(image, first) : staged);
    if (in_a_row) return;

    const auto xs = lanes_of(x), ys = lanes_of(y), layers = lanes_of(layer);
    for_each_lane(lanes, [&](int lane) {
        std::memcpy(texel_address(image, {xs[lane], ys[lane], layers[lane]}), staged + lane * bytes, bytes);
    });
}

template <Format format, int Bytes>
[[gnu::flatten]] void store_texels(const ImageView& view, const void* place, LaneBits lanes, const void* color) {
    store_lanes_at(BoundImage::of(view), place, lanes, Bytes, [&](std::byte* to) {
        store_block<Bytes>(to, ptrdiff_t{8} * Bytes, encode(format, *static_cast<const Vec4*>(color)));
    });
}

void store_any_texels(const ImageView& view, const void* place, LaneBits lanes, const void* color) {
    const BoundImage& image = BoundImage::of(view);
    const int bytes = image.first_plane.pixel_bytes;
    store_lanes_at(image, place, lanes, bytes, [&](std::byte* to) {
        store_any_block(bytes, to, ptrdiff_t{8} * bytes, encode_any(image.format, *static_cast<const Vec4*>(color)));
    });
}

uint32_t* word_of_texel(const ImageView& view, Vec3i texel) {
    const BoundImage& image = BoundImage::of(view);
    if (image.format != Format::r32ui && image.format != Format::r32i && image.format != Format::r32f) return nullptr;
    for (int axis = 0; axis < 3; ++axis) {
        if (texel[axis] < 0 || texel[axis] >= image.size[axis]) return nullptr;
    }
    return reinterpret_cast<uint32_t*>(texel_address(image, texel));
}

template <class Texels>
SampleFunction flat_sampler(const BoundImage& image) {
    using Sampling = TextureSampler<FlatShape<Texels, false>>;
    const Sampler& sampler = image.sampler;
    const bool one_level = image.levels == 1 || sampler.mip == MipFilter::none;
    if (one_level && sampler.minify == sampler.magnify && sampler.anisotropy == 1) return Sampling::sample_single_level;
    return Sampling::sample;
}

template <TextureShape shape>
void sample_with_any_wrap(const ImageView& view, const SampleRequest& request, void* color) {
    sample_generally(BoundImage::of(view), shape, {request}, *static_cast<Vec4*>(color));
}

SampleFunction general_sampler(const BoundImage& image, PropertyType type) {
    if (image.has_rare_wrap && type != PropertyType::texture_cube) {
        return type == PropertyType::texture_array ? sample_with_any_wrap<TextureShape::layered>
               : type == PropertyType::texture_3d  ? sample_with_any_wrap<TextureShape::volume>
                                                   : sample_with_any_wrap<TextureShape::flat>;
    }
    switch (type) {
        case PropertyType::texture_cube: return TextureSampler<CubeShape>::sample;
        case PropertyType::texture_array: return TextureSampler<FlatShape<DecodedTexels, true>>::sample;
        case PropertyType::texture_3d: return TextureSampler<VolumeShape>::sample;
        default: return flat_sampler<DecodedTexels>(image);
    }
}

SampleFunction quickest_sampler(const BoundImage& image, PropertyType type) {
    if (image.has_rare_wrap) return general_sampler(image, type);
    if (type == PropertyType::texture && image.format == Format::rgba8) return flat_sampler<ByteTexels<false>>(image);
    if (type == PropertyType::texture && image.format == Format::rgba8_srgb)
        return flat_sampler<ByteTexels<true>>(image);
    return general_sampler(image, type);
}

SampleFunction comparing_sampler(const BoundImage& image, PropertyType type) {
    if (image.has_rare_wrap || image.adjusts_level) return general_sampler(image, type);
    const bool single_floats = is_depth(image.format) || image.format == Format::r32f;
    if (single_floats && type == PropertyType::texture)
        return TextureSampler<FlatShape<ComparedTexels, false>>::sample_single_level;
    if (single_floats && type == PropertyType::texture_array)
        return TextureSampler<FlatShape<ComparedTexels, true>>::sample_single_level;
    return general_sampler(image, type);
}

void sample_integers_as_floats(const ImageView& view, const SampleRequest& request, void* result) {
    const BoundImage& image = BoundImage::of(view);
    Vec4& color = *static_cast<Vec4*>(result);
    image.sample_stored(view, request, &color);
    color = values_of_integers(image.format, color);
}

/// A reference beyond what fixed point can hold is taken as its nearest end.
void compare_within_range(const ImageView& view, const SampleRequest& request, void* color) {
    const Float reference = saturate(*static_cast<const Float*>(request.reference));
    SampleRequest limited = request;
    limited.reference = &reference;
    BoundImage::of(view).sample_compare_stored(view, limited, color);
}

void sample_array_of_cubes(const ImageView& view, const SampleRequest& request, const void* cube, void* result) {
    const BoundImage& image = BoundImage::of(view);
    Vec4& color = *static_cast<Vec4*>(result) = {};
    if (!holds_cubes(image)) return;
    sample_generally(image, TextureShape::cube, {request, {}, nearest_cube(image, *static_cast<const Float*>(cube))},
                     color);
    if (image.holds_integers) color = values_of_integers(image.format, color);
}

/// A border colour has only the range and the channels of the format.
Vector<uint32_t, 4> border_texel(Format format, const Vec4f& color) {
    Vec4f given{0, 0, 0, 1};
    for (int c = 0; c < info(format).channels(); ++c) given[c] = color[c];
    const Vec4 texel = is_integer(format) ? decode_any(format, encode_any(format, integers_of_values(format, given)))
                                          : within_range(format, given);
    return each_component([](const Float& channel) { return lane_of(reinterpret<Uint>(channel), 0); }, texel);
}

}  // namespace

BoundImage::BoundImage(const TextureBinding& binding, const Sampler& sampler_, PropertyType type, bool has_derivatives)
    : ImageView{},
      pixels(binding.image->plane().pixels),
      format(binding.image->format()),
      samples(binding.image->desc().samples),
      level_table(&binding.image->level(binding.first.level)),
      sampler(sampler_),
      holds_integers(is_integer(format)),
      has_rare_wrap(std::ranges::any_of(sampler.wrap, is_rare)),
      adjusts_level(sampler.level_bias != 0 || sampler.min_level > 0 || sampler.max_level < max_mip_levels),
      derivatives(has_derivatives),
      uv_origin(binding.offset) {
    const bool has_border = std::ranges::count(sampler.wrap, Wrap::border) > 0;
    if (holds_integers) {  // Blending the bits of integers would mean nothing.
        sampler.magnify = sampler.minify = Filter::point;
        sampler.mip = std::min(sampler.mip, MipFilter::nearest);
        sampler.anisotropy = 1;
    }
    if (has_border) border = border_texel(format, sampler.border_color);
    const bool one_layer = type == PropertyType::texture || type == PropertyType::output_image;
    first_layer = one_layer || type == PropertyType::storage_image ? binding.first.layer : 0;
    size = {level_table->width, level_table->height, one_layer ? 1 : level_table->layers - first_layer};
    levels = is_written(type) ? 1 : binding.visible_levels();
    texel_size = 1.0f / Vec2f(size.xy());

    // Counter-clockwise on the image, where v runs down.
    const auto cosine = static_cast<float>(host::cos_degrees(binding.rotation));
    const auto sine = static_cast<float>(host::sin_degrees(binding.rotation));
    u_axis = Vec2f{cosine, -sine} * binding.tiling.x;
    v_axis = Vec2f{sine, cosine} * binding.tiling.y;
    transforms_uv = !(u_axis == Vec2f{1, 0} && v_axis == Vec2f{0, 1} && uv_origin == Vec2f{0, 0});

    first_plane = binding.image->plane(binding.first);
    size_in_weights = size.xy() * full_weight;
    center_slack = slack_around_centers(size_in_weights);
    sample = sample_anywhere = quickest_sampler(*this, type);
    if (size == Vec3i{1, 1, 1} && !has_border && !holds_integers) {
        binding.image->read_row(0, {&only_color, 1}, binding.first);
        only_texel = read<decltype(only_texel)>(first_plane.pixels);
        sample = sample_only_color;
    }
    const bool suits_blocks = type == PropertyType::texture && levels == 1 && sampler.anisotropy == 1 &&
                              !transforms_uv && size.x >= 8 && !holds_integers;
    sample_under = sample_at_screen_uv;
    sample_beside = sample_off_screen_uv;
    read_texels = read_any_texels;
    fetch = fetch_texels;
    store = store_any_texels;
    if (has_own_code(format)) {
        with_format(format, [&]<Format format_, int bytes>() {
            if (suits_blocks) sample = sample_texel_block<format_, bytes>;
            if (suits_blocks && center_slack > 0) {
                sample_under = sample_block_under<format_, bytes>;
                sample_beside = sample_block_beside<format_, bytes>;
            }
            read_texels = read_texels_of<format_, bytes>;
            if (type == PropertyType::texture) fetch = fetch_inside<format_, bytes>;
            store = store_texels<format_, bytes>;
        });
    }
    word_at = word_of_texel;
    sample_cubes = sample_array_of_cubes;
    sample_stored = sample;
    if (holds_integers) sample = sample_integers_as_floats;
    sample_compare_stored = comparing_sampler(*this, type);
    sample_compare = is_fixed_point_depth(format) ? compare_within_range : sample_compare_stored;
}

}  // namespace tessera
