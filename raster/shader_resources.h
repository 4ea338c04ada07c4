// Textures and buffers as members of a shader. Whatever is read out of range is zero.
#pragma once

#include <tessera/core/wide_math.h>
#include <tessera/raster/program.h>

namespace tessera {
inline namespace TESSERA_ISA {

/// What a fragment shader knows of its 16 pixels. It must change none of this, except by `discard`.
struct Fragment {
    Vec2 position;   ///< The pixel's centre, from the target's top left; the sample's place, if it runs for each.
    Vec2 screen_uv;  ///< The same, divided by the target's size.
    Float depth;     ///< z / w at the centre, without bias.
    Float clip_w;
    Mask front_facing;
    Int primitive_id;  ///< Within its instance.
    Mask discarded;
    Vec2 point_coord;  ///< Within a point, from (0, 0) at its top left to (1, 1). Zero in other primitives.
    Int sample_id;     ///< Zero, unless the shader runs for each sample.
    // These two are only for a shader that has `static constexpr bool reads_coverage = true`.
    Int sample_mask;      ///< A bit for each sample that the primitive covers, before any test.
    Vec2 centroid;        ///< From the pixel's centre to where Centroid varyings are taken.
    FragmentBlock block;  ///< The device's own. Which pixels share a batch must never show in a result.

    /// The lanes go on running, so their neighbours' derivatives stay right.
    void discard(const Mask& where) { discarded = discarded || where; }
};

/// What a compute kernel knows of the 16 invocations that it runs.
struct Invocation {
    Int3 id;      ///< Within the whole dispatch: group * group size + place in the group.
    Int index;    ///< The same as one number, x fastest.
    Mask exists;  ///< False in the lanes that only fill up a batch. Stores leave those out by themselves.
};

/// `N` is the number of coordinates.
template <PropertyType Type, int N>
class BasicTexture : public detail::ViewMember<ImageView, Type> {
    using detail::ViewMember<ImageView, Type>::view;

public:
    using Coordinates = Vector<Float, N>;

    /// Takes the mip level from the change across the 2x2 quad. Outside a fragment shader that is level 0.
    TESSERA_INLINE Vec4 sample(const Coordinates& at) const { return run(view().sample, request(at)); }

    /// The same as `sample(at.screen_uv)`, and quicker where the texture has the target's size.
    TESSERA_INLINE Vec4 sample(const Fragment& at) const requires(N == 2) {
        Result result;
        view().sample_under(view(), &at, &result.color);
        return result.color;
    }

    /// The same as `sample(at.screen_uv + uv_offset)`, and quicker there too for an offset of whole texels.
    TESSERA_INLINE Vec4 sample(const Fragment& at, Vec2f uv_offset) const requires(N == 2) {
        Result result;
        view().sample_beside(view(), &at, uv_offset, &result.color);
        return result.color;
    }

    TESSERA_INLINE Vec4 sample_bias(const Coordinates& at, const Float& bias) const {
        SampleRequest biased = request(at);
        biased.bias = &bias;
        return run(view().sample, biased);
    }

    TESSERA_INLINE Vec4 sample_level(const Coordinates& at, const Float& level) const {
        SampleRequest leveled = request(at);
        leveled.level = &level;
        return run(view().sample, leveled);
    }

    TESSERA_INLINE Vec4 sample_grad(const Coordinates& at, const Coordinates& along_x,
                                    const Coordinates& along_y) const {
        const Vec3 gradients[2] = {padded(along_x), padded(along_y)};
        SampleRequest graded = request(at);
        graded.gradients = gradients;
        return run(view().sample, graded);
    }

    /// Compares `reference` with each texel's red or depth at level 0, and filters the results, which are 0 or 1.
    TESSERA_INLINE Float sample_compare(const Coordinates& at, const Float& reference) const {
        const Float level = 0;
        SampleRequest compared = request(at);
        compared.level = &level;
        compared.reference = &reference;
        return run(view().sample_compare, compared).x;
    }

    /// One texel, unfiltered. A cube's third coordinate is its face. In a multisampled image `level` is the sample.
    TESSERA_INLINE Vec4 fetch(const Vector<Int, N>& texel, const Int& level = 0) const {
        const Int3 place = padded(texel);
        Result result;
        view().fetch(view(), &place, &level, &result.color);
        return result.color;
    }

    /// For an integer format: red, or all four channels. `sample` gives such a texel too, but rounded to floats.
    TESSERA_INLINE Uint fetch_uint(const Vector<Int, N>& texel, const Int& level = 0) const {
        return native::reinterpret<Uint>(fetch(texel, level).x);
    }
    TESSERA_INLINE Int fetch_int(const Vector<Int, N>& texel, const Int& level = 0) const {
        return as_int(fetch_uint(texel, level));
    }
    TESSERA_INLINE Uint4 fetch_uint4(const Vector<Int, N>& texel, const Int& level = 0) const {
        return std::bit_cast<Uint4>(fetch(texel, level));
    }
    TESSERA_INLINE Int4 fetch_int4(const Vector<Int, N>& texel, const Int& level = 0) const {
        return std::bit_cast<Int4>(fetch(texel, level));
    }

    Vec2i size() const { return view().size.xy(); }
    int layers() const { return view().size.z; }
    int levels() const { return view().levels; }
    /// 1 / size.
    Vec2f texel_size() const { return view().texel_size; }
    /// What its tiling and rotation do to a uv before it is sampled.
    Mat2f uv_axes() const { return {{view().u_axis, view().v_axis}}; }

private:
    /// Room for a colour, without the cost of zeroing it first.
    union Result {
        Vec4 color;
        Result() {}  // NOLINT(modernize-use-equals-default): the default one would be deleted.
    };

    template <class T>
    TESSERA_INLINE static Vector<T, 3> padded(const Vector<T, N>& v) {
        if constexpr (N == 2) {
            return {v, 0};
        } else {
            return v;
        }
    }

    TESSERA_INLINE static SampleRequest request(const Coordinates& at) {
        return {&at.x, &at.y, N == 3 ? &at[N - 1] : nullptr};
    }

    TESSERA_INLINE Vec4 run(decltype(ImageView::sample) function, const SampleRequest& what) const {
        Result result;
        function(view(), what, &result.color);
        return result.color;
    }
};

using Texture = BasicTexture<PropertyType::texture, 2>;
/// Sampled by a direction, and filtered across its edges.
using TextureCube = BasicTexture<PropertyType::texture_cube, 3>;
/// The third coordinate is the layer, rounded and clamped.
using TextureArray = BasicTexture<PropertyType::texture_array, 3>;
using Texture3D = BasicTexture<PropertyType::texture_3d, 3>;

/// An array whose layers are cubes, six to each. A direction's w is the cube, rounded and clamped.
class TextureCubeArray : public detail::ViewMember<ImageView, PropertyType::texture_array> {
public:
    Vec4 sample(const Vec4& at) const { return run(at, nullptr, nullptr); }
    Vec4 sample_bias(const Vec4& at, const Float& bias) const { return run(at, nullptr, &bias); }
    Vec4 sample_level(const Vec4& at, const Float& level) const { return run(at, &level, nullptr); }

    Vec2i size() const { return view().size.xy(); }
    int cubes() const { return view().size.z / 6; }
    int levels() const { return view().levels; }

private:
    Vec4 run(const Vec4& at, const Float* level, const Float* bias) const {
        Vec4 color;
        view().sample_cubes(view(), {&at.x, &at.y, &at.z, level, bias}, &at.w, &color);
        return color;
    }
};

/// An image that a compute kernel writes. Each invocation owns the pixel at its id's x and y, so none can race.
/// It cannot be multisampled.
class OutputImage : public detail::ViewMember<ImageView, PropertyType::output_image> {
public:
    /// Invocations outside the image, or with an id.z above 0, store nothing.
    void store(const Invocation& at, const Vec4& color) const {
        view().store(view(), &at.id, native::sign_bits(at.exists), &color);
    }
    /// For an integer format. One number goes to every channel.
    void store(const Invocation& at, const Uint& number) const { store(at, Vec4(as_float(number))); }
    template <std::integral T>
    void store(const Invocation& at, const Vector<Wide<T>, 4>& numbers) const {
        store(at, std::bit_cast<Vec4>(numbers));
    }
    template <std::signed_integral T>
    void store(const Invocation& at, const Wide<T>& number) const {
        store(at, as_uint(number));
    }

    Vec2i size() const { return view().size.xy(); }
    Vec2f texel_size() const { return view().texel_size; }
};

/// The wide form of a buffer's member: float, int, uint32_t, or a vector or matrix of those.
template <class T>
struct Widened {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) == 4, "A buffer's members are made of 32-bit numbers");
    using Type = Wide<T>;
    using Number = T;
};
template <class T, int N>
struct Widened<Vector<T, N>> {
    using Type = Vector<Wide<T>, N>;
    using Number = T;
};
template <>
struct Widened<Mat4f> {
    using Type = Mat4;
    using Number = float;
};

