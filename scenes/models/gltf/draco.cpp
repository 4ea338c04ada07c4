// The library decodes as far as whole numbers. Its last step, to floats, rounds differently where it was compiled with
// fused multiply-add, so that is done here.
#include "scenes/models/gltf/draco.h"

#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/core.h>

#include <tessera/core/vector.h>

namespace tessera::gltf {
namespace {

DracoMesh::Attribute stored_numbers(const draco::PointAttribute& source, uint32_t point_count) {
    DracoMesh::Attribute stored{source.num_components(), {}};
    stored.numbers.resize(size_t{point_count} * stored.components);
    for (uint32_t point = 0; point < point_count; ++point) {
        const draco::AttributeValueIndex value = source.mapped_index(draco::PointIndex(point));
        if (value.value() >= source.size() ||
            !source.ConvertValue(value, &stored.numbers[size_t{point} * stored.components]))
            throw Error("its Draco data is damaged");
    }
    return stored;
}

/// Each number counts steps from its axis's lowest value.
void dequantize(DracoMesh::Attribute& attribute, const draco::AttributeQuantizationTransform& grid) {
    const float step = grid.range() / static_cast<float>((uint64_t{1} << grid.quantization_bits()) - 1);
    for (size_t i = 0; i < attribute.numbers.size(); ++i)
        attribute.numbers[i] = attribute.numbers[i] * step + grid.min_value(static_cast<int>(i % attribute.components));
}

/// Each pair is a place on an octahedron that is unfolded around +x.
DracoMesh::Attribute unit_vectors(const DracoMesh::Attribute& pairs, int bits) {
    const float step = 2 / static_cast<float>((uint64_t{1} << bits) - 2);
    DracoMesh::Attribute vectors{3, {}};
    for (size_t i = 0; i + 1 < pairs.numbers.size(); i += 2) {
        const float u = pairs.numbers[i] * step - 1, v = pairs.numbers[i + 1] * step - 1;
        const float x = 1 - std::abs(u) - std::abs(v), fold = std::max(-x, 0.0f);
        const Vec3f unit = normalize(Vec3f{x, u - std::copysign(fold, u), v - std::copysign(fold, v)});
        vectors.numbers.insert(vectors.numbers.end(), {unit.x, unit.y, unit.z});
    }
    return vectors;
}

DracoMesh::Attribute numbers_of(const draco::PointAttribute& source, uint32_t point_count) {
    DracoMesh::Attribute attribute = stored_numbers(source, point_count);
    if (draco::AttributeQuantizationTransform grid; grid.InitFromAttribute(source)) dequantize(attribute, grid);
    draco::AttributeOctahedronTransform octahedron;
    if (!octahedron.InitFromAttribute(source)) return attribute;
    const int bits = octahedron.quantization_bits();
    if (bits < 2 || bits > 30 || attribute.components != 2) throw Error("its Draco data is damaged");
    return unit_vectors(attribute, bits);
}

/// The larger of the header's counts of vertices and of faces, or 0 if it cannot be read.
uint64_t claimed_count(draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return 0;
    const int version = DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor);
    buffer.set_bitstream_version(version);
    if (version >= DRACO_BITSTREAM_VERSION(1, 3) && (header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
        return 0;
    const bool is_edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
    const bool is_old = version < DRACO_BITSTREAM_VERSION(2, 2);
    const bool has_varints = !is_old || (is_edgebreaker && header.version_major == 2);
    if (is_edgebreaker) buffer.Advance(1);  // The kind of traversal.
    uint32_t largest = 0, count = 0;
    for (int i = 0; i < (is_edgebreaker && is_old ? 3 : 2); ++i) {
        if (!(has_varints ? draco::DecodeVarint(&count, &buffer) : buffer.Decode(&count))) return 0;
        largest = std::max(largest, count);
    }
    return largest;
}

}  // namespace

DracoMesh decode_draco(std::string_view compressed, const std::map<std::string, int>& ids, MemoryBudget& budget) {
    draco::DecoderBuffer buffer;
    buffer.Init(compressed.data(), compressed.size());
    // The library allocates by those counts, before it sees whether the data holds that much.
    constexpr uint64_t bytes_for_each = 24;
    MemoryBudget(budget.left()).charge(claimed_count(buffer) * bytes_for_each);
    draco::Decoder decoder;
    for (int type = 0; type < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT; ++type)
        decoder.SetSkipAttributeTransform(static_cast<draco::GeometryAttribute::Type>(type));
    const auto result = decoder.DecodeMeshFromBuffer(&buffer);
    if (!result.ok())
        throw Error(fmt::format("its Draco data is damaged or cut off ({})", result.status().error_msg()));
    const draco::Mesh& source = *result.value();

    DracoMesh mesh;
    budget.charge(uint64_t{source.num_faces()} * 3 * sizeof(uint32_t));
    for (draco::FaceIndex face(0); face < source.num_faces(); ++face) {
        for (const draco::PointIndex& corner : source.face(face)) mesh.triangles.push_back(corner.value());
    }
    for (const auto& [name, id] : ids) {
        const draco::PointAttribute* attribute = source.GetAttributeByUniqueId(id);
        if (attribute == nullptr || attribute->num_components() == 0)
            throw Error(fmt::format("its Draco data has no attribute {}, for {}", id, name));
        budget.charge(uint64_t{source.num_points()} * (attribute->num_components() + 1) * sizeof(float));
        mesh.attributes[name] = numbers_of(*attribute, source.num_points());
    }
    return mesh;
}

}  // namespace tessera::gltf
