#include "raster/geometry/primitive_assembly.h"

#include <numeric>

#include "core/simd/lanes.h"
#include "raster/work/topology.h"

namespace tessera {
namespace {

/// Writes the vertex ids of some primitives of a strip, from its primitive `first` on.
void read_strip(const PreparedDraw& draw, const Strip& strip, uint32_t first, std::span<uint32_t> corners) {
    const bool indexed = draw.mesh != nullptr && !draw.mesh->data().indices.empty();
    const uint32_t* indices = indexed ? draw.mesh->data().indices.data() + draw.range.first + strip.first : nullptr;
    const uint32_t base = static_cast<uint32_t>(draw.range.base_vertex) + (indexed ? 0 : draw.range.first);

    if (indexed && draw.topology == Topology::triangles) {
        for (size_t i = 0; i < corners.size(); ++i) corners[i] = indices[size_t{3} * first + i] + base;
        return;
    }
    if (draw.amplifies) {
        const size_t stride = vertices_per_primitive(draw.topology);
        const bool as_in_opengl = draw.interface().conventions == Conventions::opengl;
        for (size_t i = 0; i < corners.size(); i += stride)
            all_elements(draw.topology, first++, strip.count, as_in_opengl, corners.subspan(i, stride));
        for (uint32_t& element : corners) element = (indexed ? indices[element] : element) + base;
        return;
    }
    for (size_t i = 0; i < corners.size(); i += 3) {
        const auto elements =
            corner_elements(draw.topology, first++, strip.count, draw.interface().flat_from_last_vertex);
        for (size_t c = 0; c < 3; ++c) corners[i + c] = (indexed ? indices[elements[c]] : elements[c]) + base;
    }
}

/// Writes `stride` vertex ids for each primitive of an instance, from primitive `first` on.
void read_corners(const PreparedDraw& draw, uint32_t first, size_t stride, std::span<uint32_t> corners) {
    if (draw.strips == nullptr) return read_strip(draw, {0, draw.range.count, 0}, first, corners);
    auto strip = std::ranges::upper_bound(*draw.strips, first, {}, &Strip::primitives_before) - 1;
    for (; !corners.empty(); first = (++strip)->primitives_before) {
        const size_t count = std::min(corners.size(), (strip[1].primitives_before - first) * stride);
        read_strip(draw, *strip, first - strip->primitives_before, corners.first(count));
        corners = corners.subspan(count);
    }
}

void pad(ScratchArray<uint32_t>& array, size_t count, uint32_t value) { std::fill_n(array.spare(count), count, value); }

}  // namespace

void PrimitiveAssembly::assemble(const PreparedDraw& draw, const Segment& segment) {
    for (auto* array : {&vertex_ids_, &instance_ids_, &corners_, &primitive_ids_}) array->clear();
    count_ = segment.count;
    stride_ = draw.amplifies ? vertices_per_primitive(draw.topology) : 3;

    uint32_t instance = segment.first / draw.primitives_per_instance;
    uint32_t first = segment.first % draw.primitives_per_instance;
    period_ = skipped_ = 0;
    // Among many instances, taking the first and the last whole wastes little, and then all are alike.
    if (constexpr uint32_t many = 8; segment.count / draw.primitives_per_instance >= many) {
        add_instance(draw, draw.range.first_instance + instance, 0, draw.primitives_per_instance);
        period_ = vertex_ids_.size();
        skipped_ = first;
        repeat_instance((first + segment.count - 1) / draw.primitives_per_instance);
    } else {
        for (uint32_t left = segment.count; left > 0; ++instance, first = 0) {
            const uint32_t count = std::min(left, draw.primitives_per_instance - first);
            add_instance(draw, draw.range.first_instance + instance, first, count);
            left -= count;
        }
    }

    pad(vertex_ids_, lane_count, vertex_ids_.all().back());
    pad(instance_ids_, lane_count, instance_ids_.all().back());
    pad(corners_, size_t{3} * lane_count, 0);
}

void PrimitiveAssembly::add_instance(const PreparedDraw& draw, uint32_t instance, uint32_t first, uint32_t count) {
    const std::span corners(corners_.append(size_t{stride_} * count), size_t{stride_} * count);
    read_corners(draw, first, stride_, corners);
    uint32_t* ids = primitive_ids_.append(count);
    std::iota(ids, ids + count, first);

    uint32_t lowest = UINT32_MAX, highest = 0;
    for (const uint32_t id : corners) {
        lowest = std::min(lowest, id);
        highest = std::max(highest, id);
    }
    // Most meshes keep neighbouring triangles' vertices together, and then a few unused ones cost less than a search.
    if (highest - lowest < corners.size()) {
        take_range(corners, lowest, highest);
    } else {
        take_distinct(corners);
    }
    const size_t added = vertex_ids_.size() - instance_ids_.size();
    std::fill_n(instance_ids_.append(added), added, instance);
}

void PrimitiveAssembly::repeat_instance(uint32_t times) {
    const auto repeat = [times](ScratchArray<uint32_t>& array, uint32_t step) {
        const size_t size = array.size();
        uint32_t* copy = array.spare(size * times + lane_count);
        const uint32_t* original = array.data();
        for (uint32_t time = 1; time <= times; ++time, copy += size) {
            for (size_t i = 0; i < size; i += lane_count) store_lanes(copy + i, load_lanes(original + i) + time * step);
        }
        array.grow(size * times);
    };
    repeat(corners_, static_cast<uint32_t>(period_));
    repeat(primitive_ids_, 0);
    repeat(vertex_ids_, 0);
    repeat(instance_ids_, 1);
}

void PrimitiveAssembly::take_range(std::span<uint32_t> corners, uint32_t lowest, uint32_t highest) {
    const uint32_t shift = static_cast<uint32_t>(vertex_ids_.size()) - lowest;
    for (uint32_t& corner : corners) corner += shift;
    const size_t count = highest - lowest + 1;
    uint32_t* ids = vertex_ids_.append(count);
    std::iota(ids, ids + count, lowest);
}

void PrimitiveAssembly::take_distinct(std::span<uint32_t> corners) {
    const auto start = static_cast<uint32_t>(vertex_ids_.size());
    uint32_t* ids = vertex_ids_.spare(corners.size());
    uint32_t count = 0;
    for (uint32_t& corner : corners) {
        // The cache is never cleared: an entry counts only if the list agrees with it.
        uint32_t& place = recent_[corner % recent_.size()];
        if (place >= count || ids[place] != corner) {
            place = count++;
            ids[place] = corner;
        }
        corner = start + place;
    }
    vertex_ids_.grow(count);
}

}  // namespace tessera