/// A wide member as it goes into memory, by word and then by lane. Every NaN takes one form.
template <class Member>
auto stored_words(const typename Widened<Member>::Type& value) {
    constexpr size_t count = sizeof(Member) / 4;
    auto words = std::bit_cast<std::array<Uint, count>>(value);
    if constexpr (std::is_floating_point_v<typename Widened<Member>::Number>) {
        for (Uint& word : words) word = as_uint(as_float(word));
    }
    return std::bit_cast<std::array<std::array<uint32_t, lane_count>, count>>(words);
}

/// An array of plain structs that a shader reads.
template <class Element>
class StructuredBuffer : public detail::ViewMember<BufferView, PropertyType::buffer> {
public:
    int size() const { return static_cast<int>(view().size / sizeof(Element)); }
    /// For a loop in which all lanes read the same element, such as a light.
    const Element* begin() const { return reinterpret_cast<const Element*>(view().bytes); }
    const Element* end() const { return begin() + size(); }

    /// Each lane reads a member of its own element.
    template <class Member, std::same_as<Element> Owner>
    typename Widened<Member>::Type read(const Int& index, Member Owner::*member) const {
        return gather<Member>(index, [=](const Element& element) { return element.*member; });
    }
    /// The same, for a buffer of plain numbers, vectors or matrices.
    auto read(const Int& index) const {
        return gather<Element>(index, [](const Element& element) { return element; });
    }

private:
    template <class Member, class Pick>
    typename Widened<Member>::Type gather(const Int& index, Pick pick) const {
        using Words = std::array<uint32_t, sizeof(Member) / 4>;
        const auto words_at = [&](int i) {
            return i >= 0 && i < size() ? std::bit_cast<Words>(pick(begin()[i])) : Words{};
        };
        const auto indices = std::bit_cast<std::array<int, lane_count>>(index);
        // The vertices of a batch mostly belong to one instance or two.
        const Mask as_first = index == indices.front();
        if (!native::any(!as_first && index != indices.back())) {
            const Words first = words_at(indices.front()), last = words_at(indices.back());
            return [&]<size_t... Word>(std::index_sequence<Word...>) {
                return std::bit_cast<typename Widened<Member>::Type>(
                    std::array{select(as_first, Uint(first[Word]), last[Word])...});
            }
            (std::make_index_sequence<sizeof(Member) / 4>());
        }
        std::array<std::array<uint32_t, lane_count>, sizeof(Member) / 4> lanes;
        for (size_t lane = 0; lane < lane_count; ++lane) {
            const Words words = words_at(indices[lane]);
            for (size_t word = 0; word < words.size(); ++word) lanes[word][lane] = words[word];
        }
        return std::bit_cast<typename Widened<Member>::Type>(lanes);
    }
};

