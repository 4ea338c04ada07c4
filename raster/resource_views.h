// Images and buffers as the device hands them to a shader.
#pragma once

#include <tessera/raster/properties.h>

namespace tessera {

struct SampleRequest {
    const void* u;  ///< Each is a Float, or null where there is none.
    const void* v;
    const void* w = nullptr;  ///< The third coordinate, or the layer.
    const void* level = nullptr;
    const void* bias = nullptr;
    const void* gradients = nullptr;  ///< Two Vec3: the coordinates' change along x, and along y.
    const void* reference = nullptr;  ///< What texels are compared with.
};

/// Where a batch of fragments lies, if it is 8x2 pixels that are all inside the target. Otherwise the size is zero.
struct FragmentBlock {
    Vec2i first_pixel, target_size;
};

/// An image with its sampler. The device chooses the quickest function for each use when it binds them.
struct ImageView {
    void (*sample)(const ImageView& view, const SampleRequest& request, void* vec4);
    void (*sample_under)(const ImageView& view, const void* fragment, void* vec4);
    void (*sample_beside)(const ImageView& view, const void* fragment, Vec2f uv_offset, void* vec4);
    void (*sample_compare)(const ImageView& view, const SampleRequest& request, void* vec4);
    /// Takes the layers as cubes, and each lane's from the Float `cube`.
    void (*sample_cubes)(const ImageView& view, const SampleRequest& request, const void* cube, void* vec4);
    /// For an integer format, this and the next have the integers' bits in the colour.
    void (*fetch)(const ImageView& view, const void* int3, const void* level_or_sample, void* vec4);
    /// Writes a texel for each of the lanes, in their order. What lies outside the image is dropped.
    void (*store)(const ImageView& view, const void* int3, uint32_t lanes, const void* vec4);
    /// For atomics. Null outside the image, and for any format but r32ui, r32i and r32f.
    uint32_t* (*word_at)(const ImageView& view, Vec3i texel);
    Vec3i size;
    int levels;
    Vec2f texel_size;
    Vec2f u_axis, v_axis;  ///< Where the binding's tiling and rotation take (1, 0) and (0, 1).
};

/// Without a buffer, it has no bytes.
struct BufferView {
    std::byte* bytes;
    size_t size;
};

enum class Atomic : uint8_t {
    add,
    min_signed,
    max_signed,
    min_unsigned,
    max_unsigned,
    bit_and,
    bit_or,
    bit_xor,
    exchange,
    compare_exchange,
};

/// What an atomic leaves in a word that held `old`. Only `compare_exchange` looks at `expected`.
constexpr uint32_t after_atomic(Atomic atomic, uint32_t old, uint32_t value, uint32_t expected) {
    const bool is_less_signed = static_cast<int32_t>(value) < static_cast<int32_t>(old);
    switch (atomic) {
        case Atomic::add: return old + value;
        case Atomic::min_signed: return is_less_signed ? value : old;
        case Atomic::max_signed: return is_less_signed ? old : value;
        case Atomic::min_unsigned: return std::min(old, value);
        case Atomic::max_unsigned: return std::max(old, value);
        case Atomic::bit_and: return old & value;
        case Atomic::bit_or: return old | value;
        case Atomic::bit_xor: return old ^ value;
        case Atomic::exchange: return value;
        case Atomic::compare_exchange: break;
    }
    return old == expected ? value : old;
}

namespace detail {

[[noreturn]] TESSERA_API void fail_for_undeclared(PropertyType type);

/// A functor's member that the device points at a view. It stays null if `declare` leaves the member out.
template <class View, PropertyType Type>
class ViewMember {
public:
    static constexpr PropertyType property_type = Type;

protected:
    TESSERA_INLINE const View& view() const {
        if (view_ == nullptr) [[unlikely]]
            fail_for_undeclared(Type);
        return *view_;
    }

private:
    const View* view_ = nullptr;
};

}  // namespace detail
}  // namespace tessera
