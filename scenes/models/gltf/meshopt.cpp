// The library undoes the compression. Its filters round differently on each processor, so those are worked out here.
#include "scenes/models/gltf/meshopt.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <meshoptimizer.h>

namespace tessera::gltf {
namespace {

/// Replaces each `Element` of the bytes by what `decode` makes of it.
template <class Element>
void filter_each(std::string& bytes, Element (*decode)(Element)) {
    for (size_t first = 0; first < bytes.size(); first += sizeof(Element)) {
        Element element;
        std::memcpy(&element, &bytes[first], sizeof element);
        element = decode(element);
        std::memcpy(&bytes[first], &element, sizeof element);
    }
}

template <class Integer>
Integer normalized_integer(double share) {
    const double lowest = std::is_signed_v<Integer> ? -1 : 0;
    return static_cast<Integer>(std::lround(std::clamp(share, lowest, 1.0) * std::numeric_limits<Integer>::max()));
}

/// A unit vector, from its place on an unfolded octahedron. The third number stands for 1.
template <class Integer>
std::array<Integer, 4> from_octahedron(std::array<Integer, 4> stored) {
    const double one = std::max<double>(stored[2], 1), u = stored[0] / one, v = stored[1] / one;
    const double z = 1 - std::abs(u) - std::abs(v), fold = std::max(-z, 0.0);
    const auto unit = normalize(Vector<double, 3>{u - std::copysign(fold, u), v - std::copysign(fold, v), z});
    return {normalized_integer<Integer>(unit.x), normalized_integer<Integer>(unit.y),
            normalized_integer<Integer>(unit.z), stored[3]};
}

/// A unit quaternion, from its three smallest parts. The last number's two low bits say which part is missing.
std::array<int16_t, 4> from_smallest_three(std::array<int16_t, 4> stored) {
    const int missing = stored[3] & 3;
    const double scale = std::sqrt(0.5) / (stored[3] | 3);
    std::array<int16_t, 4> parts{};
    double rest = 1;
    for (int i = 0; i < 3; ++i) {
        const double part = stored[i] * scale;
        parts[(missing + 1 + i) % 4] = normalized_integer<int16_t>(part);
        rest -= part * part;
    }
    parts[missing] = normalized_integer<int16_t>(std::sqrt(std::max(rest, 0.0)));
    return parts;
}

/// A float's bits, from a power of two in the top byte and a whole number below it.
int32_t from_exponent(int32_t stored) {
    return std::bit_cast<int32_t>(std::ldexp(static_cast<float>(stored << 8 >> 8), stored >> 24));
}

/// RGBA, from YCoCg and an alpha whose highest set bit tells how many bits they all have.
template <class Integer>
std::array<Integer, 4> from_ycocg(std::array<Integer, 4> stored) {
    using Signed = std::make_signed_t<Integer>;
    const int full = (1 << std::max(static_cast<int>(std::bit_width(stored[3])), 1)) - 1, alpha = stored[3] & full >> 1;
    const double y = stored[0], orange = static_cast<Signed>(stored[1]), green = static_cast<Signed>(stored[2]);
    const auto share = [&](double value) { return normalized_integer<Integer>(value / full); };
    return {share(y + orange - green), share(y + green), share(y - orange - green), share(alpha << 1 | (alpha & 1))};
}

void undo_filter(const MeshoptEntry& entry, std::string& bytes) {
    using Filter = MeshoptEntry::Filter;
    const bool is_narrow = entry.stride == 4;
    switch (entry.filter) {
        case Filter::octahedral:
            return is_narrow ? filter_each(bytes, from_octahedron<int8_t>)
                             : filter_each(bytes, from_octahedron<int16_t>);
        case Filter::quaternion: return filter_each(bytes, from_smallest_three);
        case Filter::exponential: return filter_each(bytes, from_exponent);
        case Filter::color:
            return is_narrow ? filter_each(bytes, from_ycocg<uint8_t>) : filter_each(bytes, from_ycocg<uint16_t>);
        case Filter::none: return;
    }
}

bool is_consistent(const MeshoptEntry& entry) {
    using Filter = MeshoptEntry::Filter;
    if (entry.mode != MeshoptEntry::Mode::attributes) {
        return (entry.stride == 2 || entry.stride == 4) && entry.filter == Filter::none &&
               (entry.mode == MeshoptEntry::Mode::indices || entry.count % 3 == 0);
    }
    if (entry.filter == Filter::none || entry.filter == Filter::exponential) return entry.stride % 4 == 0;
    return entry.stride == 8 || (entry.stride == 4 && entry.filter != Filter::quaternion);
}

}  // namespace

Members meshopt_extension(const Members& owner) {
    const Members older = owner.extension("EXT_meshopt_compression");
    return older ? older : owner.extension("KHR_meshopt_compression");
}

MeshoptEntry read_meshopt(const Node& extension) {
    const Members source = extension;
    const std::optional<Node> filter = source.find("filter");
    const MeshoptEntry entry{
        .buffer = read_natural(source.at("buffer")),
        .offset = static_cast<size_t>(source.natural("byteOffset")),
        .length = static_cast<size_t>(source.at("byteLength").integer(1)),
        .count = static_cast<size_t>(source.at("count").integer(1)),
        .stride = static_cast<size_t>(source.at("byteStride").integer(2, 256)),
        .mode = source.at("mode").choice<MeshoptEntry::Mode>("mode", {"ATTRIBUTES", "TRIANGLES", "INDICES"}),
        .filter = filter ? filter->choice<MeshoptEntry::Filter>(
                               "filter", {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"})
                         : MeshoptEntry::Filter::none};
    if (!is_consistent(entry)) extension.fail("its stride and its count do not suit its mode and its filter");
    return entry;
}

bool can_decode(const MeshoptEntry& entry, std::string_view compressed) {
    return entry.mode != MeshoptEntry::Mode::attributes || !compressed.starts_with('\xa1');
}

std::string decode_meshopt(const MeshoptEntry& entry, std::string_view compressed) {
    if (!can_decode(entry, compressed))
        throw Error(
            "version 1 of KHR_meshopt_compression is not supported; pack the file with EXT_meshopt_compression");
    constexpr decltype(&meshopt_decodeVertexBuffer) decoders[] = {meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                                                  meshopt_decodeIndexSequence};
    std::string bytes(entry.count * entry.stride, '\0');
    if (decoders[static_cast<int>(entry.mode)](bytes.data(), entry.count, entry.stride,
                                               reinterpret_cast<const unsigned char*>(compressed.data()),
                                               compressed.size()) != 0)
        throw Error("its meshopt data is damaged or cut off");
    undo_filter(entry, bytes);
    return bytes;
}

}  // namespace tessera::gltf
