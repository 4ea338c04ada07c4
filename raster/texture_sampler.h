// Sampling across mip levels: the level of detail, trilinear blending and anisotropic taps.
#pragma once

#include "raster/texture_shapes.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// The ellipse that a pixel covers in the texture. The squares of its axes are the eigenvalues of the derivatives'
/// Gram matrix. Taking the longer derivative for the major axis instead leaves twice as many pixels unlike a GPU's.
struct FootprintEllipse {
    Float major_squared, minor_squared;
    Mask longer_along_x;

    template <int N>
    TESSERA_INLINE FootprintEllipse(const Vector<Float, N>& along_x, const Vector<Float, N>& along_y) {
        const Float xx = dot(along_x, along_x), yy = dot(along_y, along_y), xy = dot(along_x, along_y);
        const Float mean = (xx + yy) * 0.5f, half_difference = (xx - yy) * 0.5f;
        const Float spread = sqrt(half_difference * half_difference + xy * xy);
        major_squared = mean + spread;
        minor_squared = max(mean - spread, 0.0f);
        longer_along_x = xx >= yy;
    }
};

/// log2 of the square root. It is within 1/1000, which is enough for a level of detail's eight bits of fraction, and
/// exact at powers of two.
TESSERA_INLINE Float level_of_detail(const Float& length_squared) {
    const Int bits = reinterpret<Int>(max(length_squared, 0.0f));
    const Float t = reinterpret<Float>((bits & 0x007f'ffff) | 0x3f80'0000) - 1;
    return (to_float((bits >> 23) - 127) + t + t * (1 - t) * polynomial(t, 0.43807f, -0.23669f, 0.08031f)) * 0.5f;
}

template <class Shape>
class TextureSampler {
public:
    /// For a texture with no choice of level or filter to make.
    [[gnu::flatten]] static void sample_single_level(const ImageView& view, const SampleRequest& request, void* color) {
        const BoundImage& image = BoundImage::of(view);
        *static_cast<Vec4*>(color) = Shape::filter(image, {image, request}, image.sampler.magnify,
                                                   LevelLayout(image.level_table[0]), coordinates(image, request));
    }

    [[gnu::flatten]] static void sample(const ImageView& view, const SampleRequest& request, void* color) {
        const TextureSampler sampler(BoundImage::of(view), request);
        *static_cast<Vec4*>(color) = sampler.sample(request);
    }

private:
    TextureSampler(const BoundImage& image, const SampleRequest& request) : image_(image), texels_(image, request) {}

    static const Float& wide(const void* number) { return *static_cast<const Float*>(number); }

    static Vec3 turned(const BoundImage& image, const Vec3& v) {
        return {image.u_axis * v.x + image.v_axis * v.y, v.z};
    }

    static Vec3 coordinates(const BoundImage& image, const SampleRequest& request) {
        const Vec3 at{wide(request.u), wide(request.v), Shape::has_third_coordinate ? wide(request.w) : Float(0)};
        if (!Shape::has_uv || !image.transforms_uv) return at;
        return {turned(image, at).xy() + image.uv_origin, at.z};
    }

    Vec4 sample(const SampleRequest& request) const {
        const Vec3 at = coordinates(image_, request);
        if (request.level != nullptr) return across_levels(at, wide(request.level));
        if (request.gradients != nullptr) {
            const auto given = [&](int axis) {
                const Vec3& change = static_cast<const Vec3*>(request.gradients)[axis];
                return Shape::has_uv && image_.transforms_uv ? turned(image_, change) : change;
            };
            return with_gradients(at, given(0), given(1), nullptr);
        }
        if (!image_.derivatives) return across_levels(at, request.bias != nullptr ? wide(request.bias) : Float(0));
        return with_gradients(at, ddx(at), ddy(at), static_cast<const Float*>(request.bias));
    }

    Vec4 with_gradients(const Vec3& at, const Vec3& along_x, const Vec3& along_y, const Float* bias) const {
        const FootprintEllipse ellipse(Shape::in_texels(image_, at, along_x), Shape::in_texels(image_, at, along_y));
        const auto biased = [&](const Float& level) { return bias != nullptr ? level + *bias : level; };
        if (image_.sampler.anisotropy == 1) return across_levels(at, biased(level_of_detail(ellipse.major_squared)));

        // A footprint that is narrower than a texel needs no more taps than it is texels long.
        const Float elongation =
            clamp(sqrt(ellipse.major_squared / max(ellipse.minor_squared, 1.0f)), 1.0f, image_.sampler.anisotropy);
        // As in Vulkan, the level follows the elongation itself, and only the number of taps is rounded up.
        return along_line(at, select(ellipse.longer_along_x, along_x, along_y), ceil(elongation),
                          biased(level_of_detail(ellipse.major_squared / (elongation * elongation))));
    }

    /// The mean of evenly spaced taps.
    [[gnu::noinline]] Vec4 along_line(const Vec3& center, const Vec3& line, const Float& taps,
                                      const Float& level) const {
        Vec4 sum;
        for (int tap = 0; any(taps > tap); ++tap) {
            const Vec3 at =
                select(taps > 1, Shape::moved(center, line * ((static_cast<float>(tap) + 0.5f) / taps - 0.5f)), center);
            sum = select(taps > tap, sum + across_levels(at, level), sum);
        }
        return sum / taps;
    }

    [[gnu::noinline, gnu::flatten]] Vec4 across_levels(const Vec3& at, const Float& level) const {
        const Sampler& sampler = image_.sampler;
        const int last = sampler.mip == MipFilter::none ? 0 : image_.levels - 1;
        const Int fixed = round_to_int(clamp(level, 0.0f, last) * full_weight);
        const Mask minified = level > 0;
        if (sampler.mip != MipFilter::linear)
            return in_level(at, (fixed + (full_weight / 2 - 1)) >> weight_bits, minified);

        const Int finer = fixed >> weight_bits, weight = fixed & (full_weight - 1);
        const Vec4 color = in_level(at, finer, minified);
        if (all(weight == 0)) return color;
        return blend_taps(color, in_level(at, min(finer + 1, last), minified), weight);
    }

    Vec4 in_level(const Vec3& at, const Int& level, const Mask& minified) const {
        const Sampler& sampler = image_.sampler;
        if (sampler.minify == sampler.magnify || all(minified)) return filter(at, level, sampler.minify);
        return when(
            minified, [&] { return filter(at, level, sampler.minify); }, filter(at, level, sampler.magnify));
    }

    [[gnu::noinline, gnu::flatten]] Vec4 filter(const Vec3& at, const Int& level, Filter how) const {
        return Shape::filter(image_, texels_, how, LevelLayout::of(image_, level), at);
    }

    const BoundImage& image_;
    typename Shape::Texels texels_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
