// Between two stages, each vertex or patch is a record: its numbers side by side, padded to a multiple of four. The
// next stage can then give each of its lanes any record.
#pragma once

#include "raster/work/scratch_array.h"
#include "raster/work/stage_call.h"

namespace tessera {

/// In floats.
inline size_t record_size(int numbers) { return static_cast<size_t>(std::max(1, (numbers + 3) / 4)) * 4; }

/// The vertices that a stage has put out for the next one.
struct VertexRecords {
    int numbers = 0;
    ScratchArray<float> floats;

    void clear(int numbers_of_each) {
        numbers = numbers_of_each;
        floats.clear();
    }
    const float* operator[](uint32_t vertex) const { return floats.data() + vertex * record_size(numbers); }
};

/// The vertices that the last stage has put out, for the rasterizer.
struct ScreenVertices {
    ScratchArray<float>& vertices;        ///< Each is a ScreenVertex with its varyings.
    ScratchArray<Vec4f>& clip_positions;  ///< Which only the clipper reads.
};

/// Primitives, by the numbers of their vertices.
struct PrimitiveList {
    const uint32_t* vertices;  ///< `stride` for each.
    const uint32_t* ids;
    uint32_t count;
    uint32_t stride = 3;
};

/// The primitives that a stage makes.
struct MadePrimitives {
    ScratchArray<uint32_t> corners, ids;

    void clear() {
        corners.clear();
        ids.clear();
    }
    /// Lines and points repeat their last corner.
    void add(const std::array<uint32_t, 3>& three, uint32_t id) {
        std::ranges::copy(three, corners.append(3));
        ids.push_back(id);
    }
    /// A batch of primitives may be read past the last, and finds vertex 0 there.
    PrimitiveList padded() {
        constexpr size_t padding = size_t{3} * 16;
        std::fill_n(corners.spare(padding), padding, 0);
        return {corners.data(), ids.data(), static_cast<uint32_t>(ids.size())};
    }
};

/// Room for a stage's wide inputs or outputs, in a class that does not depend on the instruction set.
class WideRoom {
public:
    /// The first `count` numbers, as zeros.
    template <class Number>
    Number* zeroed(size_t count) {
        static_assert(sizeof(Number) == sizeof(StageMemory::Line));
        lines_.assign(count, {});
        return reinterpret_cast<Number*>(lines_.data());
    }

private:
    std::vector<StageMemory::Line> lines_;
};

}  // namespace tessera
