// The blend equations. They run in float, in linear light, and the result is rounded to the target's format after
// every fragment.
#pragma once

#include <tessera/core/intrinsics.h>
#include <tessera/raster/state.h>

namespace tessera {
inline namespace TESSERA_ISA {

struct BlendInputs {
    const Vec4& source;
    const Vec4& destination;
    const Vec4f& constant;
    const Vec4* second_source;  ///< Only in dual-source blending.
    bool is_finite;             ///< The target's format is normalised, so both colours are in 0..1.
};

/// One of the four `src1` factors. They are rare, and so are kept out of the way.
[[gnu::noinline]] inline Vec4 second_source_factor(BlendFactor factor, const Vec4& second, bool clamps) {
    const Vec4 color = clamps ? saturate(second) : second;
    const Vec4 weight = factor >= BlendFactor::src1_alpha ? Vec4(color.w) : color;
    return factor == BlendFactor::src1_color || factor == BlendFactor::src1_alpha ? weight : 1.0f - weight;
}

/// `value` times a factor. `part` picks the colour or the alpha from a Vec4, as `value` was picked.
template <class Value, class Part>
TESSERA_INLINE Value weighted(const Value& value, BlendFactor factor, const BlendInputs& in, Part part) {
    // A weight of zero hides even what is infinite or NaN, so that nothing shows through an alpha of 1.
    const auto times = [&](const auto& weight) __attribute__((always_inline))->Value {
        if (in.is_finite) return value * weight;
        return select(Value(weight) == 0.0f, Value(0), value * weight);
    };
    switch (factor) {
        case BlendFactor::zero: return Value(0);
        case BlendFactor::one: return value;
        case BlendFactor::src_color: return times(part(in.source));
        case BlendFactor::one_minus_src_color: return times(1.0f - part(in.source));
        case BlendFactor::dst_color: return times(part(in.destination));
        case BlendFactor::one_minus_dst_color: return times(1.0f - part(in.destination));
        case BlendFactor::src_alpha: return times(in.source.w);
        case BlendFactor::one_minus_src_alpha: return times(1 - in.source.w);
        case BlendFactor::dst_alpha: return times(in.destination.w);
        case BlendFactor::one_minus_dst_alpha: return times(1 - in.destination.w);
        case BlendFactor::src_alpha_saturate: return times(part(Vec4{Vec3(min(in.source.w, 1 - in.destination.w)), 1}));
        case BlendFactor::constant_color: return times(part(in.constant));
        case BlendFactor::one_minus_constant_color: return times(1.0f - part(in.constant));
        case BlendFactor::constant_alpha: return times(in.constant.w);
        case BlendFactor::one_minus_constant_alpha: return times(1 - in.constant.w);
        default: return times(part(second_source_factor(factor, *in.second_source, in.is_finite)));
    }
}

template <class Part>
TESSERA_INLINE auto blend_part(const BlendEquation& equation, const BlendInputs& in, Part part) {
    const auto source = part(in.source), destination = part(in.destination);
    if (equation.op == BlendOp::min) return min(source, destination);
    if (equation.op == BlendOp::max) return max(source, destination);
    const auto from_source = weighted(source, equation.src, in, part);
    const auto from_destination = weighted(destination, equation.dst, in, part);
    if (equation.op == BlendOp::add)
        return equation.dst == BlendFactor::zero ? from_source : from_source + from_destination;
    return equation.op == BlendOp::subtract ? from_source - from_destination : from_destination - from_source;
}

TESSERA_INLINE Vec4 blend(const Blend& how, const BlendInputs& in) {
    return {blend_part(how.color, in, [](const auto& color) { return color.rgb(); }),
            blend_part(how.alpha, in, [](const auto& color) { return color.w; })};
}

}  // namespace TESSERA_ISA
}  // namespace tessera
