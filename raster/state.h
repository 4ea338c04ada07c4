// The fixed-function state of a draw. Every default is usable as it stands.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <tessera/core/vector.h>

namespace tessera {

inline constexpr int max_color_targets = 8;

/// In pixels, from the top left.
struct Rect {
    int x = 0, y = 0, width = 0, height = 0;

    int right() const { return x + width; }
    int bottom() const { return y + height; }
    bool empty() const { return width <= 0 || height <= 0; }
    bool operator==(const Rect&) const = default;
};

inline Rect intersection(const Rect& a, const Rect& b) {
    const int x = std::max(a.x, b.x), y = std::max(a.y, b.y);
    return {x, y, std::min(a.right(), b.right()) - x, std::min(a.bottom(), b.bottom()) - y};
}

/// Compares the new value, on the left, with the stored one.
enum class Compare : uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

enum class Cull : uint8_t { none, back, front };

/// The winding of a front face, as seen on the image.
enum class FrontFace : uint8_t { ccw, cw };

/// What is drawn of a triangle that is not culled: its inside, its edges as lines, or its corners as points.
enum class PolygonMode : uint8_t { solid, wireframe, points };

/// A point's size is kept within 1 and this, in pixels.
inline constexpr float max_point_size = 1024;

/// Those of `src1` take the shader's second colour, in dual-source blending.
enum class BlendFactor : uint8_t {
    zero,
    one,
    src_color,
    one_minus_src_color,
    dst_color,
    one_minus_dst_color,
    src_alpha,
    one_minus_src_alpha,
    dst_alpha,
    one_minus_dst_alpha,
    src_alpha_saturate,
    constant_color,
    one_minus_constant_color,
    constant_alpha,
    one_minus_constant_alpha,
    src1_color,
    one_minus_src1_color,
    src1_alpha,
    one_minus_src1_alpha,
};

/// `min` and `max` ignore the factors.
enum class BlendOp : uint8_t { add, subtract, reverse_subtract, min, max };

struct BlendEquation {
    BlendFactor src = BlendFactor::one;
    BlendFactor dst = BlendFactor::zero;
    BlendOp op = BlendOp::add;

    bool operator==(const BlendEquation&) const = default;
};

/// The default replaces the target's value, which is what "no blending" means.
struct Blend {
    BlendEquation color{}, alpha{};

    bool enabled() const { return *this != Blend{}; }
    bool takes_second_color() const {
        return std::max({color.src, color.dst, alpha.src, alpha.dst}) >= BlendFactor::src1_color;
    }
    bool operator==(const Blend&) const = default;

    /// Straight alpha over a premultiplied target.
    static constexpr Blend over() {
        return {{BlendFactor::src_alpha, BlendFactor::one_minus_src_alpha},
                {BlendFactor::one, BlendFactor::one_minus_src_alpha}};
    }
    static constexpr Blend premultiplied() {
        return {{BlendFactor::one, BlendFactor::one_minus_src_alpha},
                {BlendFactor::one, BlendFactor::one_minus_src_alpha}};
    }
    /// These two leave the target's alpha alone.
    static constexpr Blend additive() {
        return {{BlendFactor::one, BlendFactor::one}, {BlendFactor::zero, BlendFactor::one}};
    }
    static constexpr Blend multiply() {
        return {{BlendFactor::dst_color, BlendFactor::zero}, {BlendFactor::zero, BlendFactor::one}};
    }
};

inline constexpr uint8_t all_channels = 0b1111;

struct ColorTargetState {
    Blend blend{};
    uint8_t write_mask = all_channels;  ///< Bit 0 is red, and bit 3 alpha.

    bool operator==(const ColorTargetState&) const = default;
};

enum class StencilOp : uint8_t {
    keep,
    zero,
    replace,
    increment_clamp,
    decrement_clamp,
    invert,
    increment_wrap,
    decrement_wrap,
};

/// The test is `(ref & read_mask) compare (stored & read_mask)`.
struct Stencil {
    uint8_t ref = 0, read_mask = 255, write_mask = 255;
    Compare compare = Compare::always;
    StencilOp pass = StencilOp::keep, fail = StencilOp::keep, depth_fail = StencilOp::keep;

    bool writes() const {
        return write_mask != 0 && (pass != StencilOp::keep || fail != StencilOp::keep || depth_fail != StencilOp::keep);
    }
    bool enabled() const { return compare != Compare::always || writes(); }
    bool operator==(const Stencil&) const = default;
};

/// Adds slope * max(|dz/dx|, |dz/dy|) + constant * 2^(e - 23) to a triangle's depth; e is its largest z's exponent. In
/// a target of 16 or 24 bits the constant counts that format's steps.
struct DepthBias {
    float constant = 0, slope = 0;

    bool operator==(const DepthBias&) const = default;
};

struct RenderState {
    Cull cull = Cull::back;
    FrontFace front_face = FrontFace::ccw;
    Compare depth_test = Compare::less_equal;
    bool depth_write = true;
    DepthBias depth_bias{};
    Stencil stencil_front{}, stencil_back{};
    std::array<ColorTargetState, max_color_targets> targets{};
    Vec4f blend_constant{};
    /// The first output's alpha decides how many samples a fragment covers. With one sample it cuts at 0.5.
    bool alpha_to_coverage = false;
    /// After that, the first output's alpha is replaced by 1.
    bool alpha_to_one = false;
    /// Nothing is cut off at the near and far planes. Depths beyond them are stored as 0 and 1.
    bool depth_clamp = false;
    uint8_t clip_distances = 255;  ///< A bit for each of a shader's clip distances: whether it counts.
    PolygonMode fill = PolygonMode::solid;
    float point_size = 1;       ///< Unless the shader gives one.
    uint8_t sample_mask = 255;  ///< A bit for each sample that the draw may cover.
    /// The fragment shader runs for each covered sample, with all its varyings taken there.
    bool sample_shading = false;

    void set_blend(const Blend& blend) {
        for (ColorTargetState& target : targets) target.blend = blend;
    }
    bool operator==(const RenderState&) const = default;
};

}  // namespace tessera
