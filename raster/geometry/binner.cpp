// The last step of a chunk. Its vertices and primitives are copied from the worker's scratch memory into the wave's.
// The primitives are then grouped into runs, and each run is entered in the bin of every row of tiles that it may
// touch. Only the entries are sorted by row: storing the primitives themselves that way is no quicker.
#include "raster/geometry/binner.h"

#include <cassert>
#include <numeric>

#include "core/simd/lanes.h"

namespace tessera {
namespace {

template <class T>
std::span<T> copy_into(WaveMemory& memory, std::span<T> values) {
    const std::span<T> copy = memory.take<T>(values.size());
    std::ranges::copy(values, copy.begin());
    return copy;
}

/// Copies to `kept` the vertices that primitives use, and points the corners at the copies. A copied vertex has its x
/// overwritten with a mark, and its y with its new place, for the other corners that share it. Copying without the
/// branch is no quicker.
void move_used_vertices(Survivors& survivors, std::span<const PreparedDraw> draws, float* kept) {
    constexpr int32_t moved = ScreenVertex::needs_clipping;  // No vertex of a surviving primitive has this x.
    constexpr int ahead = 512;                               // The processor's own prefetcher stops at each page's end.
    float* const shaded = survivors.vertices.data();
    uint32_t end = 0;
    for (Primitive& primitive : survivors.primitives.all()) {
        const auto size = static_cast<uint32_t>(draws[primitive.draw].vertex_size);
        assert(size % 4 == 0);
        for (uint32_t& corner : primitive.corners) {
            float* vertex = shaded + corner;
            if (read<int32_t>(vertex) != moved) {
                __builtin_prefetch(kept + end + ahead, 1);
                for (uint32_t i = 0; i < size; i += 4) write(kept + end + i, read<native::Four>(vertex + i));
                write(vertex, moved);
                write(vertex + 1, std::exchange(end, end + size));
            }
            corner = read<uint32_t>(vertex + 1);
        }
    }
}

}  // namespace

void Binner::fill(Chunk& chunk, Survivors& survivors, std::span<const PreparedDraw> draws, const TileGrid& grid,
                  WaveMemory& memory) {
    assert(survivors.columns.size() == survivors.primitives.size() &&
           survivors.rows.size() == survivors.primitives.size());
    assert(grid.columns <= 1 << BinEntry::column_bits && grid.bin_count() <= 1 << RowRange::row_bits);

    // If over three quarters survive, one plain copy of all vertices is quickest. Otherwise leave out the unused ones:
    // a wave then holds more chunks, and the targets are visited less often.
    if (4 * survivors.primitives.size() > 3 * survivors.submitted) {
        chunk.vertices = copy_into(memory, survivors.vertices.all());
    } else {
        const std::span kept = memory.take<float>(floats_in_use(survivors, draws));
        move_used_vertices(survivors, draws, kept.data());
        chunk.vertices = kept;
    }
    chunk.primitives = copy_into(memory, survivors.primitives.all());

    find_runs(survivors);
    sort_into_rows(survivors, grid);
    chunk.run_starts = copy_into(memory, run_starts_.all());
    chunk.bin_entries = copy_into(memory, bin_entries_.all());
    chunk.row_starts = copy_into(memory, std::span(row_starts_));
}

/// The size of the vertices that primitives use, each counted once. Every vertex starts at a multiple of four floats.
size_t Binner::floats_in_use(const Survivors& survivors, std::span<const PreparedDraw> draws) {
    is_counted_.assign(survivors.vertices.size() / 4, 0);
    uint8_t* const is_counted = is_counted_.data();
    size_t floats = 0;
    for (const Primitive& primitive : survivors.primitives.all()) {
        size_t new_vertices = 0;
        unroll<3>([&](int c) { new_vertices += 1 - std::exchange(is_counted[primitive.corners[c] / 4], 1); });
        floats += new_vertices * draws[primitive.draw].vertex_size;
    }
    return floats;
}

/// A run starts at each primitive whose tiles differ from those of the one before it.
void Binner::find_runs(Survivors& survivors) {
    const auto count = static_cast<uint32_t>(survivors.primitives.size());
    // The last loads reach past the end.
    survivors.columns.spare(lane_count);
    survivors.rows.spare(lane_count);
    run_starts_.clear();
    if (count > 0) run_starts_.push_back(0);
    // Compare 16 primitives with their predecessors at once, and append the indices of those that differ.
    for (uint32_t first = 1; first < count; first += lane_count) {
        const auto changes = [&](const uint32_t* values) {
            return load_lanes(values + first) != load_lanes(values + first - 1);
        };
        const Uint index = as_uint(lane_index()) + first;
        const Mask starts_run = (changes(survivors.columns.data()) || changes(survivors.rows.data())) && index < count;
        run_starts_.grow(store_where(sign_bits(starts_run), run_starts_.spare(lane_count), index));
    }
    run_starts_.push_back(count);
}

/// A counting sort, which keeps each row's runs in the order they were submitted.
void Binner::sort_into_rows(const Survivors& survivors, const TileGrid& grid) {
    const std::span<const uint32_t> runs = run_starts_.all().first(run_starts_.size() - 1);
    const auto for_each_row = [&](uint32_t primitive, auto visit) {
        const uint32_t rows = survivors.rows[primitive];
        assert(RowRange::first(rows) <= RowRange::last(rows) &&
               RowRange::last(rows) < static_cast<uint32_t>(grid.bin_count()));
        for (uint32_t row = RowRange::first(rows); row <= RowRange::last(rows); ++row) visit(row);
    };
    // Count each row's entries.
    std::vector<uint32_t>& starts = row_starts_;
    starts.assign(grid.bin_count() + 1, 0);
    for (const uint32_t first : runs) for_each_row(first, [&](uint32_t row) { ++starts[row]; });
    // Each count becomes its row's end, and filling the row from the back moves that to its start.
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    bin_entries_.clear();
    uint32_t* entries = bin_entries_.append(starts.back() + lane_count);
    for (auto run = static_cast<uint32_t>(runs.size()); run-- > 0;) {
        const uint32_t entry = BinEntry::with_run(survivors.columns[runs[run]], run);
        for_each_row(runs[run], [&](uint32_t row) { entries[--starts[row]] = entry; });
    }
    assert(starts.front() == 0);
}

}  // namespace tessera