/// An array of plain structs that a compute kernel writes. Each invocation owns the element at its `index`.
template <class Element>
class OutputBuffer : public detail::ViewMember<BufferView, PropertyType::output_buffer> {
public:
    int size() const { return static_cast<int>(view().size / sizeof(Element)); }

    /// Invocations past the buffer's end store nothing.
    template <class Member, std::same_as<Element> Owner>
    void store(const Invocation& at, Member Owner::*member, const typename Widened<Member>::Type& value) const {
        scatter<Member>(at, value, [=](Element& element) -> Member& { return element.*member; });
    }
    /// The same, for a buffer of plain numbers, vectors or matrices.
    template <class Whole = Element>
    void store(const Invocation& at, const typename Widened<Whole>::Type& value) const {
        scatter<Element>(at, value, [](Element& element) -> Element& { return element; });
    }

private:
    template <class Member, class Pick>
    void scatter(const Invocation& at, const typename Widened<Member>::Type& value, Pick pick) const {
        constexpr size_t count = sizeof(Member) / 4;
        const auto lanes = stored_words<Member>(value);
        const auto indices = std::bit_cast<std::array<int, lane_count>>(select(at.exists, at.index, -1));
        for (size_t lane = 0; lane < lane_count; ++lane) {
            if (indices[lane] < 0 || indices[lane] >= size()) continue;
            std::array<uint32_t, count> words;
            for (size_t word = 0; word < count; ++word) words[word] = lanes[word][lane];
            pick(reinterpret_cast<Element*>(view().bytes)[indices[lane]]) = std::bit_cast<Member>(words);
        }
    }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
