#include <cstring>

#include <tessera/core/threads.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

std::vector<uint32_t> words_of(const Buffer& buffer) {
    std::vector<uint32_t> words(buffer.bytes().size() / 4);
    std::memcpy(words.data(), buffer.bytes().data(), buffer.bytes().size());
    return words;
}

template <class Kernel>
void dispatch(Vec3i groups, const PropertyValues& values, int threads = 3) {
    CommandList list;
    list.record(command::Dispatch{list.add(make_program<Kernel>("kernel"), values), groups});
    with_threads(threads, [&] { Device().run(list); });
}

/// Sums each group's numbers in a tree, and counts all numbers by their lowest bits.
struct SumAndCount {
    static constexpr Vec3i group_size{40, 1, 1};
    StructuredBuffer<uint32_t> numbers;
    StorageBuffer<uint32_t> sums, counts;

    static void declare(Properties<SumAndCount>& properties) {
        properties.add("numbers", &SumAndCount::numbers, "");
        properties.add("sums", &SumAndCount::sums, "");
        properties.add("counts", &SumAndCount::counts, "");
    }

    void kernel(const Workgroup& group) const {
        const SharedArray<uint32_t, 64> partial;
        group.each([&](const GroupInvocation& at) {
            partial.store(at.exists, at.index_in_group, numbers.read(at.index));
            counts.atomic(Atomic::add, at.exists, as_int(numbers.read(at.index) & 7), 1);
        });
        for (int reach = 32; reach > 0; reach /= 2) {
            group.each([&](const GroupInvocation& at) {
                const Int own = at.index_in_group;
                partial.store(at.exists && own < reach, own, partial.load(own) + partial.load(own + reach));
            });
        }
        group.each([&](const GroupInvocation& at) { sums.store(at.index_in_group == 0, group.id.x, partial.load(0)); });
    }
};

TEST_CASE("a workgroup shares memory across barriers, and atomics lose nothing") {
    Random random(3);
    std::vector<uint32_t> numbers(size_t{40} * 50), sums(50), counts(8);
    for (size_t i = 0; i < numbers.size(); ++i) {
        sums[i / 40] += numbers[i] = random.below(1000);
        ++counts[numbers[i] & 7];
    }
    const auto found_sums = std::make_shared<Buffer>(4 * sums.size()),
               found_counts = std::make_shared<Buffer>(4 * counts.size());
    dispatch<SumAndCount>(
        {50, 1, 1}, {{"numbers", std::make_shared<Buffer>(numbers)}, {"sums", found_sums}, {"counts", found_counts}});
    CHECK(words_of(*found_sums) == sums);
    CHECK(words_of(*found_counts) == counts);
}

/// Every invocation writes to one of three words, or out of range, and to its mirrored pixel.
struct Racy {
    static constexpr Vec3i group_size{8, 4, 1};
    StorageBuffer<uint32_t> last;
    StorageImage mirrored;

    static void declare(Properties<Racy>& properties) {
        properties.add("last", &Racy::last, "");
        properties.add("mirrored", &Racy::mirrored, "");
    }

    void kernel(const Invocation& at) const {
        last.store(at.exists, at.index % 5 - 1, as_uint(at.index));
        mirrored.store(at.exists, {mirrored.size().x - 1 - at.id.x, at.id.y, 0}, Vec4(to_float(at.id.x)));
    }
};

TEST_CASE("of scattered writes to one place the last invocation's stays, and those out of range are dropped") {
    for (const int threads : {1, 4}) {
        const auto last = std::make_shared<Buffer>(12);
        const auto image = make_image({.format = Format::r32f, .width = 35, .height = 70});
        dispatch<Racy>({5, 25, 1}, {{"last", last}, {"mirrored", image}}, threads);
        CHECK(words_of(*last) == std::vector<uint32_t>{3996, 3997, 3998});
        const Pixels pixels(*image);
        CHECK(pixels.count([&](int x, int y) { return pixels(x, y).x == static_cast<float>(34 - x); }) == 35 * 70);
    }
}

struct GroupNumbers {
    static constexpr Vec3i group_size{5, 3, 1};
    OutputImage result;

    static void declare(Properties<GroupNumbers>& properties) { properties.add("result", &GroupNumbers::result, ""); }

    void kernel(const Workgroup& group) const {
        group.each([&](const GroupInvocation& at) {
            result.store(at, to_float(Int4{at.id_in_group.x, at.index_in_group, group.id.x, group.id.y}));
        });
    }
};

TEST_CASE("an invocation knows its group, and its place in it") {
    const auto image = make_image({.format = Format::rgba32f, .width = 23, .height = 20});
    dispatch<GroupNumbers>({5, 7, 1}, {{"result", image}});
    const Pixels pixels(*image);
    CHECK(pixels.count([&](int x, int y) {
        return pixels(x, y) == Vec4f(Vector<int, 4>{x % 5, y % 3 * 5 + x % 5, x / 5, y / 3});
    }) == 23 * 20);
}

}  // namespace
}  // namespace tessera::test
