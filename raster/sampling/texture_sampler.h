// Sampling across mip levels: the level of detail, trilinear blending and anisotropic taps.
#pragma once

#include "raster/sampling/texture_shapes.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// The ellipse that a pixel covers in the texture, in texels, as an NVIDIA GPU measures it. Its length is that of the
/// longest of the two derivatives and the two diagonals, each by an octagonal norm. The true ellipse's is up to 0.13
/// levels of detail away from that.
template <int N>
struct FootprintEllipse {
    using Axis = Vector<Float, N>;
    static constexpr float diagonal = 11.0f / 16;

    Axis along_x, along_y;
    Float of_x = norm(along_x), of_y = norm(along_y);
    Float of_sum = norm(along_x + along_y) * diagonal, of_difference = norm(along_x - along_y) * diagonal;

    TESSERA_INLINE Float length() const { return greater(greater(of_x, of_y), greater(of_sum, of_difference)); }

    TESSERA_INLINE Float area() const {
        if constexpr (N == 2) {
            return abs(along_x.x * along_y.y - along_x.y * along_y.x);
        } else {
            return tessera::length(cross(along_x, along_y));
        }
    }

    /// How many pixels right and down lead one texel along its length.
    TESSERA_INLINE Vec2 unit_step() const {
        const Vec2 way =
            select(greater(of_x, of_y) >= greater(of_sum, of_difference), select(of_x >= of_y, Vec2{1, 0}, Vec2{0, 1}),
                   Vec2{1, select(of_sum >= of_difference, 1, -1)});
        return way * (1 / tessera::length(along_x * way.x + along_y * way.y));
    }

    TESSERA_INLINE static Float norm(const Axis& v) {
        Float longest = abs(v.x), others = 0;
        unroll<N - 1>([&](int c) {
            others = c == 0 ? lesser(longest, abs(v[1])) : others + lesser(longest, abs(v[c + 1]));
            longest = greater(longest, abs(v[c + 1]));
        });
        return longest + others * (11.0f / 32);
    }
};

/// log2. It is within 1/1000, which is enough for a level of detail's eight bits of fraction, and
/// exact at powers of two.
TESSERA_INLINE Float level_of_detail(const Float& length) {
    const Int bits = reinterpret<Int>(max(length, 0.0f));
    const Float t = reinterpret<Float>((bits & 0x007f'ffff) | 0x3f80'0000) - 1;
    return to_float((bits >> 23) - 127) + t + t * (1 - t) * polynomial(t, 0.43807f, -0.23669f, 0.08031f);
}

/// A level of detail after the sampler's bias and limits.
TESSERA_INLINE Float adjusted_level(const Sampler& sampler, const Float& level) {
    return clamp(level + sampler.level_bias, sampler.min_level, sampler.max_level);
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
        const FootprintEllipse<Shape::dimensions> ellipse{Shape::in_texels(image_, at, along_x),
                                                          Shape::in_texels(image_, at, along_y)};
        const auto level_for = [&](const Float& texels) {
            return bias != nullptr ? level_of_detail(texels) + *bias : level_of_detail(texels);
        };
        const Float length = ellipse.length();
        if (image_.sampler.anisotropy == 1) return across_levels(at, level_for(length));

        // The mip level suits the ellipse's width, and the taps lie that far apart.
        const Float elongation = clamp(length / max(ellipse.area() / length, 1.0f), 1.0f, image_.sampler.anisotropy);
        const Float width = length / elongation;
        if (all(elongation == 1)) return across_levels(at, level_for(width));
        const Vec2 step = ellipse.unit_step() * width;
        return along_line(at, select(elongation > 1, along_x * step.x + along_y * step.y, 0), elongation,
                          level_for(width));
    }

    /// Taps come in pairs, of which the outermost fades in as the line grows. The first pair parts from the middle.
    [[gnu::noinline]] Vec4 along_line(const Vec3& center, const Vec3& step, const Float& elongation,
                                      const Float& level) const {
        const auto pair_at = [&](const Float& steps) {
            return across_levels(Shape::moved(center, step * steps), level) +
                   across_levels(Shape::moved(center, step * -steps), level);
        };
        Vec4 sum = pair_at(min(1 - 1 / elongation, 0.5f));
        const Float pairs = max(elongation * 0.5f, 1.0f);
        for (int pair = 1; any(pairs > pair); ++pair) {
            sum = select(pairs > pair, sum + pair_at(static_cast<float>(pair) + 0.5f) * min(pairs - pair, 1.0f), sum);
        }
        return sum * (0.5f / pairs);
    }

    [[gnu::noinline, gnu::flatten]] Vec4 across_levels(const Vec3& at, const Float& detail) const {
        const Sampler& sampler = image_.sampler;
        const Float level = image_.adjusts_level ? adjusted_level(sampler, detail) : detail;
        const int last = sampler.mip == MipFilter::none ? 0 : image_.levels - 1;
        const Int fixed = round_to_int(lesser(max(level, 0.0f), last) * full_weight);
        const Mask minified = level > 0;
        if (sampler.mip != MipFilter::linear)
            return in_level(at, (fixed + (full_weight / 2 - 1)) >> weight_bits, minified);

        const Int finer = fixed >> weight_bits, weight = fixed & (full_weight - 1);
        const Vec4 color = in_level(at, finer, minified);
        if (all_zero(weight)) return color;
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
