#include "raster/sampling/general_sampling.h"

#include "raster/sampling/texture_sampler.h"

namespace tessera {
inline namespace TESSERA_ISA {
namespace {

/// Two whole textures away, every tap is the border's or the edge's. NaN goes there too.
Float near_texture(const Float& u) { return clamp(u, -2.0f, 2.0f); }

WrappedTexel bordered(const Int& texel, const Int& size) {
    return {clamp(texel, 0, size - 1), texel < 0 || texel >= size};
}

/// What a filter reads along one axis: two texels, and the second one's weight. A point filter gives that none.
struct AxisTaps {
    WrappedTexel first, second;
    Int weight;

    static AxisTaps of(const Float& u, const Int& size, Wrap wrap, Filter filter) {
        if (filter == Filter::point) return only(WrappedTexel::at(u, size, wrap));
        if (wrap == Wrap::border) {
            const Taps taps = Taps::unwrapped(near_texture(u), size);
            return {bordered(taps.first, size), bordered(taps.second, size), taps.weight};
        }
        if (wrap == Wrap::mirror_once) return of(abs(u), size, Wrap::clamp, filter);
        const Taps taps = Taps::folded(u, size, wrap).wrapped(size, wrap);
        return {{taps.first, false}, {taps.second, false}, taps.weight};
    }

    static AxisTaps only(const WrappedTexel& texel) { return {texel, texel, 0}; }

    AxisTaps reversed(const Int& size) const {
        return {{size - 1 - first.number, first.is_border}, {size - 1 - second.number, second.is_border}, weight};
    }

    template <class Read>
    Vec4 blend(Read read) const {
        return all_zero(weight) ? read(first) : blend_taps(read(first), read(second), weight);
    }
};

struct GeneralTexels : DecodedTexels {
    GeneralTexels(const BoundImage& image, const SampleRequest& sampled)
        : DecodedTexels(image, sampled), request(static_cast<const GeneralRequest&>(sampled)) {}

    const GeneralRequest& request;
};

/// Filters one mip level, texel by texel.
[[gnu::noinline]] Vec4 filter_with_any_wrap(const BoundImage& image, const GeneralTexels& texels, Filter filter,
                                            const LevelLayout& level, const Vec3& at, const AxisTaps& layers) {
    const std::array<Wrap, 3>& wrap = image.sampler.wrap;
    const AxisTaps columns = AxisTaps::of(at.x, level.width, wrap[0], filter);
    const AxisTaps rows =
        texels.request.counts_rows_upwards && wrap[1] == Wrap::mirror_once
            ? AxisTaps::of(just_below_one - at.y, level.height, wrap[1], filter).reversed(level.height)
            : AxisTaps::of(at.y, level.height, wrap[1], filter);
    const Vec4 border = texels.border();
    return layers.blend([&](const WrappedTexel& z) __attribute__((noinline)) {
        return rows.blend([&](const WrappedTexel& y) __attribute__((noinline)) {
            const Int start = level.offset + z.number * level.layer_stride + y.number * level.row_stride;
            return columns.blend([&](const WrappedTexel& x) __attribute__((noinline)) {
                return select(x.is_border || y.is_border || z.is_border, border, texels.at(start + x.number));
            });
        });
    });
}

/// It measures a footprint as `Shape` does.
template <class Shape>
struct General : Shape {
    using Texels = GeneralTexels;

    static Vec4 filter(const BoundImage& image, const Texels& texels, Filter filter, LevelLayout level,
                       const Vec3& given) {
        const Vec3 at = given + texels.request.offset / to_float(Int3{level.width, level.height, level.layers});
        if constexpr (std::is_same_v<Shape, CubeShape>) {
            level.offset += texels.request.cube * 6 * level.layer_stride;
            return filter_cube(texels, filter, level, at);
        } else if constexpr (std::is_same_v<Shape, VolumeShape>) {
            return filter_with_any_wrap(image, texels, filter, level, at,
                                        AxisTaps::of(at.z, level.layers, image.sampler.wrap[2], filter));
        } else {
            if (!image.has_rare_wrap) return Shape::filter(image, texels, filter, level, at);
            return filter_with_any_wrap(image, texels, filter, level, at,
                                        AxisTaps::only({Shape::layer_at(image, at), false}));
        }
    }
};

}  // namespace

WrappedTexel WrappedTexel::at(const Float& u, const Int& size, Wrap wrap) {
    if (!is_rare(wrap)) return {nearest_texel(u, size, wrap), false};
    const Int texel = round_to_int(floor(near_texture(u) * to_float(size)));
    return wrap == Wrap::border ? bordered(texel, size) : WrappedTexel{min(max(texel, -1 - texel), size - 1), false};
}

void sample_generally(const BoundImage& image, TextureShape shape, const GeneralRequest& request, Vec4& color) {
    constexpr decltype(ImageView::sample) by_shape[] = {
        TextureSampler<General<FlatShape<DecodedTexels, false>>>::sample,
        TextureSampler<General<FlatShape<DecodedTexels, true>>>::sample, TextureSampler<General<VolumeShape>>::sample,
        TextureSampler<General<CubeShape>>::sample};
    by_shape[static_cast<size_t>(shape)](image, request, &color);
}

}  // namespace TESSERA_ISA
}  // namespace tessera
