// Kernels whose invocations work together, or write where they like. One that takes a Workgroup goes through it in
// steps, with a barrier after each:
//
//     void kernel(const Workgroup& group) const {
//         SharedArray<uint32_t, 1> sum;
//         group.each([&](const GroupInvocation& at) { sum.atomic(Atomic::add, at.exists, 0, input.read(at.index)); });
//         group.each([&](const GroupInvocation& at) { sums.store(at.index_in_group == 0, group.id.x, sum.load(0)); });
//     }
//
// Writes and atomics take effect group by group, batch by batch and lane by lane, so a race has one result too.
#pragma once

#include <tessera/raster/shader_resources.h>

namespace tessera {
inline namespace TESSERA_ISA {

/// In the lanes that only fill up a group's last batch, the indices are -1.
struct GroupInvocation : Invocation {
    Int3 id_in_group;
    Int index_in_group;  ///< The same as one number, x fastest.
};

struct Workgroup {
    Vec3i id;
    std::span<const GroupInvocation> batches;

    /// Calls `step` for all its invocations, 16 at a time.
    template <class Step>
    void each(Step step) const {
        for (const GroupInvocation& batch : batches) step(batch);
    }
};

namespace lane_memory {

/// Applies an atomic to each chosen lane's word, in order, and returns what each held. A null word gives 0.
template <class WordOf>
Uint atomic_lanes(Atomic atomic, const Mask& where, const Uint& value, const Uint& expected, WordOf word_of) {
    using Lanes = std::array<uint32_t, lane_count>;
    const auto values = std::bit_cast<Lanes>(value), expectations = std::bit_cast<Lanes>(expected);
    Lanes before{};
    for (uint32_t lanes = native::sign_bits(where); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        uint32_t* word = word_of(lane);
        if (word == nullptr) continue;
        before[lane] = *word;
        *word = after_atomic(atomic, *word, values[lane], expectations[lane]);
    }
    return std::bit_cast<Uint>(before);
}

/// Reading and writing an array of numbers, vectors or matrices. `Array` has `words()`.
template <class Array, class Element>
class RandomAccess {
public:
    using Type = typename Widened<Element>::Type;

    int size() const { return static_cast<int>(words().size() / element_words); }

    /// Out of range it gives zeros.
    Type load(const Int& index) const {
        const auto indices = std::bit_cast<std::array<int, lane_count>>(index);
        std::array<std::array<uint32_t, lane_count>, element_words> lanes{};
        for (size_t lane = 0; lane < lane_count; ++lane) {
            const uint32_t* element = at(indices[lane]);
            for (size_t word = 0; element != nullptr && word < element_words; ++word) lanes[word][lane] = element[word];
        }
        return std::bit_cast<Type>(lanes);
    }

    /// Out of range it does nothing.
    void store(const Mask& where, const Int& index, const Type& value) const {
        const auto indices = std::bit_cast<std::array<int, lane_count>>(select(where, index, -1));
        const auto lanes = stored_words<Element>(value);
        for (size_t lane = 0; lane < lane_count; ++lane) {
            uint32_t* element = at(indices[lane]);
            for (size_t word = 0; element != nullptr && word < element_words; ++word) element[word] = lanes[word][lane];
        }
    }

    /// Returns what each element held before.
    Type atomic(Atomic atomic, const Mask& where, const Int& index, const Type& value,
                const Type& expected = 0) const requires std::is_integral_v<Element> {
        const auto indices = std::bit_cast<std::array<int, lane_count>>(index);
        return std::bit_cast<Type>(atomic_lanes(atomic, where, std::bit_cast<Uint>(value),
                                                std::bit_cast<Uint>(expected),
                                                [&](int lane) { return at(indices[lane]); }));
    }

private:
    static constexpr size_t element_words = sizeof(Element) / 4;

    std::span<uint32_t> words() const { return static_cast<const Array&>(*this).words(); }
    uint32_t* at(int index) const { return index >= 0 && index < size() ? &words()[index * element_words] : nullptr; }
};

}  // namespace lane_memory

/// Memory that a workgroup shares: a local variable of its kernel. It starts as zeros.
template <class Element, size_t Count>
class SharedArray : public lane_memory::RandomAccess<SharedArray<Element, Count>, Element> {
public:
    static_assert(Count * sizeof(Element) <= 65536, "A shared array takes at most 64 KiB");
    std::span<uint32_t> words() const { return words_; }

private:
    mutable std::array<uint32_t, Count * sizeof(Element) / 4> words_{};
};

/// A buffer that a kernel may read and write anywhere. Such a kernel runs on one thread.
template <class Element>
class StorageBuffer : public detail::ViewMember<BufferView, PropertyType::storage_buffer>,
                      public lane_memory::RandomAccess<StorageBuffer<Element>, Element> {
public:
    std::span<uint32_t> words() const { return {reinterpret_cast<uint32_t*>(view().bytes), view().size / 4}; }
};

/// The same for one mip level of an image. A texel's z is its layer, slice or face.
class StorageImage : public detail::ViewMember<ImageView, PropertyType::storage_image> {
public:
    Vec3i size() const { return view().size; }

    Vec4 load(const Int3& texel) const {
        const Int level = 0;
        Vec4 color;
        view().fetch(view(), &texel, &level, &color);
        return color;
    }
    void store(const Mask& where, const Int3& texel, const Vec4& color) const {
        view().store(view(), &texel, native::sign_bits(where), &color);
    }
    /// For an integer format.
    Uint4 load_uint4(const Int3& texel) const { return std::bit_cast<Uint4>(load(texel)); }
    Int4 load_int4(const Int3& texel) const { return std::bit_cast<Int4>(load(texel)); }
    template <std::integral T>
    void store(const Mask& where, const Int3& texel, const Vector<Wide<T>, 4>& numbers) const {
        store(where, texel, std::bit_cast<Vec4>(numbers));
    }
    /// For the formats r32ui and r32i.
    Uint atomic(Atomic atomic, const Mask& where, const Int3& texel, const Uint& value,
                const Uint& expected = 0) const {
        const auto axes = std::bit_cast<std::array<std::array<int, lane_count>, 3>>(texel);
        return lane_memory::atomic_lanes(atomic, where, value, expected, [&](int lane) {
            return view().word_at(view(), {axes[0][lane], axes[1][lane], axes[2][lane]});
        });
    }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
