#pragma once

#include <cassert>

#include <tessera/core/intrinsics.h>
#include <tessera/raster/program.h>

#include "core/simd/lanes.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Reads a mesh's streams into the inputs of a vertex stage, for 16 vertices at a time.
class VertexFetch {
public:
    /// The mesh may be null.
    VertexFetch(std::span<const Attribute> attributes, const Mesh* mesh) : attributes_(attributes) {
        assert(attributes.size() <= streams_.size());
        for (size_t i = 0; i < attributes.size(); ++i)
            streams_[i] = mesh != nullptr ? attributes[i].stream.find_in(mesh->data()) : nullptr;
    }

    /// Sets the components that the mesh lacks, which `read` then leaves alone.
    void fill_defaults(Float* inputs) const {
        for (size_t i = 0; i < attributes_.size(); ++i) {
            const Attribute& attribute = attributes_[i];
            for (int c = streams_[i] != nullptr ? streams_[i]->components : 0; c < attribute.components; ++c)
                inputs[attribute.offset + c] =
                    converted(attribute.stream.otherwise()[c], NumberType::real, attribute.type);
        }
    }

    void read(const uint32_t* vertex_ids, Float* inputs) const {
        for (size_t i = 0; i < attributes_.size(); ++i) {
            if (streams_[i] == nullptr) continue;
            const VertexStream& stream = *streams_[i];
            const Attribute& attribute = attributes_[i];
            const Vec4 values = gather(stream, vertex_ids);
            const int count = std::min(stream.components, attribute.components);
            Float* components = inputs + attribute.offset;
            unroll<4>([&](int c) {
                if (c < count) components[c] = values[c];
            });
            for (int c = 0; stream.type != attribute.type && c < count; ++c)
                components[c] = converted(components[c], stream.type, attribute.type);
        }
    }

private:
    TESSERA_INLINE static Vec4 gather(const VertexStream& stream, const uint32_t* ids) {
        const float* values = stream.values.data();
        if (stream.components == 1) return {from_lanes<float>([&](int lane) { return values[ids[lane]]; }), 0, 0, 0};
        if (stream.components == 2) {
            const auto [u, v] = gather_two([&](int lane) { return values + size_t{2} * ids[lane]; });
            return {as_float(u), as_float(v), 0, 0};
        }
        if (stream.components == 4) return gather_four([&](int lane) { return values + size_t{4} * ids[lane]; });
        if (stream.size() == 1) return stream[0];
        // Four numbers are read at once: a vertex's own and the one before or, for the first, the one after.
        const Uint id = load_lanes(ids);
        const auto starts = lanes_of(max(as_int(id + id + id) - 1, 0));
        const Vec4 four = gather_four([&](int lane) { return values + starts[lane]; });
        return {select(id == 0, four.xyz(), Vec3{four.y, four.z, four.w}), 0};
    }

    /// Both sides hold a number's own bits. Between signed and unsigned integers those stay as they are.
    TESSERA_INLINE static Float converted(const Float& bits, NumberType from, NumberType to) {
        if ((from == NumberType::real) == (to == NumberType::real)) return bits;
        if (to == NumberType::real)
            return from == NumberType::signed_integer ? to_float(reinterpret<Int>(bits))
                                                      : to_float(reinterpret<Uint>(bits));
        return to == NumberType::signed_integer ? as_float(to_int(bits)) : as_float(to_uint(bits));
    }

    std::span<const Attribute> attributes_;
    std::array<const VertexStream*, max_vertex_inputs> streams_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
